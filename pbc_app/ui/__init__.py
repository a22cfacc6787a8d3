"""The window. Qt and pyqtgraph are used only here."""
