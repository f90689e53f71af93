"""The one shape in which an estimate is stored and shown."""

import math
from dataclasses import dataclass, replace
from typing import Any

from scipy.special import stdtr, stdtrit

Z_95 = 1.959963984540054


def critical_t(degrees_of_freedom: float) -> float:
    """How many standard errors a 95% interval reaches to either side."""
    return float(stdtrit(degrees_of_freedom, 0.975)) if degrees_of_freedom < math.inf else Z_95


def two_sided(statistic: float, degrees_of_freedom: float = math.inf) -> float:
    if degrees_of_freedom == math.inf:
        return math.erfc(abs(statistic) / math.sqrt(2))
    return 2 * float(stdtr(degrees_of_freedom, -abs(statistic)))


@dataclass(frozen=True)
class Measure:
    """A value with its 95% interval, or no value and the reason, naming any column at fault."""

    value: float | None
    interval: tuple[float, float] | None = None
    reason: str = ""
    standard_error: float | None = None
    # Two-sided and uncorrected, from the test that the interval inverts.
    p: float | None = None

    @staticmethod
    def undefined(reason: str) -> "Measure":
        return Measure(None, None, reason)

    @staticmethod
    def between(value: float, low: float, high: float, p: float | None = None) -> "Measure":
        return Measure(float(value), (float(low), float(high)), p=p)

    @staticmethod
    def normal(value: float, standard_error: float) -> "Measure":
        return Measure.student(value, standard_error, math.inf)

    @staticmethod
    def student(value: float, standard_error: float, degrees_of_freedom: float) -> "Measure":
        """The interval and the p of one t statistic, so that they cannot disagree."""
        value, standard_error = float(value), float(standard_error)
        half_width = critical_t(degrees_of_freedom) * standard_error
        exact = float(value == 0)
        p = two_sided(value / standard_error, degrees_of_freedom) if standard_error else exact
        return Measure(value, (value - half_width, value + half_width), "", standard_error, p)

    @staticmethod
    def share(hits: float, people: float) -> "Measure":
        """A proportion with Wilson's interval, which holds at 0%, at 100% and for few people."""
        if people <= 0:
            return Measure.undefined("there is nobody to count")
        squared = Z_95**2
        centre = (hits + squared / 2) / (people + squared)
        spread = max(hits * (people - hits) / people, 0) + squared / 4
        half_width = Z_95 * math.sqrt(spread) / (people + squared)
        low = 0 if hits <= 0 else centre - half_width
        return Measure.between(hits / people, low, 1 if hits >= people else centre + half_width)

    def clipped(self, least: float, most: float) -> "Measure":
        """With the value and its interval kept to what the figure can be."""
        if self.value is None or self.interval is None:
            return self
        value, low, high = (float(min(max(x, least), most)) for x in (self.value, *self.interval))
        return replace(self, value=value, interval=(low, high))

    def scaled(self, factor: float) -> "Measure":
        """In other units, or with the other sign. The test is the same."""
        if self.value is None:
            return self
        ends = sorted(end * factor for end in self.interval or ())
        error = self.standard_error and self.standard_error * abs(factor)
        return Measure(self.value * factor, (ends[0], ends[1]) if ends else None, "", error, self.p)

    def complement(self) -> "Measure":
        """Of a share: the rest."""
        if self.value is None or self.interval is None:
            return self
        return Measure.between(1 - self.value, 1 - self.interval[1], 1 - self.interval[0])

    @property
    def excludes_zero(self) -> bool:
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)

    def differs_from(self, other: "Measure") -> bool:
        """For independent samples: whether the 95% interval of the difference leaves out zero."""
        if self.value is None or other.value is None or not self.interval or not other.interval:
            return False
        half_widths = ((high - low) / 2 for low, high in (self.interval, other.interval))
        return abs(self.value - other.value) > math.hypot(*half_widths)

    def to_json(self) -> dict[str, Any]:
        if self.value is None:
            return {"value": None, "reason": self.reason}
        return {"value": self.value, "interval": list(self.interval) if self.interval else None}
