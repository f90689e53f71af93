"""The contexts that expansion found."""

from dataclasses import replace

from fairdesk.engine.methods.expansion import EXPANSION, Context, Expansion
from fairdesk.engine.methods.expansion.merging import form
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Row, Table
from fairdesk.report.messages import Message, Vocabulary, fixed, listed, say, sentences
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.rules.leaning import tie_sentence
from fairdesk.report.sections.rules.phrases import decided, group_table, outcome_label


def introduction(result: Result) -> list[Paragraph]:
    words, expansion = Vocabulary.of(result), result[EXPANSION]
    confirmed = sum(each.confirmed for each in expansion.contexts)
    meaning = say(
        "A context is the part of a rule that stops working once {protected} can no longer be "
        "read from the columns.",
        protected=words.columns(expansion.obscured, "or"),
    )
    if not confirmed:
        found = say(
            "None is confirmed. Rules see only large differences, so this takes nothing from a gap "
            "that the Answer reports."
        )
        return [Paragraph(sentences(meaning, found))]
    found = say(
        "{count} of {contexts} are confirmed as more than chance.",
        one="One of {contexts} is confirmed as more than chance.",
        count=fixed(confirmed),
        contexts=fixed(len(expansion.contexts)),
    )
    return [Paragraph(sentences(meaning, found, caveat()))]


def caveat() -> Message:
    return say(
        "A context shows where to look, not that anyone acted unfairly: its rates allow for "
        "nothing else, and its columns may be a fair basis for the decision."
    )


def context_table(result: Result) -> Table:
    words = Vocabulary.of(result)
    rows = (
        Row(
            (
                words.where(each.conditions),
                outcome_label(words, each.outcome),
                count(each.covered),
                rate(each.rate),
                rate(each.rest_rate),
                "yes" if each.confirmed else "no",
            ),
            min(each.covered, each.rest),
        )
        for each in result[EXPANSION].contexts
    )
    note = say(
        "A context counts everyone who fits it, so more than fit the rule that it came from. They "
        "are ranked by how many more {people} get the outcome than would at the overall rate.",
        people=words.people,
    )
    header = ("Where", "Outcome", "How many fit", "Rate here", "Rate for the rest", "Confirmed")
    return Table("Contexts, strongest first", header, tuple(rows), note)


def varied_table(result: Result, leading: int) -> Table:
    """Leads with the strongest confirmed context on each set of columns; the rest is detail."""
    table, firsts = context_table(result), dict[frozenset[str], int]()
    for place, context in enumerate(result[EXPANSION].contexts):
        if context.confirmed:
            firsts.setdefault(form(context.conditions), place)
    kept = [*firsts.values()][:leading]
    rows = (replace(row, detail=place not in kept) for place, row in enumerate(table.rows))
    return replace(table, rows=tuple(rows))


def context_sentence(words: Vocabulary, context: Context) -> Message:
    return say(
        "Where {conditions}, {decision} is {outcome} for {here} of {people}, against {rest} of "
        "everyone else.",
        about=(context.covered, context.rest),
        conditions=words.where(context.conditions),
        here=rate(context.rate),
        people=words.counted(context.covered),
        rest=rate(context.rest_rate),
        **decided(words, context.outcome),
    )


def opening(result: Result, place: int) -> list[Block]:
    words, expansion = Vocabulary.of(result), result[EXPANSION]
    context = expansion.contexts[place]
    where = words.where(context.conditions)
    ordinary = not form(context.conditions) & set(expansion.obscured)
    ties = (tie_sentence(words, where, tie) for tie in context.ties if ordinary)
    origin = say(
        "It is part of rules {numbers}.",
        one="It is part of rule {numbers}.",
        count=fixed(len(context.rules)),
        numbers=listed(fixed(rule + 1) for rule in context.rules),
    )
    accepted = (
        say("You accepted its columns as a fair basis.") if _is_justified(result, context) else None
    )
    return [
        Heading(say("Context: {conditions}", conditions=where), 3),
        Paragraph(sentences(context_sentence(words, context), *ties)),
        Paragraph(sentences(confirmation(words, context, expansion), origin, accepted)),
    ]


def confirmation(words: Vocabulary, context: Context, expansion: Expansion) -> Message:
    protected, sides = words.columns(expansion.obscured, "or"), (context.covered, context.rest)
    if not context.stands_out:
        return say(
            "The context is not confirmed: chance could explain how its rate differs from the "
            "rest. Allowing for every context that could have been tried, the probability of so "
            "large a difference by chance is {p}.",
            about=sides,
            p=Number(context.p, "p"),
        )
    if not context.uneven:
        return say(
            "The context is not confirmed: it does bear on the decision, but its link with "
            "{protected} could be chance.",
            protected=protected,
        )
    if context.idle:
        return say(
            "The context is not confirmed: its rate does differ, but it is not clear that "
            "“{idle}” plays a part.",
            idle=words.where(context.idle),
        )
    return say(
        "The context is confirmed: it is linked with {protected}, and chance is unlikely to "
        "explain how its rate differs from the rest. Allowing for every context that could have "
        "been tried, the probability of so large a difference by chance is {p}.",
        about=sides,
        protected=protected,
        p=Number(context.p, "p"),
    )


def context_groups(result: Result, context: Context) -> Table:
    words = Vocabulary.of(result)
    where = words.where(context.conditions)
    title = say("Groups where {conditions}", conditions=where)
    return group_table(words, title, context.groups, context.outcome, f"where {where}")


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
