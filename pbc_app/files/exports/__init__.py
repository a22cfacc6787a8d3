"""A tree or rule list in the forms that people and other programs read."""
