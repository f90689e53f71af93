"""How well a score tells two kinds of people apart: the area under the ROC curve."""

import math

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by
from fairdesk.engine.stats.descriptive import mid_ranks
from fairdesk.engine.stats.estimate import mean_of
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.rates import has_few_units
from fairdesk.engine.stats.sample import Sample


def auc(sample: Sample, ranks: Ints, first: Mask, second: Mask) -> Measure:
    """How often one of the first ranks above one of the second, a tie counting half.

    The error is DeLong's, and the interval is symmetric in the log odds.
    """
    if not (sample.counts @ first and sample.counts @ second):
        return Measure.undefined("everyone had the same actual outcome")

    def share_below(rows: Mask) -> Floats:
        return mid_ranks(sums_by(ranks, sample.weights * rows))[ranks]

    wins, losses = (
        mean_of(sample, share_below(others), own)
        for own, others in ((first, second), (second, first))
    )
    area, both = wins.value, wins - losses
    if has_few_units(sample, first, second) or not 1e-12 < area < 1 - 1e-12:
        return Measure(area)
    error = both.standard_error / (area * (1 - area))
    odds = Measure.student(math.log(area / (1 - area)), error, both.degrees_of_freedom)
    low, high = ((1 + math.tanh(end / 2)) / 2 for end in odds.interval or ())
    return Measure.between(area, low, high)
