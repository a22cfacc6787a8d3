"""The same table gives the same result from every format, and files past a limit are refused."""

import gzip
import sqlite3
import zipfile
from contextlib import closing
from datetime import date

import openpyxl
import pandas as pd
import pytest

from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.options import Layout
from pbc_app.files.tables import read_sheet, training_table
from pbc_app.files.tree_files import load_tree

FRAME = pd.DataFrame(
    {
        "dose": [1.234, 2.125, None, 4.5],
        "code": ["007", "012", "007", "150"],
        "country": ["NA", "DE", "None", "NA"],
        "seen": [date(2024, 1, 31), date(2023, 5, 6), date(2024, 2, 1), date(2022, 12, 24)],
        "smokes": [True, False, True, True],
        "class": [1, 0, 1, 0],
    }
)
ARFF = """% a remark
@relation t
@attribute dose integer
@attribute code {007, 012, 150} % a remark after the type
@attribute 'country' string
@attribute seen date "dd.MM.yyyy"
@attribute smokes {TRUE, FALSE}
@attribute class {0, 1}
@data
1.234,007,NA,31.01.2024,TRUE,1
2.125,012,DE,06.05.2023,FALSE,0
?,007,None,01.02.2024,TRUE,1
{0 4.5, 1 150, 2 NA, 3 24.12.2022}
"""


def to_sqlite(path):
    with closing(sqlite3.connect(path)) as database:
        pd.DataFrame({"a": [1]}).to_sql("settings", database)
        FRAME.astype({"seen": str, "smokes": str}).to_sql('my "rows"', database, index=False)


WRITERS = {
    "t.tsv": lambda path: FRAME.to_csv(path, sep="\t", index=False),
    "t.csv.gz": lambda path: FRAME.to_csv(path, index=False),
    "t.xlsx": lambda path: FRAME.to_excel(path, index=False, startrow=2, startcol=1),
    "t.ods": lambda path: FRAME.to_excel(path, index=False),
    "t.parquet": lambda path: FRAME.set_axis([5, 3, 9, 1]).to_parquet(path),
    "t.db": to_sqlite,
    "t.arff": lambda path: path.write_text(ARFF),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_table_whatever_its_suffix(name, tmp_path, load):
    expected = load(FRAME.to_csv(index=False)).table
    assert [a.kind for a in expected.attributes] == ["numeric", "nominal", "nominal", "date", "nominal"]
    assert [a.levels for a in expected.attributes[1:3]] == [("007", "012", "150"), ("DE", "NA", "None")]
    WRITERS[name](tmp_path / name)
    table = training_table(read_sheet((tmp_path / name).rename(tmp_path / "a #1?.dat"))).table
    assert (table.attributes, table.fingerprint) == (expected.attributes, expected.fingerprint)


@pytest.mark.parametrize("name", ["t.csv.gz", "t.xlsx", "t.ods", "t.parquet", "t.db"])
def test_a_file_that_is_cut_short_is_refused_by_name(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=f"^{name}: "):
        read_sheet(path)


def test_the_largest_sheet_is_read_unless_another_is_chosen(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        pd.DataFrame({"about": ["the study"]}).to_excel(book, sheet_name="Notes", index=False)
        FRAME.to_excel(book, sheet_name="Rows", index=False)
    assert "'Rows', the largest of 'Notes', 'Rows'" in read_sheet(path).notes[0]
    assert read_sheet(path, Layout("Notes")).names == ["about"]
    with pytest.raises(InputError, match="no sheet 'Other', only 'Notes', 'Rows'"):
        read_sheet(path, Layout("Other"))


def test_stored_numbers_keep_their_point_beside_text_with_decimal_commas(tmp_path):
    frame = pd.DataFrame({"a": [1.234, 2.125], "b": ["1,5", "2,25"], "y": ["p", "q"]})
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    assert training_table(read_sheet(tmp_path / "t.xlsx")).table.values.tolist() == [[1.234, 2.125], [1.5, 2.25]]


def test_parquet_keeps_the_order_of_levels(tmp_path):
    pain = pd.Categorical(["high", "low"], ["low", "high"], ordered=True)
    pd.DataFrame({"pain": pain, "tags": [[1], [2]], "y": ["p", "q"]}).to_parquet(tmp_path / "t.parquet")
    loaded = training_table(read_sheet(tmp_path / "t.parquet"))
    assert [(a.kind, a.levels) for a in loaded.table.attributes] == [("ordered", ("low", "high"))]
    assert "'tags' is left out" in loaded.notes[0]


def test_relational_and_broken_arff_are_refused_with_the_cause(saved):
    with pytest.raises(InputError, match="bag is relational"):
        read_sheet(saved("@relation t\n@attribute bag relational\n@attribute x real\n@end bag\n@data\n"))
    with pytest.raises(InputError, match=r"c not found.*line 4"):
        read_sheet(saved("@relation t\n@attribute x {a,b}\n@data\nc\n"))


def test_a_cell_in_the_far_corner_of_a_sheet_is_refused_before_memory_runs_out(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "x", 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="limit of 30,000,000 cells"):
        read_sheet(tmp_path / "t.xlsx")


def test_so_is_one_that_an_opendocument_sheet_reaches_by_repeating_empty_cells(tmp_path):
    gap = '<table:table-row table:number-rows-repeated="90000"><table:table-cell/></table:table-row>'
    far = '<table:table-cell table:number-columns-repeated="900"/><table:table-cell office:value-type="float"/>'
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as book:
        book.writestr("content.xml", f"<table:table>{gap}<table:table-row>{far}</table:table-row></table:table>")
    with pytest.raises(InputError, match="90,001 rows by 901 columns"):
        read_sheet(tmp_path / "t.ods")


def test_tables_and_trees_past_a_limit_are_refused_by_naming_it(saved, load, monkeypatch):
    with pytest.raises(InputError, match="limit of 10,000,000 rows"):
        read_sheet(saved(gzip.compress(b"1\n" * 10_000_002, 1)))
    with pytest.raises(InputError, match="limit of 10,000 columns"):
        read_sheet(saved("a," * 10_001))
    with pytest.raises(InputError, match="limit of 10,000,000 characters"):
        read_sheet(saved("," * 10_000_001))
    with pytest.raises(InputError, match="limit of 256 classes"):
        load("x,y\n" + "".join(f"{n % 7},class {n}\n" for n in range(257)))
    with pytest.raises(InputError, match="limit of 1,000,000 nodes"):
        load_tree(saved('{"nodes": [' + '{"label": 0},' * 1_000_001))
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.Limit(1000, "bytes unpacked"))
    monkeypatch.setattr(limits, "STREAMED_BYTES", limits.Limit(1500, "bytes of text"))
    with pytest.raises(InputError, match="limit of 1,000 bytes unpacked"):
        read_sheet(saved(gzip.compress(b"@relation " + b"a" * 2000)))
    with pytest.raises(InputError, match="limit of 1,500 bytes of text"):
        read_sheet(saved(gzip.compress(b"a" * 2000)))
