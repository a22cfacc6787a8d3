import numpy as np
import pytest

from learners.errors import InputError
from pbc_app.files.options import AUTOMATIC


def with_classes(*cells):
    return "x;y\n" + "".join(f"{cell};{'ab'[row % 2]}\n" for row, cell in enumerate(cells))


def texts(loaded):
    return [loaded.table.attributes[0].text(value) for value in loaded.table.values[0]]


def test_markers_are_missing_among_numbers_and_categories_among_words(load):
    assert texts(load(with_classes(1, 2, "?", "NA", "n/a", "#DIV/0!", " "))) == ["1", "2", *["missing"] * 5]
    assert texts(load(with_classes("NA", "None", "DE", "?"))) == ["NA", "None", "DE", "missing"]
    assert texts(load(with_classes("NA", "None", "DE"), missing=("NA",))) == ["missing", "None", "DE"]
    assert texts(load(with_classes(5, "-999", "-999.0"), missing=("-999",))) == ["5", "missing", "missing"]


def test_codes_keep_their_digits(load):
    assert texts(load(with_classes("007", "7", "120"))) == ["007", "7", "120"]
    assert texts(load(with_classes(2**60, 2**60 + 1))) == [str(2**60), str(2**60 + 1)]
    assert texts(load(with_classes("007", "8"), AUTOMATIC.with_column("x", role="numeric"))) == ["7", "8"]


def test_a_stray_word_is_named_and_the_column_stays_numeric(load):
    loaded = load(with_classes(1, 2.5, "about 3", 4))
    assert texts(loaded) == ["1", "2.5", "missing", "4"]
    assert loaded.notes == ("Column 'x', row 4: 'about 3' is not a number. Read as missing.",)


def test_a_word_that_is_a_level_among_numbers_is_kept_and_named(load):
    loaded = load(with_classes(*[0, 1, 2] * 12, *["3+"] * 3))
    assert loaded.table.attributes[0].levels == ("0", "1", "2", "3+") and "'3+' is not a number" in loaded.notes[0]


def test_an_ambiguous_comma_is_settled_by_other_columns_or_asked_about(load):
    assert load("x;z;y\n1,234;0,5;a\n2,500;1;b\n").table.values[0].tolist() == [1.234, 2.5]
    assert load("x;z;y\n1.234;0,5;a\n2.500;1;b\n").table.values[0].tolist() == [1234, 2500]
    with pytest.raises(InputError, match="row 2: '1,234' may hold decimals or thousands"):
        load(with_classes("1,234", "2,500"))
    assert texts(load(with_classes("1,234", "2,500"), decimal=".")) == ["1234", "2500"]
    assert texts(load(with_classes("12,5%", "7 %"))) == ["0.125", "0.07"]


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-01-31", "2023-02-03T16:05:00"),
        ("2024/1/31", "2023-02-03 17:05+01:00"),
        ("31/01/2024", "03/02/2023 16:05"),
        ("1/31/24", "2/3/23 4:05 PM"),
        ("31.01.2024", "3.2.2023 16:05:00"),
        ("31 Jan 2024", "3-Feb-23 16:05"),
        ("January 31, 2024", "Feb 3rd, 2023 4:05pm"),
    ],
)
def test_dates_in_the_usual_spellings(cells, load):
    assert texts(load(with_classes(*cells, "n/a"))) == ["2024-01-31", "2023-02-03T16:05:00", "missing"]


def test_dates_that_could_be_read_two_ways_are_asked_about(load):
    with pytest.raises(InputError, match="'01/02/2024' may have the day or the month first"):
        load(with_classes("01/02/2024", "03/04/2024"))
    assert texts(load(with_classes("01/02/2024", "03/04/2024"), date_order="mdy")) == ["2024-01-02", "2024-03-04"]


def test_a_spreadsheets_day_numbers_are_pointed_out_and_can_be_read_as_dates(load):
    text = with_classes(*range(45322, 45332))
    assert "may be a spreadsheet's dates" in load(text).notes[0]
    assert texts(load(text, AUTOMATIC.with_column("x", role="date")))[0] == "2024-01-31"


def test_look_alike_labels_are_pointed_out_and_merged_on_request(load):
    text = with_classes("Mild", "mild", "mild", "mild.", "severe")
    assert "differ only in case or a full stop" in load(text).notes[0] and len(set(texts(load(text)))) == 4
    assert texts(load(text, merge_labels=True)) == [*["mild"] * 4, "severe"]
    assert texts(load(with_classes("yes", "YES", "yes", "no"))) == ["yes", "yes", "yes", "no"]


def test_an_ordered_column_keeps_the_order_given(load):
    options = AUTOMATIC.with_column("x", role="ordered", levels=("low", "mid", "high"))
    assert load(with_classes("high", "low", "mid"), options).table.values[0].tolist() == [2, 0, 1]


def test_rows_without_a_class_are_left_out_and_counted(load):
    loaded = load("x,y\n1,0\n2,\n3,NA\n4,1.0\n")
    assert (loaded.table.classes, loaded.row_numbers.tolist()) == (("0", "1"), [1, 4])
    assert "2 rows without a value for 'y'" in loaded.notes[0]


def test_ids_text_and_constants_are_ignored_reversibly_and_a_giveaway_is_flagged(load, inspected):
    rows = (f"{n},{9000 + n // 2},remark {n},A,{n % 7},{n % 2 * 100 + n},{'ab'[n % 2]}\n" for n in range(60))
    text = "n,patient_id,remark,site,age,paid,y\n" + "".join(rows)
    assert [c.name for c in inspected(text).columns if c.ignored] == ["n", "patient_id", "remark", "site"]
    assert [note for note in load(text).notes if "away" in note] == [load(text).notes[0]]
    assert "'paid' alone gives 'y' away" in load(text).notes[0]
    options = AUTOMATIC.with_column("n", role="numeric").with_column("paid", role="ignored")
    assert [attribute.name for attribute in load(text, options).table.attributes] == ["n", "age"]


def test_a_measured_target_gets_an_offer_of_classes(load, inspected):
    text = "x,price\n" + "".join(f"{n % 9},{n + 0.5}\n" for n in range(100))
    with pytest.raises(InputError, match="100 different values"):
        load(text)
    assert inspected(text).suggested_bins == (25, 50, 75)
    table = load(text, bins=(9.5, 50)).table
    assert table.classes == ("up to 9.5", "over 9.5 to 50", "over 50")
    assert np.bincount(table.labels).tolist() == [10, 40, 50]
