"""Narrow codes give what wide ones would, and stay narrow until someone reads them."""

import numpy as np
import pytest

from fairdesk.choices import plan_from
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.study import prepare
from fairdesk.engine.table import Column
from fairdesk.engine.table.adding.joining import filled_in
from fairdesk.engine.table.formats import chunks, text
from fairdesk.engine.table.packed import Packed
from fairdesk.engine.table.summary import summarise
from tests.engine.table.reading import lines, saved, source_of, table_of


@pytest.mark.parametrize(("values", "levels"), [(1, 1), (3, 2), (256, 40), (256, 300), (900, 700)])
def test_a_packed_column_behaves_as_its_codes_do(values, levels):
    rng = np.random.default_rng(values + levels)
    keys = rng.integers(values, size=70_000).astype(np.min_scalar_type(values - 1))
    recode = rng.integers(levels + 1, size=values).astype(np.int32)
    codes, numbers = recode[keys], np.arange(levels) / 2
    column = Column("x", Packed(keys, recode), "number", numbers=numbers)
    floats = np.append(numbers, np.nan)[codes]

    assert np.array_equal(column.floats(), floats, equal_nan=True)
    assert np.array_equal(column.missing, codes == levels)
    assert np.array_equal(column.rows_by_code(), np.bincount(codes, minlength=levels + 1))
    assert column.varies() == (len(set(codes)) > 1)
    assert column.code_at(69_999) == codes[-1]
    for accepted in (rng.random(levels + 1) < 0.5, np.arange(levels + 1) == codes[0]):
        assert np.array_equal(column.among(accepted), accepted[codes])
    for rows in (codes % 3 == codes[0] % 3, rng.integers(70_000, size=20), np.arange(0)):
        assert np.array_equal(column.at(rows).codes, codes[rows])
        taken = column.take(rows)
        assert np.array_equal(taken.floats(), floats[rows], equal_nan=True)
        assert taken.rows_by_code()[:-1].all()
    assert isinstance(column._stored, Packed)
    assert column.codes.dtype == np.int32 and np.array_equal(column.codes, codes)


@pytest.mark.parametrize(("values", "size"), [(256, 1), (257, 2), (65_536, 2), (65_537, 4)])
def test_a_column_read_in_many_lots_keeps_every_value_at_its_width(values, size, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 2**14)
    monkeypatch.setattr(chunks, "_BYTES_AT_A_TIME", 2**15)
    wanted = [str(row * 11 % values) for row in range(70_000)]
    cells = source_of(lines([["amount", "kind"], *([each, "a"] for each in wanted)])).columns[0]
    assert cells.values.take(cells.codes).to_pylist() == wanted
    assert cells.codes.itemsize == size


def test_filling_one_narrow_column_from_another_does_not_wrap_round():
    rows = [[f"a{n}", "", "x"] for n in range(200)] + [["", f"b{n}", "x"] for n in range(200)]
    ours, theirs, _ = source_of(lines([["ours", "theirs", "kind"], *rows]), header_row=1).columns
    filled = filled_in(ours, theirs)
    assert [filled.text(row) for row in range(400)] == [a or b for a, b, _ in rows]


def test_the_data_page_and_the_study_unpack_no_ordinary_column():
    rng = np.random.default_rng(0)
    rows = [
        [rng.choice(["F", "M"]), rng.choice(["yes", "no"]), *rng.integers(9, size=2).astype(str)]
        for _ in range(500)
    ]
    table = table_of(lines([["sex", "hired", "grade", "years"], *rows]))
    choices = {"decision": "hired", "favourable": "yes", "protected": "sex"}
    study = prepare(table, plan_from(choices, Plan()), Progress())
    for name in ("grade", "years"):
        summarise(table.column(name))
        assert isinstance(table.column(name)._stored, Packed)
        assert isinstance(study.column(name)._stored, Packed)


def test_an_accent_far_down_a_file_still_decides_its_encoding(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 64)
    rows = [["town", "hired"], *[["Bonn", "yes"], ["Kiel", "no"]] * 200, ["Düsseldorf", "no"]]
    western, unicode = (saved(tmp_path, c, lines(rows).encode(c)) for c in ("cp1252", "utf-8"))
    assert source_of(western).layout.encoding != "utf-8"
    assert source_of(unicode).columns[0].text(400) == "Düsseldorf"
