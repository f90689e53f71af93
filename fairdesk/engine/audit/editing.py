"""Adds and removes edits, and keeps the plan's other choices in step with them."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from fairdesk.engine.audit.catalogue import setting_named
from fairdesk.engine.conditions import Condition, Value
from fairdesk.engine.plan import Plan, SettingValue
from fairdesk.engine.plan.additions import Addition
from fairdesk.engine.plan.benchmark import Benchmark
from fairdesk.engine.plan.edits import (
    Combine,
    Edit,
    LabelCodes,
    MergeValues,
    RaceAndEthnicity,
    RenameColumn,
    SetType,
    StackCounts,
    inputs_of,
    outputs_of,
)
from fairdesk.engine.plan.questions import Answer

_ARCS = ("required_arcs", "forbidden_arcs", "justified_arcs", "suspect_arcs")


def with_edits(plan: Plan, *edits: Edit) -> Plan:
    for edit in edits:
        plan = replace(plan, edits=_placed(plan.edits, edit))
        if isinstance(edit, StackCounts):
            plan = without_columns(plan, edit.columns).with_role(edit.count, "count")
        elif isinstance(edit, Combine | RaceAndEthnicity) and plan.job:
            plan = with_protection_moved(plan, edit)
        elif isinstance(edit, MergeValues):
            plan = _following(plan, edit)
        elif isinstance(edit, LabelCodes):
            for code, label in edit.labels:
                plan = _following(plan, MergeValues(edit.column, (code,), label))
        elif isinstance(edit, SetType) and edit.kind == "category":
            plan = replace(plan, bands=tuple(b for b in plan.bands if b[0] != edit.column))
    return plan


def _placed(edits: tuple[Edit, ...], new: Edit) -> tuple[Edit, ...]:
    """A table is added once, so a new way of adding it takes the old one's place."""
    for at, edit in enumerate(edits):
        if isinstance(new, Addition) and isinstance(edit, Addition) and edit.file == new.file:
            return (*edits[:at], new, *edits[at + 1 :])
    return (*edits, new)


def with_protection_moved(plan: Plan, edit: Combine | RaceAndEthnicity) -> Plan:
    """A column that combines protected ones takes their place."""
    for name in set(edit.columns).intersection(plan.protected):
        plan = plan.with_role(name, None).with_role(edit.name, "protected")
    return plan


def with_answer(plan: Plan, answer: Answer) -> Plan:
    changes: dict[str, Any] = dict(answer.reading)
    return with_edits(replace(plan, reading=replace(plan.reading, **changes)), *answer.edits)


def without_edit(
    plan: Plan, unwanted: Edit, brought: Mapping[Addition, tuple[str, ...]] | None = None
) -> Plan:
    """Also without the edits and choices that need a column which it made, or `brought`."""

    def made_by(edit: Edit) -> tuple[str, ...]:
        return (brought or {}).get(edit, ()) if isinstance(edit, Addition) else outputs_of(edit)

    gone, kept = set(made_by(unwanted)), []
    for edit in plan.edits:
        if gone.intersection(inputs_of(edit)):
            gone.update(made_by(edit))
        elif edit != unwanted:
            kept.append(edit)
    return without_columns(replace(plan, edits=tuple(kept)), gone)


def is_named_in(plan: Plan, column: str) -> bool:
    """Whether any choice would lose its column if this one were renamed."""
    edits = (edit for edit in plan.edits if not isinstance(edit, RenameColumn))
    edited = any(column in (*inputs_of(edit), *outputs_of(edit)) for edit in edits)
    return edited or without_columns(plan, [column]) != plan


def without_columns(plan: Plan, columns: Collection[str]) -> Plan:
    """Without any choice, other than an edit, that names one of these columns."""
    for column in columns:
        plan = plan.with_role(column, None).with_fixed(column, None)
    if plan.cluster in columns:
        plan = replace(plan, cluster=None)
    if plan.score in columns:
        plan = replace(plan, score=None)
    for field in _ARCS:
        arcs = tuple(arc for arc in getattr(plan, field) if set(arc).isdisjoint(columns))
        plan = replace(plan, **{field: arcs})  # type: ignore[arg-type]
    for name, value in plan.settings:
        plan = plan.with_setting(name, _setting_without(name, value, columns))
    tiers = (tuple(name for name in tier if name not in columns) for tier in plan.order)
    return replace(
        plan,
        where=tuple(each for each in plan.where if each.column not in columns),
        within=tuple(each for each in plan.within if each.column not in columns),
        pools=tuple(name for name in plan.pools if name not in columns),
        by=tuple(name for name in plan.by if name not in columns),
        order=tuple(left for left, tier in zip(tiers, plan.order, strict=True) if left or not tier),
        background=None
        if plan.background and plan.background.column in columns
        else plan.background,
    )


def _setting_without(name: str, value: SettingValue, columns: Collection[str]) -> SettingValue:
    kind = setting_named(name).kind
    if kind == "columns" and isinstance(value, tuple) and value:
        return tuple(column for column in value if column not in columns) or None
    return None if kind == "column" and value in columns else value


def _following(plan: Plan, edit: MergeValues) -> Plan:
    def now(column: str | None, value: str) -> str:
        return edit.into if column == edit.column and value in edit.values else value

    def standing(pairs: tuple[tuple[str, str], ...]) -> tuple[tuple[str, str], ...]:
        return tuple(pair for pair in pairs if now(*pair) == pair[1])

    def respelled(condition: Condition) -> Condition:
        def spelled(value: Value) -> Value:
            return now(condition.column, value) if isinstance(value, str) else value

        if isinstance(condition.value, tuple):
            return replace(condition, value=tuple(dict.fromkeys(map(spelled, condition.value))))
        return replace(condition, value=spelled(condition.value))

    def pooled(benchmark: Benchmark) -> Benchmark:
        shares: dict[str, float] = {}
        for value, share in benchmark.shares:
            into = now(benchmark.column, value)
            shares[into] = shares.get(into, 0.0) + share
        return replace(benchmark, shares=tuple(shares.items()))

    good = tuple(dict.fromkeys(now(plan.decision, value) for value in plan.favourable))
    return replace(
        plan,
        where=tuple(map(respelled, plan.where)),
        within=tuple(map(respelled, plan.within)),
        favourable=good,
        steps=tuple(dict.fromkeys(now(plan.decision, value) for value in plan.steps)),
        leave_out=tuple(
            dict.fromkeys(
                now(plan.decision, value)
                for value in plan.leave_out
                if now(plan.decision, value) not in good
            )
        ),
        reference=tuple((column, now(column, value)) for column, value in plan.reference),
        # The value that takes the place of these may be a real group, so it is judged afresh.
        unknown=standing(plan.unknown),
        known=standing(plan.known),
        benchmark=tuple(map(pooled, plan.benchmark)),
        actual=plan.actual and (plan.actual[0], now(*plan.actual)),
    )
