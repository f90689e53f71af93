"""The rows and selectors of one search, laid out for counting."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, examples, sums_by
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.rules.selectors import binned
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.table.model import Column

# Sets of rows, one bit a row.
Bits = NDArray[np.uint64]
# The selectors of a rule, by their places: the thesis's "complex".
Complex = tuple[int, ...]

_OPERATORS = ("==", "!=", "<=", ">")
# Whether a condition (column of this table) makes an earlier one on its column (row) needless.
_SUPERSEDES = np.array([[1, 1, 1, 1], [1, 0, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1]], dtype=bool)
# Bounds the dense block of rows by rules, and the time between two checks for Cancel.
_RULES_AT_ONCE = 48
# Survey weights are made whole multiples of this, so that their sums are exact in any order.
_SURVEY_STEP = 2.0**-12


class Space:
    """Rows that no selector can tell apart are merged."""

    def __init__(
        self,
        columns: Sequence[Column],
        classes: Column,
        sample: Sample,
        fewest: int,
        progress: Progress,
    ) -> None:
        self.progress = progress
        self.class_count = classes.missing_code
        rows = np.flatnonzero(sample.counts)
        layouts, keys = [], [(classes.codes[rows], self.class_count)]
        for column in columns:
            progress.check()
            layout = binned(column, rows, classes, sample.counts, fewest)
            if layout.selectors:
                layouts.append(layout)
                keys.append((layout.bin_of[column.codes[rows]], layout.bins))
        merged, self.rows = combine(keys, len(rows))
        example = examples(merged, self.rows)
        sample = sample.take(rows)
        steps = np.maximum(np.round(sample.weights / _SURVEY_STEP), 1)
        self.people: Floats = sums_by(merged, steps * _SURVEY_STEP, self.rows)
        # How many they are, where their weights do not say.
        self.counts = None if sample.survey is None else sums_by(merged, sample.counts, self.rows)
        self.classes: Ints = keys[0][0][example]

        # Bin 0 stays empty, so that a running total starts from nothing.
        first_bins = np.cumsum([1, *(layout.bins for layout in layouts)])
        self._bins = int(first_bins[-1])
        self._cells = np.empty((self.rows, len(layouts)), dtype=np.int32)
        self.conditions: list[Condition] = []
        described, bits = [], [np.empty((0, len(pack(self.people > 0))), dtype=np.uint64)]
        for place, layout in enumerate(layouts):
            progress.check()
            bins = keys[place + 1][0][example]
            self._cells[:, place] = self.classes * self._bins + first_bins[place] + bins
            accepts = np.zeros((len(layout.selectors), layout.bins), dtype=bool)
            for accepted, selector in zip(accepts, layout.selectors, strict=True):
                accepted[selector.start : selector.stop] = True
                accepted ^= selector.condition.op == "!="
                self.conditions.append(selector.condition)
                ends = first_bins[place] - 1 + np.array([selector.start, selector.stop])
                described.append((place, _OPERATORS.index(selector.condition.op), *ends))
            bits.append(pack(accepts.take(bins, axis=1)))
        self.bits: Bits = np.concatenate(bits)
        self.design_effects = np.ones(len(self.conditions))
        if layouts and not sample.is_simple:
            met = (self.unpack(each).view(bool)[merged] for each in self.bits)
            self.design_effects[:] = list(_design_effects(sample, keys[0][0], met, progress))
        places, operators, starts, stops = np.array(described, dtype=np.intp).reshape(-1, 4).T
        self._negated = np.flatnonzero(operators == _OPERATORS.index("!="))
        self._starts, self._stops = starts.copy(), stops.copy()
        self._column_end = int(first_bins[min(1, len(layouts))]) - 1
        self._kinds = places * len(_OPERATORS) + operators
        same_column = np.arange(len(layouts))[:, None, None] == places
        self._superseding = (same_column & _SUPERSEDES[:, operators]).reshape(
            len(layouts) * len(_OPERATORS), len(places)
        )

    def by_class(self, weights: Floats) -> Floats:
        return sums_by(self.classes, weights, self.class_count)

    def cover(self, rule: Complex) -> Bits:
        return np.bitwise_and.reduce(self.bits[list(rule)], axis=0)

    def unpack(self, bits: Bits) -> NDArray[np.uint8]:
        return np.unpackbits(bits.view(np.uint8), axis=-1, count=self.rows)

    def superseding(self, rules: Ints) -> Mask:
        """For each rule and selector, whether the selector would repeat or undo a condition."""
        return np.logical_or.reduce(self._superseding[self._kinds[rules]], axis=1)

    def histograms(self, covers: Bits, weights: Floats) -> Floats:
        """For each cover and class, the running total of the weights over all columns' bins."""
        totals = np.empty((len(covers), self.class_count, self._bins))
        weighted = weights != 0
        for start in range(0, len(covers), _RULES_AT_ONCE):
            self.progress.check()
            block = covers[start : start + _RULES_AT_ONCE]
            rows = np.flatnonzero(self.unpack(np.bitwise_or.reduce(block)).view(bool) & weighted)
            width = self._cells.shape[1]
            one_hot = csc_array(
                (
                    weights[rows].repeat(width),
                    self._cells.take(rows, axis=0).ravel(),
                    np.arange(len(rows) + 1, dtype=np.int32) * width,
                ),
                shape=(self.class_count * self._bins, len(rows)),
            )
            members = self.unpack(block).take(rows, axis=1).T.astype(float, order="C")
            cells = (one_hot @ members).T.reshape(len(block), self.class_count, self._bins)
            np.cumsum(cells, axis=2, out=totals[start : start + len(block)])
        return totals

    def refined(self, histograms: Floats) -> tuple[Floats, Floats]:
        """Counts by class and rule, and by class, rule and added selector."""
        totals = histograms.transpose(1, 0, 2)
        whole = totals[:, :, self._column_end]
        counts = totals.take(self._stops, axis=2)
        counts -= totals.take(self._starts, axis=2)
        counts[:, :, self._negated] = whole[:, :, None] - counts[:, :, self._negated]
        return whole, counts


def _design_effects(
    sample: Sample, classes: Ints, selectors: Iterable[Mask], progress: Progress
) -> Iterator[float]:
    """For each selector, how many times the design multiplies the variance of its test.

    That is the mean over the classes, and no less than unequal weights alone would give.
    """
    held = np.unique(classes)
    members = [classes == code for code in (held[:1] if len(held) == 2 else held)]
    residuals = [each - sample.mean(each) for each in members]
    least = sample.size / sample.effective_size
    for met in selectors:
        progress.check()
        centred = met - sample.mean(met)
        scores = (centred * each for each in residuals)
        effects = [sample.design_effect(each - sample.mean(each)) for each in scores]
        yield max(float(np.mean(effects)), least)


def pack(masks: Mask) -> Bits:
    packed = np.packbits(masks, axis=-1)
    padded = np.zeros((*packed.shape[:-1], -(-packed.shape[-1] // 8) * 8), dtype=np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(np.uint64)


class Tallies:
    """Counts of every refinement of the beam's rules, kept up to date as rows lose weight.

    Most rules stay in the beam from one covering to the next, so only the rows that changed are
    counted again. Weights must add up without rounding, as whole numbers do.
    """

    def __init__(self, space: Space) -> None:
        self.space = space
        self.weights = space.people
        self.totals = space.by_class(self.weights)
        self._known: dict[frozenset[int], tuple[Bits, Floats]] = {}
        self._used: set[frozenset[int]] = set()

    def refined(self, rules: Sequence[Complex], covers: Bits) -> tuple[Floats, Floats]:
        keys = [frozenset(rule) for rule in rules]
        self._used.update(keys)
        new = [place for place, key in enumerate(keys) if key not in self._known]
        counted = self.space.histograms(covers[new], self.weights)
        for place, histogram in zip(new, counted, strict=True):
            self._known[keys[place]] = (covers[place].copy(), histogram.copy())
        return self.space.refined(np.array([self._known[key][1] for key in keys]))

    def forget_unused(self) -> None:
        """Drop the rules that were not asked for since the last call."""
        self._known = {key: known for key, known in self._known.items() if key in self._used}
        self._used = set()

    def reweigh(self, weights: Floats) -> None:
        self.forget_unused()
        if self._known:
            covers = np.array([cover for cover, _ in self._known.values()])
            lost = self.space.histograms(covers, self.weights - weights)
            for (_, histogram), change in zip(self._known.values(), lost, strict=True):
                histogram -= change
        self.weights = weights
        self.totals = self.space.by_class(weights)
