"""Potentially discriminatory rules: those that name a protected group."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.methods.rule_measures.counting import Block, ContextCounter
from fairdesk.engine.methods.rule_measures.lifts import Totals, elift, glift
from fairdesk.engine.methods.rule_measures.outputs import DirectRule
from fairdesk.engine.methods.rule_measures.redundant_rules import Claim
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.contingency import Counts, fisher_p, pooled_z
from fairdesk.engine.stats.measure import Z_95, Measure, two_sided
from fairdesk.engine.stats.multiplicity import ALPHA, bonferroni, critical
from fairdesk.engine.stats.tails import deflation, excess_p
from fairdesk.engine.study import Study

# The 5% is shared equally between the rules with no condition, with one and with two.
FAMILIES = 3
# For each number of conditions and each direction: the rules listed, and those tested exactly.
MOST_LISTED, MOST_TESTED, MOST_SCREENED = 15, 60, 3_000
# With this many people in every cell, the z test is as good as Fisher's and far quicker.
LARGE_CELL = 200


@dataclass(frozen=True, eq=False)
class _Candidate:
    claim: Claim
    reference: Group
    own: Totals
    everyone: Totals
    others: Totals


def direct_rules(
    study: Study,
    blocks: Sequence[Block],
    counter: ContextCounter,
    alpha: float,
    fewest: int,
    progress: Progress,
) -> tuple[list[DirectRule], int]:
    """Every group in the whole table, then the marked rules; and how many rules were tried."""
    families = [[b for b in blocks if len(b.items) == length] for length in range(FAMILIES)]
    tried = [sum(int(_testable(block, fewest).sum()) for block in family) for family in families]
    whole = _totals(blocks[0])
    rules = [
        _rule(study, _candidate(counter, at, (), 0, 0, whole[..., at]), tried[0], alpha)
        for at in np.flatnonzero(_testable(blocks[0], fewest)).tolist()
    ]
    for worse in (True, False):
        listed = [_claim(r) for r in rules if r.survives and r.worse_off == worse]
        for family, count in zip(families[1:], tried[1:], strict=True):
            found = _screened(family, counter, count, alpha, fewest, worse)
            fresh = (each for each in found if not any(map(each.claim.is_redundant_to, listed)))
            room = len(listed) + MOST_LISTED
            for each in islice(fresh, MOST_TESTED):
                progress.check()
                rule = _rule(study, each, count, alpha)
                if rule.marked and rule.own[1] >= fewest:
                    rules.append(rule)
                    listed.append(_claim(rule))
                if len(listed) == room:
                    break
    rules.sort(key=lambda rule: (not rule.marked, not rule.worse_off, -_claim(rule).low))
    return rules, sum(tried)


def _claim(rule: DirectRule) -> Claim:
    low, _ = rule.glift.interval or (0, 0)
    return Claim(rule.group, rule.context, rule.glift.value or 0, low)


def _totals(block: Block) -> Floats:
    """Each group's, then everyone's, then those of the people that it is set against."""
    return np.array([block.counts[:, :-1], block.known, block.others])


def _candidate(
    counter: ContextCounter,
    group: int,
    context: tuple[Condition, ...],
    lift: float,
    low: float,
    totals: Floats,
) -> _Candidate:
    claim = Claim(counter.groups[group], context, lift, low)
    return _Candidate(claim, counter.references[group], *((a, b) for a, b in totals.tolist()))


def _testable(block: Block, fewest: int) -> Mask:
    return (block.counts[1, :-1] >= fewest) & (block.others[1] >= fewest)


def _screened(
    family: Sequence[Block],
    counter: ContextCounter,
    tried: int,
    alpha: float,
    fewest: int,
    worse: bool,
) -> Iterator[_Candidate]:
    """The rules that reach alpha and may survive correction, surest first."""
    # The exact test can be a little kinder than the z test.
    least_z = critical(2 * FAMILIES * tried) - 0.5
    found = []
    for block in family:
        testable = _testable(block, fewest)
        places, totals = np.argwhere(testable), _totals(block)[:, :, testable]
        people = totals[:, 1]
        lift, low, z = _rough_lift(totals[:, 0] if worse else people - totals[:, 0], people)
        passing = np.flatnonzero((lift >= alpha - 1e-9) & (z >= least_z))
        for at in passing[np.argsort(-low[passing], kind="stable")[:MOST_SCREENED]]:
            found.append((low[at], lift[at], block, places[at], totals[..., at]))
    found.sort(key=lambda each: -each[0])
    for least, value, block, (group, *context), own in found[:MOST_SCREENED]:
        yield _candidate(counter, group, block.context(tuple(context)), value, least, own)


def _rough_lift(hits: Floats, people: Floats) -> tuple[Floats, Floats, Floats]:
    """Lift, the low end of its normal interval, and z. The arguments are laid out as `_totals`."""
    rate, size = np.minimum(hits[1] / people[1], 1), people[0] / people[1]
    lift = hits[0] / np.maximum(people[0] * rate, 1e-12)
    low = lift * np.exp(-Z_95 * np.sqrt((1 - rate) * (1 - size) / np.maximum(hits[0], 1)))
    pooled = (hits[0] + hits[2]) / (people[0] + people[2])
    variance = np.maximum(pooled * (1 - pooled) * (1 / people[0] + 1 / people[2]), 1e-24)
    return lift, low, (hits[0] / people[0] - hits[2] / people[2]) / np.sqrt(variance)


def _rule(study: Study, found: _Candidate, tried: int, alpha: float) -> DirectRule:
    totals = (found.own, found.everyone, found.others)
    own, everyone, others = (hits / people for hits, people in totals)
    counts, p, factor = _exact(found) if study.sample.is_simple else _by_design(study, found)
    lifts = []
    for measure in (elift, glift):
        if factor < math.inf:
            lifts.append(measure(*((a / factor, b / factor) for a, b in totals[:2])))
        else:
            lifts.append(Measure(measure(*totals[:2]).value))
    p = bonferroni(p, tried * FAMILIES)
    # A lift that points one way while the reference says the other marks nothing.
    agrees = (own > everyone) == (own > others)
    return DirectRule(
        group=found.claim.group,
        context=found.claim.conditions,
        own=counts[0],
        everyone=counts[1],
        elift=lifts[0],
        glift=lifts[1],
        p=p,
        marked=p <= ALPHA and (lifts[1].value or 0) >= alpha and agrees,
        reference=found.reference,
        rates=(own, everyone, others),
        reference_people=counts[2][1],
    )


def _exact(found: _Candidate) -> tuple[list[Counts], float, float]:
    """The three counts, the two-sided p, and what to divide totals by for an interval."""
    counts = [(int(a), int(b)) for a, b in (found.own, found.everyone, found.others)]
    own, _, others = counts
    smallest = min(own[0], own[1] - own[0], others[0], others[1] - others[0])
    p = fisher_p(own, others) if smallest < LARGE_CELL else None
    return counts, two_sided(pooled_z(own, others) or 0) if p is None else p, 1.0


def _by_design(study: Study, found: _Candidate) -> tuple[list[Counts], float, float]:
    sample, bad, group = study.sample, ~study.outcome.favourable, found.claim.group
    everyone = study.mask(found.claim.conditions) & study.known(dict(group))
    own = everyone & study.mask((), group)
    others = everyone & ~own & study.mask((), found.reference)
    sides = (own, everyone, others)
    counts = [(int(sample.counts @ (bad & rows)), int(sample.counts @ rows)) for rows in sides]
    worse = found.own[0] * found.others[1] > found.others[0] * found.own[1]
    p = 2 * excess_p(sample, bad if worse else ~bad, own, others)
    return counts, p, deflation(sample, bad, own, everyone & ~own)
