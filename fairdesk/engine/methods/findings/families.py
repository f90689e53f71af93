"""How the 5% chance of a false finding is spent among the families of tests."""

from collections.abc import Iterable

from scipy.special import ndtri

from fairdesk.engine.arrays import Floats
from fairdesk.engine.conditions import Group
from fairdesk.engine.stats.descriptive import standard_deviation

# Direct gaps with no condition, with one and with two; proxies; raw gaps.
FAMILIES = 5
# A family's share is split between single groups, pairs and triples, so that a crowd of
# intersections cannot drown the plain comparisons.
SHARE_BY_SIZE = {1: 0.6, 2: 0.3, 3: 0.1}
# One-sided p = 0.001: what a column or a condition must reach to be named in a finding.
MATTERS = float(-ndtri(0.001))
# In standard deviations of the decision: half a point where half the decisions are favourable.
NEGLIGIBLE = 0.01


def negligible(y: Floats, weights: Floats) -> float:
    """Below this, a gap in a huge table that follows a formula may be the models' own error."""
    return NEGLIGIBLE * standard_deviation(y, weights)


def multiplier(size: int, candidates: float, groups: Iterable[Group]) -> float:
    """Bonferroni's factor for one of a family's `candidates` whose group has `size` columns."""
    shares = sum(SHARE_BY_SIZE[each] for each in sorted({len(group) for group in groups}))
    return FAMILIES * max(candidates, 1) * shares / SHARE_BY_SIZE[size]
