"""Numbers that stay numbers until a writer spells them."""

import math
import unicodedata
from dataclasses import dataclass, field
from typing import Literal

from fairdesk.engine.stats.measure import Measure

# percent: 0.314 is "31.4%". points: a gap of 0.17 is "17.0 points". amount: pay and the like.
Style = Literal["count", "percent", "points", "ratio", "decimal", "amount", "p"]

TOO_FEW = "too few to tell"


@dataclass(frozen=True)
class Number:
    value: float | None
    style: Style = "decimal"
    interval: tuple[float, float] | None = None
    # Shown where there is no value.
    blank: str = "undefined"
    # Decimal places, where not the style's own.
    places: int | None = field(default=None, kw_only=True)
    # What a sentence puts with it, such as "CHF a month" or "applicants". A cell does not.
    unit: str = field(default="", kw_only=True)
    singular: str = field(default="", kw_only=True)
    # Whether it was rounded for privacy.
    rough: bool = field(default=False, kw_only=True)

    @staticmethod
    def of(measure: Measure, style: Style, blank: str = "undefined") -> "Number":
        return Number(measure.value, style, measure.interval, blank)

    def __str__(self) -> str:
        if self.value is None or math.isnan(self.value):
            return self.blank
        text = "about " * self.rough + spell(self.value, self.style, self.places)
        if self.interval is None:
            return text
        return f"{text} ({spell_interval(self.interval, self.style, self.places)})"

    def in_sentence(self, form: str = "") -> str:
        """With its unit and its interval.

        The forms are "value" (no interval), "about" (the same, after that word), "bare" (no unit
        either) and "range" (the interval alone).
        """
        unit = "" if form == "bare" else self.unit
        if self.value is None or math.isnan(self.value):
            return f"{self.blank} {unit}".strip() if self.style == "count" else self.blank
        ends = self.interval and spell_interval(self.interval, self.style, self.places)
        if form == "range":
            return (
                _with_unit(ends, unit) + " points" * (self.style == "points")
                if ends
                else self.blank
            )
        unit = self.singular if unit and self.singular and self.value == 1 else unit
        text = _with_unit(spell(self.value, self.style, self.places), unit)
        text = f"about {text}" if self.rough or form == "about" else text
        return f"{text} (95% interval {ends})" if ends and not form else text


def _with_unit(figures: str, unit: str) -> str:
    """A currency's sign goes before each figure: "$12.50 an hour"."""
    if unit and unicodedata.category(unit[0]) == "Sc":
        ends = (end.rpartition("−") for end in figures.split(" to "))
        return " to ".join(f"{sign}{unit[0]}{digits}" for _, sign, digits in ends) + unit[1:]
    return f"{figures} {unit}".strip()


def count(people: float) -> Number:
    return Number(people, "count")


def rate(share: float | None) -> Number:
    return Number(share, "percent")


def times(ratio: float | None) -> Number:
    """For "2.4 times as often". Near 1, the second decimal matters."""
    return Number(ratio, "ratio", places=1 if (ratio or 0) >= 2 else 2)


def remark(text: str) -> Number:
    """A cell of words about a row's figures, which a report withholds along with them."""
    return Number(None, blank=text)


def spell(value: float | None, style: Style, places: int | None = None) -> str:
    if value is None or math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "no limit"
    if style == "p":
        return "below 0.001" if value < 0.001 else f"{value:.3f}"
    scaled = value * 100 if style in ("percent", "points") else value
    digits = f"{abs(scaled):,.{printed_places(value, style, places)}f}"
    sign = "−" if scaled < 0 and digits.strip("0.,") else ""
    return sign + digits + {"percent": "%", "points": " points"}.get(style, "")


def printed_places(value: float, style: Style, places: int | None = None) -> int:
    if places is not None:
        return places
    if style == "amount":
        return 0 if abs(value) >= 100 or value % 1 == 0 else 2 if abs(value) >= 1 else 3
    return {"count": 0, "percent": 1, "points": 1, "ratio": 2}.get(style, 3)


def spell_interval(interval: tuple[float, float], style: Style, places: int | None = None) -> str:
    low, high = (spell(end, style, places).removesuffix(" points") for end in interval)
    return f"{low} to {high}"


def percent(share: float | None) -> str:
    return spell(share, "percent")
