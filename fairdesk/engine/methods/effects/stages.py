"""The system-level and the group-level stage."""

from dataclasses import replace

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.effects.comparing import READS, effects_in
from fairdesk.engine.methods.effects.model import Effects
from fairdesk.engine.methods.effects.population import Population
from fairdesk.engine.methods.effects.settings import ALPHA, PARTITION, TAU
from fairdesk.engine.methods.graph import GRAPH
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.trend import MOST_FITTED_ROWS
from fairdesk.engine.study.selection import as_in_table


def _system_level(inputs: Inputs) -> Effects:
    population = Population.of(inputs.study)
    if len(population.rows) > MOST_FITTED_ROWS:
        inputs.notify(
            "The direct and indirect effects use every row, but the small model that corrects "
            f"their matching is fitted on about {MOST_FITTED_ROWS:,} of them."
        )
    plan, cache = inputs.plan, inputs.study.cache
    return effects_in(
        population, inputs[GRAPH], plan, inputs.progress, inputs.notify, cache, answered=True
    )


def _group_level(inputs: Inputs) -> Effects:
    study = inputs.study
    audited = {column.name for column in study.columns}
    if not inputs.plan.within:
        raise InputError("Say which people to look within, such as those of one department.")
    for condition in inputs.plan.within:
        if condition.column not in audited:
            raise InputError(
                f'People cannot be picked by "{condition.column}": only a protected, justified, '
                "suspect or unreviewed column can set a group apart."
            )
    within = tuple(as_in_table(study.table, condition) for condition in inputs.plan.within)
    picked = study.mask(within)
    if not picked.any():
        raise InputError("Nobody meets all the conditions for the group level. Remove one.")
    population, plan = Population.of(study).among(picked), replace(inputs.plan, within=within)
    return effects_in(population, inputs[GRAPH], plan, inputs.progress, inputs.notify)


EFFECTS = Stage(
    "effects",
    "Measuring direct and indirect effects",
    Effects,
    _system_level,
    lambda effects: {"effects": effects.to_json()},
    needs=(GRAPH,),
    reads=READS,
    settings=(TAU, ALPHA, PARTITION),
    effort=5,
)
GROUP_EFFECTS = Stage(
    "group_effects",
    "Measuring effects within a group",
    Effects,
    _group_level,
    lambda effects: {"group_effects": effects.to_json()},
    needs=(GRAPH,),
    reads=(*READS, "within"),
    settings=EFFECTS.settings,
    by_default=lambda plan: bool(plan.within),
)
