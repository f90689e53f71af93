"""How rules and their parts are worded."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fairdesk.engine.methods.expansion import GroupCount
from fairdesk.engine.methods.rules import Rule
from fairdesk.report.blocks import Row, Table
from fairdesk.report.messages import Message, Name, Vocabulary, fixed, name, say, sentences
from fairdesk.report.numbers import count, rate


def outcome_name(words: Vocabulary, code: int) -> Name:
    return name(words.study.outcome.classes.labels[code])


def outcome_label(words: Vocabulary, code: int) -> Message:
    good = words.study.outcome.good_classes[code]
    return say("{outcome} (good)" if good else "{outcome}", outcome=outcome_name(words, code))


def decided(words: Vocabulary, code: int) -> dict[str, Any]:
    """The values for "{decision} is {outcome}"."""
    decision = words.column(words.study.outcome.name)
    return {"decision": decision, "outcome": outcome_name(words, code)}


def rule_name(number: int) -> Message:
    return say("Rule {number}", number=fixed(number))


def rule_heading(words: Vocabulary, title: Message, rule: Rule) -> Message:
    return say(
        "{title}: if {conditions}, then {decision} is {outcome}"
        if rule.conditions
        else "{title}: if no rule above fits, then {decision} is {outcome}",
        title=title,
        conditions=words.where(rule.conditions),
        **decided(words, rule.outcome),
    )


def quality_note(words: Vocabulary) -> Message:
    return say(
        "Quality is the share of a rule's {people} who got its outcome, counted more "
        "cautiously when they are few (the Laplace estimate).",
        people=words.people,
    )


def stripping_note(words: Vocabulary, protected: Sequence[str]) -> Message:
    return say(
        "A condition that is “evened out” (or obscured) still applies, but to values adjusted so "
        "that every group has the same spread of them. It then reveals nothing about {protected}. "
        "A condition on {protected} itself is dropped.",
        protected=words.columns(protected, "or"),
    )


def group_table(
    words: Vocabulary, title: Message, groups: Sequence[GroupCount], outcome: int, family: str
) -> Table:
    rows = (
        Row(
            (words.label(each.group), count(each.covered), rate(each.share), rate(each.rate)),
            each.covered,
            (f"{each.column} {family}",),
        )
        for each in groups
        if each.covered
    )
    got = say("Of those, {outcome}", outcome=outcome_name(words, outcome))
    return Table(title, ("Group", "How many fit", "Share of the group", got), tuple(rows))


def capped(table: Table, most: int) -> Table:
    if len(table.rows) <= most:
        return table
    note = say(
        "The first {most} of {rows} are listed.", most=fixed(most), rows=fixed(len(table.rows))
    )
    return replace(table, rows=table.rows[:most], note=sentences(note, table.note))
