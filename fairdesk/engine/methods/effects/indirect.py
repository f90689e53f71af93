"""The path-specific effect (Zhang, Wu and Wu, IJCAI 2017), computed on the rows that occur.

The graph's factorisation is summed in blocks of columns. Each block is drawn, given the earlier
ones, as it is among the reference or among the group. So memory follows the rows, never the product
of the columns' sizes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Mask, sums_by
from fairdesk.engine.methods.effects.matching import (
    Covariate,
    Pair,
    Strata,
    can_stand_for,
    refined,
    subpopulations_of,
)
from fairdesk.engine.methods.effects.overlap import (
    beyond_rounding,
    is_attainable,
    lack_of_overlap,
    numbers_apart,
    overlaps,
    reaches_few,
    separating_column,
    too_few,
)
from fairdesk.engine.stats.measure import Measure

# Past this share, one column may be naming the group, and a model could only guess.
SUSPICIOUSLY_MODELLED = 0.1


@dataclass(frozen=True, eq=False)
class PathEffect:
    effect: Measure
    # The share of the group that the effect speaks for.
    covered: float = 0.0
    # The share of them whose changed outcome comes from the trend, for want of anyone like them.
    modelled: float = 0.0
    # On request: the effect is these amounts times the rows' outcomes.
    amounts: Floats | None = None
    # Whether too few of the group were compared for the effect to be given as theirs.
    few: bool = False


@dataclass(frozen=True, eq=False)
class _Draw:
    """Hands each stratum's share of the group to the people of one side in that stratum."""

    strata: Strata
    side: int
    possible: Mask
    # For each row, the share that one of its people receives.
    received: Floats
    # For each row, its share afterwards. Where the side has nobody, shares stay as they were.
    shares: Floats

    @staticmethod
    def of(strata: Strata, side: int, shares: Floats) -> "_Draw":
        pair, people = strata.pair, strata.people[:, side]
        pair.progress.check()
        held = sums_by(strata.of_row, shares, strata.count)
        total = pair.group_people if side else pair.reference_people
        possible = can_stand_for(people, held * total)[strata.of_row]
        received = (held / strata.divisors[:, side])[strata.of_row]
        received *= possible & (pair.in_group == side)
        after = np.where(possible, received * pair.weights, shares)
        return _Draw(strata, side, possible, received, after)

    def expected(self, values: Floats, otherwise: Floats | float) -> Floats:
        means = self.strata.means(values)[:, self.side][self.strata.of_row]
        return np.where(self.possible, means, otherwise)


def path_specific_effect(
    pair: Pair,
    given: Sequence[Sequence[Covariate]],
    background: Sequence[Covariate] = (),
    with_amounts: bool = False,
) -> PathEffect:
    """How much better off the group would be with the reference's values along some paths.

    `given` lists what each block is drawn given. Blocks are drawn in turn from the reference and
    from the group, and the last is the decision, which is drawn from the group. To start with
    everyone in the group is to give it the `background` of both sides together.
    """
    if reason := too_few(pair):
        return PathEffect(Measure.undefined(reason))
    layers = [refined(subpopulations_of(pair, each), each) for each in given]
    if not overlaps(layers[0]) or numbers_apart(pair, given[0]):
        return PathEffect(Measure.undefined(lack_of_overlap(pair, given[0])))
    matched = layers[0].comparable[layers[0].of_row]
    starts = pair.in_group & matched
    people = float(pair.sample.counts @ starts)
    origins = subpopulations_of(pair, background)
    everyone_there = origins.sums(matched).sum(axis=1)
    starting = origins.sums(starts)[:, 1]
    stands_for = everyone_there / np.where(starting > 0, starting, 1) / everyone_there.sum()
    start = pair.weights * starts * stands_for[origins.of_row]

    draws: list[_Draw] = []
    for place, strata in enumerate(layers):
        draws.append(_Draw.of(strata, place % 2, draws[-1].shares if draws else start))
    *blocks, last = draws
    shares = blocks[-1].shares
    modelled = float(shares[~last.possible].sum())

    if modelled > SUSPICIOUSLY_MODELLED and (reason := separating_column(pair, given[-1])):
        return PathEffect(Measure.undefined(reason))

    trend = pair.trend([each.full for each in given[-1]], pair.in_group.astype(np.int64))
    residuals = pair.y - trend.fitted
    evenly = pair.in_group / (pair.weights @ pair.in_group)
    usual_residual = float((pair.weights * evenly) @ residuals)
    received = last.received * last.strata.heaviness[last.strata.of_row, 1]
    of_residual = pair.weights * (received + (1 - pair.weights @ received) * evenly)
    of_outcome, of_trend = of_residual - start, shares - of_residual
    effect = beyond_rounding(pair, of_outcome @ pair.y + of_trend @ trend.fitted)

    if not is_attainable(pair, start @ pair.y + effect):
        return PathEffect(Measure.undefined(lack_of_overlap(pair, given[-1])))

    expected = trend.fitted + last.expected(residuals, usual_residual)
    noise = last.strata.variances(residuals).ravel()[last.strata.cell_of_row]
    of_columns = _influence_of_columns(blocks, expected, start / pair.weights)
    variance = (
        pair.sample.squared_weights @ ((of_outcome / pair.weights) ** 2 * noise + of_columns**2)
    ) + trend.variance(of_trend)

    def influence() -> tuple[Floats, Floats]:
        loading = (of_outcome + trend.as_outcomes(of_trend)) / pair.weights
        # Every start and every draw bears on the effect, whether or not their outcome does.
        shift = start / pair.weights - blocks[0].received
        return loading * last.strata.errors(residuals) + of_columns, shift

    return PathEffect(
        effect=pair.measure(effect, variance, min(people, pair.reference_people), influence),
        covered=float(people / pair.group_people),
        modelled=modelled,
        amounts=of_outcome + trend.as_outcomes(of_trend) if with_amounts else None,
        few=reaches_few(int(people), pair.group_people),
    )


def _influence_of_columns(blocks: Sequence[_Draw], expected: Floats, start: Floats) -> Floats:
    """How far each person's values in the columns, as opposed to their outcome, move the effect."""
    influence = np.zeros(len(expected))
    changed = expected
    for draw in reversed(blocks):
        before = draw.expected(changed, changed)
        influence += draw.received * (changed - before)
        changed = before
    rise = changed - expected
    return influence + start * (rise - (start * blocks[0].strata.pair.weights) @ rise)
