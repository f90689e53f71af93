"""How some conditions fall on the protected groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by, tally
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.proxies.obscurer import joint_groups
from fairdesk.engine.plan import Plan
from fairdesk.engine.stats.multiplicity import bonferroni
from fairdesk.engine.stats.tails import excess_p, fisher_upper_p
from fairdesk.engine.study import Study

# How clearly conditions must fall on some group more, or less, than on its reference. Chance
# differences between groups are obscured too, so on their own they make contexts of fair columns.
UNEVEN = 0.001


@dataclass(frozen=True)
class GroupCount:
    column: str
    label: str
    # The group's people who meet the conditions, and those of them with the outcome.
    covered: int
    hits: int
    # The share of the group that meets them, and the outcome's rate there, with survey weights.
    share: float
    rate: float | None

    @property
    def group(self) -> Group:
        return ((self.column, self.label),)


@dataclass(frozen=True)
class Tie:
    """The group on which some conditions fall most unlike its reference."""

    group: Group
    reference: Group
    # For the group and then its reference: the share that meets them, and how many people it has.
    shares: tuple[float, float]
    people: tuple[int, int]
    # Corrected for every group, and for both ways.
    p: float

    @property
    def column(self) -> str:
        return self.group[0][0]


def by_group(study: Study, rows: Ints, outcome: int) -> tuple[GroupCount, ...]:
    own, hits = study.sample.take(rows), study.outcome.classes.codes[rows] == outcome
    groups = []
    for grouping in study.groupings:
        codes, size = grouping.column.codes[rows], len(grouping.labels)
        covered, hit = (tally(codes, each, size) for each in (own.counts, own.counts * hits))
        inside, with_outcome, whole = covered * 1.0, hit * 1.0, grouping.people * 1.0
        if own.survey is not None:
            inside, with_outcome = (sums_by(codes, own.weights * w, size) for w in (1, hits))
            whole = sums_by(grouping.column.codes, study.sample.weights, size)
        for code, label in enumerate(grouping.labels):
            counts = int(covered[code]), int(hit[code])
            rate = float(with_outcome[code] / inside[code]) if covered[code] else None
            share = float(inside[code] / whole[code])
            groups.append(GroupCount(grouping.name, label, *counts, share, rate))
    return tuple(groups)


class Ties:
    """Each group is set against its reference, and each intersection against all who are known."""

    def __init__(self, study: Study, names: Sequence[str], plan: Plan) -> None:
        self._sample, self._plan = study.sample, plan
        self._groupings = [study.grouping(name) for name in names]
        self._codes = [each.column.codes for each in self._groupings]
        if len(names) > 1:
            # Code 0 takes everyone of whom something is unknown.
            self._codes.append((joint_groups(study, names) + 1) * study.known(names))
        self._sizes = [sums_by(codes, self._sample.weights) for codes in self._codes]
        self._comparisons = 2 * sum(int(np.count_nonzero(sizes)) for sizes in self._sizes)

    def of(self, inside: Mask) -> tuple[Tie, ...]:
        """One for each protected column on which these rows fall unevenly; surest first."""
        ties = []
        for place, grouping in enumerate(self._groupings):
            held, sizes = self._held(place, inside), self._sizes[place]
            reference, compared = grouping.reference(self._plan), grouping.compared(self._plan)
            shares = held / sizes
            distances = (shares - shares[reference]) ** 2 / (1 / sizes + 1 / sizes[reference])
            for code in sorted(compared, key=lambda code: -distances[code])[:1]:
                p = self._p(place, inside, held, [code], [reference])
                tie = Tie(
                    grouping.group(code),
                    grouping.group(reference),
                    (float(shares[code]), float(shares[reference])),
                    (int(grouping.people[code]), int(grouping.people[reference])),
                    p,
                )
                ties.append(tie)
        return tuple(sorted((tie for tie in ties if tie.p <= UNEVEN), key=lambda tie: tie.p))

    def is_uneven_jointly(self, inside: Mask) -> bool:
        known = (np.flatnonzero(self._sizes[-1][1:]) + 1).tolist()
        if len(self._groupings) < 2 or len(known) < 2:
            return False
        held = self._held(-1, inside)
        sizes, everyone = self._sizes[-1][known], self._sizes[-1][known].sum()
        surplus = held[known] - sizes * held[known].sum() / everyone
        code = known.pop(int(np.argmax(surplus**2 / (sizes * (everyone - sizes)))))
        return self._p(-1, inside, held, [code], known) <= UNEVEN

    def _held(self, place: int, inside: Mask) -> Floats:
        rows = np.flatnonzero(inside)
        return sums_by(
            self._codes[place][rows], self._sample.weights[rows], len(self._sizes[place])
        )

    def _p(self, place: int, inside: Mask, held: Floats, one: list[int], two: list[int]) -> float:
        sizes = self._sizes[place]
        sides = sorted((one, two), key=lambda side: -held[side].sum() / sizes[side].sum())
        if self._sample.is_simple:
            p = fisher_upper_p(*((int(held[s].sum()), int(sizes[s].sum())) for s in sides))
        else:
            p = excess_p(self._sample, inside, *(np.isin(self._codes[place], s) for s in sides))
        return bonferroni(p, self._comparisons)
