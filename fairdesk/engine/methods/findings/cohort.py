"""The people on whom the models are fitted, and the groups that are tested among them."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.special import ndtri

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, examples, tally
from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats import resampling
from fairdesk.engine.stats.descriptive import mid_ranks
from fairdesk.engine.study import Grouping, Study
from fairdesk.engine.table.model import Column

FOLDS = 3
FEWEST_IN_GROUP = 5
FEWEST_IN_INTERSECTION = 20
MOST_INTERSECTED = 3
MOST_GROUPS = 200
# The work grows with rows times groups times columns, so wide tables get the smaller sample.
MOST_ROWS = (50_000, 200_000)
WORK = 40_000_000


@dataclass(frozen=True, eq=False)
class Cohort:
    """The study's rows, or a sample of them, each split by the fold that its people fall in."""

    weights: Floats
    folds: Ints
    numeric: bool
    # Both are higher where the outcome is better. Tests use `y`, which is a numeric decision's
    # rank, and gaps are given in `amounts`.
    y: Floats
    amounts: Floats
    ordinary: dict[str, Column]
    # The protected columns as groups, and at full resolution.
    groupings: dict[str, Column]
    protected: dict[str, Column]
    groups: tuple[Group, ...]

    @property
    def people(self) -> float:
        return float(self.weights.sum())

    def mask(self, context: tuple[Condition, ...] = (), group: Group = ()) -> Mask:
        mask = np.ones(len(self.weights), dtype=bool)
        for condition in context:
            mask &= self.ordinary[condition.column].meets(condition)
        for name, label in group:
            mask &= self.groupings[name].codes == self.groupings[name].find(label)
        return mask

    def mean(self, values: Floats | Mask) -> float:
        return float(self.weights @ values) / self.people


def columns_of(group: Group) -> tuple[str, ...]:
    return tuple(name for name, _ in group)


def gather(inputs: Inputs) -> Cohort:
    study = inputs.study
    groups = _groups(inputs)
    rows, folds, weights = _deal(inputs, len(groups))
    amounts = study.outcome.sign * study.outcome.y[rows]
    taken = {}
    for column in study.columns:
        inputs.progress.check()
        taken[column.name] = column.take(rows)
    groupings = {each.name: each.column.take(rows) for each in study.groupings}
    ordinary = [taken[column.name] for column in study.ordinary]
    cohort = Cohort(
        weights=weights.astype(float),
        folds=folds,
        numeric=study.outcome.numeric,
        y=_ranks(amounts, weights) if study.outcome.numeric else amounts,
        amounts=amounts,
        ordinary={c.name: c for c in ordinary if _can_compare(c, weights, inputs)},
        groupings=groupings,
        protected={name: taken[name] for name in groupings},
        groups=(),
    )
    sizes = {group: cohort.weights @ cohort.mask(group=group) for group in groups}
    limit = cohort.people - FEWEST_IN_GROUP
    return replace(cohort, groups=tuple(g for g in groups if FEWEST_IN_GROUP <= sizes[g] <= limit))


def _deal(inputs: Inputs, groups: int) -> tuple[Ints, Ints, Ints]:
    """Each cohort row's place in the study, its fold and its weight."""
    study = inputs.study
    most = int(round(np.clip(WORK / max(groups * len(study.columns), 1), *MOST_ROWS), -3))
    weights = study.counts
    if np.minimum(weights, FOLDS).sum() > most:
        weights = resampling.draw(weights, most, resampling.generator("findings", "sample"))
        inputs.notify(
            f"Findings were searched for, and their gaps measured, on a random {most:,} of the "
            f"{study.people:,} people. Their counts and rates use everyone."
        )
    held = np.flatnonzero(weights)
    dealt = resampling.deal(weights[held], FOLDS, resampling.generator("findings", "folds"))
    folds, places = np.nonzero(dealt)
    return held[places], folds, dealt[folds, places]


def _ranks(amounts: Floats, weights: Ints) -> Floats:
    """As normal scores: plain ranks would take a wider spread among high earners for lower pay."""
    levels, codes = np.unique(amounts, return_inverse=True)
    people = tally(codes, weights, len(levels))
    return ndtri(mid_ranks(people))[codes]


def _can_compare(column: Column, weights: Ints, inputs: Inputs) -> bool:
    people = tally(column.codes, weights, column.size)
    if not column.ordered and (people == 1).sum() > people.sum() / 2:
        inputs.notify(
            f'Findings do not allow for "{column.name}": most people have a value of their own, '
            "so nobody is alike in it.",
            column.name,
        )
        return False
    return bool(np.count_nonzero(people) > 1)


def _groups(inputs: Inputs) -> list[Group]:
    """Single groups first, then ever narrower intersections, the largest first."""
    study = inputs.study
    groups: list[Group] = []
    for size in range(1, MOST_INTERSECTED + 1):
        found = []
        for groupings in combinations(study.groupings, size):
            inputs.progress.check()
            found += _cells(study, groupings)
        groups += [group for _, group in sorted(found, key=lambda pair: (-pair[0], pair[1]))]
        if len(groups) > MOST_GROUPS:
            inputs.notify(
                f"Findings were searched for in {MOST_GROUPS} groups: single groups first, then "
                "their largest intersections.",
                advice="Choose fewer protected columns to reach the rest.",
            )
            break
    return groups[:MOST_GROUPS]


def _cells(study: Study, groupings: tuple[Grouping, ...]) -> list[tuple[int, Group]]:
    rows = len(study.counts)
    cells, count = combine(((g.column.codes, g.column.size) for g in groupings), rows)
    found = []
    for row, people in zip(examples(cells, count), tally(cells, study.counts, count), strict=True):
        codes = [(each, int(each.column.codes[row])) for each in groupings]
        named = all(code not in each.unknown for each, code in codes)
        if len(codes) == 1 or (named and people >= FEWEST_IN_INTERSECTION):
            found.append((int(people), tuple((g.name, g.labels[code]) for g, code in codes)))
    return found
