import pytest

from learners.errors import InputError
from pbc_app.files.options import Layout
from pbc_app.files.tables import read_sheet

HEADER = "income,city,outcome\n"
ROWS = '1234.5,Zürich,good\n-20.25,"Köln, Süd",bad\n7,Zürich,bad\n8000,São Paulo,good\n'


def semicolons(text):
    return text.replace(",", ";").replace("; ", ", ")


FORMS = {
    "semicolons and decimal commas": lambda rows: semicolons(HEADER + rows).replace(".", ","),
    "thousands points": lambda rows: semicolons(HEADER + rows).replace(".", ",").replace("1234", "1.234"),
    "thousands commas": lambda rows: HEADER + rows.replace("1234.5", '"1,234.5"').replace("8000", '"8,000"'),
    "thousands spaces": lambda rows: HEADER + rows.replace("1234", "1\xa0234"),
    "accountants' negatives": lambda rows: HEADER + rows.replace("-20.25", "(20.25)").replace("8000", "$8000"),
    "title": lambda rows: "Loans, 2024\n\n" + HEADER + rows,
    "export details": lambda rows: "Exported:,2024-03-01\nRows:,4\n" + HEADER + rows,
    "group names": lambda rows: "Facts,,Result\n" + HEADER + rows,
    "units": lambda rows: HEADER + "EUR,,\n" + rows,
    "separator line": lambda rows: "sep=;\n" + semicolons(HEADER + rows),
    "totals": lambda rows: HEADER + rows + "Total,,\n",
    "footnote": lambda rows: HEADER + rows + "\nSource: the ledger\n",
    "code fence": lambda rows: "```csv\n" + HEADER + rows + "```\n",
    "empty rows": lambda rows: HEADER + rows.replace("bad\n", "bad\n\n,,\n"),
    "empty columns": lambda rows: "".join(f",{line},\n" for line in (HEADER + rows).splitlines()),
    "separator after the rows only": lambda rows: HEADER + rows.replace("\n", ",\n"),
    "stray spaces": lambda rows: " income , city,outcome \n" + rows.replace(',"', ', "').replace("good", " good "),
    "joined files": lambda rows: HEADER + rows.replace("7,Z", HEADER + "7,Z", 1),
    "old Mac line ends": lambda rows: (HEADER + rows).replace("\n", "\r"),
    "byte-order mark": lambda rows: (HEADER + rows).replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda rows: (HEADER + rows).encode("utf-16"),
    "Windows encoding": lambda rows: (HEADER + rows).encode("cp1252"),
    "separate accents": lambda rows: HEADER + rows.replace("ü", "u\u0308", 1),
}


@pytest.mark.parametrize("repeats", [1, 80], ids=["short", "long"])
@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(form, repeats, load):
    clean, table = load(HEADER + ROWS * repeats).table, load(FORMS[form](ROWS * repeats)).table
    assert clean.values[0].tolist() == [1234.5, -20.25, 7, 8000] * repeats
    assert (table.attributes, table.fingerprint) == (clean.attributes, clean.fingerprint)


@pytest.mark.parametrize("text", [ROWS, "1,2,0\n3,4,1\n5,6,1\n", "a,x,p\nb,x,q\na,y,p\nb,y,q\n", "1 2  a\n3 4 b\n"])
def test_a_file_without_a_header_loses_no_row(text, saved):
    sheet = read_sheet(saved(text))
    assert (sheet.names, len(sheet)) == (["column 1", "column 2", "column 3"], text.count("\n"))


def test_a_first_row_that_comes_again_is_data(saved):
    assert len(read_sheet(saved("1,p\n2,q\n3,r\n" * 5))) == 15


def test_empty_rows_are_counted_but_in_a_lone_column_are_missing_values(saved):
    assert read_sheet(saved("x,y\n1,a\n,\n2,b\n")).notes == ("Left out 1 empty row.",)
    assert read_sheet(saved('x\n1\n""\n2\n')).columns["x"].to_pylist() == ["1", None, "2"]


def test_an_accent_in_the_last_row_of_a_long_file_is_read(saved):
    assert read_sheet(saved("x,y\n" + "1,plain\n" * 70_000 + "2,Zürich\n")).columns["y"][-1].as_py() == "Zürich"


def test_names_may_be_numbers_or_repeat(saved):
    assert read_sheet(saved("2023,2024,class\n" + "1,2,a\n3,4,b\n" * 6)).names == ["2023", "2024", "class"]
    assert read_sheet(saved("0,1,2\n5,6,1\n7,8,0\n")).names == ["0", "1", "2"]
    assert read_sheet(saved("a,a,a (2),\n1,2,3,4\n")).names == ["a", "a (3)", "a (2)", "column 4"]


def test_the_user_overrules_every_guess(saved):
    sheet = read_sheet(saved("x:y\n1:2\n3:é\n".encode("cp850")), Layout(None, ":", "cp850", 2))
    assert {name: cells.to_pylist() for name, cells in sheet.columns.items()} == {"1": ["3"], "2": ["é"]}
    assert len(read_sheet(saved("x,y\n1,2\n"), Layout(header_row=0))) == 2


@pytest.mark.parametrize("n_rows", [1, 300])
def test_quoted_cells_arrive_unaltered_with_their_row_numbers(n_rows, saved):
    sheet = read_sheet(saved("a,b\r\n" + '1,"say ""hi"",\r\nthen go"\r\n\r\n2,\r\n' * n_rows))
    assert sheet.columns["b"].to_pylist() == ['say "hi",\r\nthen go', None] * n_rows
    assert sheet.file_rows.tolist() == [3 * n + offset for n in range(n_rows) for offset in (2, 4)]


@pytest.mark.parametrize("n_rows", [3, 300])
def test_rows_that_do_not_fit_are_named(n_rows, saved):
    start = "x,y,z\n" + "1,a,b\n" * n_rows
    with pytest.raises(InputError, match=f"Row {n_rows + 2} has more than the 3 fields"):
        read_sheet(saved(start + "1,a,b,c\n1,a,b\n"))
    with pytest.raises(InputError, match=f"Row {n_rows + 2} has a quotation mark that is not closed"):
        read_sheet(saved(start + '1,a,"b\n1,a,b\n'))
    assert f"too few fields, first row {n_rows + 2}" in read_sheet(saved(start + "1,a\n")).notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "is empty"), ("\n,\n", "is empty"), ("x,y\n", "no rows"), (bytes(range(32)) * 9, "format")],
)
def test_what_is_no_table_is_refused(content, cause, saved):
    with pytest.raises(InputError, match=cause):
        read_sheet(saved(content))
