"""Rules that name no group, and the least that each can weigh on one."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.methods.rule_measures import IndirectRule
from fairdesk.report.blocks import Block, Paragraph, Row, Table
from fairdesk.report.messages import Message, Name, Vocabulary, fixed, name, say, sentences
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.rule_measures.direct import capped


def blocks(
    rules: Sequence[IndirectRule], alpha: float, words: Vocabulary, most: int | None
) -> Iterator[Block]:
    yield Paragraph(answer(rules, alpha, words), "lead")
    if rules:
        yield _table(rules, alpha, words, most)


def answer(rules: Sequence[IndirectRule], alpha: float, words: Vocabulary) -> Message:
    if not rules or not rules[0].marked:
        return say(
            "No neutral rule was shown to make a group at least {alpha} times as likely to miss "
            "out. This test assumes the kindest case, so a group can still be worse off.",
            alpha=fixed(alpha),
        )
    rule, about = rules[0], _fewest(rules[0])
    return sentences(
        say(
            "Where {rule}, {own} were {bad}, against {everyone} of everyone where {context}."
            if rule.context
            else "Where {rule}, {own} were {bad}, against {everyone} of everyone.",
            about=about,
            rule=_rule(rule, words),
            context=words.where(rule.context),
            bad=words.bad,
            own=rate(rule.rates[0]),
            everyone=rate(rule.rates[1]),
        ),
        say(
            'Of the {people} under that rule, {share} are in the group "{group}".'
            if rule.from_background
            else "Of the {people} under that rule, {share} are {group}.",
            about=about,
            people=words.counted(rule.own[1]),
            share=rate(rule.group_share),
            group=_label(rule, words) if rule.from_background else words.group(rule.group),
        ),
        say(
            "So that group's members there missed out at least {ratio} times as often as everyone.",
            about=about,
            ratio=Number(rule.bound.value, "ratio"),
        ),
    )


def _table(
    rules: Sequence[IndirectRule], alpha: float, words: Vocabulary, most: int | None
) -> Table:
    given = rules[0].from_background
    rows = tuple(
        Row(
            (
                _rule(rule, words),
                _label(rule, words),
                *(["Marked" if rule.marked else "Not marked"] if given else []),
                count(rule.own[1]),
                rate(rule.rates[0]),
                rate(rule.rates[1]),
                rate(rule.group_share),
                Number.of(rule.bound, "ratio"),
                # A floor below 1 says nothing, and would read as if the group were favoured.
                Number(
                    floor if (floor := rule.whole_group_bound) > 1 else None, "ratio", blank="none"
                ),
                *([] if given else [Number(rule.actual, "ratio")]),
            ),
            people=_fewest(rule),
        )
        for rule in rules[:most]
    )
    header = ("Rule", "Group", *(["Reading"] if given else []), "People", "Missed out", "Everyone")
    header += ("In the group", "At least", "Whole group", *([] if given else ["In fact"]))
    note = say(
        "At least: however the outcomes fell under the rule, the group's people there missed out "
        "at least this many times as often as everyone in the context (the least elift). Whole "
        "group: the same for all of the group, under the rule or not, where it is above 1. A rule "
        "is marked if “At least” reaches {alpha}, and is above 1 by more than chance would give "
        "among the rules tried.",
        alpha=fixed(alpha),
    )
    actual = None if given else say("In fact: how many times as often they really did.")
    notes = sentences(note, actual, capped(len(rows), len(rules)))
    return Table("Neutral rules, and the least that they weigh on a group", header, rows, notes)


def _rule(rule: IndirectRule, words: Vocabulary) -> Name | Message:
    text: Name | Message = words.where([rule.neutral])
    if rule.pooled_from and isinstance(rule.neutral.value, tuple):
        text = say(
            "{column} is one of the {values} where {group} is {share} or more",
            column=words.column(rule.neutral.column),
            values=fixed(len(rule.neutral.value)),
            group=_label(rule, words),
            share=fixed(Number(rule.pooled_from, "percent", places=0)),
        )
    if not rule.context:
        return text
    return say("{rule}, among those whose {context}", rule=text, context=words.where(rule.context))


def _label(rule: IndirectRule, words: Vocabulary) -> Name:
    return name(rule.group[0][1]) if rule.from_background else words.label(rule.group)


def _fewest(rule: IndirectRule) -> int:
    return rule.own[1] if rule.from_background else round(rule.own[1] * rule.group_share)
