"""Project files and autosave lose nothing."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learners import tree_to_json
from learners.errors import InputError
from learners.tree import Split
from pbc_app.files.autosave import abandoned_autosaves
from pbc_app.files.examples import EXAMPLES
from pbc_app.files.projects import VERSION, load_project
from pbc_app.model.dataset import Source
from pbc_app.model.keeping import Keeper
from pbc_app.model.opening import open_project, open_workspace

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "files" / "samples"


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("PBC_STATE_DIR", str(tmp_path / "state"))
    return Path(shutil.copy(EXAMPLES[0].path, tmp_path / "rows.csv"))


def split_at(workspace, cut):
    workspace.draft_split(Split(workspace.table.attributes[2].name, (cut,)))
    workspace.apply_draft()


def reopened(path):
    return open_project(load_project(path), path)


def saved_project(data):
    keeper = Keeper(open_workspace(Source(data)))
    split_at(keeper.workspace, 2.5)
    keeper.save(data.with_name("work.pbc"))
    keeper.flush()
    return keeper


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_the_sample_of_each_version_opens_and_keeps_everything(version, tmp_path):
    keeper = reopened(SAMPLES / f"version-{version}.pbc")
    assert keeper.workspace.is_held_out and not keeper.is_unsaved
    keeper.save(tmp_path / "again.pbc")
    project = load_project(tmp_path / "again.pbc")
    root = project.tree.root
    assert (root.note, root.lock, project.tree.costs) == ("From the guideline", "all", ((0, 5), (1, 0)))
    assert project.tree.colours == {"ill": "#cc3311"} and project.source == keeper.workspace.dataset.source
    assert project.source.options.column("pain").levels == ("low", "high")
    assert "Row one" not in (tmp_path / "again.pbc").read_text()


def test_a_project_moves_with_its_folder(data, tmp_path):
    saved_project(data).close()
    (moved := tmp_path / "moved").mkdir()
    for name in ("rows.csv", "work.pbc"):
        (tmp_path / name).move_into(moved)
    workspace = reopened(moved / "work.pbc").workspace
    assert workspace.is_held_out and workspace.tree.root.split.cuts == (2.5,) and not workspace.dataset.notes


def test_changed_data_is_reported_recounted_and_not_called_held_out(data):
    (keeper := saved_project(data)).close()
    data.write_text("".join(data.read_text().splitlines(keepends=True)[:-25]))
    again = reopened(keeper.path)
    assert "has changed" in again.workspace.dataset.notes[0] and again.is_unsaved
    assert again.workspace.tree.root.n_rows == 75 and not again.workspace.is_held_out


@pytest.mark.parametrize(
    ("change", "cause"), [({"version": 99}, "newer PBC"), ({"rows": {"split": "half"}}, r"rows\.split")]
)
def test_a_faulty_project_is_refused_by_naming_the_fault(change, cause, tmp_path):
    (tmp_path / "p.pbc").write_text(json.dumps(json.loads((SAMPLES / "version-1.pbc").read_text()) | change))
    with pytest.raises(InputError, match=cause):
        load_project(tmp_path / "p.pbc")


def test_a_failed_save_leaves_the_old_file_whole_and_the_work_unsaved(data, monkeypatch):
    keeper, failures = saved_project(data), []
    keeper.on_failure, before = failures.append, keeper.path.read_bytes()

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    for cut in (3, 4):
        split_at(keeper.workspace, cut)
        keeper.flush()
    with pytest.raises(InputError, match="No space left"):
        keeper.save(keeper.path)
    with pytest.raises(InputError, match="is an input"):
        keeper.save(data)
    assert keeper.path.read_bytes() == before and keeper.is_unsaved and len(failures) == 1
    assert not list(data.parent.glob(".pbc-*"))


def test_a_save_from_another_window_is_noticed(data):
    first = saved_project(data)
    second = reopened(first.path)
    assert not first.was_saved_by_another
    second.save(second.path)
    assert first.was_saved_by_another and not second.was_saved_by_another


EDITOR = """
import os, signal, sys
from pathlib import Path
from tests.model.test_keeping import saved_project, split_at
keeper = saved_project(Path(sys.argv[1]))
split_at(keeper.workspace, 4.75)
keeper.flush()
print("edited", flush=True)
input()
os.fsync = lambda file: (os.ftruncate(file, 100), os.kill(os.getpid(), signal.SIGKILL))
keeper.save(keeper.path)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="SIGKILL is POSIX's")
@pytest.mark.parametrize("moment", ["editing", "saving"])
def test_a_killed_process_loses_nothing_while_another_window_works_on(moment, data):
    other = Keeper(open_workspace(Source(data)))
    split_at(other.workspace, 6)
    other.flush()
    command = [sys.executable, "-c", EDITOR, data]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as editor:
        assert editor.stdout.readline() == b"edited\n"
        assert not list(abandoned_autosaves())
        editor.kill() if moment == "editing" else editor.communicate(b"\n")
    assert editor.returncode == -signal.SIGKILL
    assert load_project(data.with_name("work.pbc")).tree.root.split.cuts == (2.5,)

    [autosave] = abandoned_autosaves()
    project = load_project(autosave.path)
    restored = open_project(project, project.autosave_of, autosave=autosave)
    assert restored.workspace.tree.root.split.cuts == (4.75,) and restored.workspace.is_held_out
    assert restored.is_unsaved and restored.path.samefile(data.with_name("work.pbc"))
    restored.save(restored.path)
    restored.close()
    other.close(keep_autosave=True)
    assert [load_project(left.path).tree.root.split.cuts for left in abandoned_autosaves()] == [(6,)]


STEPS = ["split", "split", "assign", "lock", "remove", "undo", "undo", "redo", "save", "reopen", "crash"]


@given(steps=st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 59)), min_size=8, max_size=25))
def test_random_edits_undos_saves_and_reopenings_follow_a_simple_model(steps, data):
    path = Path(tempfile.mkdtemp(dir=data.parent)) / "work.pbc"
    keeper = Keeper(open_workspace(Source(data)))
    keeper.save(path)
    on_disk = tree_to_json(keeper.workspace.tree)
    past, future = [on_disk], []
    for step, number in steps:
        workspace, before = keeper.workspace, keeper.workspace.tree
        places = [place for place, node in before.root.walk() if node.n_rows]
        workspace.select(places[number % len(places)])
        match step:
            case "undo":
                workspace.undo()
                future += [past.pop()] if len(past) > 1 else []
            case "redo":
                workspace.redo()
                past += [future.pop()] if future else []
            case "save":
                keeper.save(path)
                on_disk = past[-1]
            case "reopen" | "crash":
                keeper.close(keep_autosave=step == "crash")
                autosave = next(abandoned_autosaves(), None)
                project = load_project(autosave.path if autosave else path)
                keeper = open_project(replace(project, autosave_of=None), path, autosave=autosave)
                past, future = [past[-1] if step == "crash" else on_disk], []
            case "split":
                split_at(workspace, 1 + number / 10)
            case "assign":
                workspace.assign_class(number % 3)
            case "lock":
                workspace.toggle_lock()
            case "remove":
                workspace.remove_split()
        if step in ("split", "assign", "lock", "remove") and workspace.tree is not before:
            past, future = [*past, tree_to_json(workspace.tree)], []
        assert tree_to_json(keeper.workspace.tree) == past[-1] and keeper.workspace.is_held_out
        assert keeper.is_unsaved or past[-1] == on_disk
    keeper.close()
    assert tree_to_json(load_project(path).tree) == on_disk
