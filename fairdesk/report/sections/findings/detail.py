"""One finding in full: who, where, how large, how it arises and how sure it is."""

from collections.abc import Iterator

from fairdesk.engine.methods.adjustment.sides import Side
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.methods.findings.model import Finding
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph, Row, Table, details
from fairdesk.report.messages import Message, Value, Vocabulary, name, say, sentences
from fairdesk.report.numbers import Number, count, remark, times
from fairdesk.report.sections.findings.sentences import (
    about,
    against_label,
    fewest,
    finding_key,
    finding_sentence,
    is_hidden,
    sides,
)
from fairdesk.report.sections.outcomes import level_title, spoken, spoken_count, spoken_level
from fairdesk.report.sections.rates.phrases import heads
from fairdesk.report.words import level_style

RAREST = 0.001


def opening(finding: Finding, result: Result) -> list[Block]:
    words = Vocabulary.of(result)
    return [
        Paragraph(finding_sentence(finding, words), "lead"),
        Paragraph(sentences(*_size(finding, words))),
    ]


def note(finding: Finding, result: Result) -> list[Block]:
    if not (text := dict(result.plan.reporting.notes).get(finding_key(finding))):
        return []
    return [Paragraph(say("Analyst's note: {note}", about=about(finding), note=name(text)))]


def evidence(finding: Finding, result: Result) -> list[Block]:
    words, single = Vocabulary.of(result), len(finding.channels) == 1
    return [
        _levels_chart(finding, words),
        *details([_channels_table(finding, result, words)] if finding.channels else [], single),
        *details([_counts_table(finding, words)]),
        *(Paragraph(text, "note") for text in _cautions(finding, result, words)),
    ]


def is_unreviewed(column: str, result: Result) -> bool:
    return result.plan.role(column) in (None, "unreviewed")


def _size(finding: Finding, words: Vocabulary) -> Iterator[Message]:
    who = about(finding)
    if finding.gap.interval:
        yield say(
            "The evidence is strong, and the true figure is probably in the range {gap:range}."
            if finding.gap.excludes_zero and is_hidden(finding)
            # A whole group's grade is the answer's to give.
            else "The true figure is probably in the range {gap:range}."
            if finding.gap.excludes_zero
            else "The evidence rests on where people rank, which a few extreme amounts cannot "
            "sway. The gap in averages is less sure: {gap:range}.",
            about=who,
            gap=words.gap(finding.gap),
        )
    if finding.kind != "explained" and (finding.shortfall or 0) >= 1:
        yield say(
            "Without this gap, {more:about} more of these {size} would have been {good}.",
            about=who,
            otherwise=name(""),
            more=count(round(finding.shortfall or 0)),
            size=words.counted(finding.members.people),
            good=words.good,
        )
    if finding.context and finding.elsewhere and finding.elsewhere.interval:
        yield say("Elsewhere their gap is {gap}.", about=who, gap=words.gap(finding.elsewhere))
    if (versus := finding.against_references) and versus.value is not None:
        yield say(
            "Against {references} alone, the whole gap is {gap}.",
            about=who,
            references=words.group(finding.references),
            gap=words.gap(versus),
        )
    if finding.offset:
        yield say("Other columns work in their favour, and hide this in the totals.", about=who)


def _cautions(finding: Finding, result: Result, words: Vocabulary) -> Iterator[Message]:
    who = about(finding)
    if finding.context:
        yield say(
            "A gap that a search picks out tends to look larger than it is. Allowing for that, "
            "this one is at least {least}."
            if finding.at_least
            else "A gap that a search picks out tends to look larger than it is, and the range "
            "above does not allow for that.",
            about=who,
            least=words.gap(finding.at_least),
        )
    if finding.e_value:
        yield say(
            "Could something that is not in the data account for it? To remove the whole gap, it "
            "would have to be {ratio} times as common among {others} as among {group}, and also "
            "make a good outcome {ratio} times as likely. If both were {doubt} times, what was "
            "left could be chance. (The first figure is called the E-value.)",
            about=who,
            ratio=times(finding.e_value.to_remove),
            doubt=times(finding.e_value.to_doubt),
            **sides(finding, words),
        )
    near = (each for each in result[FINDINGS].near_copies if each.group[0] in finding.group)
    if (copies := list(dict.fromkeys(each.column for each in near))) and finding.kind == "direct":
        yield say(
            "For many {people}, {columns} all but tells their group, so they have nobody like them "
            "in the other group. This gap is measured among the rest.",
            about=who,
            people=words.people,
            columns=words.columns(copies, "or"),
        )
    yield say(
        "If there were no such gap, under one search in a thousand would turn up one this clear."
        if finding.p < RAREST
        else "If there were no such gap, {share:about} of searches would turn up one this clear.",
        about=who,
        share=Number(finding.p, "percent"),
    )


def _levels_chart(finding: Finding, words: Vocabulary) -> BarChart:
    def bar(label: Value, level: Number, own: bool = False) -> Bar:
        who = say("{who}", who=label)
        return Bar(who, level.value, level.interval, "", own, fewest(finding), worse=own)

    bars = [
        bar(words.label(finding.group), spoken_level(words, finding.members.level), True),
        bar(against_label(finding.against, words), spoken_level(words, finding.others.level)),
    ]
    if finding.comparable is not None:
        label = say("The same {people} without the gap (estimated)", people=words.people)
        bars.insert(1, bar(label, spoken_level(words, finding.comparable)))
    title = say(
        "How {group} and {others} fared where {where}"
        if finding.context
        else "How {group} and {others} fared",
        about=about(finding),
        **sides(finding, words),
    )
    style = level_style(words.study.outcome)
    return BarChart(title, "The two sides of this finding.", level_title(words), style, tuple(bars))


def _channels_table(finding: Finding, result: Result, words: Vocabulary) -> Table:
    def role(column: str) -> str:
        if is_unreviewed(column, result):
            return "Not yet decided"
        return "Accepted" if column in result.plan.justified else "Marked as no fair basis"

    rows = tuple(
        Row(
            (
                words.column(e.column),
                remark(role(e.column)),
                words.gap(e.part, "cannot be separated"),
            ),
            fewest(finding),
            groups=(finding.group, finding.against),
        )
        for e in finding.channels
    )
    note = (
        "Only the main columns are listed, each measured by itself, so they are not a full split."
    )
    return Table("What the gap runs through", ("Column", "Fair basis?", "Its part"), rows, note)


def _counts_table(finding: Finding, words: Vocabulary) -> Table:
    counted = not words.study.outcome.numeric

    def row(label: Value, side: Side) -> Row:
        hits = [spoken_count(words, side)] * counted
        cells = (label, count(side.people), *hits, spoken_level(words, side.level))
        return Row(cells, side.people, ("context",))

    hits = [say("{outcome}", outcome=spoken(words))] * counted
    header = ("Who", heads(words), *hits, level_title(words))
    own = row(words.label(finding.group), finding.members)
    return Table(
        "Who was counted", header, (own, row(against_label(finding.against, words), finding.others))
    )
