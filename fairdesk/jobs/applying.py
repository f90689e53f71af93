"""Writes a job's guesses into a plan, wherever the analyst has not answered."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study.groups import Grouping, grouping_of
from fairdesk.engine.study.guesses import ColumnGuesses, Guess, Rows, guess_columns
from fairdesk.engine.study.guesses.outcomes import OutcomeGuess, good_outcome, neither
from fairdesk.engine.study.guesses.references import reference_of
from fairdesk.engine.study.guesses.steps import step_order
from fairdesk.engine.study.selection import select
from fairdesk.engine.table import Column, Source, Table, make_table
from fairdesk.engine.table.inference.names import words_of
from fairdesk.jobs import job_named
from fairdesk.jobs.layouts import layout_of, with_layout
from fairdesk.jobs.likely import likely_count, likely_decisions, likely_protected, likely_slices


@dataclass(frozen=True, eq=False)
class Guesses:
    outcome: OutcomeGuess = field(default_factory=OutcomeGuess)
    neither: tuple[str, ...] = ()
    columns: ColumnGuesses = field(default_factory=ColumnGuesses)
    # For each protected column that can be compared: its groups, and their reference.
    groupings: dict[str, Grouping] = field(default_factory=dict)
    references: dict[str, Guess] = field(default_factory=dict)


def set_up(
    source: Source, table: Table, plan: Plan, progress: Progress, from_nothing: bool = False
) -> tuple[Table, Plan]:
    """Start the plan's job. `from_nothing` also guesses the decision and the protected columns."""
    job = job_named(plan.job)
    if layout := layout_of(table, job.name):
        table, plan = with_layout(source, table, plan, layout, progress)
    if job.recognise:
        edits, plan = plan.edits, job.recognise(table, plan)
        table = table if plan.edits == edits else make_table(source, plan.edits, progress)
    plan = with_job(plan, job.name)
    return table, with_guesses(table, with_likely_columns(table, plan) if from_nothing else plan)


def with_job(plan: Plan, name: str) -> Plan:
    """With this job's stages in place of the last one's."""
    kept = set(plan.also) - set(job_named(plan.job).stages if plan.job != name else ())
    own = () if plan.only else job_named(name).stages
    return replace(plan, job=name, also=tuple(sorted({*kept, *own})))


def with_likely_columns(table: Table, plan: Plan) -> Plan:
    job = job_named(plan.job)
    free = [each.value for each in likely_decisions(table, job) if not plan.role(each.value)]
    if free and not plan.decision:
        named = job.decision_names and re.search(rf"\b({job.decision_names})\b", words_of(free[0]))
        # Where neither its name nor its values speak for it, it is only offered.
        if named or good_outcome(table, table.column(free[0]), job.chosen).reason:
            plan = plan.with_role(free[0], "decision")
    for name in () if plan.protected or plan.background else likely_protected(table, job):
        plan = plan if plan.role(name) else plan.with_role(name, "protected")
    if not plan.count and (count := likely_count(table)) and not plan.role(count):
        plan = plan.with_role(count, "count")
    if not plan.pools and not plan.by:
        pools, by = likely_slices(table, plan, job)
        plan = replace(plan, pools=pools, by=by)
    return plan


def with_guesses(table: Table, plan: Plan) -> Plan:
    if plan.decision in table.names:
        decision = table.column(plan.decision)
        if not plan.favourable and not plan.better:
            outcome = good_outcome(table, decision, job_named(plan.job).chosen)
            good = tuple(value for value in outcome.favourable if value not in plan.leave_out)
            plan = replace(plan, favourable=good, better=outcome.better)
        if not plan.leave_out:
            good = tuple(value.casefold() for value in plan.favourable)
            undecided = (value for value in neither(decision) if value.casefold() not in good)
            plan = replace(plan, leave_out=tuple(undecided))
        if job_named(plan.job).has_steps and not plan.steps and not plan.better:
            plan = _with_steps(plan, decision)
    if (own := job_named(plan.job).guess) and plan.decision in table.names:
        plan = own(table, plan)
    return with_column_guesses(table, plan)


def _with_steps(plan: Plan, decision: Column) -> Plan:
    """Only where the order fits every value, and the good outcome is its last step."""
    stepped = replace(plan, steps=step_order(decision))
    last = stepped.ladder[-1:]
    placed, good = (
        {value.casefold() for value in values}
        for values in ((*stepped.steps, *plan.leave_out), plan.favourable or last)
    )
    fits = last and last[0].casefold() in good and placed >= {*map(str.casefold, decision.labels)}
    return replace(stepped, favourable=plan.favourable or last) if fits else plan


def with_column_guesses(table: Table, plan: Plan) -> Plan:
    found = guess(table, plan)
    references = {name: each.value for name, each in found.references.items()}
    plan = replace(plan, reference=tuple((references | dict(plan.reference)).items()))
    person = found.columns.person
    if person and plan.cluster is None and plan.role(person.value) in (None, "ignored"):
        plan = replace(plan, cluster=person.value)
    # A column that another choice names has been thought about.
    named = {name for names in (*plan.order, *plan.required_arcs) for name in names}
    named |= {condition.column for condition in plan.within}
    for name in (*found.columns.later, *found.columns.copies):
        if plan.role(name) is None and name not in named:
            plan = plan.with_role(name, "later" if name in found.columns.later else "copy")
    return plan


def guess(table: Table, plan: Plan) -> Guesses:
    """As much as a plan allows that may be unfinished, or wrong. The audit says what is wrong."""
    found = Guesses()
    with suppress(InputError):
        if plan.decision:
            decision = table.column(plan.decision)
            outcome = good_outcome(table, decision, job_named(plan.job).chosen)
            found = replace(found, outcome=outcome, neither=neither(decision))
        used, counts, _ = select(table, plan)
        sample, merit = Sample(counts[used]), np.zeros(int(used.sum()))
        for name in plan.protected:
            with suppress(InputError):
                column = table.column(name).take(used)
                found.groupings[name] = grouping_of(column, sample, merit, plan)
                found.references[name] = reference_of(column, found.groupings[name])
        found = replace(found, columns=guess_columns(table, plan, Rows(table, used, counts)))
    return found
