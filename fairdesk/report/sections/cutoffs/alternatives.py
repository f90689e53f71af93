"""Other cut-offs and other weights, as disparity against validity."""

from collections.abc import Iterator

from fairdesk.engine.methods.cutoffs.model import Alternatives, Cutoffs, Option
from fairdesk.report.blocks import Block, Cell, Cloud, Paragraph, Row, ScatterChart, Table, details
from fairdesk.report.messages import Message, Vocabulary, Who, fixed, listed, say, sentences
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.cutoffs.curves import cut_text

LEADING_ROWS = 6
UNKNOWN = (
    "Validity is unknown: without an actual outcome, nothing says whether another cut-off or "
    "other weights would pick people as well. A smaller gap alone does not make one better."
)
NOT_SOUGHT = (
    "No alternative was sought: no group here is clearly behind its reference at this cut-off, or "
    "there are too few people to choose on one half and check on the other."
)


def blocks(found: Cutoffs, words: Vocabulary, column: str) -> Iterator[Block]:
    search = next((each for each in found.alternatives if each.group[0][0] == column), None)
    if not found.has_outcome:
        yield Paragraph(UNKNOWN, "warning")
    if search is None:
        yield Paragraph(NOT_SOUGHT)
        return
    if found.has_outcome:
        yield Paragraph(_verdict(found, search, words), "lead")
        yield from details([_chart(found, search, words)], search.verdict != "better")
    yield from details([_table(found, search, words)], found.has_outcome or not found.parts)


def _about(found: Cutoffs, search: Alternatives) -> tuple[Who, ...]:
    return tuple(Who(found.of(each).people, each) for each in (search.group, search.reference))


def _named(option: Option, found: Cutoffs, words: Vocabulary) -> Message:
    if option.cut is not None:
        return say("a cut-off of {cut}", cut=cut_text(option.cut))
    return _weights(option, found, words)


def _weights(option: Option, found: Cutoffs, words: Vocabulary) -> Message:
    return listed(
        say("{part} {weight}", part=words.column(p), weight=fixed(Number(w, "percent", places=0)))
        for p, w in zip(found.parts, option.weights, strict=True)
    )


def _verdict(found: Cutoffs, search: Alternatives, words: Vocabulary) -> Message:
    about, group = _about(found, search), words.group(search.group)
    if search.chosen is None:
        return say(
            "No alternative was found. On the half of the data that chooses, none of the {tried} "
            "tried narrowed the gap for {group} without being less valid or setting another group "
            "back. A different score might.",
            about=about,
            tried=fixed(len(search.options)),
            group=group,
        )
    now, chosen = search.current, search.options[search.chosen]
    return say(
        "There is a less discriminatory alternative: {option}. On the half of the data that did "
        "not choose it, the impact ratio of {group} goes from {ratio_now} to {ratio}, and validity "
        "from {validity_now} to {validity}."
        if search.verdict == "better"
        else "No alternative is confirmed. The most promising was {option}. On the half of the "
        "data that did not choose it, the impact ratio of {group} goes from {ratio_now} to "
        "{ratio} and validity from {validity_now} to {validity}, which is not enough to be sure "
        "that it is both fairer and as valid.",
        about=about,
        option=_named(chosen, found, words),
        group=group,
        ratio_now=Number(now.impact_ratio, "ratio"),
        ratio=Number(chosen.impact_ratio, "ratio"),
        validity_now=rate(now.validity),
        validity=rate(chosen.validity),
    )


def _chart(found: Cutoffs, search: Alternatives, words: Vocabulary) -> ScatterChart:
    def cloud(title: str, options: list[Option], marked: bool = False) -> Cloud:
        known = [(o.impact_ratio, o.validity) for o in options if o.impact_ratio is not None]
        xs, ys = tuple(x for x, _ in known), tuple(y or 0.0 for _, y in known)
        return Cloud(title, xs, ys, marked=marked)

    chosen = [] if search.chosen is None else [search.options[search.chosen]]
    clouds = (
        cloud("Other cut-offs", [each for each in search.options if each.cut is not None]),
        cloud("Other weights", [each for each in search.options if each.cut is None]),
        cloud("In use", [search.current], True),
        cloud("Better" if search.verdict == "better" else "Most promising", chosen, True),
    )
    title = say(
        "Disparity against validity for {group}: higher, and nearer to 1, is better",
        about=_about(found, search),
        group=words.group(search.group),
    )
    return ScatterChart(
        title,
        "A point for each way of deciding, on the half of the data that chose none of them.",
        say("Impact ratio (1 is equal rates)"),
        "Validity: share rightly decided",
        "ratio",
        "percent",
        tuple(each for each in clouds if each.xs),
        personal=False,
    )


def _table(found: Cutoffs, search: Alternatives, words: Vocabulary) -> Table:
    weighted = [each for each in search.options if each.cut is None]
    weighted.sort(key=lambda each: abs(1 - (each.impact_ratio or 0)))
    now = say(
        "In use: {option}", option=(_weights if weighted else _named)(search.current, found, words)
    )
    # Counts at neighbouring cut-offs could be subtracted, so those are left to the curve.
    named = [(now, search.current), *((_named(each, found, words), each) for each in weighted)]
    if not weighted and search.chosen is not None:
        named += [(_named(each, found, words), each) for each in [search.options[search.chosen]]]
    people, rows = min(who.people for who in _about(found, search)), []
    for title, option in named:
        cells: list[Cell] = [title, *map(count, option.selected)]
        cells.append(Number(option.impact_ratio, "ratio", blank="–"))
        cells.append(Number(option.validity, "percent", blank="unknown"))
        rows.append(Row(tuple(cells), people, emphasised=option is search.current))
    sides = (
        say("{group} {good}", group=words.label(each), good=words.good)
        for each in (search.group, search.reference)
    )
    note = sentences(
        "Other weights fill as many places as now, and one rule applies to every group."
        if weighted
        else "Name the score's parts in Set-up to try other weights too.",
        "The parts are on different scales, so each is first divided by its spread."
        if found.standardised
        else None,
        "Counts are of everyone; the ratio and validity are from the half that chose nothing."
        if found.has_outcome
        else None,
    )
    header = ("Way of deciding", *sides, "Impact ratio", "Validity")
    return Table("The ways that were tried", header, tuple(rows), note).leading_with(LEADING_ROWS)
