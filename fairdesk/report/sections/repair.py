"""The proposed repair: who changes, and the audit before and after."""

from collections.abc import Iterator

from fairdesk.engine.methods.effects import Comparison
from fairdesk.engine.methods.repair import REPAIR, Change, Repair
from fairdesk.engine.result import Result
from fairdesk.engine.stats.measure import Measure
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph, Row, Section, Table
from fairdesk.report.charts.captions import UNSAID
from fairdesk.report.messages import Name, Vocabulary, fixed, listed, say, sentences
from fairdesk.report.numbers import Number, count, rate, remark
from fairdesk.report.sections.effects.phrases import (
    MOST_NAMED,
    blank_for,
    fewest,
    subpopulation_name,
)
from fairdesk.report.words import gap_style

MOST_COMPARED = 12
PLACES_IN_REPORT = 12

WHAT_IF = (
    "This is a what-if. It shows how large the problem is and where it lies, not that any one "
    "person was wronged, and changing real decisions by group may itself be unlawful."
)


def lead(repair: Repair, words: Vocabulary) -> Paragraph:
    study = words.study
    if not repair.changed:
        text = say(
            "No change of decisions is proposed: among {people} who can be compared, the gaps by "
            "{column} already meet the target, or no whole change would bring them nearer.",
            people=words.people,
            column=words.column(repair.column),
        )
        return Paragraph(text, "lead")
    raised = sum(each.raised for each in repair.groups)
    change = say(
        "Changing {count} of {all} ({share}) would bring the direct gaps by {column} within "
        "{target}: {raised} for the better and {lowered} for the worse."
        if repair.target
        else "Changing {count} of {all} ({share}) would close the direct gaps by {column}: "
        "{raised} for the better and {lowered} for the worse.",
        about=repair.changed,
        count=Number(repair.changed, "count", unit="decisions", singular="decision"),
        all=count(study.people),
        share=rate(repair.changed / study.people),
        column=words.column(repair.column),
        target=fixed(words.gap(repair.target)),
        raised=count(raised),
        lowered=count(repair.changed - raised),
    )
    alike = say(
        "A direct gap is one between {people} who are alike in {columns}.",
        people=words.people,
        columns=words.columns(repair.partition, most=MOST_NAMED),
    )
    total = say(
        "Total {decision} rises by {amount}."
        if repair.net_change >= 0
        else "Total {decision} falls by {amount}.",
        about=repair.changed,
        decision=words.decision,
        amount=words.amount(abs(repair.net_change)),
    )
    weighted = "The gaps use the survey weights, and what is counted is the rows of this file."
    text = sentences(
        change,
        "It would remove the indirect effect too." if repair.removes_indirect else None,
        total if study.outcome.numeric else None,
        alike if repair.partition else None,
        weighted if study.sample.survey is not None else None,
    )
    return Paragraph(text, "lead")


def _fewest_in(change: Change) -> int:
    return min(filter(None, (change.people, change.raised, change.lowered)))


def _row(change: Change, family: str, *cells: str | Number) -> Row:
    return Row(cells, _fewest_in(change), (family,))


def _group(repair: Repair, change: Change, words: Vocabulary) -> Name:
    return words.label(((repair.column, change.label),))


def group_table(repair: Repair, words: Vocabulary) -> Table:
    what = words.decision if words.study.outcome.numeric else words.good
    return Table(
        "Who changes",
        ("Group", "Better", "Worse", say("{x}, before", x=what), say("{x}, after", x=what)),
        tuple(
            _row(
                each,
                "repair",
                *(_group(repair, each, words), count(each.raised), count(each.lowered)),
                *(words.level(each.before), words.level(each.after)),
            )
            for each in repair.groups
        ),
    )


def place_table(repair: Repair, words: Vocabulary, most: int) -> Table:
    def line(each: Change) -> Row:
        who = subpopulation_name(repair.partition, each.values, words), _group(repair, each, words)
        return _row(each, "repair places", *who, count(each.raised), count(each.lowered))

    shown = repair.largest[:most]
    more = say("{few} of {all} are listed.", few=fixed(len(shown)), all=fixed(repair.places))
    return Table(
        "Where most decisions change",
        ("Among", "Group", "Better", "Worse"),
        tuple(map(line, shown)),
        more if repair.places > len(shown) else "",
    )


def _pairs(repair: Repair) -> list[tuple[Comparison, Comparison]]:
    """Before and after: the repaired column's largest groups first."""
    pairs = zip(repair.before.comparisons, repair.after.comparisons, strict=True)
    return sorted(pairs, key=lambda pair: (pair[0].column != repair.column, -pair[0].group_people))


def _gaps(pair: tuple[Comparison, Comparison]) -> dict[str, list[Measure]]:
    return {
        "Overall": [each.raw.gap for each in pair],
        "Direct": [each.direct.weighted.gap for each in pair],
        "Indirect": [each.indirect.effect for each in pair],
    }


def audit_chart(repair: Repair, words: Vocabulary) -> BarChart:
    pair = _pairs(repair)[0]
    group = words.group(pair[0].group)
    others = words.group(pair[0].against)
    return BarChart(
        say("Before and after: {group} against {others}", group=group, others=others),
        "The overall gap and its direct and indirect parts, as they are and in the what-if.",
        say("Gap (above zero where {group} are worse off)", group=group),
        gap_style(words.study.outcome),
        tuple(
            Bar(part, gap.value, gap.interval, series, False, fewest(pair[0]), blank=blank_for(gap))
            for part, gaps in _gaps(pair).items()
            for series, gap in zip(("Before", "After"), gaps, strict=True)
        ),
        keep_order=True,
        point=say(
            "The what-if takes the overall gap for {group} from {before:value} to {after:value}",
            about=fewest(pair[0]),
            otherwise=UNSAID,
            group=group,
            before=words.gap(pair[0].raw.gap),
            after=words.gap(pair[1].raw.gap),
        ),
    )


def audit_table(repair: Repair, words: Vocabulary) -> Table:
    pairs, rows = _pairs(repair), []
    for pair in pairs[:MOST_COMPARED]:
        group, people = words.label(pair[0].group), fewest(pair[0])
        for part, gaps in _gaps(pair).items():
            rows.append(Row((group, part, *(words.gap(x, blank_for(x)) for x in gaps)), people))
        met = (remark("yes" if each.direct.partition.all_above_tau else "no") for each in pair)
        rows.append(Row((group, "Worse off everywhere?", *met), people))
    note = say(
        "Both use the same graph. The last line for a group asks whether its gap passes the "
        "threshold in every subpopulation (Definition 1)."
    )
    more = say("{few} of {all} groups are listed.", few=fixed(MOST_COMPARED), all=fixed(len(pairs)))
    return Table(
        "The audit before and after",
        ("Group", "Gap", "Before", "After"),
        tuple(rows),
        sentences(note, more if len(pairs) > MOST_COMPARED else None),
    )


def caveats(repair: Repair, words: Vocabulary) -> Iterator[Paragraph]:
    own = [pair for pair in _pairs(repair) if pair[0].column == repair.column]
    if unmeasured := [before for before, _ in own if before.direct.weighted.gap.value is None]:
        text = say(
            "The direct gap cannot be measured for {groups}, so nothing shows whether this repair "
            "closes it.",
            groups=listed((words.group(each.group) for each in unmeasured), most=MOST_NAMED),
        )
        yield Paragraph(text, "warning")
    grown = [before for before, after in own if _grew(before, after)]
    if grown and not repair.removes_indirect:
        text = say(
            "Closing the direct gaps this way widens the indirect effect on {groups}. The repair "
            "can be asked to remove that too.",
            groups=listed((words.group(each.group) for each in grown), most=MOST_NAMED),
        )
        yield Paragraph(text, "warning")
    if repair.unmet:
        text = say(
            "No whole number of changes meets the target exactly for {count} of the gaps. Some of "
            "those are rounded up and some down, so that they cancel on average.",
            count=fixed(repair.unmet),
        )
        yield Paragraph(text, "note")


def _grew(before: Comparison, after: Comparison) -> bool:
    old, new = before.indirect.effect.interval, after.indirect.effect.value
    return old is not None and new is not None and new > max(old[1], 0)


def workings(repair: Repair, words: Vocabulary, places: int) -> Iterator[Block]:
    yield from caveats(repair, words)
    if repair.changed:
        yield audit_chart(repair, words)
        yield group_table(repair, words)
        yield audit_table(repair, words)
        yield place_table(repair, words, places)


def _build(result: Result) -> list[Block]:
    repair, words = result.get(REPAIR), Vocabulary.of(result)
    if repair is None:
        return []
    return [lead(repair, words), Paragraph(WHAT_IF), *workings(repair, words, PLACES_IN_REPORT)]


def _summary(result: Result) -> list[Paragraph]:
    repair = result.get(REPAIR)
    if repair is None:
        return []
    return [Paragraph(sentences("A what-if.", lead(repair, Vocabulary.of(result)).text))]


SECTIONS: tuple[Section, ...] = (
    Section(
        "repair",
        "Repair: a what-if",
        _build,
        _summary,
        method=(
            "In each subpopulation, the repair moves the groups' rates to within the target of "
            "the reference's by the fewest changes, which mostly fall on the smaller group. Gaps "
            "in either direction are closed, since closing one side alone would tilt the table. "
            "Those nearest the other decision change first. A numeric decision moves by the same "
            "amount for everyone of a group in a subpopulation.",
            "To remove the indirect effect, whole subpopulations are also moved towards the "
            "overall rate, by the fewest changes that cancel it.",
        ),
    ),
)
