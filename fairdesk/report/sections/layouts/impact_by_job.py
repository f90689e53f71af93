"""The adverse-impact figures for each job and step, which the Uniform Guidelines ask for."""

from collections.abc import Iterator

from fairdesk.engine.methods.rates.selection import GroupRate
from fairdesk.engine.methods.steps.impact import AdverseImpact, JobStep
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Block, Cell, Paragraph, Row, Table
from fairdesk.report.messages import Message, Name, Vocabulary, category, name, say, sentences
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.rates import four_fifths
from fairdesk.report.sections.rates.groups import NOT_COMPARED
from fairdesk.report.sections.rates.phrases import heads, weighting


def is_flagged(each: GroupRate) -> bool:
    return bool(each.below_four_fifths and each.contrast and is_shown(each.contrast.evidence))


def blocks(impact: AdverseImpact, column: str, words: Vocabulary) -> Iterator[Block]:
    """For one protected column."""
    entries = [each for each in impact.entries if each.table.columns == (column,)]
    if len(entries) < 2:
        return
    cells = [(entry, each) for entry in entries for each in entry.table.groups if not each.unknown]
    flagged = [pair for pair in cells if is_flagged(pair[1])]
    if flagged:
        title = say("Below four-fifths and significant, by {column}", column=words.column(column))
        yield _table(title, impact, flagged, words)
        yield Paragraph(
            "Each of these is tested by itself, as is usual in this layout. Among many jobs, steps "
            "and groups, some will be chance.",
            "note",
        )
    else:
        text = say(
            "By {column}, no job or step has a rate that is both below four-fifths and "
            "significantly lower.",
            column=words.column(column),
        )
        yield Paragraph(text, "lead")
    title = say("Every job and step, by {column}", column=words.column(column))
    yield _table(title, impact, cells, words)


def _job(impact: AdverseImpact, entry: JobStep) -> Name | str:
    return "All" if entry.job is None else category(((impact.column or "", entry.job),))


def _table(
    title: Message, impact: AdverseImpact, cells: list[tuple[JobStep, GroupRate]], words: Vocabulary
) -> Table:
    stepped = any(each.step for each in impact.entries)
    rows = []
    for entry, each in cells:
        test = each.contrast
        tests = (Number(test.p, "p", blank="–"), count(test.shortfall)) if test else ()
        own: tuple[Cell, ...] = (
            *[_job(impact, entry)] * bool(impact.column),
            *[name(entry.step) if entry.step else "Whole process"] * stepped,
            category(each.group),
            *(count(each.people), count(each.favourable), rate(each.rate.value)),
            four_fifths.ratio_cell(each, interval=False),
            four_fifths.mark_cell(each),
            *(tests or (NOT_COMPARED,) * 2),
        )
        highest = entry.table.of(entry.table.highest)
        people = min(each.people, highest.people if highest else each.people)
        families = (f"{entry.job} {entry.step}", f"{each.group} {entry.step}")
        rows.append(Row(own, people, families, is_flagged(each), worse=is_flagged(each)))
    where = [words.column(impact.column)] if impact.column else []
    outcome = "Got through" if stepped else say("{good}", good=words.good)
    header = (*where, *["Step into"] * stepped, "Group", heads(words), outcome, "Rate")
    note = sentences(
        "Each group is compared with the one whose rate is highest in that job and step. The "
        "shortfall is how many more would have got through at the two groups' pooled rate.",
        weighting(words),
    )
    return Table(
        title, (*header, "Impact ratio", say("4/5 mark"), "p", "Shortfall"), tuple(rows), note
    )
