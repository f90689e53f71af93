"""One group's count against the chance that each person had of belonging to it."""

import math
from dataclasses import replace

import numpy as np

from fairdesk.engine.arrays import Floats, Mask, tally
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.benchmark.model import GroupShare
from fairdesk.engine.stats.binomial import binomial_tails, is_exact
from fairdesk.engine.stats.estimate import mean_of
from fairdesk.engine.stats.evidence import grade_of_p
from fairdesk.engine.stats.measure import Z_95, critical_t
from fairdesk.engine.stats.multiplicity import ALPHA
from fairdesk.engine.stats.rates import FEWEST_UNITS, rate_of
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.stats.tails import highest_rate, lowest_rate


def group_share(
    group: Group, sample: Sample, members: Mask, chances: Floats, comparisons: int
) -> tuple[GroupShare, bool]:
    """With whether its tail is exact."""
    size, observed = sample.size, int(sample.counts @ members)
    share = rate_of(sample, members, np.ones(len(sample), dtype=bool))
    own, expected = sample.mean(members), sample.mean(chances)
    found = GroupShare(
        group, observed, size * expected, share, expected, None, None, None, "cannot tell", None
    )
    error = math.sqrt(sample.squared_weights @ (chances * (1 - chances))) / sample.total_weight
    if not error or (not sample.is_simple and sample.units < FEWEST_UNITS):
        return found, sample.is_simple
    side, exact = math.copysign(1, own - expected), False
    if sample.is_simple:
        levels, codes = np.unique(chances, return_inverse=True)
        draws = tally(codes, sample.counts, len(levels))
        tail, exact = min(binomial_tails(observed, draws, levels)), is_exact(draws)
        tipping = own - side * Z_95 * error
        if len(levels) == 1:
            limit = lowest_rate if side > 0 else highest_rate
            tipping = float(limit(np.array(float(observed)), np.array(float(size)), ALPHA / 2))
    else:
        if not 0 < observed < size and sample.clusters is not None:
            # A count of none or all says nothing of how alike a cluster's records are.
            error *= math.sqrt(size / sample.units)
        excess = replace(mean_of(sample, members - chances), least_error=error)
        error = max(excess.standard_error, error)
        excess = replace(excess, least_error=error) if excess.standard_error < error else excess
        error, tail = excess.standard_error, (excess.measure().p or 0.0) / 2
        tipping = own - side * critical_t(excess.degrees_of_freedom) * error
    p = min(2 * tail, 1.0)
    tested = replace(found, z=(own - expected) / error, tail=tail, p=p)
    tipping = min(max(tipping, 0.0), 1.0)
    return replace(tested, evidence=grade_of_p(p, comparisons), tipping_share=tipping), exact
