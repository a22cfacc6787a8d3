import importlib
import os
import threading

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def _qt_problem():
    try:
        importlib.import_module("PySide6.QtWidgets")
    except ImportError as error:
        if os.getenv("CI"):
            raise
        return f"Qt cannot be loaded ({error}); the README lists the system libraries that it needs"
    return None


QT_PROBLEM = _qt_problem()
if QT_PROBLEM:
    collect_ignore = ["ui"]
else:
    pytest_plugins = ["pytestqt.plugin"]


def pytest_terminal_summary(terminalreporter):
    if QT_PROBLEM:
        terminalreporter.write_line(f"The window's tests were left out: {QT_PROBLEM}.", yellow=True)


@pytest.fixture(autouse=True)
def no_leaked_threads():
    yield
    for thread in threading.enumerate():
        if thread.name.startswith("pbc-"):
            thread.join(timeout=30)
            assert not thread.is_alive(), f"{thread.name} outlived its test"
