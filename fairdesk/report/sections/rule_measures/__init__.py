"""The classic rule measures, in words and tables."""

from fairdesk.engine.methods.rule_measures import RULE_MEASURES, RuleMeasures
from fairdesk.engine.plan.background import Background
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, Table
from fairdesk.report.messages import Message, Vocabulary, name, names, say, sentences
from fairdesk.report.numbers import count
from fairdesk.report.sections.rule_measures import direct, neutral

LEADING_ROWS, MOST_ROWS = 12, 500
UNITS = {"shares": "shares from 0 to 1", "percent": "percentages", "counts": "counts of people"}


def measure_blocks(result: Result, most: int | None) -> list[Block]:
    found = result.get(RULE_MEASURES)
    if found is None:
        return []
    words, background = Vocabulary.of(result), result.plan.background
    return [
        _missing_out(words),
        *(_from_background(found, background, words, most) if background else ()),
        *(_from_table(found, words, most) if result.study.protected else ()),
    ]


def background_text(background: Background) -> Message:
    return say(
        "{source} gives the share of {groups} by {column}, read as {unit}.",
        source=name(background.source),
        groups=names(background.groups),
        column=name(background.column),
        unit=name(UNITS[background.unit]),
    )


def _missing_out(words: Vocabulary) -> Paragraph:
    text = say(
        "Here, {people} “missed out” if they were {bad}.", people=words.people, bad=words.bad
    )
    return Paragraph(text, "note")


def _from_table(found: RuleMeasures, words: Vocabulary, most: int | None) -> list[Block]:
    rules = [rule for rule in found.indirect if not rule.from_background]
    return [
        Heading("Rules that name a protected group"),
        *direct.blocks(found, words, most),
        Heading("Neutral rules that fall on a protected group"),
        *neutral.blocks(rules, found.alpha, words, most),
    ]


def _from_background(
    found: RuleMeasures, background: Background, words: Vocabulary, most: int | None
) -> list[Block]:
    rules = [rule for rule in found.indirect if rule.from_background]
    column, source = words.column(background.column), name(background.source)
    covered = found.background.people if found.background else 0
    everyone = covered + (found.background.unmatched_people if found.background else 0)
    caveat = say(
        "It covers {covered} of the {everyone}. The figures hold only if the {people} in your "
        "table who share a {column} are in each group in those same shares.",
        about=everyone,
        covered=count(covered),
        everyone=words.counted(everyone),
        people=words.people,
        column=column,
    )
    return [
        Heading(say("Rules on {column}, read with {source}", column=column, source=source)),
        *neutral.blocks(rules, found.alpha, words, most),
        Paragraph(sentences(background_text(background), caveat), "warning"),
    ]


def _summary(result: Result) -> list[Paragraph]:
    """Only a second table's result: the findings say the rest, with adjustment."""
    found = result.get(RULE_MEASURES)
    if found is None or found.background is None:
        return []
    rules = [rule for rule in found.indirect if rule.from_background]
    basis = say(
        "This takes each group's share from {source}.", source=name(found.background.source)
    )
    return [Paragraph(sentences(neutral.answer(rules, found.alpha, Vocabulary.of(result)), basis))]


def _second_table(result: Result) -> list[Block]:
    found, background = result.get(RULE_MEASURES), result.plan.background
    if found is None or background is None:
        return []
    words = Vocabulary.of(result)
    return _led([_missing_out(words), *_from_background(found, background, words, MOST_ROWS)])


def _own_columns(result: Result) -> list[Block]:
    found = result.get(RULE_MEASURES)
    if found is None or not result.study.protected:
        return []
    words = Vocabulary.of(result)
    return _led([_missing_out(words), *_from_table(found, words, MOST_ROWS)])


def _led(blocks: list[Block]) -> list[Block]:
    return [each.leading_with(LEADING_ROWS) if isinstance(each, Table) else each for each in blocks]


_LIFTS = (
    "A rule's lift is how many times as often a group missed out as everyone in the same context. "
    "The two forms, elift and glift, are those of Pedreschi, Ruggieri and Turini. Each protected "
    "group, and each pair of groups, is tried in every context of up to two conditions. Among so "
    "many rules some would look bad by chance, so one is marked only if it is too strong for that "
    "(Fisher's test at 5%, with Bonferroni's correction). A rule that only narrows a listed one is "
    "left out. These measures allow for nothing outside the rule's own conditions."
)
_BOUNDS = (
    "A neutral rule names no group, but can still fall on one. If 80% of the people under it "
    "missed out and 70% belong to a group, at least 50% must be both. That gives the least that "
    "the group's lift can be, without knowing who is who. The group's share comes from the "
    "protected columns or from a second table, such as a census, whose shares are taken as exact."
)
SECTIONS = (
    Section(
        "rule_measures",
        "Classic rule measures",
        _own_columns,
        method=(_LIFTS, _BOUNDS),
        by_default=False,
        detail=True,
    ),
    Section(
        "second_table",
        "Groups from a second table",
        _second_table,
        _summary,
        (_LIFTS, _BOUNDS),
    ),
)
