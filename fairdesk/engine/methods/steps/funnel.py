"""Who reached each step, and who passed it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fairdesk.engine.arrays import Ints, Mask
from fairdesk.engine.cache import CacheSlot
from fairdesk.engine.conditions import Condition
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import OpenStep, Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.study import Study, prepare
from fairdesk.engine.wording import quoted

READS = ("steps", "open_step", "favourable", "leave_out", "where", "reference", "pools", "by")
_WIDER = CacheSlot[Study](room=2)


@dataclass(frozen=True, eq=False)
class Funnel:
    # It also holds those who withdrew, whom the audit's own study leaves out.
    study: Study
    # With the audit's own reference groups.
    plan: Plan
    ladder: tuple[str, ...]
    # For each row, the place in the ladder of the furthest step reached; -1 where unknown.
    furthest: Ints
    withdrew: Mask

    def steps(self) -> Iterator[tuple[str, str, Mask, Mask]]:
        """Each step's two values, who was considered at it and who passed."""
        for place in range(1, len(self.ladder)):
            passed = self.furthest >= place
            stopped = (self.furthest == place - 1) & ~self.withdrew
            yield self.ladder[place - 1], self.ladder[place], passed | stopped, passed


def funnel_of(study: Study, plan: Plan, progress: Progress) -> Funnel:
    """A stage that calls this reads `READS`."""
    opened, plan = plan.open_step, whole_funnel(plan)
    if study.outcome.numeric:
        raise InputError("Steps are values of the decision, so it cannot be an amount.")
    decision = study.table.column(study.outcome.name)

    def spelled(values: tuple[str, ...]) -> list[str]:
        return [decision.text(decision.code_of_typed(value)) for value in values if value]

    order, left_out = spelled(plan.steps), spelled(plan.leave_out)
    ladder = tuple(value for value in order if value not in left_out)
    if len(set(ladder)) < max(len(ladder), 2):
        raise InputError("Name at least two steps, each once, with the earliest first.")
    places = {value: sum(v in ladder for v in order[: i + 1]) - 1 for i, value in enumerate(order)}
    places |= {value: -1 for value in left_out if places.get(value) in (None, len(ladder) - 1)}
    references = tuple((g.name, g.labels[g.reference(plan)]) for g in study.groupings)
    if left_out or opened:
        basis = replace(
            study.basis,
            where=plan.where,
            favourable=plan.favourable,
            leave_out=(),
            bands=tuple((each.name, each.cuts) for each in study.groupings if each.cuts),
        )
        table = study.table
        study = study.cache.get(_WIDER, basis, lambda: prepare(table, basis, progress.part(0, 0)))
    classes = study.outcome.classes
    if strays := [label for label in classes.labels if label not in places]:
        raise InputError(
            f'"{decision.name}" also holds {quoted(strays)}, which is not among the steps. Give '
            "each value its place in the order, or leave it out as a withdrawal."
        )
    furthest = np.array([places[label] for label in classes.labels])[classes.codes]
    withdrew = np.isin(classes.labels, left_out)[classes.codes]
    return Funnel(study, replace(plan, reference=references), ladder, furthest, withdrew)


def at_step(plan: Plan, step: str) -> Plan:
    """A full audit of one step: those who reached it, and whether they passed."""
    plan = whole_funnel(plan)
    ladder = plan.ladder
    place = [value.casefold() for value in ladder].index(step.casefold())
    # Those who withdrew later did pass this step.
    passed = plan.steps[plan.steps.index(ladder[place]) : plan.steps.index(ladder[-1]) + 1]
    withdrew = tuple(value for value in passed if value not in ladder)
    reached = Condition(plan.decision or "", "in", (ladder[place - 1], *passed))
    return replace(
        plan,
        where=(*plan.where, reached),
        favourable=passed,
        leave_out=tuple(value for value in plan.leave_out if value not in withdrew) or ("",),
        open_step=OpenStep(ladder[place], reached, plan.favourable, plan.leave_out),
    )


def whole_funnel(plan: Plan) -> Plan:
    """Undoes `at_step`."""
    if (opened := plan.open_step) is None:
        return plan
    return replace(
        plan,
        where=tuple(each for each in plan.where if each != opened.reached),
        favourable=opened.favourable,
        leave_out=opened.leave_out,
        open_step=None,
    )
