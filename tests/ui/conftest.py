import pytest

from pbc_app.ui.main_window import MainWindow
from tests.ui.user import User


@pytest.fixture
def user(qtbot, tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PBC_STATE_DIR", str(tmp_path_factory.mktemp("state")))
    window = MainWindow()
    window.resize(1400, 900)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield User(qtbot, window)
    if window.documents.keeper:
        window.documents.keeper.save(tmp_path_factory.mktemp("left") / "work.pbc")
    assert window.close()
    window.deleteLater()
