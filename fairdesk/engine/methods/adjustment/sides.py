"""How some people fared, counted on every row of the study."""

from dataclasses import dataclass

from fairdesk.engine.arrays import Mask
from fairdesk.engine.stats.estimate import mean_of
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.rates import rate_of
from fairdesk.engine.study import Study


@dataclass(frozen=True)
class Side:
    people: int
    # The favourable rate, or a numeric decision's mean. It is weighted, and the counts are not.
    level: Measure
    # None for a numeric decision.
    favourable: int | None


def side_of(study: Study, rows: Mask) -> Side:
    sample, outcome = study.sample, study.outcome
    people = int(sample.counts @ rows)
    if not outcome.numeric:
        favourable = int(sample.counts @ (rows & outcome.favourable))
        return Side(people, rate_of(sample, outcome.favourable, rows), favourable)
    own = sample.take(rows)
    mean = mean_of(own, outcome.y[rows])
    return Side(people, mean.measure() if own.units > 1 else Measure(mean.value), None)
