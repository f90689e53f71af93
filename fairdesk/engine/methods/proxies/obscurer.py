"""Obscures a study with respect to one protected column, or several jointly."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, combine, examples, tally
from fairdesk.engine.conditions import Condition
from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.methods.proxies.rounding import obscure, partly
from fairdesk.engine.methods.proxies.transitions import Transition, transition_of
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.settings import Setting
from fairdesk.engine.stats.resampling import generator
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column, column_named

LEVELS = tuple(step / 10 for step in range(11))
# Beyond this many people, those who share a row move in small parcels instead of one by one.
MOST_PARCELS = 1_000_000
# Quotas are whole numbers, so an average survey weight is taken as this many.
WEIGHT_UNITS = 1000

OBSCURED: Setting[tuple[str, ...]] = Setting(
    "obscuring.columns",
    "columns",
    (),
    "Protected columns to obscure",
    "Name one protected column to obscure it alone. With none named, all are obscured jointly.",
)


def obscured_names(study: Study, plan: Plan) -> tuple[str, ...]:
    """The protected columns that the plan obscures. A stage that calls this lists `OBSCURED`."""
    chosen = OBSCURED.of(plan)
    for name in chosen:
        if name not in study.protected:
            hint = suggestion(name, study.protected)
            raise InputError(f'"{name}" is not protected, so it cannot be obscured. {hint}')
    return tuple(name for name in study.protected if name in chosen or not chosen)


def joint_groups(study: Study, names: Iterable[str]) -> Ints:
    """For each merged row, the number of its combination of these protected columns' groups."""
    columns = (study.grouping(name).column for name in sorted(names))
    return combine(((column.codes, column.size) for column in columns), len(study.counts))[0]


@dataclass(frozen=True, eq=False)
class ObscuredRows:
    """Whole rows. People who shared a merged row may now differ, so there can be more rows."""

    # For each row, the study's merged row that it came from, ascending. So `codes[origin]` pairs an
    # original column, or the decision, with these row for row.
    origin: Ints
    weights: Ints
    # Each has its original's name and levels.
    columns: tuple[Column, ...]

    def sample(self, study: Study) -> Sample:
        return study.sample.take(self.origin).with_counts(self.weights)


class Obscurer:
    """`names` are protected columns. `columns` stand in for the study's, a code a merged row."""

    def __init__(
        self, study: Study, names: Sequence[str], columns: Sequence[Column] | None = None
    ) -> None:
        self.study = study
        self.names = tuple(names)
        self.columns = study.columns if columns is None else tuple(columns)
        self.groups = joint_groups(study, names)
        self._transitions: dict[str, Transition] = {}

    def transition(self, name: str) -> Transition:
        if name not in self._transitions:
            column, own = column_named(self.columns, name), name in self.names
            self._transitions[name] = transition_of(
                column, self.groups, self.study.sample.weights, own
            )
        return self._transitions[name]

    def chance(self, *conditions: Condition, level: float = 1.0) -> Floats:
        """For each merged row, the chance that it meets all the conditions once obscured.

        Conditions on one column are met by one obscured value, and columns move independently. The
        twin of a condition on an obscured protected column is always true.
        """
        chance = np.ones(len(self.groups))
        for name in sorted({condition.column for condition in conditions}):
            column = column_named(self.columns, name)
            accepted = np.all([column.accepts(c) for c in conditions if c.column == name], axis=0)
            if name in self.names:
                chance *= level + (1 - level) * accepted[column.codes]
            else:
                chance *= self.transition(name).chance(accepted, level)
        return chance

    def rows(
        self,
        level: float = 1.0,
        progress: Progress | None = None,
        weights: Ints | None = None,
        most_parcels: int = MOST_PARCELS,
    ) -> ObscuredRows:
        """Obscure every column. `weights` picks a sample of the people, in place of them all.

        An obscured protected column ends up as noise with its own distribution. A move made at a
        partial level is the one that full obscuring makes.
        """
        progress = progress or Progress()
        origin, people = parcels(self.study.counts if weights is None else weights, most_parcels)
        groups = self.groups[origin]
        masses = people
        if (survey := self.study.sample.survey) is not None:
            masses = np.ceil(people * survey[origin] * WEIGHT_UNITS).astype(np.int64)
        obscured = []
        for place, column in enumerate(self.columns):
            progress.step(place / (len(self.columns) + 1))
            rng = generator("obscure", *sorted(self.names), column.name)
            before = column.at(origin)
            after = obscure(before, groups, masses, rng, column.name in self.names, progress.check)
            progress.check()
            codes = partly(before.codes, after, groups, level, rng, progress.check)
            obscured.append(replace(column, codes=codes))
        if np.all(np.diff(origin)):
            return ObscuredRows(origin, people, tuple(obscured))

        keys = [(origin, len(self.groups)), *((each.codes, each.size) for each in obscured)]
        merged, count = combine(keys, len(origin), progress.check)
        example = examples(merged, count)
        columns = tuple(column.at(example) for column in obscured)
        return ObscuredRows(origin[example], tally(merged, people, count), columns)


def parcels(weights: Ints, most: int) -> tuple[Ints, Ints]:
    """Split rows into single people or, past `most`, even parcels; each one's row and weight."""
    least, rows = min(most // len(weights), 1000), np.flatnonzero(weights > 0)
    weights = weights[rows]
    fair_share = np.ceil(weights * (most / weights.sum())).astype(np.int64)
    pieces = np.minimum(weights, np.maximum(fair_share, least))
    origin = np.repeat(np.arange(len(weights)), pieces)
    place = np.arange(len(origin)) - (np.cumsum(pieces) - pieces)[origin]
    size, spare = np.divmod(weights[origin], pieces[origin])
    return rows[origin], size + (place < spare)
