"""The docked panels that judge a tree."""

from pbc_app.ui.docks import Dock
lazy from pbc_app.ui.panels.compare_panel import ComparePanel
lazy from pbc_app.ui.panels.costs_panel import CostsPanel
lazy from pbc_app.ui.panels.evaluate_panel import EvaluatePanel
lazy from pbc_app.ui.panels.leaves_panel import LeavesPanel
lazy from pbc_app.ui.panels.rows_panel import RowsPanel

JUDGING = (
    Dock("evaluate", "Evaluate", "The confusion matrix, precision and recall, and ROC, lift and KS curves", "Ctrl+1",
         lambda bench: EvaluatePanel(bench.workspace)),
    Dock("leaves", "Leaves", "Each leaf's rule and rates, on training and held-out rows", "Ctrl+2",
         lambda bench: LeavesPanel(bench.workspace)),
    Dock("node rows", "Rows", "The selected node's rows as a table, and each one's path through the tree", "Ctrl+3",
         lambda bench: RowsPanel(bench.workspace)),
    Dock("costs", "Costs", "Say what each kind of mistake costs", "Ctrl+4",
         lambda bench: CostsPanel(bench.workspace)),
    Dock("compare", "Compare", "Take snapshots, and compare them with a greedy tree and with ensembles", "Ctrl+5",
         lambda bench: ComparePanel(bench.workspace, bench.compiler)),
)  # fmt: skip
