import pytest

from pbc_app.ui.main_window import MainWindow
from tests.ui.user import User


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    window = MainWindow()
    window.resize(1400, 900)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield User(qtbot, window)
    if window.documents.workspace:
        window.documents.workspace.mark_saved()
    assert window.close()
    window.deleteLater()
