"""Ways to cut a tree back. None of them changes a locked node or its ancestors."""
