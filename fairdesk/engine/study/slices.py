"""The study's rows, split by columns that need not take part in it: a job, a pool, a date."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fairdesk.engine.arrays import Ints, Mask, combine, examples, tally
from fairdesk.engine.stats.binning import bin_labels, bins_of
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study.model import Study
from fairdesk.engine.table.days import as_days
from fairdesk.engine.table.inference import names
from fairdesk.engine.table.model import Column

BLANK = "(blank)"
# Parts the values in the name of a pool of several columns.
BETWEEN = " · "
# Periods and bands keep their order. Values are ranked.
Kind = Literal["values", "periods", "bands"]
_MOST_UNBANDED = 12
_BANDS = 5
_PERIOD = re.compile(r"(FY ?)?(19|20)\d\d([-/ ]?([QH][1-4]|\d\d))?", re.IGNORECASE)
_YEAR_NAME = re.compile(r"\b(years?|yr|fy|quarter|month|period|date|cohort|cycle)\b")


@dataclass(frozen=True, eq=False)
class Slices:
    """A row for each of the study's rows and each slice in which it has people."""

    rows: Ints
    sample: Sample
    codes: Ints
    labels: tuple[str, ...]
    kind: Kind = "values"

    def take(self, rows: Mask | Ints) -> "Slices":
        sample = self.sample.take(rows)
        return replace(self, rows=self.rows[rows], sample=sample, codes=self.codes[rows])


def sliced_by(
    study: Study, name: str, period: str = "auto", among: tuple[str, Sequence[str]] | None = None
) -> Slices:
    """Dates go by year, quarter or month, an amount by bands, and a protected column by group.

    `among` keeps only some slices of another column.
    """
    codes, labels, kind = _coded(study, name, period)
    if among is None:
        return _split(study, codes, labels, kind)
    other, its_labels, _ = _coded(study, among[0], period)
    kept = np.isin(its_labels, among[1])[other]
    slices = _split(study, np.where(kept, codes, len(labels)), (*labels, ""), kind)
    return replace(slices.take(slices.codes < len(labels)), labels=labels)


def _coded(study: Study, name: str, period: str) -> tuple[Ints, tuple[str, ...], Kind]:
    used = study.row_of >= 0
    if name in study.protected:
        column = study.grouping(name).column
        return column.codes[study.row_of[used]], column.labels, "values"
    column = study.table.column(name).take(used)
    kind: Kind = "periods" if holds_periods(column) else "values"
    if column.kind == "date" and column.missing_code:
        column = _periods(column, period)
    elif kind == "values" and _is_amount(column):
        bins = bins_of(column, study.table_counts()[used], _BANDS)
        labels = tuple(bin_labels(column, bins)[:-1])
        column, kind = Column(name, bins[column.codes], labels=labels), "bands"
    return (*_numbered(study, [column]), kind)


def pooled_by(study: Study, columns: Sequence[str]) -> Slices:
    """A slice for each mix of the columns' values. With no column, everyone is in one."""
    return _split(study, *pool_codes(study, columns), "values")


def pool_codes(study: Study, columns: Sequence[str]) -> tuple[Ints, tuple[str, ...]]:
    """For each row of the table that the study uses, its pool; and the pools' names."""
    used = study.row_of >= 0
    return _numbered(study, [study.table.column(name).take(used) for name in columns])


def holds_periods(column: Column) -> bool:
    if column.kind == "date":
        return True
    if not 0 < column.missing_code <= 400:
        return False
    texts = [column.text(code) for code in range(column.missing_code)]
    # Branches may be numbered 2001, 2002 and so on.
    named = _YEAR_NAME.search(names.words_of(column.name))
    return all(map(_PERIOD.fullmatch, texts)) and bool(named or not "".join(texts).isdigit())


def _is_amount(column: Column) -> bool:
    if not column.ordered or column.missing_code <= _MOST_UNBANDED:
        return False
    tests = (names.names_quantity, names.names_age, names.names_measure, names.names_pay)
    return bool((column.numbers % 1).any()) or any(test(column.name) for test in tests)


def _periods(column: Column, period: str) -> Column:
    months = as_days(column.numbers).astype("M8[M]").astype(np.int64)
    if period == "auto":
        span = months[-1] - months[0] + 1
        period = "year" if span > 18 else "quarter" if span > 6 else "month"
    spell = {
        "year": lambda year, month: f"{year}",
        "quarter": lambda year, month: f"{year} Q{month // 3 + 1}",
        "month": lambda year, month: f"{year}-{month + 1:02}",
    }[period]
    labels = [spell(1970 + month // 12, month % 12) for month in months.tolist()]
    return Column.of_labels(column.name, column.codes, [*labels, None])


def _numbered(study: Study, columns: Sequence[Column]) -> tuple[Ints, tuple[str, ...]]:
    codes, count = combine(((each.codes, each.size) for each in columns), study.ledger.used)
    labels = (
        BETWEEN.join(each.text(int(each.codes[row])) or BLANK for each in columns)
        for row in examples(codes, count)
    )
    return codes, tuple(labels)


def _split(study: Study, codes: Ints, labels: tuple[str, ...], kind: Kind) -> Slices:
    used = study.row_of >= 0
    merged = study.row_of[used]
    cells, count = combine([(merged, len(study.sample)), (codes, len(labels))], len(merged))
    example = examples(cells, count)
    rows = merged[example]
    sample = study.sample.take(rows).with_counts(tally(cells, study.table_counts()[used], count))
    return Slices(rows, sample, codes[example], labels, kind)
