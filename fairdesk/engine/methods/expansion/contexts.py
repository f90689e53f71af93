"""The conditions that survive obscuring, counted on everyone and tested."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from fairdesk.engine.arrays import Floats, Ints, Mask, tally
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.expansion.versions import ExpandedRule, discrimination_score
from fairdesk.engine.methods.proxies import Obscurer
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.contingency import pooled_z
from fairdesk.engine.study import Study
from fairdesk.engine.thread_limits import scipy_stats

# The chance of any confirmed context in a table where nothing is linked to the decision.
FALSE_ALARMS = 0.05
# How clearly each of several conditions must matter among the people who meet the others.
EACH_CONDITION = 0.001
# How clearly a context must fall on some obscured group more, or less, than on the others. Chance
# differences between groups are obscured too, so on their own they make contexts of fair columns.
UNEVEN = 0.001
# With more people the exact test can take minutes, and the z test stands in.
MOST_FOR_EXACT_TEST = 10**8


@dataclass(frozen=True)
class GroupCount:
    column: str
    label: str
    # The group's people in the context, those of them with its outcome, and the whole group.
    covered: int
    hits: int
    people: int


@dataclass(frozen=True)
class Context:
    outcome: int
    conditions: tuple[Condition, ...]
    # People in the context and outside it, and those of them with the outcome.
    covered: int
    hits: int
    rest: int
    rest_hits: int
    # Corrected for every conjunction that the search could have tried.
    p: float
    # The conditions that make no clear difference, given the others.
    idle: tuple[Condition, ...]
    # Whether its share of the obscured groups differs by more than chance.
    uneven: bool
    score: float
    # The places in the rule list of the rules that it came from.
    rules: tuple[int, ...]
    groups: tuple[GroupCount, ...]

    @property
    def stands_out(self) -> bool:
        return self.p <= FALSE_ALARMS

    @property
    def confirmed(self) -> bool:
        return self.stands_out and self.uneven and not self.idle

    @property
    def excess(self) -> float:
        """How many more people have the outcome than would at the whole table's rate."""
        base_rate = (self.hits + self.rest_hits) / (self.covered + self.rest)
        return self.hits - self.covered * base_rate


def gather_contexts(
    obscurer: Obscurer,
    expanded: Sequence[ExpandedRule],
    influence: Mapping[str, float],
    max_length: int,
    progress: Progress,
) -> tuple[Context, ...]:
    """Confirmed ones first, then by their excess of people."""
    study = obscurer.study
    sources: dict[tuple[int, tuple[Condition, ...]], list[int]] = {}
    for place, each in enumerate(expanded):
        if each.context:
            conditions = tuple(sorted(each.context, key=_reading_order))
            sources.setdefault((each.rule.outcome, conditions), []).append(place)
    selectors = sum(2 * column.size for column in study.columns)
    classes = study.outcome.classes
    partitions = [study.grouping(name).column.codes for name in obscurer.names]
    partitions += [obscurer.groups] if len(partitions) > 1 else []
    partition_sizes = [np.bincount(codes, study.counts) for codes in partitions]
    contexts: list[Context] = []
    for (outcome, conditions), places in sources.items():
        progress.step(len(contexts) / len(sources))
        masks = [study.mask([condition]) for condition in conditions]
        inside = np.logical_and.reduce(masks)
        hits = np.where(classes.codes == outcome, study.counts, 0)
        counts = _counts(inside, ~inside, study.counts, hits)
        rows = np.flatnonzero(inside)
        spread = [
            np.bincount(codes[rows], study.counts[rows], len(sizes))
            for codes, sizes in zip(partitions, partition_sizes, strict=True)
        ]
        progress.check()
        tried = math.comb(selectors, len(conditions)) * classes.missing_code * max_length
        idle = [
            condition
            for place, condition in enumerate(conditions)
            if len(conditions) > 1 and not _matters(masks, place, study.counts, hits)
        ]
        contexts.append(
            Context(
                outcome,
                conditions,
                *counts,
                p=min(_fisher(*counts) * tried, 1.0),
                idle=tuple(idle),
                uneven=_is_uneven(
                    np.concatenate(spread), np.concatenate(partition_sizes), counts[0], study.people
                ),
                score=discrimination_score(conditions, influence),
                rules=tuple(places),
                groups=_by_group(study, rows, hits),
            )
        )
    return tuple(sorted(contexts, key=lambda each: (not each.confirmed, -each.excess)))


def _reading_order(condition: Condition) -> tuple[str, bool, str, str]:
    return condition.column, condition.op != ">", condition.op, str(condition.value)


def _counts(first: Mask, second: Mask, people: Ints, hits: Ints) -> tuple[int, int, int, int]:
    return int(people @ first), int(hits @ first), int(people @ second), int(hits @ second)


def _matters(masks: list[Mask], place: int, people: Ints, hits: Ints) -> bool:
    others = np.logical_and.reduce(masks[:place] + masks[place + 1 :])
    counts = _counts(others & masks[place], others & ~masks[place], people, hits)
    return _fisher(*counts) <= EACH_CONDITION


def _is_uneven(held: Floats, sizes: Floats, covered: int, everyone: int) -> bool:
    """Tests the group that is furthest from its due, allowing for all of them and for both ways."""
    surplus = held - sizes * covered / everyone
    group = int(np.argmax(surplus**2 / (sizes * (everyone - sizes))))
    inside, size = int(held[group]), int(sizes[group])
    if surplus[group] < 0:
        inside, covered = size - inside, everyone - covered
    return _fisher(size, inside, everyone - size, covered - inside) * 2 * len(sizes) <= UNEVEN


def _fisher(covered: int, hits: int, rest: int, rest_hits: int) -> float:
    """One-sided: how often chance would put at least this many hits among the covered."""
    if covered and rest and covered + rest > MOST_FOR_EXACT_TEST:
        z = pooled_z((hits, covered), (rest_hits, rest))
        return 1.0 if z is None else float(ndtr(-z))
    return float(scipy_stats().hypergeom.sf(hits - 1, covered + rest, hits + rest_hits, covered))


def _by_group(study: Study, rows: Ints, hits: Ints) -> tuple[GroupCount, ...]:
    groups: list[GroupCount] = []
    for grouping in study.groupings:
        codes, people = grouping.column.codes[rows], grouping.people
        counts = [tally(codes, each[rows], len(people)).tolist() for each in (study.counts, hits)]
        groups += (
            GroupCount(grouping.name, *each)
            for each in zip(grouping.labels, *counts, people.tolist(), strict=True)
        )
    return tuple(groups)
