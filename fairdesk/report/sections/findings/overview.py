"""What the search adds to the answer, its warnings, the split of each gap, and its limits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.methods.findings.model import Decomposition, Detectable, Simpson
from fairdesk.engine.notices import Notice
from fairdesk.engine.result import Result
from fairdesk.engine.stats.measure import Measure
from fairdesk.report.blocks import Block, Paragraph, Row, Table
from fairdesk.report.messages import Message, Vocabulary, Who, fixed, listed, say, sentences
from fairdesk.report.numbers import Number, count
from fairdesk.report.sections.findings.sentences import (
    about,
    against_label,
    compared_with,
    is_hidden,
)
from fairdesk.report.sections.outcomes import adding_up, spoken
from fairdesk.report.sections.rates.phrases import heads

T = TypeVar("T", Decomposition, Detectable)

LEADING_GROUPS, MOST_GROUPS = 12, 300
MOST_NAMED = 4


def addition(result: Result) -> Paragraph:
    """What the search adds to the answer. It is no verdict of its own."""
    output, words = result[FINDINGS], Vocabulary.of(result)
    purpose = (
        "The answer compares whole groups. This search looks for gaps that those totals hide: in a "
        "part of the data, in a combination of groups, or behind another column."
    )
    added = [each for each in output.findings if is_hidden(each) or each.kind == "proxy"]
    lacks = {each.lack for each in output.detectable}
    if added:
        smallest = result.plan.reporting.smallest_cell
        named = (f for f in added if min(who.people for who in about(f)) >= smallest)
        groups = list(dict.fromkeys(each.group for each in named))
        said = say(
            "It adds {count} such gaps, which fall on {groups}."
            if groups
            else "It adds {count} such gaps.",
            one="It adds one such gap, which falls on {groups}." if groups else "It adds one.",
            count=fixed(len(added)),
            groups=listed(map(words.group, groups), most=MOST_NAMED),
        )
    elif output.findings:
        said = say("It shows how the gaps between whole groups arise, and singles out no part.")
    elif lacks == {"outcomes"}:
        said = say(
            "Too few {people} were {outcome} for it to tell, so a gap of any size could be hidden.",
            people=words.people,
            outcome=spoken(words),
        )
    elif not any(each.overall for each in output.detectable):
        said = say(
            "Too few {people} can be compared for it to tell, so any gap could be hidden.",
            people=words.people,
        )
    else:
        said = say(
            "It adds no further gap. Its bar is high, to allow for all that it tries, so this "
            "takes nothing away from the answer and clears nobody."
        )
    return Paragraph(sentences(purpose, said))


def giveaways(result: Result) -> list[Notice]:
    """Columns that may restate the decision, and so swallow every direct gap."""
    return [each for each in result.study.notices if each.offer == "ignore" and each.column]


def warnings(result: Result, group: Group = ()) -> list[Paragraph]:
    """About one group, or about all."""
    output, words = result[FINDINGS], Vocabulary.of(result)
    texts = [_simpson(each, words) for each in output.simpson if group in ((), each.group)]
    shares: dict[tuple[str, str], float] = {}
    for copy in (each for each in output.near_copies if group in ((), each.group)):
        pair = (copy.column, copy.group[0][0])
        shares[pair] = max(shares.get(pair, 0), copy.share)
    texts += [
        say(
            "The column {column} is close to a copy of {protected}: it tells the group of {share} "
            "of {people}. Allowing for it would leave them nobody to be compared with, and could "
            "hide a real gap.",
            about=result.study.people,
            column=words.column(column),
            protected=words.column(protected),
            share=Number(share, "percent", places=0),
            people=words.people,
        )
        for (column, protected), share in shares.items()
    ]
    return [Paragraph(text, "warning") for text in texts]


def decomposition_blocks(result: Result) -> list[Block]:
    words, splits = Vocabulary.of(result), result[FINDINGS].decomposition
    if not splits:
        return []

    def row(split: Decomposition) -> Row:
        parts = (split.explained, split.proxy, split.direct)
        cells = [words.gap(part, "cannot be measured") for part in parts]
        if None not in (part.value for part in (split.raw, *parts)):
            # The last two together are the answer's figure, and must round as that does.
            left = Measure((split.proxy.value or 0) + (split.direct.value or 0))
            [explained] = adding_up(words, split.raw, [split.explained.value or 0], left)
            [proxy] = adding_up(words, left, [split.proxy.value or 0], split.direct)
            cells[:2] = replace(cells[0], value=explained), replace(cells[1], value=proxy)
        if split.explained.interval == (0, 0):
            cells[0] = words.gap(0)
        if split.proxy.interval == (0, 0):
            cells[1] = words.gap(0)
        families = (split.group[0][0],) if len(split.group) == 1 else ()
        people = min(split.people, result.study.people - split.people)
        names = words.label(split.group), against_label(split.against, words)
        return Row((*names, words.gap(split.raw), *cells), people, families)

    introduction = (
        "The whole gap has three parts. One is accounted for by what the answer allows for. One "
        "runs through columns that have not been accepted as fair. The last is left even between "
        "people alike in every column that was searched. The last two together are the answer's "
        "unexplained gap. Above zero, the group is worse off."
    )
    header = (
        "Group",
        "Compared with",
        "Whole gap",
        "Accounted for",
        "Through other columns",
        "Between like people",
    )
    note = sentences(
        say("Brackets hold the range in which the true figure probably lies (95% interval)."),
        _capped(len(splits)),
    )
    echoes = [
        Paragraph(
            say(
                "{group} fared worse only because many of them are also {others}, so their gap is "
                "no finding of its own.",
                about=each.people,
                group=words.group(each.group),
                others=words.group(each.echoes),
            )
        )
        for each in splits
        if each.echoes
    ]
    table = Table("Each group's gap, split", header, _arranged(splits, row, result), note)
    return [Paragraph(introduction), table, *echoes]


def detectable_blocks(result: Result) -> list[Block]:
    output, words = result[FINDINGS], Vocabulary.of(result)
    lacking = {
        "outcomes": say("too few were {outcome}", outcome=spoken(words)),
        "comparable": "too few are alike",
    }

    def row(limit: Detectable) -> Row:
        blank = lacking.get(limit.lack or "", "too few to tell")
        gaps = (words.gap(gap, blank) for gap in (limit.overall, limit.in_context))
        cells = (words.label(limit.group), against_label(limit.against, words), count(limit.people))
        return Row((*cells, *gaps), limit.people, (limit.group[0][0],))

    introduction = say(
        "The search made {count} comparisons. It would find a gap between like people of the size "
        "below about four times in five. A smaller one may well be there unseen, so its silence "
        "about a group clears nobody.",
        count=fixed(output.candidates),
    )
    people = heads(words)
    header = ("Group", "Compared with", people, "In the whole table", "In a tenth of the table")
    rows = _arranged(output.detectable, row, result)
    table = Table(
        "The smallest gap that would be found", header, rows, _capped(len(output.detectable))
    )
    return [Paragraph(introduction), *([table] if rows else [])]


def _arranged(items: Sequence[T], row: Callable[[T], Row], result: Result) -> tuple[Row, ...]:
    """Groups with findings first, then by name: a ranking would tell a withheld row's figure."""
    found = {each.group for each in result[FINDINGS].findings}
    largest = sorted(items, key=lambda each: (each.group not in found, -each.people))[:MOST_GROUPS]
    shown = {each.group for each in largest[:LEADING_GROUPS]}
    named = sorted(largest, key=lambda each: (each.group not in found, each.group))
    return tuple(replace(row(each), detail=each.group not in shown) for each in named)


def _capped(groups: int) -> str:
    if groups <= MOST_GROUPS:
        return ""
    return say(
        "The {most} largest of {all} groups are listed.", most=fixed(MOST_GROUPS), all=fixed(groups)
    )


def _simpson(warning: Simpson, words: Vocabulary) -> Message:
    total, within = warning.total.value or 0, warning.within.value or 0
    turn = say(
        "Overall, {group} are {total} worse off than {others}. But among those with the same "
        "{column} they are {within} better off on average, and better off in {turned} of {parts} "
        "cases."
        if total > 0
        else "Overall, {group} are {total} better off than {others}. But among those with the same "
        "{column} they are {within} worse off on average, and worse off in {turned} of {parts} "
        "cases.",
        about=Who(warning.people, warning.group),
        group=words.group(warning.group),
        others=compared_with(warning.against, words),
        column=words.column(warning.column),
        total=words.gap(abs(total)),
        within=words.gap(abs(within)),
        turned=fixed(warning.reversed_in),
        parts=fixed(warning.strata),
    )
    doubt = None if warning.within.excludes_zero else "That turn could be chance."
    return sentences(
        turn, doubt, "A total that points the other way from its parts is called Simpson's paradox."
    )
