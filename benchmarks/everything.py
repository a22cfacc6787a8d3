"""Times each feature through each interface, on tables of every shape, and compares the figures with their targets."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import command, library, window
from benchmarks.common import parser_with_data, print_table
from benchmarks.shapes import SHAPES, csv_of, fresh_csv_of


class Case(NamedTuple):
    csv: Path
    leaves: int | None
    fresh: Path | None


type Figures = dict[str, float]
"""In seconds, unless a name ends in its unit or counts leaves."""

INTERFACES: dict[str, Callable[[Case], Figures]] = {
    "window": lambda case: window.measure(case.csv, case.leaves),
    "command": lambda case: command.measure(case.csv, case.leaves),
    "python": lambda case: library.measure(case.csv, case.fresh),
}


class Ratio(NamedTuple):
    """One figure of an interface over another. `target` holds for every shape, `at_a_million` for that one."""

    interface: str
    title: str
    over: str
    under: str
    target: str = ""
    at_a_million: str = ""


def _speed_up(title: str, feature: str, target: str, at_a_million: str = "", peer: str = "") -> Ratio:
    return Ratio("python", f"{title}, times faster", f"{peer or feature}, scikit-learn", feature, target, at_a_million)


_MEMORY = "memory of fit id3, MB", "the table as float64, MB"
_ARGSORT = "stable argsort of that node"
RATIOS = (
    Ratio(
        "window",
        "First picture over pandas.read_csv",
        "first picture, whole process",
        "pandas.read_csv, whole process",
        at_a_million="<= 2",
    ),
    Ratio("window", "Selecting a node, times faster than sorting", _ARGSORT, "select", at_a_million=">= 30"),
    Ratio("window", "Applying a split, times faster than sorting", _ARGSORT, "split", at_a_million=">= 30"),
    Ratio(
        "window",
        "Peak memory beyond the empty app, in tables",
        "memory beyond the empty app, MB",
        _MEMORY[1],
        at_a_million="<= 3",
    ),
    _speed_up("Greedy tree", "fit id3", ">= 1", ">= 20"),
    _speed_up("Greedy tree on one thread", "fit id3 on one thread", ">= 1", peer="fit id3"),
    _speed_up("Greedy tree on a frame", "fit id3 on a frame", ">= 1"),
    _speed_up("Prediction", "predict", ">= 2"),
    _speed_up("Prediction of one row", "predict one row", ">= 2"),
    _speed_up("Prediction of a frame", "predict a frame", ">= 2"),
    Ratio("python", "Peak memory beyond the data, in tables", *_MEMORY, at_a_million="<= 3"),
    Ratio("command", "Peak memory beyond a tiny table's, in tables", *_MEMORY, at_a_million="<= 3"),
)
_GROWTH_TARGETS = dict.fromkeys(("open", "select", "split", "fit id3", "predict"), "<= 12") | dict.fromkeys(
    ("memory beyond the empty app, MB", "memory of fit id3, MB"), "<= 10"
)

type Results = dict[str, dict[str, Figures]]
"""By shape, then by interface."""


class Comparison(NamedTuple):
    shape: str
    interface: str
    measure: str
    value: float
    target: str


def comparisons(results: Results) -> Iterator[Comparison]:
    for shape, by_interface in results.items():
        for ratio in RATIOS:
            figures = by_interface.get(ratio.interface, {})
            target = (shape == "million" and ratio.at_a_million) or ratio.target
            if ratio.over in figures and ratio.under in figures and (target or shape == "ten-million"):
                yield Comparison(
                    shape, ratio.interface, ratio.title, figures[ratio.over] / figures[ratio.under], target
                )
        if "accuracy, scikit-learn, %" in (figures := by_interface.get("python", {})):
            lead, target = figures["accuracy, %"] - figures["accuracy, scikit-learn, %"], ">= -0.3"
            yield Comparison(shape, "python", "Accuracy, points ahead", lead, target if shape == "million" else "")
    for interface, larger in results.get("ten-million", {}).items():
        smaller = results.get("million", {}).get(interface, {})
        for feature, target in _GROWTH_TARGETS.items():
            if feature in smaller and feature in larger:
                growth = larger[feature] / smaller[feature]
                yield Comparison("ten-million", interface, f"Times a million rows: {feature}", growth, target)


def _text(figure: float | None) -> str:
    return "" if figure is None else f"{figure:,.0f}" if abs(figure) >= 1000 else f"{figure:.3g}"


def _print(results: Results, interfaces: list[str]) -> None:
    for interface in interfaces:
        columns = [by_interface[interface] for by_interface in results.values()]
        features = dict.fromkeys(feature for figures in columns for feature in figures)
        rows = ([feature, *(_text(figures.get(feature)) for figures in columns)] for feature in features)
        print_table([f"{interface}, seconds", *results], rows)
    rows = (one._replace(value=_text(one.value)) for one in comparisons(results))
    print_table([field.capitalize() for field in Comparison._fields], rows)


def main() -> None:
    parser = parser_with_data(__doc__)
    usual = [name for name, shape in SHAPES.items() if not shape.on_request]
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=usual, help="default: all but ten-million")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--cache", type=Path, help="where generated tables are kept (default: the user's cache)")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    arguments = parser.parse_args()
    subprocess.run([sys.executable, "-m", "learners.warm_up"], check=True)
    results: Results = {name: {} for name in arguments.shapes}
    for name, by_interface in results.items():
        csv, fresh = csv_of(name, arguments.data, arguments.cache), fresh_csv_of(name, arguments.cache)
        for interface in arguments.interfaces:
            print(f"{SHAPES[name].title}: {interface}", file=sys.stderr, flush=True)
            by_interface[interface] = INTERFACES[interface](Case(csv, SHAPES[name].leaves, fresh))
    if arguments.json:
        print(
            json.dumps({"figures": results, "comparisons": [one._asdict() for one in comparisons(results)]}, indent=1)
        )
    else:
        _print(results, arguments.interfaces)


if __name__ == "__main__":
    main()
