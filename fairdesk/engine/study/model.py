"""The table as the plan sees it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fairdesk.engine.arrays import Ints, Mask
from fairdesk.engine.cache import Cache
from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study.groups import Grouping
from fairdesk.engine.study.guesses import ColumnGuesses
from fairdesk.engine.study.ledger import Ledger
from fairdesk.engine.study.outcome import Outcome
from fairdesk.engine.table.model import Column, Table, column_named, rows_meeting

# So few recorded outcomes on one side of the decision are strays, and so many alike a default.
_STRAY_SHARE = 0.02
_TOO_MANY_ALIKE = 200


@dataclass(frozen=True, eq=False)
class Study:
    """Equal rows are merged into one with a count, and rows and columns are sorted.

    So whatever is computed from a study is the same for any order of the file's rows or columns,
    and for counts as for a row a person. Arrays have one entry for each merged row.
    """

    table: Table
    # The choices that shaped this study, and no others.
    basis: Plan
    sample: Sample
    # The column behind the sample's clusters, whether chosen or recognised.
    cluster: str | None
    outcome: Outcome
    # The protected and ordinary columns at full resolution, by name.
    columns: tuple[Column, ...]
    # The protected columns' groups, in the analyst's order.
    groupings: tuple[Grouping, ...]
    # With an actual column: 1 where the favourable decision was merited, 0 where not, -1 unknown.
    merited: Ints | None
    # For each row of the table, its merged row, or -1 where it is left out.
    row_of: Ints
    ledger: Ledger
    # The columns that are ignored unless the analyst gives them a role.
    set_aside: frozenset[str]
    notices: tuple[Notice, ...]
    guesses: ColumnGuesses = field(default_factory=ColumnGuesses)
    cache: Cache = field(default_factory=Cache, init=False, repr=False)

    @property
    def counts(self) -> Ints:
        return self.sample.counts

    @property
    def people(self) -> int:
        return self.sample.size

    @property
    def has_decision(self) -> bool:
        """If not, the table holds only those chosen, and only a benchmark can be run on it."""
        return bool(self.outcome.name)

    @cached_property
    def is_followed_up(self) -> bool:
        """Whether the actual outcome is on record for both sides of the decision.

        It is not where nothing can be found without a search, or learnt of those turned away. A
        file may leave such cells blank, or fill them all with one value.
        """
        if self.merited is None:
            return False
        good, filled_in = self.outcome.favourable, []
        for side in (good, ~good):
            blank, *known = (int(self.counts @ (side & (self.merited == k))) for k in (-1, 0, 1))
            if sum(known) <= _STRAY_SHARE * blank:
                return False
            filled_in.append(min(known) == 0 and sum(known) >= _TOO_MANY_ALIKE)
        return filled_in.count(True) != 1

    @cached_property
    def bad_is_rarer(self) -> bool:
        """If so, it is the outcome to speak of."""
        return not self.outcome.numeric and self.sample.mean(self.outcome.favourable) > 0.5

    @property
    def protected(self) -> tuple[str, ...]:
        return tuple(grouping.name for grouping in self.groupings)

    @property
    def ordinary(self) -> tuple[Column, ...]:
        """The justified, suspect and unreviewed columns."""
        return tuple(column for column in self.columns if column.name not in self.protected)

    def column(self, name: str) -> Column:
        return column_named((*self.columns, self.outcome.column), name)

    def grouping(self, name: str) -> Grouping:
        column_named((grouping.column for grouping in self.groupings), name)
        return self.groupings[self.protected.index(name)]

    def mask(self, conditions: Iterable[Condition] = (), group: Group = ()) -> Mask:
        """The merged rows that meet every condition and belong to the group."""
        mask = rows_meeting((*self.columns, self.outcome.column), conditions)
        for name, label in group:
            column = self.grouping(name).column
            mask &= column.codes == column.find(label)
        return mask

    def known(self, names: Iterable[str]) -> Mask:
        """The merged rows whose group is known in every one of these protected columns."""
        return np.logical_and.reduce([self.grouping(name).known for name in names])

    def table_rows(self, mask: Mask) -> Ints:
        """The table's rows, counted from 0, that lie behind these merged rows."""
        return np.flatnonzero(np.append(mask, False)[self.row_of])

    def table_counts(self) -> Ints:
        """How many people each of the table's rows stands for; 0 where it is left out."""
        used = self.row_of >= 0
        if self.basis.count is None:
            return used.astype(np.int64)
        counts = counts_in(self.table.column(self.basis.count))
        return np.where(used, counts, 0)


def counts_in(column: Column) -> Ints:
    """A checked count column's values, with 0 for missing."""
    levels = column.numbers if column.ordered else np.array(column.labels, dtype=float)
    return np.append(levels, 0).astype(np.int64)[column.codes]
