"""The table of every group against its reference."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from fairdesk.engine.methods.adjustment.sides import Side
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.pools import AGE_CUTS
from fairdesk.engine.stats.evidence import Grade, is_shown
from fairdesk.report.blocks import Cell, Row, Table
from fairdesk.report.messages import fixed, say, sentences
from fairdesk.report.numbers import Number, count, remark
from fairdesk.report.sections.answer.selection import age_between_bands
from fairdesk.report.sections.answer.subject import Subject
from fairdesk.report.sections.outcomes import clear_of_zero, level_title, spoken_level
from fairdesk.report.sections.pools import ages
from fairdesk.report.sections.rates.phrases import heads, label

LEADING_ROWS = 14
NOTHING = remark("–")
GRADES: dict[Grade, str] = {
    "strong": "Strong",
    "some": "Some",
    "not shown": "Not shown: could be chance",
    "cannot tell": "Cannot tell",
}


def _graded(evidence: Grade, worse: bool) -> Number:
    side = " evidence: worse off" if worse else " evidence: better off"
    return remark(GRADES[evidence] + side * is_shown(evidence))


def _age_found(subject: Subject, gap_columns: int) -> Iterator[Row]:
    """Or someone who read only the table would miss the finding that the answer opens with."""
    result, words = subject.result, subject.words
    if words.study.outcome.numeric or not (cut := age_between_bands(result)):
        return
    cuts, worse = result[AGE_CUTS], cut.test.shortfall > 0
    cells: tuple[Cell, ...] = (
        say("Aged {age} and over, against everyone younger", age=fixed(cut.age)),
        count(cut.test.people[0]),
        spoken_level(words, cut.test.rates[0]),
        remark("see above"),
        *[NOTHING] * (gap_columns - 1),
        _graded(cut.evidence, worse),
    )
    yield Row(cells, ages.fewest(cuts, cuts.cuts.index(cut)), emphasised=worse, worse=worse)


def group_table(every: Sequence[Subject]) -> Table:
    words, answer = every[0].words, every[0].result[ANSWER]
    adjusted = any(each.allowed_for for each in every)
    shares = any(each.answer.raw_share for each in every)
    by_group = {each.answer.group: each for each in every}
    large = sorted(every, key=lambda each: (not each.has_evidence, -each.answer.own.people))
    leading = {each.answer.group for each in large[:LEADING_ROWS]}

    def counted(title: Cell, side: Side) -> tuple[Cell, ...]:
        return title, count(side.people), spoken_level(words, side.level.value)

    header: list[str] = ["Group", heads(words), level_title(words), "Gap"]
    header += ["Gap in per cent"] * shares + ["Unexplained"] * adjusted
    header += ["Unexplained in per cent"] * (adjusted and shares) + ["Evidence"]
    found = [*_age_found(every[0], len(header) - 4)]
    rows = [*found]
    for reference, members in groupby(answer.groups, lambda each: each.reference):
        own, family = list(members), (reference[0][0],)
        first = counted(label(words, reference, reference), own[0].theirs)
        rest = [NOTHING] * (len(header) - 3)
        rows.append(Row((*first, *rest), own[0].theirs.people, family))
        for each in own:
            gaps = [clear_of_zero(words.gap(each.raw.value if adjusted else each.raw))]
            gaps += [Number(each.raw_share.value if each.raw_share else None, "percent")] * shares
            gaps += [clear_of_zero(words.gap(each.unexplained, "–"))] * adjusted
            left = each.unexplained_share.value if each.unexplained_share else None
            gaps += [Number(left, "percent", blank="–")] * (adjusted and shares)
            worse = (each.unexplained.value or 0) > 0
            grade = _graded(each.evidence, worse)
            cells = (*counted(words.label(each.group), each.own), *gaps, grade)
            stands_out = is_shown(each.evidence) and worse
            people, late = by_group[each.group].fewest, each.group not in leading
            rows.append(Row(cells, people, family, stands_out, detail=late, worse=stands_out))
    note = sentences(
        "A gap is against the reference, and above zero where the group is worse off.",
        "Both percentages are of the reference's average." if shares and adjusted else None,
        None if words.study.outcome.numeric else "A point is one in every hundred.",
        say("Brackets hold the range in which the true figure probably lies (95% interval)."),
        "The evidence is for the unexplained part." if adjusted else None,
        "The first row is an exception: it is not adjusted in that way."
        if adjusted and found
        else None,
        "“Not shown” and “cannot tell” do not mean that treatment was fair."
        if not all(is_shown(each.evidence) for each in answer.groups)
        else None,
    )
    return Table("Group by group", tuple(header), tuple(rows), note)
