"""Indirect discrimination: a neutral rule, a background rule, and the bound that follows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairdesk.engine.arrays import Floats, Mask, sums_by, tally
from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.methods.rule_measures.counting import Block
from fairdesk.engine.methods.rule_measures.lifts import elift_bound
from fairdesk.engine.methods.rule_measures.outputs import IndirectRule, Match
from fairdesk.engine.methods.rule_measures.redundant_rules import Claim
from fairdesk.engine.methods.rule_measures.shares import shares_by_code
from fairdesk.engine.plan.background import Background
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.multiplicity import ALPHA
from fairdesk.engine.stats.tails import deflation, highest_rate, lowest_rate
from fairdesk.engine.study import Study

# One postcode is often too few people, so those where a group reaches these shares are pooled.
POOLED_FROM = (0.5, 0.7, 0.9)
# A condition is tied to a group if it raises the odds of belonging to it this many times. Without
# that, any rule that refuses nearly everyone would count against every group.
LEAST_ODDS_RATIO = 1.5
MOST_LISTED, MOST_TESTED, MOST_PER_BLOCK = 20, 1_000, 100
# A second table is brought on purpose, so the nearest misses are listed too.
NEAR_MISSES = 5
# What the groups of a second table are filed under.
BACKGROUND_GROUP = "group"


@dataclass(frozen=True, eq=False)
class _Search:
    study: Study
    alpha: float
    tried: int
    progress: Progress


def rules_in_table(
    study: Study,
    blocks: Sequence[Block],
    groups: Sequence[Group],
    alpha: float,
    fewest: int,
    progress: Progress,
) -> tuple[list[IndirectRule], int]:
    """Marked rules whose background rule comes from the table's own protected columns."""
    singles = {block.items[0]: block for block in blocks if len(block.items) == 1}
    found: list[IndirectRule] = []
    tried = 0
    for block in blocks[1:]:
        progress.check()
        for neutral in range(len(block.items)):
            # The neutral condition's axis comes first, and the context's, if any, after it.
            counts = np.moveaxis(block.counts, 2 + neutral, 2)
            others = block.items[:neutral] + block.items[neutral + 1 :]
            wider = singles[others[0]] if others else blocks[0]
            around = wider.counts[:, :, None]
            testable = (counts[1, -1] >= fewest) & (around[1, -1] - counts[1, -1] >= fewest)
            tried += len(groups) * int(testable.sum())
            people = np.maximum(counts[1, -1], 1)
            delta = around[0, -1] / np.maximum(around[1, -1], 1)
            bounds = elift_bound(counts[0, -1] / people, counts[1, :-1] / people, delta)
            rest = around[1] - counts[1]
            elsewhere = rest[:-1] / np.maximum(rest[-1], 1)
            # The tie is judged among people of known group, so that Unknown cannot make one.
            known = np.moveaxis(block.known[1], 1 + neutral, 1)
            known_rest = np.maximum(wider.known[1][:, None] - known, 1)
            tied = _is_tied(counts[1, :-1] / np.maximum(known, 1), rest[:-1] / known_rest)
            passing = testable & (bounds >= alpha) & tied
            surest = np.argsort(-((bounds - 1) * np.sqrt(people))[passing], kind="stable")
            for group, value, *context in np.argwhere(passing)[surest[:MOST_PER_BLOCK]]:
                under, whole = counts[:, :, value], around[:, :, 0]
                for at in context:
                    under, whole = under[:, :, at], whole[:, :, at]
                own_rate = under[0, group] / under[1, group]
                rule = IndirectRule(
                    group=groups[group],
                    from_background=False,
                    neutral=block.items[neutral].conditions[value],
                    pooled_from=None,
                    context=tuple(o.conditions[at] for o, at in zip(others, context, strict=True)),
                    own=_whole(under[:, -1]),
                    everyone=_whole(whole[:, -1]),
                    group_share=float(under[1, group] / under[1, -1]),
                    share_elsewhere=float(elsewhere[group, value, *context]),
                    reach=float(under[1, group] / whole[1, group]),
                    bound=Measure(float(bounds[group, value, *context])),
                    actual=float(own_rate * whole[1, -1] / whole[0, -1]),
                    marked=False,
                    totals=(tuple(under[:, -1].tolist()), tuple(whole[:, -1].tolist())),
                )
                found.append(rule)
    return _listed(found, _Search(study, alpha, tried, progress), 0), tried


def rules_from_background(
    study: Study, background: Background, alpha: float, fewest: int, progress: Progress
) -> tuple[list[IndirectRule], int, Match]:
    """Rules on the column that the second table's shares go by, in the whole table."""
    column = study.column(background.column)
    shares = shares_by_code(background, column)
    weights = study.sample.weights
    people = sums_by(column.codes, weights, column.size)
    bad = sums_by(column.codes, weights * ~study.outcome.favourable, column.size)
    everyone = (float(bad.sum()), float(people.sum()))
    known = ~np.isnan(shares[:, 0])
    found: list[IndirectRule] = []
    tried = 0
    for label, share in zip(background.groups, shares.T, strict=True):
        progress.check()
        # Anyone of whom the second table says nothing might be in the group.
        members = people * np.where(known, share, 1)
        for codes, pooled_from in _neutral_sets(share, people, fewest):
            own = (float(bad[codes].sum()), float(people[codes].sum()))
            if min(own[1], everyone[1] - own[1]) < fewest:
                continue
            tried += 1
            beta = members[codes].sum() / own[1]
            bound = float(elift_bound(np.divide(*own), beta, np.divide(*everyone)))
            others = max(people[known].sum() - own[1], 1)
            elsewhere = np.maximum(members[known].sum() - members[codes].sum(), 0) / others
            if bound > 1 and _is_tied(beta, elsewhere):
                values = tuple(map(column.value, codes))
                rule = IndirectRule(
                    group=((BACKGROUND_GROUP, label),),
                    from_background=True,
                    neutral=Condition(column.name, "in", values)
                    if pooled_from
                    else Condition(column.name, "==", values[0]),
                    pooled_from=pooled_from,
                    context=(),
                    own=_whole(own),
                    everyone=_whole(everyone),
                    group_share=float(beta),
                    share_elsewhere=float(elsewhere),
                    reach=float(members[codes].sum() / members.sum()),
                    bound=Measure(bound),
                    actual=None,
                    marked=False,
                    totals=(own, everyone),
                )
                found.append(rule)
    matched = int(tally(column.codes, study.counts, column.size)[known].sum())
    match = Match(background.source, column.name, matched, study.people - matched)
    return _listed(found, _Search(study, alpha, tried, progress), NEAR_MISSES), tried, match


def _neutral_sets(
    share: Floats, people: Floats, fewest: int
) -> Iterator[tuple[list[int], float | None]]:
    sizes = {0, 1}
    for least in reversed(POOLED_FROM):
        codes = np.flatnonzero(share >= least).tolist()
        if len(codes) not in sizes:
            sizes.add(len(codes))
            yield codes, least
    for code in np.flatnonzero((share > 0) & (people >= fewest)).tolist():
        yield [code], None


def _is_tied(share: Floats, elsewhere: Floats) -> Mask:
    return share * (1 - elsewhere) > LEAST_ODDS_RATIO * elsewhere * (1 - share)


def _whole(counts: Floats | tuple[float, float]) -> tuple[int, int]:
    return int(counts[0]), int(counts[1])


def _listed(found: list[IndirectRule], search: _Search, near_misses: int) -> list[IndirectRule]:
    if not found:
        return []
    low, high = (_limit(found, ALPHA / 2, upper)[0] for upper in (False, True))
    corrected, share = _limit(found, ALPHA / search.tried, upper=False)
    values = np.array([rule.bound.value for rule in found])
    elsewhere = np.array([rule.share_elsewhere for rule in found])
    marked = (corrected > 1) & (values >= search.alpha) & (share > elsewhere)
    # General rules go first, so that the narrower ones can be seen to add nothing.
    order = np.lexsort((-low, np.array([len(rule.context) for rule in found]), ~marked))
    listed: list[IndirectRule] = []
    claims: list[Claim] = []
    for at in order[:MOST_TESTED]:
        search.progress.check()
        if len(listed) >= (MOST_LISTED if marked[at] else near_misses):
            break
        rule = found[at]
        claim = Claim(rule.group, (rule.neutral, *rule.context), values[at], low[at])
        if not any(map(claim.is_redundant_to, claims)):
            bound = Measure.between(values[at], low[at], high[at])
            rule = replace(rule, bound=bound, marked=bool(marked[at]))
            if not search.study.sample.is_simple:
                rule = _by_design(rule, search)
            if rule.marked or len(listed) < near_misses:
                claims.append(claim)
                listed.append(rule)
    return sorted(listed, key=lambda rule: not rule.marked)


def _by_design(rule: IndirectRule, search: _Search) -> IndirectRule:
    """With its true counts, and with limits that allow for the weights and clusters."""
    study, value = search.study, rule.bound.value or 0
    bad, everyone = ~study.outcome.favourable, study.mask(rule.context)
    own = everyone & study.mask([rule.neutral])
    counted = [bad] if rule.from_background else [bad, study.mask((), rule.group)]
    tail = ALPHA / search.tried
    usual, far = (
        max(deflation(study.sample, hits, own, everyone & ~own, each) for hits in counted)
        for each in (ALPHA / 2, tail)
    )
    one, two = ((int(study.counts @ (bad & s)), int(study.counts @ s)) for s in (own, everyone))
    rule = replace(rule, own=one, everyone=two)
    if far == math.inf:
        return replace(rule, bound=Measure(value), marked=False)
    low, high = (_limit([rule], ALPHA / 2, upper, usual)[0][0] for upper in (False, True))
    (corrected,), (share,) = _limit([rule], tail, False, far)
    marked = rule.marked and bool(corrected > 1 and share > rule.share_elsewhere)
    return replace(rule, bound=Measure.between(value, low, high), marked=marked)


def _limit(
    rules: Sequence[IndirectRule], tail: float, upper: bool, factor: float = 1.0
) -> tuple[Floats, Floats]:
    """The bound and the group's share, with each counted rate at the end of its own interval.

    That errs on the wide side. A second table's shares are taken as they stand.
    """
    own, everyone = np.array([rule.totals for rule in rules]).transpose(1, 2, 0) / factor
    beta = np.array([rule.group_share for rule in rules])
    given = np.array([rule.from_background for rule in rules])
    rest, size = everyone - own, own[1] / everyone[1]
    towards, against = (highest_rate, lowest_rate) if upper else (lowest_rate, highest_rate)
    gamma = towards(own[0], own[1], tail)
    delta = size * gamma + (1 - size) * against(rest[0], rest[1], tail)
    share = np.where(given, beta, towards(beta * own[1], own[1], tail))
    return elift_bound(gamma, share, delta), share
