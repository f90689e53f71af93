"""The proxies stage: which columns give a protected group away, before and after obscuring."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtri

from fairdesk.engine.arrays import Ints, tally
from fairdesk.engine.methods.proxies import leakage as leaks
from fairdesk.engine.methods.proxies.leakage import Leakage, leakage
from fairdesk.engine.methods.proxies.obscurer import OBSCURED, obscured_names, parcels
from fairdesk.engine.methods.proxies.rounding import obscure
from fairdesk.engine.methods.proxies.separation import auc, group_chances, held_out_auc
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.binning import bin_labels, bins_of
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.resampling import generator
from fairdesk.engine.study import Grouping, Study
from fairdesk.engine.table.model import Column

# In a large table every column differs a little by group, so a stand-in must reach this AUC too.
LEAST_AUC = 0.55
FEWEST_IN_GROUP = 10
SHOWN_BINS, NUMBER_BINS, CATEGORY_BINS = 6, 20, 10_000
MOST_PARCELS = 20_000


@dataclass(frozen=True, eq=False)
class StandIn:
    column: str
    protected: str
    # The group that the column tells best from everyone else; None if all are too small.
    group: str | None
    auc: Measure
    auc_after: float | None
    # Whether the AUC is large enough to matter, and survives correction for every column and group.
    established: bool
    # People by the protected column's group and the column's bin.
    bins: tuple[str, ...]
    before: Ints
    after: Ints


@dataclass(frozen=True)
class Proxies:
    # Each protected column's group names.
    groups: dict[str, tuple[str, ...]]
    # Each ordinary column against each protected one, strongest first.
    stand_ins: tuple[StandIn, ...]
    leakages: tuple[Leakage, ...]

    def of(self, protected: str) -> list[StandIn]:
        return [each for each in self.stand_ins if each.protected == protected]


def _run(inputs: Inputs) -> Proxies:
    study, progress = inputs.study, inputs.progress
    joint = obscured_names(study, inputs.plan)
    pairs = [(column, grouping) for grouping in study.groupings for column in study.ordinary]
    stand_ins = []
    for place, (column, grouping) in enumerate(pairs):
        progress.step(place / len(pairs) / 2)
        stand_ins.append(_stand_in(study, column, grouping))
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
    return Proxies(groups, tuple(stand_ins), tuple(leakages))


def _stand_in(study: Study, column: Column, grouping: Grouping) -> StandIn:
    rng = generator("stand-in", column.name, grouping.name)
    shown = bins_of(column, study.counts, SHOWN_BINS)
    before = _table(study, column, grouping, shown)
    after = _obscured(before, column, rng)
    held = before.any(axis=0)
    labels = tuple(np.array(bin_labels(column, shown), dtype=object)[held])
    spread = (labels, before[:, held], after[:, held])

    fine = bins_of(column, study.counts, NUMBER_BINS if column.ordered else CATEGORY_BINS)
    table = _table(study, column, grouping, fine)
    sizes = table.sum(axis=1)
    able = np.minimum(sizes, sizes.sum() - sizes) >= FEWEST_IN_GROUP
    able[list(grouping.unknown)] = False
    if len(sizes) == 2 and able.all():
        able[grouping.default_reference] = False
    if not able.any():
        reason = f'the groups of "{grouping.name}" are too small to tell'
        undefined = Measure.undefined(reason)
        return StandIn(column.name, grouping.name, None, undefined, None, False, *spread)
    areas, errors = held_out_auc(table, rng)
    # A few members who all happen to share a value would otherwise leave no doubt at all.
    errors = np.maximum(errors, 0.5 / np.minimum(sizes, sizes.sum() - sizes) ** 0.75)
    surely = areas - errors * ndtri(1 - 0.025 / (able.sum() * len(study.ordinary)))
    established = able & (surely > 0.5) & (areas >= LEAST_AUC)
    best = int(np.argmax(np.where(able, surely + established, -np.inf)))
    return StandIn(
        column.name,
        grouping.name,
        grouping.labels[best],
        Measure.normal(areas[best], errors[best]).clipped(0, 1),
        float(auc(_obscured(table, column, rng), group_chances(table))[0][best]),
        bool(established[best]),
        *spread,
    )


def _table(study: Study, column: Column, grouping: Grouping, bins: Ints) -> Ints:
    shape = (len(grouping.labels), int(bins[-1]) + 1)
    cells = grouping.column.codes.astype(np.int64) * shape[1] + bins[column.codes]
    return tally(cells, study.counts, shape[0] * shape[1]).reshape(shape)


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
    "proxies", "Looking for stand-ins", Proxies, _run, _to_json, settings=(OBSCURED,), effort=2
)
