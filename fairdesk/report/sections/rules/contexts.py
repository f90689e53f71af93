"""The contexts that expansion found."""

from dataclasses import replace

from fairdesk.engine.methods.expansion import EXPANSION, Context, Expansion
from fairdesk.engine.methods.expansion.merging import form
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Row, Table
from fairdesk.report.numbers import Number, spell
from fairdesk.report.sections.rules.phrases import (
    obscuring_text,
    outcome_label,
    outcome_text,
    share,
    share_text,
)
from fairdesk.report.words import conditions_text, counted, group_label, listing

NO_VERDICT = (
    "A context shows where to look, not that anyone acted unfairly: its rates are not adjusted for "
    "anything, and its columns may be a fair basis for the decision."
)


def introduction(result: Result) -> list[Paragraph]:
    expansion = result[EXPANSION]
    names, confirmed = listing(expansion.obscured), sum(c.confirmed for c in expansion.contexts)
    meaning = (
        f"A context is the part of a rule that stops working once {names} can no longer be read "
        "from the columns."
    )
    if not confirmed:
        return [
            Paragraph(
                f"{meaning} None is confirmed. That clears no one: rules can miss a gap of a few "
                "points, which the search for findings is built to catch."
            )
        ]
    found = f"{confirmed:,} of {len(expansion.contexts):,} {'is' if confirmed == 1 else 'are'}"
    return [Paragraph(f"{meaning} {found} confirmed as more than chance. {NO_VERDICT}")]


def context_table(result: Result) -> Table:
    expansion = result[EXPANSION]
    rows = (
        Row(
            (
                conditions_text(each.conditions),
                outcome_label(result.study.outcome, each.outcome),
                Number(each.covered, "count"),
                Number(share(each.hits, each.covered), "percent"),
                Number(share(each.rest_hits, each.rest), "percent"),
                "yes" if each.confirmed else "no",
            ),
            min(each.covered, each.rest),
        )
        for each in expansion.contexts
    )
    return Table(
        "Contexts, strongest first",
        ("Where", "Outcome", "People", "Rate here", "Rate for the rest", "Confirmed"),
        tuple(rows),
        "Ranked by how many more people get the outcome than would at the whole table's rate. "
        + obscuring_text(expansion.obscured),
    )


def varied_table(result: Result, leading: int) -> Table:
    """Leads with the strongest confirmed context on each set of columns; the rest is detail."""
    table, firsts = context_table(result), dict[frozenset[str], int]()
    for place, context in enumerate(result[EXPANSION].contexts):
        if context.confirmed:
            firsts.setdefault(form(context.conditions), place)
    kept = [*firsts.values()][:leading]
    rows = (replace(row, detail=place not in kept) for place, row in enumerate(table.rows))
    return replace(table, rows=tuple(rows))


def context_sentence(result: Result, context: Context) -> Paragraph:
    return Paragraph(
        f"Where {conditions_text(context.conditions)}, "
        f"{outcome_text(result.study.outcome, context.outcome)} for "
        f"{share_text(context.hits, context.covered)} of {counted(context.covered)}, against "
        f"{share_text(context.rest_hits, context.rest)} of everyone else.",
        people=min(context.covered, context.rest),
    )


def context_details(result: Result, place: int) -> list[Block]:
    context = result[EXPANSION].contexts[place]
    numbers = listing(str(rule + 1) for rule in context.rules)
    origin = f"It comes from {'rule' if len(context.rules) == 1 else 'rules'} {numbers}."
    if _is_justified(result, context):
        origin += " You marked its columns as justified."
    return [
        Heading(f"Context: {conditions_text(context.conditions)}", 3),
        context_sentence(result, context),
        Paragraph(f"{confirmation(context, result[EXPANSION])} {origin}"),
        group_table(result, context),
    ]


def confirmation(context: Context, expansion: Expansion) -> str:
    p = f"(p {spell(context.p, 'p')}, allowing for every context that could have been tried)"
    names = listing(expansion.obscured, "or")
    if not context.stands_out:
        return f"Not confirmed: chance could explain how its rate differs from the rest {p}."
    if not context.uneven:
        return (
            f"Not confirmed: it does bear on the decision, but its link with {names} could be "
            "chance."
        )
    if context.idle:
        idle = listing(f"“{conditions_text([each])}”" for each in context.idle)
        return f"Not confirmed: its rate does differ, but it is not clear that {idle} plays a part."
    return (
        f"Confirmed: it is linked with {names}, and chance is unlikely to explain how its rate "
        f"differs from the rest {p}."
    )


def group_table(result: Result, context: Context) -> Table:
    where, outcome = conditions_text(context.conditions), result.study.outcome
    rows = (
        Row(
            (
                group_label(((group.column, group.label),)),
                Number(group.covered, "count"),
                Number(group.covered / group.people, "percent"),
                Number(share(group.hits, group.covered), "percent"),
            ),
            group.covered,
            (f"{group.column} where {where}",),
        )
        for group in context.groups
    )
    return Table(
        f"Groups where {where}",
        ("Group", "People here", "Share of the group", "Rate here"),
        tuple(rows),
        "Unequal shares mean that the context falls on some groups more than others. The rate is "
        f"how often {outcome_text(outcome, context.outcome)}.",
    )


def _is_justified(result: Result, context: Context) -> bool:
    return all(each.column in result.plan.justified for each in context.conditions)


def adverse(result: Result) -> list[Context]:
    """The strongest confirmed context of a bad outcome on each set of columns, unless justified."""
    strongest: dict[frozenset[str], Context] = {}
    for context in result[EXPANSION].contexts:
        good = result.study.outcome.good_classes[context.outcome]
        if context.confirmed and not good and not _is_justified(result, context):
            strongest.setdefault(form(context.conditions), context)
    return list(strongest.values())
