"""Checks that a plan's choices fit the table and one another."""

from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.table.model import Table


def check_choices(table: Table, plan: Plan) -> str | None:
    """Refuse missing, mistyped and clashing choices. Returns the decision's name, if it has one."""
    if plan.decision is None and (not plan.has_benchmark or plan.favourable or plan.better):
        raise InputError("Choose the decision: the column that says what happened to each person.")
    arcs = (*plan.required_arcs, *plan.forbidden_arcs, *plan.justified_arcs, *plan.suspect_arcs)
    for name in (
        *filter(None, [plan.decision, plan.score]),
        *(*plan.protected, *plan.justified, *plan.suspect, *plan.ignore),
        *(
            *(*plan.keep, *plan.later, *plan.copies),
            *filter(None, [plan.count, plan.weight, plan.cluster]),
            *(plan.actual or ())[:1],
        ),
        *(name for names in (*plan.order, *arcs) for name in names),
        *(name for name, _ in (*plan.reference, *plan.bands, *plan.fixed)),
        *(condition.column for condition in plan.within),
        *(*plan.pools, *plan.by),
        *([plan.background.column] if plan.background else ()),
    ):
        table.column(name)
        roles: list[str] = [role for role in plan.roles(name) if role != "unreviewed"]
        roles = ["a copy" if role == "copy" else role for role in roles]
        if name in plan.keep and name in (*plan.ignore, *plan.later, *plan.copies):
            roles.append("kept")
        if len(roles) > 1:
            raise InputError(f'"{name}" cannot be both {roles[0]} and {roles[1]}. Choose one role.')
    if plan.cluster and plan.role(plan.cluster) in ("decision", "protected", "actual", "count"):
        raise InputError(
            f'"{plan.cluster}" cannot be both {plan.role(plan.cluster)} and the cluster. The '
            "cluster is the column that says which rows are the same person or unit."
        )
    if plan.decision in (*plan.pools, *plan.by):
        raise InputError(
            f'"{plan.decision}" is the decision, so people cannot be pooled or broken down by it: '
            "within each of its values, everyone fared alike. Choose another column."
        )
    if plan.decision and bool(plan.favourable) == bool(plan.better):
        raise InputError(
            f'Say what a good outcome is: either the favourable values of "{plan.decision}" or, '
            "for a number, whether higher or lower is better."
        )
    if not plan.protected and not plan.background:
        raise InputError("Choose at least one protected column, such as sex or race.")
    for name, _ in (*plan.reference, *plan.bands):
        if name not in plan.protected:
            raise InputError(f'"{name}" is not protected, so it has no reference group or bands.')
    for benchmark in plan.benchmark:
        benchmark.check()
        if benchmark.column not in plan.protected:
            raise InputError(f'"{benchmark.column}" is not protected, so it has no benchmark.')
    for name, value in (*plan.unknown, *plan.known):
        table.column(name)
        if name not in plan.protected:
            raise InputError(f'"{name}" is not protected, so it has no unknown group.')
        if (name, value) in plan.unknown and (name, value) in plan.known:
            raise InputError(f'In "{name}", "{value}" cannot be both known and unknown.')
    return plan.decision
