"""The adjusted gaps in an amount, from the same fit as the answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.adjustment.gaps import adjust, as_share
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.table.pay import is_pay


@dataclass(frozen=True)
class Adjusted:
    # The other protected columns are allowed for too.
    columns: tuple[str, ...]
    # Those of the columns that the analyst has not yet accepted as a fair basis.
    unreviewed: tuple[str, ...]
    # As a share of the reference's mean.
    gap: Measure

    def to_json(self) -> dict[str, Any]:
        return {"for": self.columns, "unreviewed": self.unreviewed, "gap": self.gap.to_json()}


def adjusted_gaps(inputs: Inputs) -> dict[Group, tuple[Adjusted, ...]]:
    """For each compared group: allowing for the justified columns, then for the unreviewed too."""
    study, plan = inputs.study, inputs.plan
    found: dict[Group, tuple[Adjusted, ...]] = {}
    for names in _adjustments(inputs):
        adjustment = adjust(study, plan, names, inputs.progress)
        if adjustment.sampled:
            inputs.notify("The adjusted gaps are fitted on a random part of this large table.")
        used = tuple(name for name in names if name not in adjustment.unusable)
        unreviewed = tuple(name for name in used if name not in plan.justified)
        for pair, gap in adjustment.gaps.items():
            entry = Adjusted(used, unreviewed, as_share(gap.adjusted, study, pair))
            found[pair.group] = (*found.get(pair.group, ()), entry)
    return found


def _adjustments(inputs: Inputs) -> Iterator[list[str]]:
    plan = inputs.plan
    varied = [column for column in inputs.study.ordinary if column.varies()]
    justified = [column.name for column in varied if column.name in plan.justified]
    # Other parts of pay would "explain" any gap, so they count only where the analyst says so.
    parts = {*inputs.study.outcome.column.made_from, *(c.name for c in varied if is_pay(c))}
    left_out = parts.difference(plan.justified).union(plan.suspect)
    not_suspect = [column.name for column in varied if column.name not in left_out]
    if justified:
        yield justified
    if len(not_suspect) > len(justified):
        yield not_suspect
