"""The one table of actions. Menus, buttons and shortcuts all come from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from pbc_app.model.colours import PALETTES, palette_for
from pbc_app.model.history import Step
from pbc_app.model.workspace import Workspace
from pbc_app.ui.docks import Dock
from pbc_app.ui.documents import Documents
from pbc_app.ui.workbench import DOCKS, Workbench


class Host(Protocol):
    documents: Documents
    is_dark: bool

    @property
    def bench(self) -> Workbench: ...

    def close(self) -> bool: ...

    def set_theme(self, is_dark: bool) -> None: ...

    def show_shortcuts(self) -> None: ...

    def show_about(self) -> None: ...


@dataclass(frozen=True)
class Action:
    """`enabled` is asked only while a table is open; None means always, even with no table."""

    name: str
    menu: str
    text: str
    tip: str
    keys: str
    run: Callable[[Host], object] | None
    enabled: Callable[[Workspace], object] | None = bool
    retitle: Callable[[Workspace], str] | None = None
    checked: Callable[[Host], bool] | None = None
    starts_group: bool = False


def _titled(verb: str, step: Step | None) -> str:
    return f"{verb} {step.title}" if step else verb


def _showing(dock: Dock) -> Action:
    return Action(
        dock.name,
        "&Panels",
        dock.title,
        dock.tip,
        dock.keys,
        lambda host: host.bench.toggle_dock(dock.name),
        checked=lambda host: host.bench.docks[dock.name].is_in_front,
    )


def _recolouring(palette: str) -> Action:
    def run(host: Host) -> None:
        host.bench.workspace.recolour(palette_for(host.bench.workspace.tree.classes, palette))

    return Action(
        palette, "&View", palette, "Give all classes new colours", "", run, starts_group=palette == next(iter(PALETTES))
    )


ACTIONS = (
    Action("open", "&File", "Open table…", "Open a CSV file, a workbook or another table", "Ctrl+O",
           lambda host: host.documents.choose(), None),
    Action("paste", "&File", "Paste table…", "Open cells that you have copied in a spreadsheet", "Ctrl+V",
           lambda host: host.documents.paste(), None),
    Action("project", "&File", "Open project…", "Go on with saved work", "Ctrl+Shift+O",
           lambda host: host.documents.choose(projects=True), None),
    Action("recent", "&File", "Open recent", "Open a table or project again", "", None, None),
    Action("recover", "&File", "Recover unsaved work…", "Bring back what a crash interrupted", "",
           lambda host: host.documents.recover(), None),
    Action("save", "&File", "Save project", "Save the tree and the import settings, without any rows", "Ctrl+S",
           lambda host: host.documents.saver.save(), starts_group=True),
    Action("save as", "&File", "Save project as…", "Save the project under another name", "Ctrl+Shift+S",
           lambda host: host.documents.saver.save_as()),
    Action("rows", "&File", "Target, columns and rows…", "Start again with other import settings", "",
           lambda host: host.documents.change_settings()),
    Action("import", "&File", "Import tree…", "Open a tree file on this table", "Ctrl+I",
           lambda host: host.documents.import_tree(), starts_group=True),
    Action("export", "&File", "Export tree…", "Save the tree as JSON", "Ctrl+E",
           lambda host: host.documents.saver.export_tree()),
    Action("export as", "&File", "Export as…", "Write a report, rules, SQL, Python, PMML or a picture", "Ctrl+Shift+E",
           lambda host: host.documents.export_as()),
    Action("score", "&File", "Score a file…", "Add the tree's prediction to each row of a file", "Ctrl+R",
           lambda host: host.documents.score_file()),
    Action("quit", "&File", "Quit", "Close PBC", "Ctrl+Q", lambda host: host.close(), None, starts_group=True),
    Action("undo", "&Edit", "Undo", "Take back the last edit", "Ctrl+Z",
           lambda host: host.bench.workspace.undo(), lambda space: space.history.to_undo,
           lambda space: _titled("Undo", space.history.to_undo)),
    Action("redo", "&Edit", "Redo", "Make the edit again", "Ctrl+Shift+Z; Ctrl+Y",
           lambda host: host.bench.workspace.redo(), lambda space: space.history.to_redo,
           lambda space: _titled("Redo", space.history.to_redo)),
    Action("circle", "&View", "Circle", "Draw the rows as Circle Segments", "Ctrl+Shift+B",
           lambda host: host.bench.lay_out_as(bars=False),
           checked=lambda host: not host.bench.workspace.viewing.as_bars),
    Action("bars", "&View", "Bars", "Draw one bar for each attribute: easier to compare, and it scrolls", "Ctrl+B",
           lambda host: host.bench.lay_out_as(bars=True), checked=lambda host: host.bench.workspace.viewing.as_bars),
    *map(_recolouring, PALETTES),
    Action("dark", "&View", "Dark theme", "Switch between the light and the dark theme", "",
           lambda host: host.set_theme(not host.is_dark), None, checked=lambda host: host.is_dark, starts_group=True),
    Action("apply", "&Tree", "Apply split", "Split the selected node as drafted", "Ctrl+Return",
           lambda host: host.bench.workspace.apply_draft(), lambda space: space.can_apply_draft),
    Action("assign", "&Tree", "Assign class", "Make the selected node a leaf of a class that you pick", "", None),
    Action("remove", "&Tree", "Remove split", "Backtrack: make the selected node an open leaf", "Ctrl+Backspace",
           lambda host: host.bench.workspace.remove_split(), lambda space: space.node.children or not space.node.open,
           lambda space: "Remove split" if space.node.children or space.node.open else "Reopen leaf"),
    Action("lock", "&Tree", "Lock", "No learner or pruner changes a locked node or the splits above it", "Ctrl+L",
           lambda host: host.bench.workspace.toggle_lock(), lambda space: space.node.children or not space.node.open,
           lambda space: "Unlock" if space.node.lock else "Lock"),
    Action("next", "&Tree", "Next open leaf", "Go to the next leaf that needs a split or a class", "Ctrl+N",
           lambda host: host.bench.workspace.select_next_open_leaf(), lambda space: space.tree.root.n_open),
    Action("finish", "&Tree", "Finish open leaves", "Give every open leaf its majority class", "Ctrl+M",
           lambda host: host.bench.workspace.finish_open_leaves(), lambda space: space.tree.root.n_open),
    Action("ask", "&Machine", "Ask LSID3/IIDT", "Let the machine suggest splits for the selected node, or improve it",
           "Ctrl+K", lambda host: host.bench.ask()),
    Action("improve", "&Machine", "Improve this subtree…", "Search for a smaller subtree", "Ctrl+Shift+K",
           lambda host: host.bench.show_page(host.bench.improve)),
    Action("prune", "&Machine", "Prune…", "Compare ways to cut the selected subtree back", "",
           lambda host: host.bench.show_page(host.bench.prune)),
    Action("look ahead", "&Machine", "Look ahead", "See the subtree that would follow the drafted split", "Ctrl+J",
           lambda host: host.bench.show_page(host.bench.look_ahead)),
    *map(_showing, DOCKS),
    Action("layout", "&Panels", "Reset layout", "Close the panels, and put everything back in its place", "",
           lambda host: host.bench.reset_layout(), starts_group=True),
    Action("tips", "&Help", "Show tips", "Go through the steps of building a tree again", "",
           lambda host: host.bench.coach.go_to(0)),
    Action("keys", "&Help", "Keyboard shortcuts", "List every shortcut", "F1",
           lambda host: host.show_shortcuts(), None),
    Action("about", "&Help", "About PBC", "Version and sources", "", lambda host: host.show_about(), None),
)  # fmt: skip

TOOL_BAR = (
    {
        "open": "Open table",
        "save": "Save project",
        "export": "Export tree",
        "export as": "Export as",
        "score": "Score a file",
    },
    {"undo": "Undo", "redo": "Redo"},
    {dock.name: dock.title for dock in DOCKS},
)
"""Groups of actions, with their short titles."""
