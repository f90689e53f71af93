"""A selection in steps: where a group is lost."""

from collections.abc import Iterator

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.steps import STEPS, Steps
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, details
from fairdesk.report.messages import Vocabulary, say, sentences
from fairdesk.report.sections.breakdown import figures as breakdown
from fairdesk.report.sections.steps import figures
from fairdesk.report.sections.steps.wording import at_step, closer, notable

MOST_REPORTED_ROWS = 100


def leading_group(steps: Steps) -> Group | None:
    first = notable(steps) or sorted(steps.entries, key=lambda each: -each.own.people)
    return first[0].group if first else None


def group_blocks(steps: Steps, group: Group, words: Vocabulary) -> Iterator[Block]:
    own = steps.of(group)
    told = [each for each in notable(steps) if each.group == group]
    for place, each in enumerate(told):
        text = sentences(at_step(each, words), *closer(each, words))
        yield Paragraph(text, "plain" if place else "lead")
    if not told:
        text = say(
            "At no step is a difference shown between {group} and {others}. That does not prove "
            "that there is none, least of all at the later steps, which few reach.",
            group=words.group(group),
            others=words.group(own[0].reference),
        )
        yield Paragraph(text, "lead")
    yield figures.funnel_chart(own, words)
    yield figures.table(own, words)


def closer_blocks(steps: Steps, group: Group, words: Vocabulary) -> Iterator[Block]:
    for each in steps.of(group):
        for entry in (entry for entry in each.breakdowns if entry.tested):
            column, step = words.column(entry.column), figures.step_name(each)
            yield Heading(say("{step}, by {column}", step=step, column=column), 3)
            yield breakdown.chart(entry, words)
            yield breakdown.table(entry, words, MOST_REPORTED_ROWS, passing=True)


def _build(result: Result) -> Iterator[Block]:
    steps, words = result.get(STEPS), Vocabulary.of(result)
    if steps is None or (first := leading_group(steps)) is None:
        return
    lost = {each.group for each in notable(steps)}
    for group in dict.fromkeys([first, *(each.group for each in steps.entries)]):
        own = [*group_blocks(steps, group, words), *closer_blocks(steps, group, words)]
        yield from details([Heading(words.label(group)), *own], group not in (first, *lost))
    yield from figures.withdrawals(steps, words)


SECTIONS = (
    Section(
        "steps",
        "Step by step",
        lambda result: tuple(_build(result)),
        method=(
            "Each step's rate is among those who reached it, with nothing allowed for. Its test is "
            "Fisher's, two-sided, or under clusters or weights one that allows for them. Strong "
            "evidence allows for every step and group. Those who withdrew count up to the step at "
            "which they left, or nowhere if that is not known.",
        ),
    ),
)
