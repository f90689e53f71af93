"""Measures each group's gap within every value at once, and marks the outliers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.methods.adjustment.cohort import FEWEST_IN_GROUP, Pair
from fairdesk.engine.methods.adjustment.gaps import LEAST_OVERLAP
from fairdesk.engine.methods.breakdown.model import Breakdown, ValueGap
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.absorbing import Absorber
from fairdesk.engine.stats.evidence import grade, grade_of_p
from fairdesk.engine.stats.heterogeneity import StratumGaps
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.multiplicity import ALPHA, benjamini_hochberg
from fairdesk.engine.study import Study
from fairdesk.engine.study.slices import BLANK, Slices
from fairdesk.engine.table.model import Column

# With fewer people, a curve through the first fit would mostly follow its noise.
_FEWEST_FOR_CURVE = 500
_INDEX_LEVELS = 200


@dataclass(frozen=True, eq=False)
class _Fit:
    pair: Pair
    allowed_for: tuple[str, ...]
    people: Floats
    # Weighted means of the outcome, and counts of good ones, by side and value.
    levels: Floats
    favourable: Floats | None
    gaps: Sequence[Measure]
    rest: Floats
    p_worse: Floats
    rank: Floats
    p_differ: float | None
    change: Measure | None


def break_down(
    study: Study,
    column: str,
    slices: Slices,
    pairs: Sequence[Pair],
    smallest: int,
    progress: Progress,
    allowed_for: Sequence[str] = (),
    good: Mask | None = None,
) -> list[Breakdown]:
    """`good` marks the study's rows that count as favourable, in place of the decision's own."""
    if column == study.cluster:
        # Within one cluster, its records are all that there is to compare.
        slices = replace(slices, sample=replace(slices.sample, clusters=None))
    fits = []
    for place, pair in enumerate(pairs):
        progress.step(place / len(pairs))
        names = tuple(name for name in allowed_for if name not in (column, *pair.columns))
        if column not in pair.columns and (
            fit := _fit(study, slices, pair, names, good, smallest, len(pairs), progress)
        ):
            fits.append(fit)
    if not fits:
        return []
    # One family for every group and value, so that more groups bring no more false alarms.
    p = np.array([each.p_worse for each in fits])
    tested = ~np.isnan(p)
    p[tested] = benjamini_hochberg(p[tested])
    comparisons = sum(gap.value is not None for each in fits for gap in each.gaps)
    return [
        _entry(column, slices, replace(fit, p_worse=corrected), comparisons, len(fits))
        for fit, corrected in zip(fits, p, strict=True)
    ]


def _fit(
    study: Study,
    slices: Slices,
    pair: Pair,
    names: tuple[str, ...],
    good: Mask | None,
    smallest: int,
    groups: int,
    progress: Progress,
) -> _Fit | None:
    inside = study.mask(group=pair.group)
    slices = slices.take((inside | study.mask(group=pair.against))[slices.rows])
    sample, members = slices.sample, inside[slices.rows]
    if not len(sample):
        return None
    binary = not study.outcome.numeric
    y = (study.outcome.y if good is None else good.astype(float))[slices.rows]
    harm = 1 - y if binary else -study.outcome.sign * y
    columns = [each.at(slices.rows) for name in names for each in _columns(study, name)]
    (excess, left), terms = _residuals(members, harm, columns, slices, progress)
    count = len(slices.labels)
    fit = StratumGaps(sample, slices.codes, count, members, harm, binary, excess, left, terms)

    sides = (members, ~members)
    people, weights, sums = (
        np.array([fit.total(amounts * side) for side in sides])
        for amounts in (sample.counts, sample.weights, sample.weights * y)
    )
    enough = (people.min(axis=0) >= smallest) & (np.minimum(*fit.units) >= FEWEST_IN_GROUP)
    possible = weights.prod(axis=0) / np.maximum(weights.sum(axis=0), 1e-300)
    tested = enough & (fit.information >= LEAST_OVERLAP * possible)
    few = Measure.undefined(f"one side has fewer than {smallest} people")
    unlike = Measure.undefined("too few people of the two groups are alike")
    gaps = [fit.measure(v) if tested[v] else unlike if enough[v] else few for v in range(count)]
    rest, p_worse = _against_rest(fit, people, tested, smallest, groups)
    dated = tested & (np.array(slices.labels) != BLANK)
    return _Fit(
        pair,
        names,
        people,
        np.divide(sums, weights, out=np.full(sums.shape, np.nan), where=weights > 0),
        np.array([fit.total(sample.counts * y * side) for side in sides]) if binary else None,
        gaps,
        rest,
        p_worse,
        np.where(tested, -fit.shrunk(tested), np.inf),
        fit.p_differ(tested),
        fit.trend(dated) if slices.kind == "periods" else None,
    )


def _against_rest(
    fit: StratumGaps, people: Floats, tested: Mask, smallest: int, groups: int
) -> tuple[Floats, Floats]:
    """One outlier among the rest would mask a second, so the others are tried once without it."""

    def against(among: Mask) -> Floats:
        others = (people @ among)[:, None] - people * among
        information = fit.information @ among - fit.information * among
        usable = tested & (others.min(axis=0) >= smallest) & (information >= 1)
        return np.where(usable, fit.against_rest(among), np.nan)

    first = against(np.ones(fit.count, dtype=bool))
    # No less strict than the final correction, so that whatever is set aside is marked.
    plain = benjamini_hochberg(np.nan_to_num(first[1], nan=1.0)) * groups > ALPHA
    if not plain.all() and fit.information @ plain > fit.information @ ~plain:
        second = against(plain)
        first = np.where(plain & ~np.isnan(second[1]), second, first)
    return first[0], first[1]


def _columns(study: Study, name: str) -> list[Column]:
    """A protected number enters by its groups and by its amount, as it does in the answer."""
    if name not in study.protected:
        return [study.column(name)]
    grouping = study.grouping(name)
    return [grouping.column, *([study.column(name)] if grouping.cuts else [])]


def _residuals(
    members: Mask, harm: Floats, columns: list[Column], slices: Slices, progress: Progress
) -> tuple[list[Floats], float]:
    targets, weights = [members.astype(float), harm], slices.sample.weights
    held = Absorber(columns, weights, progress)
    (excess, left), terms = held.residuals(targets, slices.codes)
    if len(columns) < 2 or slices.sample.size < _FEWEST_FOR_CURVE:
        return [excess, left], terms
    # Columns seldom just add up, so a curve through their joint prediction is allowed for too. The
    # group's own term is left out of it, so that no gap enters the prediction.
    common = float(weights @ (excess * left)) / max(float(weights @ excess**2), 1e-12)
    fair = harm - common * members
    everyone = np.zeros(len(harm), dtype=np.int64)
    (apart,), _ = held.residuals([fair], everyone)
    index = fair - apart
    if np.ptp(index) <= 1e-9 * max(np.ptp(fair), 1e-300):
        return [excess, left], terms
    levels = np.rint((index - index.min()) / np.ptp(index) * _INDEX_LEVELS).astype(np.int32)
    curve = Column("", levels, "number", numbers=np.arange(_INDEX_LEVELS + 1.0))
    return held.with_column(curve).residuals(targets, slices.codes)


def _entry(column: str, slices: Slices, fit: _Fit, comparisons: int, groups: int) -> Breakdown:
    size = fit.people.sum(axis=0)
    order = np.lexsort((-size, fit.rank)) if slices.kind == "values" else np.arange(len(size))
    values = _values(slices.labels, fit, order[size[order] > 0], comparisons)
    return Breakdown(
        column,
        slices.kind,
        *fit.pair,
        allowed_for=fit.allowed_for,
        values=tuple(values),
        p_differ=fit.p_differ,
        differ_evidence=grade_of_p(fit.p_differ, groups),
        change=fit.change,
        change_evidence=grade(fit.change, groups) if fit.change else "cannot tell",
    )


def _values(labels: Sequence[str], fit: _Fit, codes: Ints, comparisons: int) -> Iterator[ValueGap]:
    # As plain numbers, which thousands of lenders make much quicker to read one by one.
    figures = np.vstack([fit.levels, fit.rest, fit.p_worse])[:, codes].T
    known = np.where(np.isnan(figures), np.array(None), figures).tolist()
    people = fit.people[:, codes].T.astype(int).tolist()
    hits = None if fit.favourable is None else np.rint(fit.favourable[:, codes].T).astype(int)
    for place, code in enumerate(codes.tolist()):
        (own, theirs, rest, p), gap = known[place], fit.gaps[code]
        yield ValueGap(
            labels[code],
            tuple(people[place]),
            (own, theirs),
            None if hits is None else tuple(hits[place].tolist()),
            gap,
            grade(gap, comparisons),
            rest,
            p,
            p is not None and p <= ALPHA,
        )
