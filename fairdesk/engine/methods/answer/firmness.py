"""How far the unexplained gap would move if some of the unreviewed columns were accepted too."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.adjustment.cohort import Pair, cohort_of
from fairdesk.engine.methods.adjustment.features import Features
from fairdesk.engine.methods.adjustment.gaps import FEWEST_DEGREES_OF_FREEDOM, LEAST_OVERLAP
from fairdesk.engine.methods.answer.model import GroupAnswer
from fairdesk.engine.methods.answer.stage import ANSWER
from fairdesk.engine.progress import Progress
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.regression import NormalEquations, gram
from fairdesk.engine.stats.resampling import generator
from fairdesk.engine.stats.terms import straight_line

MOST_IN_FULL = 8
# The work of one fit grows with the cube of its terms, so wide tables get fewer random subsets.
SAMPLED_SUBSETS = (16, 128)
WORK = 100_000_000
MOST_ROWS = 50_000


@dataclass(frozen=True)
class GroupFirmness:
    group: Group
    # The smallest and the largest unexplained gap, in the answer's units.
    low: float
    high: float
    subsets: int
    # In how many the gap's interval excludes zero on the answer's side. Subsets are not votes.
    significant: int
    # The column that moves the gap most when it alone is accepted, and the gap then.
    column: str | None
    with_column: float | None

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "group": dict(self.group)}


@dataclass(frozen=True)
class Firmness:
    unreviewed: tuple[str, ...]
    groups: tuple[GroupFirmness, ...]

    def of(self, group: Group) -> GroupFirmness | None:
        return next((each for each in self.groups if each.group == group), None)

    def to_json(self) -> dict[str, Any]:
        return {"firmness": [each.to_json() for each in self.groups]}


def _run(inputs: Inputs) -> Firmness:
    study, plan, progress = inputs.study, inputs.plan, inputs.progress
    answers = [each for each in inputs[ANSWER].groups if each.unexplained.interval]
    names = [each.name for each in study.ordinary if each.name not in plan.suspect]
    if not answers or set(names) <= set(plan.justified):
        return Firmness((), ())
    features = Features(cohort_of(study, names, progress, MOST_ROWS), progress)
    unreviewed = tuple(name for name in features.cohort.ordinary if name not in plan.justified)
    groups = []
    for place, answer in enumerate(answers if unreviewed else ()):
        progress.step(place / len(answers))
        groups.append(_Subsets(features, answer, unreviewed, progress).firmness())
    return Firmness(unreviewed, tuple(groups))


class _Subsets:
    """Least squares for any subset of the columns, from one table of cross-products."""

    def __init__(
        self, features: Features, answer: GroupAnswer, names: tuple[str, ...], progress: Progress
    ) -> None:
        self._answer, self._names, self._progress = answer, names, progress
        cohort, pair = features.cohort, Pair(answer.group, answer.reference)
        rows = np.flatnonzero(cohort.rows_of(pair))
        self._sample = sample = cohort.sample.take(rows)
        held = [name for name in features.blocks if name not in (*names, *pair.columns)]
        blocks = features.linear_blocks([*held, *names], [pair])
        for name in names:
            if cohort.ordinary[name].ordered:
                blocks[name] = straight_line(cohort.ordinary[name])
        y = cohort.amounts[rows] - sample.mean(cohort.amounts[rows])
        self._unit = math.sqrt(sample.mean(y**2)) or 1.0
        ends = [cohort.mask(group=pair.group)[rows], -y / self._unit]
        terms = [np.ones(len(rows)), *(block[:, rows] for block in blocks.values()), *ends]
        products = gram(np.vstack(terms, dtype=np.float32), sample.weights, progress)
        owners = [-1] * len(held) + list(range(len(names)))
        owner = np.repeat([-1, *owners], [1, *map(len, blocks.values())])
        self._owner = owner[owner >= 0]
        self._products, self._held_rank = _partialled(products, np.append(owner < 0, [False] * 2))

    def firmness(self) -> GroupFirmness:
        """Every figure is moved so that the empty subset gives the answer itself."""
        count, answer = len(self._names), self._answer.unexplained
        assert answer.value is not None and answer.interval is not None
        fits = {subset: self._fit(np.array(subset)) for subset in self._choices()}
        start = fits[(False,) * count]
        if start is None:
            return GroupFirmness(self._answer.group, answer.value, answer.value, 0, 0, None, None)
        shift, widened = answer.value - start[0], 1.0
        if not self._sample.is_simple and start[1]:
            widened = (answer.interval[1] - answer.value) / (1.96 * start[1])
        gaps = {
            subset: Measure.student(fit[0] + shift, fit[1] * widened, fit[2])
            for subset, fit in fits.items()
            if fit
        }
        values = {subset: gap.value or 0.0 for subset, gap in gaps.items()}
        alone = {self._names[s.index(True)]: value for s, value in values.items() if sum(s) == 1}
        moved = {name: abs(value - answer.value) for name, value in alone.items()}
        column = max(moved, key=moved.__getitem__, default=None)
        return GroupFirmness(
            self._answer.group,
            min(values.values()),
            max(values.values()),
            len(gaps),
            sum(gaps[s].excludes_zero and value * answer.value > 0 for s, value in values.items()),
            column,
            alone[column] if column else None,
        )

    def _choices(self) -> list[tuple[bool, ...]]:
        count = len(self._names)
        if count <= MOST_IN_FULL:
            return list(product([False, True], repeat=count))
        draws = int(np.clip(WORK / len(self._products) ** 3, *SAMPLED_SUBSETS))
        drawn = generator("firmness").random((draws, count)) < 0.5
        fixed = [np.zeros(count, bool), np.ones(count, bool), *np.eye(count, dtype=bool)]
        return [tuple(each.tolist()) for each in (*fixed, *drawn)]

    def _fit(self, subset: Mask) -> tuple[float, float, float] | None:
        """The gap, its classical error and degrees of freedom; None where nobody is comparable."""
        self._progress.check()
        used = np.append(np.flatnonzero(subset[self._owner]), [-2, -1])
        products = self._products[np.ix_(used, used)]
        left, rank = _partialled(products, np.arange(len(used)) < len(used) - 2)
        freedom = self._sample.size - self._held_rank - rank - 1
        information = left[0, 0]
        if information <= LEAST_OVERLAP * products[-2, -2] or freedom < FEWEST_DEGREES_OF_FREEDOM:
            return None
        gap = float(left[0, 1] / information)
        noise = max(left[1, 1] - gap * left[0, 1], 0) / freedom
        return gap * self._unit, math.sqrt(noise / information) * self._unit, freedom


def _partialled(products: Floats, out: Mask) -> tuple[Floats, float]:
    """The other terms' cross-products once these are held equal, and the rank of these."""
    held = NormalEquations.ridged(products[np.ix_(out, out)], 1e-6)
    across = products[np.ix_(~out, out)]
    return products[np.ix_(~out, ~out)] - held.solve(across) @ across.T, held.rank


FIRMNESS = Stage(
    "firmness",
    "Trying the unreviewed columns",
    Firmness,
    _run,
    Firmness.to_json,
    needs=(ANSWER,),
    reads=("justified", "suspect"),
)
