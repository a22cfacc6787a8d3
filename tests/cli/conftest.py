import pytest

from pbc_app.cli import main


@pytest.fixture
def pbc(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        assert main(list(map(str, arguments))) == fails, capsys.readouterr().err
        printed = capsys.readouterr()
        assert not fails or printed.err.splitlines()[-1].startswith("pbc: ")
        return printed.err if fails else printed.out

    return run
