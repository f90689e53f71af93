"""Blurs the figures of a group that is hidden only to cover for a smaller one.

Its counts go. Its other figures are rounded to a step that spans a whole small cell, so that they
cannot be turned back into counts; a step of None withholds them too. Amounts are rounded on the
`scale` of a usual amount, since a small gap with all its digits would give an average back.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from fairdesk.report.blocks import Bar, BarChart
from fairdesk.report.messages import name
from fairdesk.report.numbers import Number, Style

WITHHELD = "withheld"
STEPS = (0.01, 0.02, 0.05, 0.1)


def step_for(people: int, smallest: int) -> float | None:
    return next((step for step in STEPS if step * people >= smallest), None)


def blurred_number(
    number: Number, step: float | None, scale: float = 0, blank: str = WITHHELD
) -> Number:
    if step is None or (number.style == "count" and number.value is not None):
        return Number(None, number.style, blank=blank, unit=number.unit)
    if number.value is None or number.rough:
        return number
    if not math.isfinite(number.value):
        return replace(number, interval=None)
    if number.style == "p":
        rough = "below 0.001" if number.value < 0.001 else f"about {number.value:.1g}"
        return Number(None, blank=name(rough))
    ends = filter(math.isfinite, number.interval or ()) if number.style == "amount" else ()
    unit = _unit(max(map(abs, (number.value, *ends))), number.style, step, scale)

    def rounded(value: float, to: Callable[[float], int]) -> float:
        return round(to(round(value / unit, 9)) * unit, 12) if math.isfinite(value) else value

    interval = number.interval and (
        rounded(number.interval[0], math.floor),
        rounded(number.interval[1], math.ceil),
    )
    factor = 100 if number.style in ("percent", "points") else 1
    places = max(0, -math.floor(math.log10(unit * factor) + 1e-9))
    value = rounded(number.value, round)
    return replace(number, value=value, interval=interval, places=places, rough=True)


def blurred_bar(bar: Bar, style: Style, step: float | None, scale: float) -> Bar:
    number = blurred_number(Number(bar.value, style, bar.interval, bar.blank), step, scale)
    if step is None:
        return Bar(bar.label, None, series=bar.series, blank=WITHHELD, at=bar.at)
    text = name(str(replace(number, interval=None))) if number.rough else ""
    return replace(bar, value=number.value, interval=number.interval, blank=number.blank, text=text)


def blurred_marks(
    chart: BarChart, steps: Sequence[float | None], scale: float
) -> tuple[tuple[str, float], ...]:
    """As coarse as the coarsest of these steps. Beside a withheld bar only a round one stays."""
    if not steps:
        return chart.marks
    step = max(step or STEPS[-1] for step in steps)
    rounded = (blurred_number(Number(v, chart.style), step, scale).value for _, v in chart.marks)
    return tuple(
        (label, rough)
        for (label, value), rough in zip(chart.marks, rounded, strict=True)
        if rough is not None and (None not in steps or math.isclose(rough, value))
    )


def _unit(value: float, style: Style, step: float, scale: float) -> float:
    if style == "amount":
        return float(step * 10 ** math.floor(math.log10(max(abs(value), scale) or 1)))
    # One person moves a z score or a large ratio far more than a rate.
    return step * 10 if style in ("ratio", "decimal") and abs(value) > 2 else step
