from hypothesis import given

from pbc_app.model.tree_layout import lay_out
from tests.tables import fitted, random_table, seeds


@given(seeds)
def test_nodes_never_overlap_and_parents_are_centred(seed):
    root = fitted(random_table(seed)).root
    layout = lay_out(root)
    for index, node in enumerate(layout.nodes):
        assert root.at(layout.path_of(index)) is node and layout.index_of(layout.path_of(index)) == index
        assert (abs(layout.rows[layout.levels == layout.levels[index]] - layout.rows[index]) < 1).sum() == 1
        if len(below := layout.rows[layout.parents == index]):
            assert layout.rows[index] == (below[0] + below[-1]) / 2
    assert lay_out(root, {root.id}).nodes == [root]
