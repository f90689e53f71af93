"""The people whose effects are measured: everyone, those within a group, or a what-if."""

from dataclasses import dataclass, field, replace

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.methods.effects.matching import Covariate, Pair
from fairdesk.engine.methods.graph import binned
from fairdesk.engine.progress import Progress
from fairdesk.engine.study import Grouping, Study


@dataclass(frozen=True, eq=False)
class Population:
    study: Study
    # Rows of the study. In a what-if, a row can occur twice with different outcomes.
    rows: Ints
    counts: Ints
    # The outcome, signed so that higher is better.
    y: Floats
    _covariates: dict[str, Covariate] = field(default_factory=dict)

    @staticmethod
    def of(study: Study) -> "Population":
        rows = np.arange(len(study.counts), dtype=np.int32)
        return Population(study, rows, study.counts, study.outcome.sign * study.outcome.y)

    def among(self, kept: Mask) -> "Population":
        return replace(self, rows=self.rows[kept], counts=self.counts[kept], y=self.y[kept])

    def covariates(self, names: tuple[str, ...]) -> list[Covariate]:
        """Numbers take the graph's bins. Rare categories are not pooled as they are there."""
        for name in set(names).difference(self._covariates):
            column = self.study.column(name)
            bins = binned(self.study, name) if column.ordered else column
            self._covariates[name] = Covariate(column, bins)
        return [self._covariates[name] for name in names]

    def varies(self, name: str) -> bool:
        return self.study.column(name).at(self.rows).varies()

    def places_of(self, grouping: Grouping, group: int, reference: int) -> Ints:
        codes = grouping.column.codes[self.rows]
        return np.flatnonzero((codes == group) | (codes == reference))

    def pair(self, grouping: Grouping, group: int, reference: int, progress: Progress) -> Pair:
        places = self.places_of(grouping, group, reference)
        rows = self.rows[places].astype(np.intp)
        in_group = grouping.column.codes[rows] == group
        sample = self.study.sample.take(rows).with_counts(self.counts[places])
        return Pair(rows, sample, self.y[places], in_group, progress)
