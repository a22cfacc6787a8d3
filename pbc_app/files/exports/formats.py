"""The formats on offer, for the window and `pbc export` alike."""

from typing import NamedTuple


class Format(NamedTuple):
    title: str
    suffix: str
    purpose: str


FORMATS = {
    "html": Format("Report (HTML)", ".html", "One file with the tree, its rules, its metrics and notes."),
    "rules": Format("Plain rules", ".txt", "One IF … THEN line for each leaf."),
    "sql": Format("SQL", ".sql", "One CASE expression that gives the class inside a database query."),
    "python": Format("Python", ".py", "A predict(row) function that needs no library."),
    "pmml": Format("PMML", ".pmml", "The standard that scoring engines read."),
    "dot": Format("Graphviz (DOT)", ".dot", "The tree as a graph, to lay out and style yourself."),
    "svg": Format("Tree picture (SVG)", ".svg", "Sharp at any size, for web pages and drawing programs."),
    "png": Format("Tree picture (PNG)", ".png", "For slides and documents."),
    "pdf": Format("Tree picture (PDF)", ".pdf", "The whole tree on one page."),
}
