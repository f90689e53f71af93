"""The terms by which columns bear on the decision together, beyond each one's own."""

import numpy as np
from scipy.special import expit

from fairdesk.engine.arrays import Floats
from fairdesk.engine.methods.adjustment.boosting import FEWEST_PEOPLE
from fairdesk.engine.methods.adjustment.features import Features
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.regression import Contrast, LeastSquares, logistic

# Trees that foretell no more than this, in standard errors, would only add their folds' noise.
TREES_MATTER = 2.0


def joint_terms(features: Features, progress: Progress) -> list[Floats]:
    cohort = features.cohort
    boosted, paired = features.boosted_and_paired(cohort.ordinary)
    if not cohort.ordinary or cohort.people < FEWEST_PEOPLE:
        return paired
    names = [*cohort.ordinary, *cohort.groupings]
    index = _index(
        features, LeastSquares(features.design(names), cohort.weights, progress), progress
    )
    smooth = LeastSquares(features.design(names, index), cohort.weights, progress)
    left = smooth.residuals(cohort.amounts)
    gains = (Contrast(each, smooth, cohort.sample).coefficient_in(left).t for each in boosted)
    return [*index, *paired, *(boosted if max(gains, default=0) > TREES_MATTER else ())]


def _index(features: Features, additive: LeastSquares, progress: Progress) -> list[Floats]:
    """The prediction if the columns multiply, as they do in most pay, or add on the logit scale."""
    cohort, y = features.cohort, np.abs(features.cohort.amounts)
    if not cohort.numeric:
        start = np.zeros(len(y))
        scores = logistic(additive.design, y, cohort.weights, start, progress, additive.gram)
    elif cohort.amounts.min() > 0 or cohort.amounts.max() < 0:
        scores = np.log(y)
    else:
        return []
    # The groups' own terms are fitted and then dropped, so that no gap enters the prediction.
    ordinary = 1 + sum(len(features.blocks[name]) for name in cohort.ordinary)
    index = additive.coefficients(scores)[:ordinary] @ additive.design[:ordinary]
    index += cohort.mean(scores - index)
    predicted = np.exp(index - index.max()) if cohort.numeric else expit(index)
    return [(predicted - predicted.mean()) / (predicted.std() or 1)]
