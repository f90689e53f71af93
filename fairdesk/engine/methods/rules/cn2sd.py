"""CN2-SD: large, unusual subgroups that may overlap. Covered people fade instead of leaving."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.rules.beam import (
    Level,
    best_candidate,
    levels,
    without_idle_conditions,
)
from fairdesk.engine.methods.rules.measures import PLACES, wracc
from fairdesk.engine.methods.rules.model import Rule, Search
from fairdesk.engine.methods.rules.sampling import as_sample, searched
from fairdesk.engine.methods.rules.space import Bits, Complex, Space, Tallies, pack
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.stats.splits import likelihood_ratio_p
from fairdesk.engine.table.model import Column, rows_meeting

# Weights are whole multiples of this, so that their sums are exact in any order.
WEIGHT_STEP = 2.0**-20
_VOTERS_AT_ONCE = 2**14


@dataclass(frozen=True)
class Covering:
    scheme: Literal["multiplicative", "additive"] = "multiplicative"
    gamma: float = 0.7
    # Ordered: each rule takes its commonest class. Unordered: the classes are learned one by one.
    ordered: bool = False
    max_rules: int = 30

    def weight(self, times_covered: Ints) -> Floats:
        times = np.arange(times_covered.max() + 1)
        exact = 1 / (times + 1) if self.scheme == "additive" else float(self.gamma) ** times
        return (np.round(exact / WEIGHT_STEP) * WEIGHT_STEP)[times_covered]


@dataclass(frozen=True)
class Subgroup:
    # Its counts are of everyone who meets the conditions.
    rule: Rule
    # WRAcc under the weights at the time that it was found.
    weighted_wracc: float
    wracc: float
    # Its outcome's rate over the base rate.
    lift: float
    # From the likelihood-ratio test of its outcome against the rest, not corrected for the search.
    p: float


def learn_subgroups(
    columns: Sequence[Column],
    classes: Column,
    weights: Sample | Ints,
    search: Search,
    covering: Covering,
    progress: Progress,
) -> tuple[Subgroup, ...]:
    """Best first, by weighted WRAcc."""
    sample = as_sample(weights)
    drawn, fewest = searched(sample, search)
    people = Tallies(Space(columns, classes, drawn, fewest, progress))
    targets = [None] if covering.ordered else np.flatnonzero(people.totals).tolist()
    each = math.ceil(covering.max_rules / max(len(targets), 1))
    totals = sums_by(classes.codes, sample.weights, classes.missing_code)
    subgroups = []
    for turn, target in enumerate(targets):
        found = islice(_cover(people, target, search, covering, fewest), each)
        for place, (conditions, outcome, quality) in enumerate(found):
            progress.step((turn + place / each) / len(targets))
            met = rows_meeting(columns, conditions)
            rule = Rule.counted(conditions, classes, sample, met, outcome)
            effect = 1.0
            if not sample.is_simple:
                hits = classes.codes == outcome
                scores = (met - sample.mean(met)) * (hits - sample.mean(hits))
                effect = max(sample.design_effect(scores - sample.mean(scores)), 1)
            subgroup = _described(rule, quality, totals, effect)
            # A rule found in a sample can fall short among everyone.
            if rule.covered >= search.fewest(sample.size) and subgroup.wracc > 0:
                subgroups.append(subgroup)
    subgroups.sort(key=lambda subgroup: -subgroup.weighted_wracc)
    return tuple(subgroups[: covering.max_rules])


def _cover(
    people: Tallies, target: int | None, search: Search, covering: Covering, fewest: int
) -> Iterator[tuple[tuple[Condition, ...], int, float]]:
    """Each rule's conditions, class and weighted WRAcc. No two cover the same rows."""
    space, everyone = people.space, people.totals
    weighted = Tallies(space)
    fades = np.ones(space.rows, dtype=bool) if target is None else space.classes == target
    times_covered = np.zeros(space.rows, dtype=np.int64)
    taken: set[bytes] = set()

    def outcomes(counts: Floats) -> Ints:
        return counts.argmax(axis=0) if target is None else np.full(counts.shape[1:], target)

    def judge(beam: list[Complex], covers: Bits, counts: Floats, covered: Floats) -> Floats:
        totals, (_, faded) = weighted.totals, weighted.refined(beam, covers)
        if target is None:
            outcome = outcomes(counts)
            hits, all_hits = np.take_along_axis(faded, outcome[None], axis=0)[0], totals[outcome]
        else:
            hits, all_hits = faded[target], totals[target]
        return wracc(hits, faded.sum(axis=0), all_hits, totals.sum()).round(PLACES)

    def admits(level: Level, candidates: Ints) -> Mask:
        counts, covered = level.counts[:, candidates], level.covered[candidates]
        outcome = outcomes(counts)
        hits = counts[outcome, np.arange(len(candidates))]
        admitted = hits * everyone.sum() > covered * everyone[outcome]
        effects = level.design_effects(candidates)
        admitted &= (
            _p(hits, covered, everyone[outcome], everyone.sum(), effects) <= search.significance
        )
        for place in np.flatnonzero(admitted):
            is_new = level.covers(candidates[place]).tobytes() not in taken
            if is_new and level.fills(candidates[place], fewest):
                break
            admitted[place] = False
        return admitted

    while weighted.weights[fades].sum() >= min(fewest, space.people[fades].sum()) > 0:
        best = best_candidate(levels(people, judge, search, fewest), 0, admits, fewest)
        if best is None:
            return
        level, candidate = best
        rule = without_idle_conditions(space, level.rule(candidate), pack(space.people > 0))
        conditions = tuple(space.conditions[selector] for selector in rule)
        yield conditions, int(outcomes(level.counts[:, candidate])), float(level.quality[candidate])
        taken.add(space.cover(rule).tobytes())
        times_covered += space.unpack(space.cover(rule)) & fades
        weighted.reweigh(space.people * covering.weight(times_covered))
        people.forget_unused()


def _p(
    hits: Floats, covered: Floats, all_hits: Floats, everyone: float, design_effect: Floats | float
) -> Floats:
    totals = np.array([all_hits, everyone - all_hits])
    return likelihood_ratio_p(np.array([hits, covered - hits]), totals, design_effect)


def _described(rule: Rule, weighted_wracc: float, totals: Floats, design_effect: float) -> Subgroup:
    hits, covered = np.array([[rule.totals[rule.outcome]], [sum(rule.totals)]], dtype=float)
    all_hits, everyone = totals[[rule.outcome]], float(totals.sum())
    lift = hits[0] * everyone / ((covered[0] or 1) * all_hits[0])
    gain = wracc(hits, covered, all_hits, everyone)
    p = _p(hits, covered, all_hits, everyone, design_effect)
    return Subgroup(rule, weighted_wracc, float(gain[0]), float(lift), float(p[0]))


def vote(
    rules: Sequence[Rule], columns: Sequence[Column], default: int, progress: Progress
) -> Ints:
    """Each row's class: the rules that cover it add up their class distributions."""
    voted = np.full(len(columns[0].codes), default)
    covers = []
    for rule in rules:
        progress.check()
        covers.append(np.packbits(rows_meeting(columns, rule.conditions)))
    distributions = np.array([rule.shares for rule in rules])
    for start in range(0, len(voted) if rules else 0, _VOTERS_AT_ONCE):
        progress.check()
        part = voted[start : start + _VOTERS_AT_ONCE]
        bits = [cover[start // 8 : (start + _VOTERS_AT_ONCE) // 8] for cover in covers]
        met = np.unpackbits(np.array(bits), axis=1, count=len(part))
        votes = (met.T @ distributions).round(PLACES)
        np.copyto(part, votes.argmax(axis=1), where=met.any(axis=0))
    return voted
