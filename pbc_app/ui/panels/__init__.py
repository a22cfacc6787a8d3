"""The parts of the window. They meet through the workspace, and never import each other."""
