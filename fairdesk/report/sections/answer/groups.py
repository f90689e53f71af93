"""Every other group: those with evidence, those without, those under four-fifths, the unknown."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.pools import AGE_CUTS
from fairdesk.engine.methods.rates import RATES
from fairdesk.engine.methods.rates.selection import GroupRate
from fairdesk.engine.methods.steps import STEPS
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.table.inference.names import names_age
from fairdesk.jobs import OTHER, job_named
from fairdesk.report.blocks import Paragraph
from fairdesk.report.messages import Message, Who, fixed, listed, say, sentences
from fairdesk.report.numbers import Number
from fairdesk.report.sections.answer.headline import headline
from fairdesk.report.sections.answer.subject import Subject
from fairdesk.report.sections.outcomes import (
    spoken,
    spoken_level,
)
from fairdesk.report.sections.pools import ages
from fairdesk.report.sections.rates.four_fifths import NOT_FOR_AGE, ratio_cell

MOST_IN_FULL = 2
MOST_COMBINED = 4


def _is_worse(subject: Subject) -> bool:
    own = subject.answer
    return ((own.unexplained if is_shown(own.evidence) else own.raw).value or 0) > 0


def also_worse(others: Sequence[Subject]) -> Message | None:
    worse = [each for each in others if each.has_evidence and _is_worse(each) and not each.is_tiny]
    if not worse:
        return None
    return say(
        "There is also evidence of a gap for {groups}, as set out below.",
        about=[who for each in worse for who in each.about],
        groups=listed((each.sides["group"] for each in worse), most=MOST_COMBINED),
    )


def others_with_evidence(others: Sequence[Subject]) -> Iterator[Paragraph]:
    notable = [each for each in others if each.has_evidence]
    told = [each for each in notable if _is_worse(each) and not each.is_tiny][:MOST_IN_FULL]
    yield from (Paragraph(headline(each)) for each in told)

    def kind(each: Subject) -> tuple[bool, bool, bool, Group]:
        return (
            each.is_tiny,
            not _is_worse(each),
            not is_shown(each.answer.evidence),
            each.answer.reference,
        )

    rest = sorted((each for each in notable if not any(each is one for one in told)), key=kind)
    for _, together in groupby(rest, lambda each: each.is_tiny):
        said = []
        for (_, better, only_overall, _), same in groupby(together, kind):
            # Last come those named by a clause, which would seem to run on into the next name.
            own = sorted(same, key=lambda each: each.words.label(each.answer.group).kind != "group")
            said.append(
                say(
                    "There is evidence that {groups} fared better overall than {others}."
                    if better and only_overall
                    else "There is evidence that {groups} fared better than {others}."
                    if better and not own[0].allowed_for
                    else "There is evidence that {groups} fared better than similar {others}."
                    if better
                    else "There is evidence that {groups} also fared worse overall than {others}."
                    if only_overall or not own[0].allowed_for
                    else "There is evidence that {groups} also fared worse than similar {others}.",
                    about=[who for each in own for who in each.about],
                    groups=listed(each.sides["group"] for each in own),
                    others=own[0].sides["others"],
                )
            )
            said += [_turned(each) for each in own if _is_turned(each)]
        yield Paragraph(sentences(*said))


def without_evidence(lead: Subject, every: Sequence[Subject]) -> Iterator[Paragraph]:
    """A protected column of which nothing else is said was asked about too."""
    result = lead.result
    told = {each.answer.group[0][0] for each in every if each.has_evidence or each is lead}
    tested = (each.answer.group[0][0] for each in every if each.answer.evidence == "not shown")
    by_age = ages.shown(result.get(AGE_CUTS))
    if rest := sorted({c for c in tested if c not in told and not (by_age and names_age(c))}):
        text = say(
            "Taking everyone together, any gap by {columns} could be chance. A real one is neither "
            "shown nor ruled out.",
            columns=lead.words.columns_in_prose(rest, "or"),
        )
        yield Paragraph(text)


def one_age_line(every: Sequence[Subject]) -> Iterator[Paragraph]:
    """Two wide bands can hide a gap that begins inside one, and nothing else has looked."""
    result = every[0].result
    if AGE_CUTS in result.stages or result.study.outcome.numeric:
        return
    shown = {each.answer.group[0][0] for each in every if each.has_evidence}
    way_on = "The Layoffs job tries several." if job_named(result.plan.job) is OTHER else None
    for each in result.study.groupings:
        if len(each.cuts) == 1 and names_age(each.name) and each.name not in shown:
            text = say(
                "Age was divided only at {age}, so a gap that begins at another age could be "
                "missed.",
                age=fixed(each.cuts[0]),
            )
            yield Paragraph(sentences(text, way_on))


def _is_turned(subject: Subject) -> bool:
    own = subject.answer
    opposite = (own.raw.value or 0) * (own.unexplained.value or 0) < 0
    return opposite and is_shown(own.evidence) and is_shown(own.raw_evidence)


def _turned(subject: Subject) -> Message:
    return say(
        "Before anything is allowed for, though, {group} fared worse."
        if (subject.answer.raw.value or 0) > 0
        else "Before anything is allowed for, though, {group} fared better.",
        about=subject.about,
        **subject.sides,
    )


def four_fifths(every: Sequence[Subject]) -> Iterator[Paragraph]:
    result, words = every[0].result, every[0].words
    rates, smallest = result.get(RATES), result.plan.reporting.smallest_cell
    # The rule is about yes or no. For an amount it only names those whom nothing else has.
    named = {e.answer.group for e in every if e.has_evidence and words.study.outcome.numeric}
    # Where a step loses a group, the bottom line is no warning about those who passed it.
    steps = result.get(STEPS)
    named |= {each.reference for each in (steps.entries if steps else ()) if each.loses}
    said: list[Message] = []
    tiny: list[Paragraph] = []
    below_mark: list[GroupRate] = []

    def entry(each: GroupRate) -> Message:
        group, ratio = words.group(each.group), ratio_cell(each, interval=False)
        return say("{group} ({ratio} times)", about=each.people, group=group, ratio=ratio)

    for table in rates.tables if rates else ():
        highest = table.of(table.highest)
        below = [e for e in table.groups if e.below_four_fifths and e.group not in named]
        if len(table.columns) > 1:
            below = [e for e in below if e.contrast and is_shown(e.contrast.evidence)]
            below = [e for e in below if not any((pair,) in named for pair in e.group)]
            below = sorted(below, key=lambda each: -each.people)[:MOST_COMBINED]
        named |= {each.group for each in below}
        for is_tiny in (False, True):
            if highest and (own := [e for e in below if (e.people < smallest) == is_tiny]):
                text = say(
                    "{highest} were {good} most often. The rate is under four-fifths of "
                    "theirs for {groups}."
                    if len(table.columns) == 1
                    else "Among combined groups, {highest} were {good} most often, and {groups} "
                    "are under four-fifths of their rate.",
                    about=Who(highest.people, highest.group),
                    highest=words.group(highest.group),
                    good=words.good,
                    groups=listed(map(entry, own)),
                )
                if is_tiny or highest.people < smallest:
                    tiny.append(Paragraph(text, "note"))
                else:
                    said.append(text)
                    below_mark += own
    if said:
        rule = (
            "US guidelines take that as a warning sign."
            if all(each.contrast and is_shown(each.contrast.evidence) for each in below_mark)
            else "US guidelines take that as a warning sign, though in a small group it can be "
            "chance."
        )
        of_age = any(names_age(column) for each in below_mark for column, _ in each.group)
        yield Paragraph(sentences(*said, rule, NOT_FOR_AGE if of_age else None))
    yield from tiny


def by_chance(every: Sequence[Subject]) -> Iterator[Paragraph]:
    answers = (each.answer for each in every)
    if any((a.evidence if is_shown(a.evidence) else a.raw_evidence) == "some" for a in answers):
        text = say(
            "With {count} groups compared, there is about a {share} chance that one shows “some "
            "evidence” even if all are treated alike.",
            one="Even if both groups are treated alike, there is about a {share} chance of finding "
            "“some evidence”.",
            count=fixed(len(every)),
            share=fixed(Number(every[0].result[ANSWER].by_chance, "percent", places=0)),
        )
        yield Paragraph(text, "note")


def unknown(every: Sequence[Subject]) -> Iterator[Paragraph]:
    words = every[0].words
    for each in every[0].result[ANSWER].unknown:
        about = [Who(each.side.people, group) for group in each.groups]
        values: dict[str, Any] = {
            "column": words.column(each.column),
            "own": spoken_level(words, each.side.level.value),
            "known": spoken_level(words, each.known.level.value),
            "decision": words.decision,
            "outcome": spoken(words),
        }
        size = say(
            "No group is known under {column} for {size}, who are compared with nobody.",
            about=about,
            otherwise=say(
                "Those with no known group under {column} are compared with nobody.",
                column=values["column"],
            ),
            size=words.counted(each.side.people),
            column=values["column"],
        )
        level = say(
            "Their average {decision} was {own}, against {known} for the rest."
            if words.study.outcome.numeric
            else "Of them, {own} were {outcome}, against {known} of the rest.",
            about=about,
            **values,
        )
        matters = any(
            s.answer.unknown_matters and s.answer.group[0][0] == each.column for s in every
        )
        caution = "Knowing their groups could change the answer." if matters else None
        yield Paragraph(sentences(size, level, caution), "warning" if matters else "note")
