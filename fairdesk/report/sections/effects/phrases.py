"""Phrases and cells that the direct and the indirect effect share."""

from collections.abc import Sequence

from fairdesk.engine.methods.effects import Comparison
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.study import Outcome
from fairdesk.report.numbers import TOO_FEW, Number, Style, spell, spell_interval
from fairdesk.report.words import gap_style, group_text, short_listing

MOST_NAMED = 6


def names(columns: Sequence[str]) -> str:
    return short_listing(columns, MOST_NAMED, "other columns")


def who(comparison: Comparison) -> str:
    return group_text(comparison.group)


def fewest(comparison: Comparison) -> int:
    return min(comparison.group_people, comparison.reference_people)


def blank_for(measure: Measure) -> str:
    known = (TOO_FEW, "not identifiable")
    return next((text for text in known if measure.reason.startswith(text)), "undefined")


def cell(measure: Measure, style: Style) -> Number:
    return Number.of(measure, style, blank_for(measure))


def size_text(measure: Measure, outcome: Outcome) -> str:
    """The size without its sign, for a sentence that gives the direction in words."""
    assert measure.value is not None and measure.interval is not None
    low, high = sorted(end if measure.value >= 0 else -end for end in measure.interval)
    style = gap_style(outcome)
    return f"{spell(abs(measure.value), style)} (95% interval {spell_interval((low, high), style)})"


def estimate_text(measure: Measure, outcome: Outcome) -> str:
    assert measure.value is not None and measure.interval is not None
    style = gap_style(outcome)
    return (
        f"The estimate is {spell(measure.value, style)}, and anything from "
        f"{spell_interval(measure.interval, style)} fits the data."
    )


def span_text(span: tuple[float, float], outcome: Outcome) -> str:
    low, high = (spell(end, gap_style(outcome)) for end in span)
    return high if low == high else f"{low.removesuffix(' points')} to {high}"


def gap_axis(outcome: Outcome) -> str:
    return f"Gap in {outcome.name if outcome.numeric else 'points'} (positive is worse off)"


def values_text(columns: Sequence[str], values: Sequence[str], narrow: bool = False) -> str:
    if narrow:
        return " · ".join(values) or "everyone"
    pairs = zip(columns, values, strict=True)
    return ", ".join(f"{column}: {value}" for column, value in pairs) or "everyone"
