"""Less discriminatory alternatives: chosen on one half of the people, and judged on the other.

Every option treats all groups by one rule.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairdesk.engine.arrays import Mask, sums_by
from fairdesk.engine.methods.cutoffs.model import Alternatives, Option, Verdict
from fairdesk.engine.methods.cutoffs.scored import Scored
from fairdesk.engine.methods.cutoffs.weighting import Parts
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.estimate import Estimate, mean_of
from fairdesk.engine.stats.multiplicity import critical
from fairdesk.engine.stats.resampling import folds, generator
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study.groups import Grouping

# An option must be shown to lose less validity than this, and must seem to lose none.
MARGIN = 0.01
# It must seem to bring the impact ratio at least this much nearer to 1.
LEAST_GAIN = 0.02
# Nor may it take this much from the ratio of another group that has enough people to tell.
_MOST_HARM = 0.05
_ENOUGH_TO_TELL = 30
# Each half needs so many independent units of each side, and of each actual outcome.
FEWEST = 5


@dataclass(frozen=True, eq=False)
class _Rule:
    cut: float | None
    weights: tuple[float, ...]
    selected: Mask


def alternatives(
    inputs: Inputs, scored: Scored, parts: Parts | None, cuts: Sequence[int], current: int
) -> Iterator[Alternatives]:
    sample, levels, groupings = scored.sample, scored.score.numbers, inputs.study.groupings
    weights = parts.weights if parts else ()
    today = _Rule(float(levels[current]), weights, scored.selected(current))
    rules = [_Rule(float(levels[c]), weights, scored.selected(c)) for c in cuts if c != current]
    places = int(sample.counts @ today.selected)
    for each in parts.grid() if parts else ():
        inputs.progress.check()
        if parts and not np.allclose(each, weights, atol=1e-3):
            rules.append(_Rule(None, each, parts.selected(each, sample.counts, places)))
    first, second = map(sample.with_counts, folds(sample, 2, generator("alternatives")))
    halves = (sample, sample) if scored.merited is None else (first, second)
    for grouping in groupings:
        if found := _search(inputs, scored, grouping, halves, today, rules):
            yield found


def _search(
    inputs: Inputs,
    scored: Scored,
    grouping: Grouping,
    halves: tuple[Sample, Sample],
    today: _Rule,
    rules: Sequence[_Rule],
) -> Alternatives | None:
    (choosing, checking), merited = halves, scored.merited
    codes, reference = grouping.column.codes[scored.rows], grouping.reference(inputs.plan)

    def enough(rows: Mask) -> bool:
        return all(half.take(rows).units >= FEWEST for half in halves)

    theirs = codes == reference
    compared = [code for code in grouping.compared(inputs.plan) if enough(codes == code)]
    if not compared or not enough(theirs):
        return None
    if merited is not None and not (enough(merited == 0) and enough(merited == 1)):
        return None
    # By the share of all places that the group lacks, so that a handful of people do not lead.
    usual = mean_of(choosing, today.selected, theirs).value
    lacking = sums_by(codes, choosing.weights * (usual - today.selected), len(grouping.labels))
    code = max(compared, key=lambda each: lacking[each])
    own = codes == code
    if lacking[code] <= 0:
        return None

    def option(rule: _Rule) -> Option:
        one, two = (int(scored.sample.counts @ (rule.selected & rows)) for rows in (own, theirs))
        ours, others = (_rate(checking, rule.selected, rows) for rows in (own, theirs))
        validity = None
        if merited is not None:
            kept, stopped = (_rate(checking, rule.selected, merited == kind) for kind in (1, 0))
            validity = (kept + 1 - stopped) / 2
        ratio = ours / others if others else None
        return Option(rule.cut, rule.weights, (one, two), ratio, validity)

    pair = grouping.group(code), grouping.group(reference)
    options = tuple(map(option, rules))
    found = Alternatives(*pair, option(today), options, None, None, None, "validity unknown")
    if merited is None:
        return found

    def gains(half: Sample, rule: _Rule) -> tuple[Estimate, Estimate]:
        new, old = (_parity(half, each.selected, own, theirs) for each in (rule, today))
        change = rule.selected.astype(float) - today.selected
        right, wrong = (mean_of(half, change / 2, merited == kind) for kind in (1, 0))
        return new - old, right - wrong

    def parities(rule: _Rule) -> np.ndarray:
        sizes = sums_by(codes, choosing.weights, len(lacking))
        rates = sums_by(codes, choosing.weights * rule.selected, len(lacking)) / (sizes + 1e-300)
        ratios = np.minimum(rates / max(rates[reference], 1e-300), 1)
        return np.asarray(ratios[[c for c in compared if grouping.people[c] >= _ENOUGH_TO_TELL]])

    promise, before = {}, parities(today)
    for place, rule in enumerate(rules):
        inputs.progress.check()
        ratio, validity = gains(choosing, rule)
        harms = (parities(rule) < before - _MOST_HARM).any()
        if ratio.value >= LEAST_GAIN and validity.value >= 0 and not harms:
            promise[place] = _least_z(ratio, validity)
    if not promise:
        return replace(found, verdict="none found")
    chosen = max(promise, key=lambda place: promise[place])
    ratio, validity = gains(checking, rules[chosen])
    sure = _least_z(ratio, validity) > critical(2 * len(inputs.study.groupings))
    verdict: Verdict = "better" if sure and validity.value >= 0 else "not confirmed"
    gained = ratio.measure(), validity.measure()
    return Alternatives(*pair, found.current, options, chosen, *gained, verdict)


def _rate(sample: Sample, selected: Mask, rows: Mask) -> float:
    return float(sample.weights @ (selected & rows)) / float(sample.weights @ rows)


def _parity(sample: Sample, selected: Mask, own: Mask, theirs: Mask) -> Estimate:
    """The lower selection rate over the higher, so that turning a gap round is no gain."""
    rates = (mean_of(sample, selected, rows) for rows in (own, theirs))
    low, high = sorted(rates, key=lambda each: each.value)
    if not high.value:
        return low
    ratio = low.value / high.value
    return replace(
        low, value=ratio, influence=(low.influence - ratio * high.influence) / high.value
    )


def _least_z(ratio: Estimate, validity: Estimate) -> float:
    """The weaker of the two claims that an alternative makes, as a normal deviate."""
    return min(ratio.z, replace(validity, value=validity.value + MARGIN).z)
