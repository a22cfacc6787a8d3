"""One reader for each file format. They give cells of text, and leave their meaning to the column typing."""
