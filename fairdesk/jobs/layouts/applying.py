"""Writes a layout's choices into a plan, wherever the analyst has made none."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from fairdesk.engine.audit.editing import with_edits
from fairdesk.engine.conditions import Condition
from fairdesk.engine.plan import Plan, Role
from fairdesk.engine.plan.edits import Edit, LabelCodes, RaceAndEthnicity
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import Source, Table, make_table
from fairdesk.engine.table.derive import hispanic
from fairdesk.jobs.layouts.model import Decision, Layout, Pairs, columns_like

T = TypeVar("T")


def with_layout(
    source: Source, table: Table, plan: Plan, layout: Layout, progress: Progress
) -> tuple[Table, Plan]:
    """Only once, so that a choice which the analyst took back stays so."""
    if plan.layout:
        return table, plan
    usual = columns_like(table, layout.decisions[0].column)
    if usual and not plan.decision and not plan.role(usual[0]):
        # Before the labels, so that an outcome given by its code follows them.
        plan = replace(plan, decision=usual[0])
    plan = with_edits(replace(plan, layout=layout.title), *_edits(table, plan, layout))
    table = make_table(source, plan.edits, progress)
    for decision in layout.decisions:
        if plan.decision in columns_like(table, decision.column):
            plan = _deciding(table, plan, decision)
    plan = _with_roles(table, plan, layout)
    places = (name for name in columns_like(table, *layout.places) if name != plan.decision)
    by = plan.by or tuple(name for name in places if table.column(name).missing_code > 1)
    return table, _with_words(table, replace(plan, by=by), layout)


def with_decision(table: Table, plan: Plan, layout: Layout, decision: Decision) -> Plan:
    """Audit another of the file's decisions. The groups, fair columns and filters stay."""
    before, words = plan.decision, replace(plan.reporting.words, amount="", unit="")
    for each in layout.decisions:
        if before in columns_like(table, each.column):
            narrowing = _conditions(table, each.among)
            plan = replace(plan, where=tuple(c for c in plan.where if c not in narrowing))
            later = before in columns_like(table, *layout.later)
            plan = plan.with_role(before or "", "later" if later else "ignored")
    return _deciding(table, replace(plan, reporting=replace(plan.reporting, words=words)), decision)


def filters_of(table: Table, layout: Layout) -> dict[str, tuple[Condition, ...]]:
    """The usual filters, by title, that this table has the columns for."""
    every = {title: _conditions(table, wanted) for title, wanted in layout.filters.items()}
    return {title: own for title, own in every.items() if len(own) == len(layout.filters[title])}


def narrowing_of(
    table: Table, plan: Plan, layout: Layout
) -> tuple[str, tuple[Condition, ...]] | None:
    """The conditions of the plan's filter that came with its decision, and words for them."""
    for each in layout.decisions:
        if each.among_called and plan.decision in columns_like(table, each.column):
            own = _conditions(table, each.among)
            if own and set(own) <= set(plan.where):
                return each.among_called, own
    return None


def _conditions(table: Table, wanted: Pairs) -> tuple[Condition, ...]:
    return tuple(Condition(name, "==", value) for name, value in _by_column(table, wanted))


def _by_column(table: Table, entries: Mapping[str, T]) -> Iterator[tuple[str, T]]:
    return ((name, entries[like]) for like in entries for name in columns_like(table, like))


def _edits(table: Table, plan: Plan, layout: Layout) -> Iterator[Edit]:
    labelled = {edit.column for edit in plan.edits if isinstance(edit, LabelCodes)}
    for name, labels in _by_column(table, layout.codes):
        if name not in labelled:
            yield LabelCodes(name, tuple(labels.items()))
    for name, labels in _by_column(table, layout.numbers):
        if name not in labelled and table.column(name).missing_code:
            yield LabelCodes(name, tuple(labels.items()), "number")
    for name, patterns in layout.race_and_ethnicity.items():
        inputs = tuple(columns_like(table, *patterns))
        wanted = name in plan.protected or not plan.protected
        if (
            wanted
            and name not in table.names
            and len(inputs) == 2
            and hispanic(table.column(inputs[1]))
        ):
            yield RaceAndEthnicity(name, inputs)


def _deciding(table: Table, plan: Plan, decision: Decision) -> Plan:
    column = table.column(columns_like(table, decision.column)[0])
    plan = plan if plan.decision == column.name else plan.with_role(column.name, "decision")

    def held(values: Sequence[str]) -> tuple[str, ...]:
        free = (each for each in values if each not in (*plan.favourable, *plan.leave_out))
        return tuple(each for each in free if column.find(each) is not None)

    if not plan.favourable and not plan.better:
        plan = replace(plan, favourable=held(decision.favourable), better=decision.better)
    filtered = {each.column for each in plan.where}
    among = (each for each in _conditions(table, decision.among) if each.column not in filtered)
    words = replace(plan.reporting.words, unit=plan.reporting.words.unit or decision.unit)
    return replace(
        plan,
        leave_out=plan.leave_out or held(decision.leave_out),
        where=(*plan.where, *among),
        reporting=replace(plan.reporting, words=words),
    )


def _with_roles(table: Table, plan: Plan, layout: Layout) -> Plan:
    comparable = (
        n for n in columns_like(table, *layout.protected) if table.column(n).missing_code > 1
    )
    roles: dict[Role, Sequence[str]] = {
        "protected": [] if plan.protected else list(comparable),
        "justified": [] if plan.justified else columns_like(table, *layout.justified),
        "suspect": columns_like(table, *layout.suspect),
        "later": columns_like(table, *layout.later),
        "copy": columns_like(table, *layout.copies),
        "ignored": columns_like(table, *layout.ignored, *(d.column for d in layout.decisions)),
    }
    # A column that another choice names has been thought about.
    named = {name for names in (*plan.order, *plan.required_arcs) for name in names}
    named |= {condition.column for condition in plan.within}
    for role, names in roles.items():
        for name in names:
            if plan.role(name) is None and (name not in named or role == "protected"):
                plan = plan.with_role(name, role)
    for name in columns_like(table, *layout.names):
        if plan.role(name) is None and name not in named and not table.column(name).varies():
            plan = plan.with_role(name, "ignored")
    usual = {
        name: value
        for name, value in _by_column(table, layout.reference)
        if name in plan.protected and table.column(name).find(value) is not None
    }
    return replace(plan, reference=tuple((usual | dict(plan.reference)).items()))


def _with_words(table: Table, plan: Plan, layout: Layout) -> Plan:
    words = plan.reporting.words
    groups = {
        (name, value): called
        for name, own in _by_column(table, layout.groups)
        for value, called in own.items()
    } | {(name, value): called for name, value, called in words.groups}
    words = replace(
        words,
        columns=tuple((dict(_by_column(table, layout.names)) | dict(words.columns)).items()),
        groups=tuple((*key, called) for key, called in groups.items()),
    )
    return replace(plan, reporting=replace(plan.reporting, words=words))
