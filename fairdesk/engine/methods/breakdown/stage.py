"""Breaks the answer down by each column that the plan names."""

from fairdesk.engine.methods.adjustment.gaps import pairs_of
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.breakdown.gaps import break_down
from fairdesk.engine.methods.breakdown.model import Breakdown, Breakdowns
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.study.cautions import check_answered
from fairdesk.engine.study.slices import sliced_by

SMALLEST = Setting(
    "breakdown.smallest",
    "integer",
    10,
    "Fewest people to compare",
    "A value gets a gap only with this many people of the group, and as many of its reference.",
    low=5,
)
PERIOD = Setting(
    "breakdown.period",
    "choice",
    "auto",
    "Split dates by",
    "By default years, or quarters for 18 months or less, or months for six or less.",
    choices=(("auto", "What suits"), ("year", "Year"), ("quarter", "Quarter"), ("month", "Month")),
)


def _run(inputs: Inputs) -> Breakdowns:
    study, plan = inputs.study, inputs.plan
    if not plan.by:
        inputs.notify("There is no breakdown, because no column was chosen for one.")
    check_answered(study.table, plan.by)
    allowed_for = (*inputs[ANSWER].accepted, *study.protected)
    entries: list[Breakdown] = []
    for place, name in enumerate(plan.by):
        progress = inputs.progress.part(place / len(plan.by), (place + 1) / len(plan.by))
        slices = sliced_by(study, name, PERIOD.of(plan))
        pairs, smallest = pairs_of(study, plan), SMALLEST.of(plan)
        own = break_down(study, name, slices, pairs, smallest, progress, allowed_for)
        if not any(each.tested for each in own):
            fact = f'No value of "{name}" has enough people of two groups for a breakdown.'
            inputs.notify(fact, name, "Choose a column with fewer values.")
        entries += own
    return Breakdowns(tuple(entries))


BREAKDOWN = Stage(
    "breakdown",
    "Breaking the answer down",
    Breakdowns,
    _run,
    Breakdowns.to_json,
    needs=(ANSWER,),
    reads=("reference", "by"),
    settings=(SMALLEST, PERIOD),
    by_default=lambda plan: bool(plan.by),
    effort=0,
)
