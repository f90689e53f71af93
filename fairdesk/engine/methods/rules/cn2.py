"""CN2: find the best rule, set aside the people that it covers, and repeat."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.rules.beam import (
    Level,
    best_candidate,
    levels,
    without_idle_conditions,
)
from fairdesk.engine.methods.rules.measures import PLACES, entropy, laplace
from fairdesk.engine.methods.rules.model import Rule, RuleList, Search
from fairdesk.engine.methods.rules.sampling import as_sample, searched
from fairdesk.engine.methods.rules.space import Bits, Complex, Space, Tallies
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.table.model import Column, rows_meeting


@dataclass(frozen=True)
class Preference:
    """Within `epsilon` of the best quality, take the rule whose columns' scores sum lowest."""

    scores: Mapping[str, float]
    epsilon: float


def learn_rule_list(
    columns: Sequence[Column],
    classes: Column,
    weights: Sample | Ints,
    search: Search,
    progress: Progress,
    preference: Preference | None = None,
) -> RuleList:
    """`classes` holds categories and no missing cell. Rows of weight 0 play no part."""
    sample = as_sample(weights)
    drawn, fewest = searched(sample, search)
    space = Space(columns, classes, drawn, fewest, progress)
    found = list(_cover(space, search, fewest, preference))
    fewest = search.fewest(sample.size)
    rules = []
    left = sample.counts > 0
    for conditions in (*found, ()):
        progress.check()
        taken = left & rows_meeting(columns, conditions)
        rule = Rule.counted(conditions, classes, sample, taken)
        # A rule found in a sample can fall short among everyone.
        if rule.covered >= fewest or not conditions:
            rules.append(rule)
            left ^= taken
    return RuleList(classes.labels, tuple(rules))


def _cover(
    space: Space, search: Search, fewest: int, preference: Preference | None
) -> Iterator[tuple[Condition, ...]]:
    left = Tallies(space)
    everyone = left.totals

    def quality(counts: Floats, covered: Floats) -> Floats:
        if search.measure == "entropy":
            return -entropy(counts).round(PLACES)
        return laplace(counts.max(axis=0), covered, len(counts))

    def judge(beam: list[Complex], covers: Bits, counts: Floats, covered: Floats) -> Floats:
        return quality(counts, covered)

    def significant(level: Level, candidates: Ints) -> Mask:
        return level.significant(candidates, everyone, search.significance)

    while True:
        totals = left.totals
        space.progress.step(1 - totals.sum() / max(everyone.sum(), 1))
        found = list(levels(left, judge, search, fewest))
        to_beat = float(quality(totals, totals.sum()))
        best = best_candidate(found, to_beat, significant, fewest)
        if best is None:
            return
        if preference:
            floor = round(best[0].quality[best[1]] - preference.epsilon, PLACES)
            near = [np.flatnonzero(each.quality.round(PLACES) >= floor) for each in found]
            near = [each[significant(lv, each)] for lv, each in zip(found, near, strict=True)]
            best = _lowest_score(found, near, preference.scores)
        level, candidate = best
        rule = without_idle_conditions(space, level.rule(candidate), found[0].parent_covers[0])
        yield tuple(space.conditions[selector] for selector in rule)
        left.reweigh(np.where(space.unpack(space.cover(rule)), 0, left.weights))


def _lowest_score(
    found: Sequence[Level], near: Sequence[Ints], scores: Mapping[str, float]
) -> tuple[Level, int]:
    """On a tie, the best quality, then the shortest."""
    conditions = found[0].space.conditions
    names, column_of = np.unique([each.column for each in conditions], return_inverse=True)
    column_scores = np.array([scores.get(name, 0.0) for name in names])
    finalists = []
    for length, (level, candidates) in enumerate(zip(found, near, strict=True)):
        parents, selectors = np.divmod(candidates, len(conditions))
        used = np.zeros((len(level.parents), len(names)), dtype=bool)
        np.put_along_axis(used, column_of[np.array(level.parents, dtype=np.intp)], True, axis=1)
        added = np.where(
            used[parents, column_of[selectors]], 0, column_scores[column_of[selectors]]
        )
        score = ((used @ column_scores)[parents] + added).round(PLACES)
        for place in np.lexsort((-level.covered[candidates], -level.quality[candidates], score))[
            :1
        ]:
            candidate = int(candidates[place])
            finalists.append((score[place], -level.quality[candidate], length, candidate))
    *_, length, candidate = min(finalists)
    return found[length], candidate
