"""The study's rows, split again by columns of the table that may take no other part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairdesk.engine.arrays import Ints, combine, examples, tally
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study.model import Study
from fairdesk.engine.table.model import Column


@dataclass(frozen=True, eq=False)
class Refined:
    """As canonical as the study: the order of the file's rows leaves no trace."""

    sample: Sample
    # For each of these rows, the study's.
    rows: Ints
    columns: tuple[Column, ...]


def refined(study: Study, names: Sequence[str]) -> Refined:
    used = np.flatnonzero(study.row_of >= 0)
    columns = [study.table.column(name).take(used) for name in names]
    keys = [(study.row_of[used], len(study.sample)), *((c.codes, c.size) for c in columns)]
    merged, count = combine(keys, len(used))
    example = examples(merged, count)
    rows = study.row_of[used[example]]
    counts = tally(merged, study.table_counts()[used], count)
    sample = replace(study.sample.take(rows), counts=counts)
    return Refined(sample, rows, tuple(column.at(example) for column in columns))
