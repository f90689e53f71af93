"""The analyst's corrections to a graph, as changes to the plan. A refusal is an `InputError`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.graph.knowledge import Tiers, cycle_refusal
from fairdesk.engine.methods.graph.learning import knowledge_for
from fairdesk.engine.methods.graph.model import Graph
from fairdesk.engine.plan import Arc, Plan
from fairdesk.engine.study import Study

Mark = Literal["justified", "suspect"] | None


def require_arc(plan: Plan, graph: Graph, arc: Arc) -> Plan:
    """Add an arc, or keep it, pointing this way."""
    tail, head = arc
    if tail == head:
        raise InputError("An arc joins two different columns.")
    others = graph.pattern()
    others.remove(tail, head)
    if chain := others.chain(head, tail):
        raise cycle_refusal((tail, *chain))
    if graph.tier[tail] > graph.tier[head]:
        raise InputError(
            f'The arc {tail} → {head} would run backwards: "{head}" is in an earlier tier than '
            f'"{tail}". Change the order of the columns first.'
        )
    plan = mark_arc(reset_arc(plan, arc), (head, tail), None)
    return replace(plan, required_arcs=_with(plan.required_arcs, arc))


def reverse_arc(plan: Plan, graph: Graph, arc: Arc) -> Plan:
    return require_arc(plan, graph, arc[::-1])


def forbid_arc(plan: Plan, arc: Arc) -> Plan:
    """Rule out this direction. If the data links the two columns, the opposite one remains."""
    return replace(
        mark_arc(plan, arc, None),
        required_arcs=_without(plan.required_arcs, arc),
        forbidden_arcs=_with(plan.forbidden_arcs, arc),
    )


def remove_arc(plan: Plan, arc: Arc) -> Plan:
    return forbid_arc(forbid_arc(plan, arc), arc[::-1])


def reset_arc(plan: Plan, arc: Arc) -> Plan:
    """Leave the two columns to the data again."""
    return replace(
        plan,
        required_arcs=_without(plan.required_arcs, arc, arc[::-1]),
        forbidden_arcs=_without(plan.forbidden_arcs, arc, arc[::-1]),
    )


def mark_arc(plan: Plan, arc: Arc, mark: Mark) -> Plan:
    def listed(arcs: tuple[Arc, ...], own: Mark) -> tuple[Arc, ...]:
        return _with(arcs, arc) if mark == own else _without(arcs, arc)

    return replace(
        plan,
        justified_arcs=listed(plan.justified_arcs, "justified"),
        suspect_arcs=listed(plan.suspect_arcs, "suspect"),
    )


def with_tiers(plan: Plan, study: Study, tiers: Iterable[Sequence[str]]) -> Plan:
    """Order every column. What the defaults imply goes unlisted, so it follows a change of role."""
    wanted: Tiers = tuple(tuple(sorted(tier)) for tier in tiers if tier)
    in_full = replace(plan, order=wanted)
    knowledge_for(study, in_full)
    for start, dropped in ((1, 2), (0, 2), (1, 1), (0, 1), (1, 0)):
        order = wanted[start : len(wanted) - dropped]
        if (
            knowledge_for(study, Plan(order=order, fixed=plan.fixed, settings=plan.settings)).tiers
            == wanted
        ):
            return replace(plan, order=order)
    return in_full


def _with(arcs: tuple[Arc, ...], arc: Arc) -> tuple[Arc, ...]:
    return tuple(sorted({*arcs, arc}))


def _without(arcs: tuple[Arc, ...], *dropped: Arc) -> tuple[Arc, ...]:
    return tuple(arc for arc in arcs if arc not in dropped)
