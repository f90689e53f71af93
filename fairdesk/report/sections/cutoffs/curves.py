"""Each group's rates as the cut-off moves."""

from collections.abc import Sequence
from typing import Literal

from fairdesk.engine.methods.cutoffs.model import Cutoffs, GroupScores
from fairdesk.report.blocks import Bar, Cell, CurveChart, Row, Table
from fairdesk.report.messages import Message, Name, Vocabulary, Who, fixed, say, sentences
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.rates.phrases import heads, label, ratio_number, weighting

Rate = Literal["rate", "impact_ratio", "false_positive_rate", "false_negative_rate"]
FOUR_FIFTHS = 0.8
MOST_LINES = 4


def of_column(found: Cutoffs, column: str) -> list[GroupScores]:
    """The reference first, and then by size."""
    own = (each for each in found.groups if each.group[0][0] == column)
    return sorted(own, key=lambda each: (each.group != each.reference, -each.people))


def leading(found: Cutoffs, column: str = "") -> GroupScores | None:
    """The group that lacks most places at the cut-off in use."""
    known = {each.group: each.at[found.current].rate for each in found.groups}
    groups = of_column(found, column) if column else found.groups
    compared = (g for g in groups if g.group != g.reference and g.reference in known)
    return max(
        compared, key=lambda g: (known[g.reference] - known[g.group]) * g.people, default=None
    )


def cut_text(cut: float) -> Name:
    return fixed(Number(cut, "decimal", places=len(f"{cut:.4f}".rstrip("0").split(".")[1])))


def rule(found: Cutoffs, cut: float, words: Vocabulary) -> Message:
    return say(
        "Those whose {score} is {cut} or more are {upper}.",
        score=words.column(found.score),
        cut=cut_text(cut),
        upper=words.good if found.higher_is_better else words.bad,
    )


def in_use(found: Cutoffs, words: Vocabulary) -> Message:
    matches = say(
        "That is the cut-off in use: it gives every decision in the table."
        if found.agreement > 1 - 1e-12
        else "That cut-off is taken as the one in use. It gives {share} of the actual decisions.",
        about=words.study.people,
        share=rate(min(found.agreement, 0.999)),
    )
    return sentences(rule(found, found.cuts[found.current], words), matches)


def at_cut(found: Cutoffs, own: GroupScores, place: int, words: Vocabulary) -> Message:
    theirs, ratio = found.of(own.reference), own.at[place].impact_ratio
    return say(
        "{own} of {group} are {good}, against {theirs} of {others}."
        if ratio is None
        else "{own} of {group} are {good}, against {theirs} of {others}: an impact ratio of "
        "{ratio}, which is under four-fifths."
        if ratio < FOUR_FIFTHS - 1e-12
        else "{own} of {group} are {good}, against {theirs} of {others}: an impact ratio of "
        "{ratio}.",
        about=(Who(own.people, own.group), Who(theirs.people, theirs.group)),
        own=rate(own.at[place].rate),
        theirs=rate(theirs.at[place].rate),
        group=words.group(own.group),
        others=words.group(theirs.group),
        good=words.good,
        ratio=ratio_number(ratio),
    )


def titles(found: Cutoffs, words: Vocabulary) -> dict[Rate, Message]:
    every: dict[Rate, Message] = {
        "rate": say("Share {good}", good=words.good),
        "impact_ratio": say("Impact ratio"),
    }
    if found.has_outcome:
        every["false_positive_rate"] = say("Wrongly {bad}", bad=words.bad)
        every["false_negative_rate"] = say("Wrongly {good}", good=words.good)
    return every


def coarse(found: Cutoffs, groups: Sequence[GroupScores], smallest: int) -> list[int]:
    """Cut-offs far enough apart that subtracting two of them gives no small count away."""
    last = [each.people if found.higher_is_better else 0 for each in groups]
    end = [each.people - first for each, first in zip(groups, last, strict=True)]
    places = []
    for place in range(len(found.cuts)):
        counts = [each.at[place].selected for each in groups]
        steps = (abs(a - b) for other in (last, end) for a, b in zip(counts, other, strict=True))
        if not any(0 < step < smallest for step in steps):
            places.append(place)
            last = counts
    return places


def chart(
    found: Cutoffs,
    groups: Sequence[GroupScores],
    kind: Rate,
    words: Vocabulary,
    places: Sequence[int],
    marker: int | None = None,
) -> CurveChart:
    is_ratio, title = kind == "impact_ratio", titles(found, words)[kind]
    drawn = [each for each in groups if not is_ratio or each.group != each.reference]
    bars = tuple(
        Bar(
            "",
            getattr(each.at[place], kind),
            series=words.label(each.group),
            people=each.people,
            at=found.cuts[place],
        )
        for each in drawn[:MOST_LINES]
        for place in places
    )
    return CurveChart(
        say("{rate}, at each cut-off", rate=title),
        "A line for each group, which shows how its figure moves with the cut-off.",
        title,
        "ratio" if is_ratio else "percent",
        bars,
        (("Four-fifths", FOUR_FIFTHS),) * is_ratio,
        x_axis=say("Cut-off for {score}", score=words.column(found.score)),
        x_style="amount",
        marker=found.cuts[found.current if marker is None else marker],
        marker_label="Cut-off",
    )


def table(found: Cutoffs, groups: Sequence[GroupScores], place: int, words: Vocabulary) -> Table:
    kinds, rows = titles(found, words), []
    for each in groups:
        at = each.at[place]
        cells: list[Cell] = [label(words, each.group, each.reference), count(each.people)]
        cells += [
            ratio_number(at.impact_ratio)
            if kind == "impact_ratio"
            else Number(getattr(at, kind), "percent", blank="–")
            for kind in kinds
        ]
        under = at.impact_ratio is not None and at.impact_ratio < FOUR_FIFTHS - 1e-12
        rows.append(Row(tuple(cells), each.people, ("everyone",), worse=under))
    note = sentences(
        "The impact ratio is the group's share over the reference's.",
        "A rate of mistakes is a share of those who merited the other outcome."
        if found.has_outcome
        else "Without an actual outcome, the rates of mistakes are unknown.",
        weighting(words),
    )
    title = say("At a cut-off of {cut}", cut=cut_text(found.cuts[place]))
    return Table(title, ("Group", heads(words), *kinds.values()), tuple(rows), note)
