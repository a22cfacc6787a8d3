"""Each `pbc` command, timed as a whole process."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.memory import peak_megabytes
from pbc_app.files.exports.formats import FORMATS

_PBC = ("-m", "pbc_app")
_ID3 = ("--learner", "id3")


def _run(*words: object) -> tuple[float, float, str]:
    """Seconds, peak megabytes and standard output."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as notes:
        started = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, words)], stdout=output, stderr=notes)
        peak = peak_megabytes(psutil.Process(process.pid), process.wait)
        seconds = time.perf_counter() - started
        output.seek(0), notes.seek(0)
        if process.returncode:
            raise RuntimeError(f"{' '.join(map(str, words))} failed: {notes.read().decode(errors='replace')}")
        return seconds, peak, output.read().decode()


def measure(csv: Path, leaves: int | None = None) -> dict[str, float]:
    """Scores with the full greedy tree and exports one of depth 6, or does both with a tree of `leaves`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tree, small, tiny = folder / "tree.json", folder / "small.json", folder / "tiny.csv"
        tiny.write_text("x,class\n" + "".join(f"{row},{'ab'[row > 9]}\n" for row in range(20)))
        empty = _run(*_PBC, "fit", tiny, "-o", small, *_ID3)[1]
        figures = {"pandas.read_csv": _run("-c", "import pandas, sys; pandas.read_csv(sys.argv[1])", csv)[0]}
        figures["inspect"], _, facts = _run(*_PBC, "inspect", csv, "--json")
        figures["fit id3"], peak, _ = _run(*_PBC, "fit", csv, "-o", tree, *_ID3)
        figures["memory of fit id3, MB"] = peak - empty
        figures["the table as float64, MB"] = (
            8 * json.loads(facts)["rows"] * len(json.loads(facts)["columns"][:-1]) / 1e6
        )
        limit = ("--max-leaves", leaves) if leaves else ("--max-depth", 6)
        figures["fit id3, limited"] = _run(*_PBC, "fit", csv, "-o", small, *_ID3, "--binary", *limit)[0]
        scorer = small if leaves else tree
        commands = {
            "fit compact": ("fit", csv, "-o", folder / "compact.json", "--max-leaves", 20, "--steps", 2),
            "predict": ("predict", scorer, csv, "-o", folder / "scored.csv"),
            "evaluate": ("evaluate", scorer, csv),
            "render": ("render", csv, "-o", folder / "view.png"),
        } | {
            f"export {name}": ("export", small, "--format", name, "-o", folder / f"{name}{form.suffix}")
            for name, form in FORMATS.items()
            if name != "png" or not leaves  # PBC refuses a PNG of thousands of leaves.
        }
        return figures | {feature: _run(*_PBC, *words)[0] for feature, words in commands.items()}
