"""The four grades of evidence, which every page shares."""

from typing import Literal

from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.multiplicity import ALPHA, bonferroni

Grade = Literal["strong", "some", "not shown", "cannot tell"]
STRONG = 0.01


def grade(gap: Measure, comparisons: int = 1) -> Grade:
    """`comparisons` counts all that its stage makes. The grade does not say which way it points."""
    if gap.value is None or gap.p is None:
        return "cannot tell"
    if not gap.excludes_zero:
        return "not shown"
    return "strong" if bonferroni(gap.p, comparisons) <= STRONG else "some"


def is_shown(evidence: Grade) -> bool:
    return evidence in ("strong", "some")


def grade_of_p(p: float | None, comparisons: int = 1) -> Grade:
    """The same grades, for a two-sided test whose interval is not worked out."""
    if p is None:
        return "cannot tell"
    return (
        "not shown" if p > ALPHA else "strong" if bonferroni(p, comparisons) <= STRONG else "some"
    )
