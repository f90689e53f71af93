"""The stage that proposes a repair and audits it."""

from dataclasses import replace

import numpy as np

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.effects import EFFECTS, TAU
from fairdesk.engine.methods.effects.comparing import effects_in
from fairdesk.engine.methods.effects.population import Population
from fairdesk.engine.methods.effects.subpopulations import TOLERANCE, labels_at
from fairdesk.engine.methods.graph import GRAPH
from fairdesk.engine.methods.repair.flattening import MOST_MOVED, flattening
from fairdesk.engine.methods.repair.layout import Layout
from fairdesk.engine.methods.repair.levelling import levelling, whole_decisions
from fairdesk.engine.methods.repair.model import Change, Repair
from fairdesk.engine.methods.repair.picking import pick, pick_weighted
from fairdesk.engine.methods.repair.settings import COLUMN, INDIRECT, RAISE_ONLY, TARGET
from fairdesk.engine.plan import Plan
from fairdesk.engine.stage import Inputs, Stage, on_request
from fairdesk.engine.stats.descriptive import commonest

MOST_LISTED = 200


def _target_share(plan: Plan) -> float:
    text = TARGET.of(plan).strip().lower()
    if text == "tau":
        return TAU.of(plan)
    try:
        return float(str(replace(TAU, name=TARGET.name).parse(text)))
    except InputError:
        message = f'{TARGET.name} must be a number from 0 to 1, or "tau", got "{text}".'
        raise InputError(message) from None


def _changes(layout: Layout, target: float) -> tuple[Floats, bool]:
    """The change to each cell's total, and whether it takes in the indirect effect."""
    inputs, cells = layout.inputs, layout.cells
    numeric, raise_only = inputs.study.outcome.numeric, RAISE_ONLY.of(inputs.plan)
    change = levelling(cells, target, raise_only)
    by_row = layout.indirect_amounts() if INDIRECT.of(inputs.plan) else []
    if by_row:
        if cells.strata > MOST_MOVED:
            inputs.notify(
                f"To remove the indirect effect, the repair moves only the {MOST_MOVED:,} largest "
                "subpopulations."
            )
        levelled = layout.population.y + (change / cells.people)[layout.cell_of_row]
        effects = np.array([amounts @ levelled for amounts in by_row])
        amounts = [layout.sums(each) for each in by_row]
        change += flattening(cells.moved(change), amounts, effects, raise_only)
    if numeric or inputs.study.sample.survey is not None:
        return change, bool(by_row)
    change = whole_decisions(cells, change, 0 if by_row else target)
    if by_row and target:
        # Rounding the shifts can push a gap back over the target.
        shifted = cells.moved(change)
        change += whole_decisions(shifted, levelling(shifted, target, raise_only), target)
    return change, bool(by_row)


def _run(inputs: Inputs) -> Repair:
    study, plan = inputs.study, inputs.plan
    layout, outcome = Layout(inputs), study.outcome
    cells, everyone = layout.cells, layout.population
    target = _target_share(plan)
    if outcome.numeric:
        target *= abs(float(np.average(cells.mean, weights=cells.people * cells.is_reference)))
    inputs.progress.step(0.1)
    change, removes_indirect = _changes(layout, target)
    inputs.progress.step(0.4)
    new_y: Floats
    if outcome.numeric:
        moved = (change / cells.people)[layout.cell_of_row]
        picked, new_y = study.counts * (moved != 0), everyone.y + moved
    elif study.sample.survey is not None:
        sample, groups = study.sample, layout.grouping.column.codes
        prospects, new_y = layout.prospects(), 1 - everyone.y
        picked = pick_weighted(layout.cell_of_row, change, everyone.y, sample, prospects, groups)
        change = layout.sums(sample.with_counts(picked).weights * (new_y - everyone.y))
    else:
        picked = pick(layout.cell_of_row, change, everyone.y, study.counts, layout.prospects())
        new_y = 1 - everyone.y
    rows = np.flatnonzero(picked)
    weights = np.concatenate([study.counts - picked, picked[rows]])
    what_if = Population(
        study, np.r_[everyone.rows, rows], weights, np.r_[everyone.y, new_y[rows]]
    ).among(weights > 0)
    changed = layout.sums(picked)
    largest = commonest(changed, MOST_LISTED)

    def described(chosen: Ints, values: tuple[str, ...] = ()) -> Change:
        people = cells.people[chosen].sum()
        return Change(
            label=layout.grouping.labels[cells.group[chosen[0]]],
            values=values,
            people=int(layout.counts[chosen].sum()),
            raised=int(changed[chosen] @ (change[chosen] > 0)),
            lowered=int(changed[chosen] @ (change[chosen] < 0)),
            before=float(outcome.sign * cells.total[chosen].sum() / people),
            after=float(outcome.sign * (cells.total + change)[chosen].sum() / people),
        )

    margin = TOLERANCE * max(np.abs(cells.mean).max(), 1)
    return Repair(
        column=layout.grouping.name,
        partition=layout.partition,
        target=float(target),
        removes_indirect=removes_indirect,
        groups=tuple(described(np.flatnonzero(cells.group == g)) for g in np.unique(cells.group)),
        largest=tuple(
            described(np.array([cell]), labels_at(layout.covariates, layout.example[cell]))
            for cell in largest
        ),
        places=int(np.count_nonzero(changed)),
        unmet=int((np.abs(cells.moved(change).gap) > target + margin).sum()),
        rows=rows,
        people=picked[rows],
        outcomes=outcome.sign * new_y[rows],
        net_change=float(outcome.sign * picked @ (new_y - everyone.y)),
        before=inputs[EFFECTS],
        after=effects_in(what_if, inputs[GRAPH], plan, inputs.progress.part(0.5, 1)),
    )


REPAIR = Stage(
    "repair",
    "Working out a repair",
    Repair,
    _run,
    lambda repair: {"repair": repair.to_json()},
    needs=(GRAPH, EFFECTS),
    reads=EFFECTS.reads,
    settings=(COLUMN, TARGET, RAISE_ONLY, INDIRECT, *EFFECTS.settings),
    by_default=on_request,
)
