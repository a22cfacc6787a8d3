"""The docked panels that judge a tree."""

from pbc_app.ui.docks import Dock

JUDGING: tuple[Dock, ...] = ()
