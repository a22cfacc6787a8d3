"""PBC: build decision trees by hand and with a machine's help."""
