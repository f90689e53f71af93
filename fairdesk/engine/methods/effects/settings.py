"""The thresholds of the paper's tests, and the choice of partition."""

from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.settings import Setting
from fairdesk.engine.study import Study

TAU = Setting(
    "effects.tau",
    "number",
    0.05,
    "Smallest gap that counts (tau)",
    "0.05 is 5 points or, for a numeric decision, 5% of the reference group's average.",
    low=0,
    high=1,
)
ALPHA = Setting(
    "effects.alpha",
    "number",
    0.8,
    "Share of people who must face it (alpha)",
    "The relaxed test holds when this share of people sit in subpopulations with such a gap.",
    low=0.01,
    high=1,
)
PARTITION = Setting[tuple[str, ...] | None](
    "effects.partition",
    "columns",
    None,
    "Compare people who are alike in",
    "Left empty, these are the decision's other direct causes in the graph (Q).",
)


def chosen_partition(study: Study, plan: Plan) -> tuple[str, ...] | None:
    chosen = PARTITION.of(plan)
    if chosen is None:
        return None
    usable = {column.name for column in study.columns}
    for name in chosen:
        if name not in usable:
            why = "the decision" if name == study.outcome.name else "not among the columns audited"
            raise InputError(
                f'People cannot be compared within "{name}": it is {why}. Take it out of '
                f'"{PARTITION.label}" ({PARTITION.name}).'
            )
    return tuple(sorted(set(chosen)))
