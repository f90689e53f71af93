"""The proxies stage: which columns give a protected group away, before and after obscuring."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, tally
from fairdesk.engine.methods.proxies import leakage as leaks
from fairdesk.engine.methods.proxies.leakage import Leakage, leakage
from fairdesk.engine.methods.proxies.obscurer import OBSCURED, WEIGHT_UNITS, obscured_names, parcels
from fairdesk.engine.methods.proxies.rounding import obscure
from fairdesk.engine.plan import Plan
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.binning import bin_labels, bins_of
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.multiplicity import critical
from fairdesk.engine.stats.resampling import generator, subsample
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.stats.separation import auc, group_chances, held_out_auc, held_out_auc_in
from fairdesk.engine.study import Grouping, Study
from fairdesk.engine.table.model import Column

# In a large table every column differs a little by group, so a stand-in must reach this AUC too.
LEAST_AUC = 0.55
FEWEST_IN_GROUP = 10
SHOWN_BINS, NUMBER_BINS, CATEGORY_BINS = 6, 20, 10_000
MOST_PARCELS = 20_000
# With weights or clusters each group takes passes over the rows, so a larger table is sampled.
MOST_TESTED = 50_000
# The AUC from which a stand-in is called strong, and clear.
STRONG, CLEAR = 0.75, 0.6


@dataclass(frozen=True, eq=False)
class StandIn:
    column: str
    protected: str
    # The group that the column tells best from the reference; None if all are too small.
    group: str | None
    auc: Measure
    auc_after: float | None
    # Whether the AUC is large enough to matter, and survives correction for every column and group.
    established: bool
    # People by the protected column's group and the column's bin.
    bins: tuple[str, ...]
    before: Ints
    after: Ints
    # The same as shares of each group, with the survey weights.
    shares: Floats
    shares_after: Floats

    @property
    def could_be_clear(self) -> bool:
        return self.auc.interval is not None and self.auc.interval[1] >= CLEAR


@dataclass(frozen=True)
class Proxies:
    # Each protected column's group names.
    groups: dict[str, tuple[str, ...]]
    # Each ordinary column against each protected one, strongest first.
    stand_ins: tuple[StandIn, ...]
    leakages: tuple[Leakage, ...]
    # Each protected column's reference group.
    references: dict[str, str]

    def of(self, protected: str) -> list[StandIn]:
        return [each for each in self.stand_ins if each.protected == protected]


def _run(inputs: Inputs) -> Proxies:
    study, progress = inputs.study, inputs.progress
    joint = obscured_names(study, inputs.plan)
    pairs = [(column, grouping) for grouping in study.groupings for column in study.ordinary]
    tested = {each.name: _tested(study, each) for each in study.groupings}
    if any(each.size < study.people for each in tested.values()):
        inputs.notify(f"Stand-ins are tested on a sample of about {MOST_TESTED:,} rows.")
    stand_ins = []
    for place, (column, grouping) in enumerate(pairs):
        progress.step(place / len(pairs) / 2)
        stand_ins.append(_stand_in(study, tested[grouping.name], column, grouping, inputs.plan))
    stand_ins.sort(key=lambda each: (not each.established, -(each.auc.value or 0)))
    views = list(dict.fromkeys([*((name,) for name in study.protected), joint]))
    edges = np.linspace(0.5, 1, len(views) + 1)
    leakages = [leakage(study, v, progress.part(*edges[i : i + 2])) for i, v in enumerate(views)]
    if study.people > leaks.MOST_PEOPLE:
        inputs.notify(
            "How well all columns together give a group away is measured on a sample of "
            f"{leaks.MOST_PEOPLE:,} people."
        )
    groups = {grouping.name: grouping.labels for grouping in study.groupings}
    references = {each.name: each.labels[each.reference(inputs.plan)] for each in study.groupings}
    return Proxies(groups, tuple(stand_ins), tuple(leakages), references)


def _tested(study: Study, grouping: Grouping) -> Sample:
    if study.sample.is_simple or len(study.sample) <= MOST_TESTED:
        return study.sample
    rng = generator("stand-ins", grouping.name)
    return subsample(study.sample, MOST_TESTED, rng, grouping.column.codes)


def _stand_in(
    study: Study, tested: Sample, column: Column, grouping: Grouping, plan: Plan
) -> StandIn:
    rng, weights = generator("stand-in", column.name, grouping.name), study.sample.weights
    spread = _spread(study.sample, column, grouping, rng)
    fine = bins_of(column, weights, NUMBER_BINS if column.ordered else CATEGORY_BINS)
    table = _table(study.sample, column, grouping, fine)
    reference, compared = grouping.reference(plan), grouping.compared(plan)
    separations = {}
    for code in compared:
        if tested.is_simple:
            pair = table[[code, reference]]
            fewest = int(pair.sum(axis=1).min())
            if fewest >= FEWEST_IN_GROUP:
                separations[code] = (*held_out_auc(pair, rng), math.inf, fewest)
            continue
        codes = grouping.column.codes
        rows = np.flatnonzero(((codes == code) | (codes == reference)) & (tested.counts > 0))
        both, members = tested.take(rows), codes[rows] == code
        fewest = min(both.take(members).units, both.take(~members).units)
        if fewest >= FEWEST_IN_GROUP and (
            found := held_out_auc_in(both, members, fine[column.codes[rows]], rng)
        ):
            separations[code] = found.value, found.standard_error, found.degrees_of_freedom, fewest
    if not separations:
        undefined = Measure.undefined(f'the groups of "{grouping.name}" are too small to tell')
        return StandIn(column.name, grouping.name, None, undefined, None, False, *spread)
    ranked = []
    for code, (area, error, freedom, fewest) in separations.items():
        # A few members who all happen to share a value would otherwise leave no doubt at all.
        error = max(error, 0.5 / fewest**0.75)
        surely = area - error * critical(2 * len(separations) * len(study.ordinary), freedom)
        established = bool(surely > 0.5 and area >= LEAST_AUC)
        ranked.append((established, surely, code, Measure.student(area, error, freedom)))
    established, _, best, measure = max(ranked, key=lambda each: each[:2])
    after = _obscured(table, column, rng)[[best, reference]]
    return StandIn(
        column.name,
        grouping.name,
        grouping.labels[best],
        Measure(measure.value, measure.interval).clipped(0, 1),
        float(auc(after, group_chances(table[[best, reference]]))[0][0]),
        established,
        *spread,
    )


def _spread(
    sample: Sample, column: Column, grouping: Grouping, rng: np.random.Generator
) -> tuple[tuple[str, ...], Ints, Ints, Floats, Floats]:
    """The last five fields of a `StandIn`."""
    bins = bins_of(column, sample.weights, SHOWN_BINS)
    before = _table(sample, column, grouping, bins)
    after, held = _obscured(before, column, rng), before.any(axis=0)
    labels = tuple(np.array(bin_labels(column, bins), dtype=object)[held])
    shares, shares_after = (t[:, held] / t.sum(axis=1, keepdims=True) for t in (before, after))
    if sample.survey is None:
        return labels, before[:, held], after[:, held], shares, shares_after
    counts = _table(Sample(sample.counts), column, grouping, bins)[:, held]
    expected = np.round(shares_after * counts.sum(axis=1, keepdims=True)).astype(np.int64)
    return labels, counts, expected, shares, shares_after


def _table(sample: Sample, column: Column, grouping: Grouping, bins: Ints) -> Ints:
    """People by group and bin or, with survey weights, small units of their weight."""
    shape = (len(grouping.labels), int(bins[-1]) + 1)
    cells = grouping.column.codes.astype(np.int64) * shape[1] + bins[column.codes]
    if sample.survey is None:
        return tally(cells, sample.counts, shape[0] * shape[1]).reshape(shape)
    totals = np.bincount(cells, sample.weights, shape[0] * shape[1])
    return np.ceil(totals * WEIGHT_UNITS).astype(np.int64).reshape(shape)


def _obscured(table: Ints, column: Column, rng: np.random.Generator) -> Ints:
    """The table once its people have been moved between bins as whole rows."""
    cells = np.flatnonzero(table)
    origin, people = parcels(table.ravel()[cells], max(MOST_PARCELS, 8 * len(cells)))
    groups, codes = np.divmod(cells[origin], table.shape[1])
    levels = np.arange(table.shape[1] - 1.0)
    binned = Column(column.name, codes, "number", numbers=levels)
    moved = obscure(binned if column.ordered else binned.as_categories(), groups, people, rng)
    return tally(groups * table.shape[1] + moved, people, table.size).reshape(table.shape)


def _to_json(proxies: Proxies) -> dict[str, Any]:
    columns = [
        {
            "column": each.column,
            "protected": each.protected,
            "stands_in": each.established,
            "group": None if each.group is None else {each.protected: each.group},
            "reference": {each.protected: proxies.references[each.protected]},
            "auc": each.auc.to_json(),
            "auc_after": each.auc_after,
            "bins": each.bins,
            "distribution": [
                {"group": {each.protected: label}, "before": before, "after": after}
                for label, before, after in zip(
                    proxies.groups[each.protected], each.before, each.after, strict=True
                )
            ],
        }
        for each in proxies.stand_ins
    ]
    rates = [
        {
            "protected": each.protected,
            "groups": each.groups,
            "groups_left_out": each.left_out,
            "chance": each.chance,
            "before": each.before.to_json(),
            "after": each.after.to_json(),
        }
        for each in proxies.leakages
    ]
    return {"proxies": {"columns": columns, "balanced_error_rate": rates}}


PROXIES = Stage(
    "proxies",
    "Looking for stand-ins",
    Proxies,
    _run,
    _to_json,
    reads=("reference",),
    settings=(OBSCURED,),
    effort=2,
)
