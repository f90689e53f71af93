"""People gathered into cells: one for each group, cluster and values of the columns compared on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, examples, sums_by, tally
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.resampling import generator
from fairdesk.engine.study import Grouping, Study
from fairdesk.engine.table.model import Column


@dataclass(frozen=True, eq=False)
class Cells:
    # For each of the study's rows, its cell, or -1 where it takes no part.
    of_row: Ints
    # One of the study's rows in each cell.
    example: Ints
    # Cells with one profile differ only in the group.
    profile: Ints
    group: Ints
    # None where all rows are independent.
    cluster: Ints | None
    people: Ints
    # Their survey weights' sum, and how many equally weighted people they are worth.
    weight: Floats
    effective: Ints
    # The weighted sums of merit, which is higher where the outcome is better, and of its square.
    total: Floats
    squares: Floats
    sampled: bool

    @property
    def mean(self) -> Floats:
        return self.total / self.weight

    @property
    def spread(self) -> float:
        """The standard deviation of merit."""
        people = self.weight.sum()
        return float(
            np.sqrt(max(self.squares.sum() / people - (self.total.sum() / people) ** 2, 0))
        )


def gather(
    study: Study, grouping: Grouping, columns: Sequence[Column], most: int, progress: Progress
) -> Cells:
    """At most about `most` cells, drawn at random if need be. People of unknown group are out."""
    rows, codes = len(study.counts), grouping.column.codes
    profiles: Ints = np.zeros(rows, dtype=np.int64)
    count = 1
    for column in columns:
        progress.check()
        if count < rows:
            profiles, count = _split(profiles, count, column, progress)
    progress.check()
    cell, cells = _split(profiles, count, grouping.column, progress)
    sample = study.sample
    if sample.clusters is not None:
        keys = [(cell, cells), sample.cluster_key]
        cell, cells = combine(keys, rows, progress.check)
    progress.check()
    example = examples(cell, cells)
    known = ~np.isin(codes[example], grouping.unknown)
    kept = _drawn(codes[example], known, most, grouping.name)
    progress.check()
    example = example[kept]
    of_row = np.where(kept, np.cumsum(kept) - 1, -1)[cell]
    inside = np.flatnonzero(of_row >= 0)
    weights, merit = sample.weights[inside], study.outcome.sign * study.outcome.y[inside]
    weight = sums_by(of_row[inside], weights)
    effective = weight**2 / sums_by(of_row[inside], sample.squared_weights[inside])
    return Cells(
        of_row=of_row,
        example=example,
        profile=np.unique(profiles[example], return_inverse=True)[1],
        group=codes[example],
        cluster=None if sample.clusters is None else sample.clusters[example],
        people=tally(of_row[inside], study.counts[inside], len(example)),
        weight=weight,
        effective=np.rint(effective).astype(np.int64),
        total=sums_by(of_row[inside], weights * merit),
        squares=sums_by(of_row[inside], weights * merit**2),
        sampled=len(example) < known.sum(),
    )


def _split(codes: Ints, count: int, column: Column, progress: Progress) -> tuple[Ints, int]:
    return combine([(codes, count), (column.codes, column.size)], len(codes), progress.check)


def _drawn(groups: Ints, known: Mask, most: int, name: str) -> Mask:
    """Small groups are kept whole, and the large ones share the room that is left."""
    sizes = np.bincount(groups[known])
    kept, room = known.copy(), most
    for place, code in enumerate(np.argsort(sizes, kind="stable")):
        taken = min(int(sizes[code]), max(room // (len(sizes) - place), 1))
        room -= taken
        if taken < sizes[code]:
            members = np.flatnonzero(groups == code)
            kept[members] = False
            kept[generator("individuals", name, int(code)).choice(members, taken, False)] = True
    return kept
