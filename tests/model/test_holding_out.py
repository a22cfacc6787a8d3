from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learners.errors import InputError
from learners.holdout import hold_out_groups
from pbc_app.model.dataset import Source, load_dataset


@pytest.fixture
def visits(tmp_path):
    rows = [
        f"P{n % 50},{n % 50},{date(2024, 1, 1) + timedelta(n * 7 % 100)},A,{'ab'[n % 3 == 0] if n else ''}\n"
        for n in range(200)
    ]
    (tmp_path / "t.csv").write_text("patient_id,age,seen,site,y\n" + "".join(rows))
    return tmp_path / "t.csv"


def values_by_part(dataset, name):
    return [set(t.values[t.column_of(name)]) for t in (dataset.training, dataset.validation, dataset.test)]


def test_one_patients_rows_stay_together(visits):
    ages = values_by_part(load_dataset(Source(visits, group_column="patient_id")), "age")
    assert list(map(len, ages)) == [30, 10, 10] and len(set.union(*ages)) == 50


def test_the_latest_rows_are_the_test(visits):
    training, validation, test = values_by_part(load_dataset(Source(visits, date_column="seen")), "seen")
    assert max(training) < min(validation) and max(validation) < min(test) and len(test) == 20


def test_a_column_that_cannot_part_the_rows_is_refused(visits):
    with pytest.raises(InputError, match="'site' has too few different values"):
        load_dataset(Source(visits, group_column="site"))
    with pytest.raises(InputError, match="neither dates nor numbers"):
        load_dataset(Source(visits, date_column="site"))


@given(st.lists(st.integers(1, 200), min_size=3, max_size=9), st.integers(0, 99))
def test_however_uneven_the_groups_each_part_gets_whole_ones(sizes, seed):
    groups = np.repeat(np.arange(len(sizes), dtype=float), sizes)
    parts = [set(groups[rows]) for rows in hold_out_groups(groups, (3, 1, 1), seed)]
    assert all(parts) and sum(map(len, parts)) == len(sizes)
