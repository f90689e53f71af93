"""Wording that the rates and the legal layouts share."""

from fairdesk.engine.conditions import Group
from fairdesk.engine.stats.measure import Z_95, Measure, two_sided
from fairdesk.engine.study import Outcome
from fairdesk.report.words import good_outcome_text, listing, short_listing

SIGNIFICANCE = 0.05
MOST_NAMED_COLUMNS = 8
INTERVALS = "Brackets hold 95% intervals: the range in which the true figure probably lies."


def beyond_chance(gap: Measure, among: int) -> bool:
    """For the worst of `among` gaps, which must clear a higher bar than one named beforehand."""
    if gap.value is None or gap.interval is None or not gap.excludes_zero:
        return False
    reach = abs(gap.value - min(gap.interval, key=abs))
    return reach == 0 or two_sided(Z_95 * gap.value / reach) * among <= SIGNIFICANCE


def values(group: Group) -> str:
    """A group where its columns are already named, such as "Black, Female"."""
    return ", ".join(label for _, label in group)


def those(group: Group) -> str:
    return "those whose " + listing(f"{column} is {label}" for column, label in group)


def good_text(outcome: Outcome) -> str:
    """What counts in a rate; for a number, the better side of the median."""
    if outcome.numeric:
        return f"{outcome.name} is {outcome.good_labels[0]}"
    return good_outcome_text(outcome)


def columns_text(names: tuple[str, ...]) -> str:
    return short_listing(names, MOST_NAMED_COLUMNS, "more columns")
