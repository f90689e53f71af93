"""Potentially discriminatory rules: those that name a protected group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.special import ndtri

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.rule_measures.counting import Block
from fairdesk.engine.methods.rule_measures.lifts import elift, glift
from fairdesk.engine.methods.rule_measures.outputs import SIGNIFICANCE, DirectRule
from fairdesk.engine.methods.rule_measures.redundant_rules import Claim
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.contingency import fisher_p, pooled_z
from fairdesk.engine.stats.measure import Z_95, two_sided

# The 5% is shared equally between the rules with no condition, with one and with two.
FAMILIES = 3
# For each number of conditions and each direction: the rules listed, and those tested exactly.
MOST_LISTED, MOST_TESTED, MOST_SCREENED = 15, 60, 3_000
# With this many people in every cell, the z test is as good as Fisher's and far quicker.
LARGE_CELL = 200


@dataclass(frozen=True, eq=False)
class _Candidate:
    claim: Claim
    own: tuple[int, int]
    everyone: tuple[int, int]


def direct_rules(
    blocks: Sequence[Block], groups: Sequence[Group], alpha: float, fewest: int, progress: Progress
) -> tuple[list[DirectRule], int]:
    """Every group in the whole table, then the marked rules; and how many rules were tried."""
    families = [[b for b in blocks if len(b.items) == length] for length in range(FAMILIES)]
    tried = [sum(int(_testable(block, fewest).sum()) for block in family) for family in families]
    whole = blocks[0].counts.astype(np.int64).T.tolist()
    rules = [
        _rule(Claim(groups[at], (), 0, 0), tuple(whole[at]), tuple(whole[-1]), tried[0], alpha)
        for at in np.flatnonzero(_testable(blocks[0], fewest)).tolist()
    ]
    for worse in (True, False):
        listed = [_claim(r) for r in rules if r.survives and r.worse_off == worse]
        for family, count in zip(families[1:], tried[1:], strict=True):
            found = _screened(family, groups, count, alpha, fewest, worse)
            fresh = (each for each in found if not any(map(each.claim.echoes, listed)))
            room = len(listed) + MOST_LISTED
            for each in islice(fresh, MOST_TESTED):
                progress.check()
                rule = _rule(each.claim, each.own, each.everyone, count, alpha)
                if rule.marked:
                    rules.append(rule)
                    listed.append(_claim(rule))
                if len(listed) == room:
                    break
    rules.sort(key=lambda rule: (not rule.marked, not rule.worse_off, -_claim(rule).low))
    return rules, sum(tried)


def _claim(rule: DirectRule) -> Claim:
    low, _ = rule.glift.interval or (0, 0)
    return Claim(rule.group, rule.context, rule.glift.value or 0, low)


def _testable(block: Block, fewest: int) -> Mask:
    people = block.counts[1]
    return (people[:-1] >= fewest) & (people[-1] - people[:-1] >= fewest)


def _screened(
    family: Sequence[Block],
    groups: Sequence[Group],
    tried: int,
    alpha: float,
    fewest: int,
    worse: bool,
) -> Iterator[_Candidate]:
    """The rules that reach alpha and may survive correction, surest first."""
    # The exact test can be a little kinder than the z test.
    least_z = ndtri(1 - SIGNIFICANCE / FAMILIES / max(tried, 1) / 2) - 0.5
    found = []
    for block in family:
        testable = _testable(block, fewest)
        places, own = np.argwhere(testable), block.counts[:, :-1][:, testable]
        everyone = np.broadcast_to(block.counts[:, -1:], (2, *testable.shape))[:, testable]
        hits = [counts[0] if worse else counts[1] - counts[0] for counts in (own, everyone)]
        lift, low, z = _rough_lift(hits[0], own[1], hits[1], everyone[1])
        passing = np.flatnonzero((lift >= alpha - 1e-9) & (z >= least_z))
        for at in passing[np.argsort(-low[passing], kind="stable")[:MOST_SCREENED]]:
            found.append((low[at], lift[at], block, places[at], own[:, at], everyone[:, at]))
    found.sort(key=lambda each: -each[0])
    for least, value, block, (group, *context), *counts in found[:MOST_SCREENED]:
        claim = Claim(groups[group], block.context(tuple(context)), value, least)
        yield _Candidate(claim, *((int(bad), int(people)) for bad, people in counts))


def _rough_lift(
    hits: Floats, people: Floats, all_hits: Floats, everyone: Floats
) -> tuple[Floats, Floats, Floats]:
    """Lift, the low end of its normal interval, and z."""
    rate, size = all_hits / everyone, people / everyone
    expected = np.maximum(people * rate, 1e-12)
    spread = np.sqrt(np.maximum(expected * (1 - rate) * (1 - size), 1e-12))
    lift = hits / expected
    low = lift * np.exp(-Z_95 * np.sqrt((1 - rate) * (1 - size) / np.maximum(hits, 1)))
    return lift, low, (hits - expected) / spread


def _rule(
    claim: Claim, own: tuple[int, int], everyone: tuple[int, int], tried: int, alpha: float
) -> DirectRule:
    rest = (everyone[0] - own[0], everyone[1] - own[1])
    smallest = min(own[0], own[1] - own[0], rest[0], rest[1] - rest[0])
    p = fisher_p(own, rest) if smallest < LARGE_CELL else None
    if p is None:
        p = two_sided(pooled_z(own, rest) or 0)
    p = min(p * tried * FAMILIES, 1.0)
    strong = glift(own, everyone)
    marked = p <= SIGNIFICANCE and (strong.value or 0) >= alpha
    lift = elift(own, everyone)
    return DirectRule(claim.group, claim.conditions, own, everyone, lift, strong, p, marked)
