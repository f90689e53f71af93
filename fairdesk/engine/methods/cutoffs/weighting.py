"""Other weights for a score's parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.methods.cutoffs.scored import Scored
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.descriptive import standard_deviation
from fairdesk.engine.stats.regression import LeastSquares
from fairdesk.engine.wording import quoted

# For each number of parts, into how many steps the whole weight is divided.
STEPS = {2: 10, 3: 10, 4: 5, 5: 4, 6: 4}
# Parts whose spreads differ by more than this are not on one scale.
_LIKE_SCALES = 4
_WELL_FITTED = 0.99


@dataclass(frozen=True, eq=False)
class Parts:
    names: tuple[str, ...]
    # A row for each part, in which higher is better.
    values: Floats
    # The weights that come nearest to the score itself.
    weights: tuple[float, ...]
    standardised: bool

    def grid(self) -> Iterator[tuple[float, ...]]:
        steps, count = STEPS[len(self.names)], len(self.names)
        for bars in combinations(range(steps + count - 1), count - 1):
            ends = pairwise((-1, *bars, steps + count - 1))
            yield tuple((high - low - 1) / steps for low, high in ends)

    def selected(self, weights: tuple[float, ...], counts: Ints, places: int) -> Mask:
        """The best so many, and any who tie with the last."""
        merit = np.round(np.array(weights) @ self.values, 9)
        order = np.argsort(-merit)
        return np.asarray(merit >= merit[order[np.searchsorted(np.cumsum(counts[order]), places)]])


def parts_of(inputs: Inputs, scored: Scored) -> Parts | None:
    if not scored.parts:
        return None
    names, sample = tuple(each.name for each in scored.parts), scored.sample
    if len(names) not in STEPS:
        inputs.notify(f"Other weights are tried for two to {max(STEPS)} parts of a score.")
        return None
    if unfit := [each.name for each in scored.parts if each.missing.any() or not each.varies()]:
        inputs.notify(
            f"No other weights were tried, because {quoted(unfit)} is blank for some who have a "
            "score, or the same for all."
        )
        return None
    values = np.array([each.floats() - sample.mean(each.floats()) for each in scored.parts])
    spreads = np.array([standard_deviation(each, sample.weights) for each in values])
    standardised = bool(spreads.max() > _LIKE_SCALES * spreads.min())
    values /= spreads[:, None] if standardised else spreads.max()
    merit = scored.score.floats() * (1 if scored.higher_is_better else -1)
    merit -= sample.mean(merit)
    design = np.vstack([np.ones(len(sample)), values])
    fit = LeastSquares(design, sample.weights, inputs.progress, ridge=0)
    if sample.mean(fit.residuals(merit) ** 2) > (1 - _WELL_FITTED) * sample.mean(merit**2):
        inputs.notify(
            f'"{scored.score.name}" is not simply a weighted sum of {quoted(names)}, so the '
            "weights given for it are only the nearest ones."
        )
    slopes = fit.coefficients(merit)[1:]
    # A part that the score ignores keeps the score's direction, and not that of a rounding error.
    unused = abs(slopes) <= 1e-6 * abs(slopes).max()
    values *= np.where(unused, 1 if scored.higher_is_better else -1, np.sign(slopes))[:, None]
    weights = abs(slopes) / max(abs(slopes).sum(), 1e-300)
    return Parts(names, values, tuple(np.round(weights, 4).tolist()), standardised)
