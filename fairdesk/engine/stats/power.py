"""How large a difference in rates must be for so many people to show it."""

import math

from scipy.optimize import brentq

from fairdesk.engine.stats.multiplicity import critical, detectable


def detectable_shortfall(rate: float, people: int, others: int) -> float | None:
    """How far below the others' `rate` theirs must be to pass a 5% test four times in five.

    Fleiss's formula with the continuity correction, which is close to Fisher's test. None where
    even a rate of zero would not.
    """
    bar, inverse_sizes = critical(2), 1 / people + 1 / others
    beyond = detectable(1, 2) - bar

    def excess(gap: float) -> float:
        own, pooled = rate - gap, rate - gap * people / (people + others)
        spread = math.sqrt(own * (1 - own) / people + rate * (1 - rate) / others)
        return (
            gap
            - inverse_sizes / 2
            - bar * math.sqrt(pooled * (1 - pooled) * inverse_sizes)
            - beyond * spread
        )

    return float(brentq(excess, 0, rate)) if excess(rate) > 0 else None
