"""Installs PBC outside the checkout, from a wheel and from a git URL, and uses it as a new user would.

It needs Linux, a display and xdotool. The git URL gives the last commit, whatever has been edited since.
"""

import csv
import io
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
PATIENCE_SECONDS = 300
# Root ignores file modes unless it gives up the right to.
OBEYING_MODES = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
LIST_EXAMPLES = "from pbc_app.files.examples import EXAMPLES\nfor example in EXAMPLES: print(example.path)"


def require(holds: object, expectation: str) -> None:
    if not holds:
        sys.exit(f"Failed: {expectation}")


@contextmanager
def step(title: str) -> Iterator[None]:
    start = time.monotonic()
    yield
    print(f"{title}: ok, {time.monotonic() - start:.0f} s", flush=True)


class Installation:
    """Lives in a folder with a space and an accent in its name, and has a home of its own."""

    def __init__(self, scratch: Path) -> None:
        self.folder, self.home = scratch / "PBC für alle", scratch / "home"
        self.home.mkdir()
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PBC_", "XDG_"))}
        self._environment = kept | {"HOME": str(self.home), "QT_QPA_PLATFORM": "xcb"}
        subprocess.run([sys.executable, "-m", "venv", self.folder], check=True)

    def pip(self, *arguments: str | Path) -> None:
        subprocess.run([self.folder / "bin" / "python", "-m", "pip", "-q", *arguments], check=True, cwd=self.home)

    def start(self, program: str, *arguments: str | Path) -> subprocess.Popen[str]:
        command = [*OBEYING_MODES, self.folder / "bin" / program, *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=self.home, env=self._environment, process_group=0, **pipes)

    def run(self, program: str, *arguments: str | Path) -> tuple[str, str]:
        process = self.start(program, *arguments)
        printed, notes = process.communicate(timeout=PATIENCE_SECONDS)
        require(process.returncode == 0, f"{program} {arguments} succeeds\n{notes}")
        return printed, notes

    @contextmanager
    def read_only(self) -> Iterator[None]:
        subprocess.run(["chmod", "-R", "a-w", self.folder], check=True)
        try:
            attempt = subprocess.run([*OBEYING_MODES, "touch", self.folder / "probe"], capture_output=True)
            require(attempt.returncode, "the installation cannot be written to")
            yield
        finally:
            subprocess.run(["chmod", "-R", "u+w", self.folder], check=True)

    def compiled_kernels(self) -> dict[Path, int]:
        return {path: path.stat().st_mtime_ns for path in self.home.rglob("*.nbc")}


def check_window(installation: Installation, table: Path | None = None) -> None:
    """The title names a table only once it has been drawn."""
    process, deadline = installation.start("pbc", *filter(None, [table])), time.monotonic() + PATIENCE_SECONDS
    title = f"^{table.name if table else 'PBC'}"
    search = ["xdotool", "search", "--all", "--onlyvisible", "--pid", str(process.pid), "--name", title]
    is_shown = False
    while not is_shown and process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.2)
        is_shown = subprocess.run(search, capture_output=True).returncode == 0
    time.sleep(0.5)
    is_running = process.poll() is None
    # The compiler that a first start leaves running belongs to the window's process group.
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
    _, errors = process.communicate(timeout=PATIENCE_SECONDS)
    require(is_shown and is_running and "Traceback" not in errors, f"a window opens on {table}\n{errors}")


def check_use(installation: Installation, n_examples: int | None = None) -> str:
    """Returns what `pbc fit` had to say."""
    examples = list(map(Path, installation.run("python", "-c", LIST_EXAMPLES)[0].splitlines()))
    require(examples and all(e.is_relative_to(installation.folder) for e in examples), "the examples are installed")
    require(installation.run("pbc", "--version")[0].startswith("pbc "), "the version is shown")
    check_window(installation)
    for example in examples[:n_examples]:
        check_window(installation, example)
    _, notes = installation.run("pbc", "fit", examples[0], "-o", "tree.json")
    rows = list(csv.reader(io.StringIO(installation.run("pbc", "predict", "tree.json", examples[0])[0])))
    place = rows[0].index("prediction")
    require(sum(row[place] == row[place - 1] for row in rows[1:]) > 0.9 * len(rows), "the tree predicts its rows")
    require("<svg" in installation.run("pbc", "export", "tree.json", "--format", "svg")[0], "the tree is drawn")
    return notes


def main(scratch: Path) -> None:
    with step("Install from a wheel"):
        installation = Installation(scratch)
        installation.pip("wheel", "--no-deps", "--wheel-dir", scratch, CHECKOUT)
        installation.pip("install", *scratch.glob("*.whl"))
    with installation.read_only():
        with step("First start, read-only"):
            check_use(installation)
            installation.run("python", "-m", "learners.warm_up")
        with step("Second start, read-only"):
            compiled = installation.compiled_kernels()
            require("Compiling" not in check_use(installation, 1), "the second fit does not compile")
            require(compiled and installation.compiled_kernels() == compiled, "nothing is compiled twice")
    with step("Install from a git URL, and start"):
        installation.pip("uninstall", "--yes", "pbc-app")
        installation.pip("install", f"git+{CHECKOUT.as_uri()}")
        check_use(installation)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder).resolve())
