"""The state of the app and its geometry, free of Qt."""
