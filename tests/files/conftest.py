import pytest

from pbc_app.files.inspection import inspect_sheet
from pbc_app.files.options import ImportOptions
from pbc_app.files.tables import read_sheet, training_table


@pytest.fixture
def saved(tmp_path):
    def save(content, name="t.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def load(saved):
    def load(content, options=None, target=None, **choices):
        options = options or ImportOptions(**choices)
        return training_table(read_sheet(saved(content), options.layout), target, options)

    return load


@pytest.fixture
def inspected(saved):
    return lambda content, **choices: inspect_sheet(read_sheet(saved(content)), None, ImportOptions(**choices))
