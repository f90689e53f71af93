"""Selection rates: each group against its reference, and the four-fifths test."""

from collections.abc import Iterator
from dataclasses import replace

from fairdesk.engine.methods.rates.selection import FOUR_FIFTHS, GroupRate, RateTable
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.table.inference.names import names_age
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph, Row, Table, details
from fairdesk.report.charts.captions import UNSAID
from fairdesk.report.messages import Message, Vocabulary, fixed, name, say, sentences
from fairdesk.report.numbers import Number, Style, count, rate, remark, times
from fairdesk.report.sections.rates.phrases import INTERVALS, heads, label, verdict, weighting

MOST_BARS = 16
LEADING_ROWS = 16
NOT_FOR_AGE = "The US guidelines that set this mark do not cover age."
NOT_COMPARED = remark("–")


def families(each: GroupRate) -> tuple[str, ...]:
    """The totals that a group adds up to with others: one for each of its columns left out."""
    return tuple(
        f"all {column} within {[pair for pair in each.group if pair[0] != column]}"
        for column, _ in each.group
    )


def lowest(table: RateTable) -> GroupRate | None:
    """The lowest impact ratio, but not that of a small group that may be unlucky."""
    compared = [
        each
        for each in table.groups
        if each.contrast and each.impact_ratio.value is not None
        if not each.small or (each.below_four_fifths and each.contrast.evidence == "strong")
    ]
    return min(compared, key=lambda each: (each.small, each.impact_ratio.value), default=None)


def leading(table: RateTable) -> GroupRate | None:
    """The group to lead with: the widest of the best-shown gaps, against a group if any is."""

    def rank(each: GroupRate) -> tuple[bool, bool, bool, bool, float]:
        assert each.versus
        gap, evidence = each.versus.gap.value or 0, each.versus.evidence
        shown = is_shown(evidence)
        return shown and gap > 0, evidence == "strong", shown, not each.small, gap

    return max((each for each in table.groups if each.versus), key=rank, default=None)


def headline(table: RateTable, words: Vocabulary, bad: bool) -> Paragraph:
    """`bad` speaks of the bad outcome."""
    own, reference = leading(table), table.of(table.reference)
    if own is None or own.versus is None or reference is None or words.study.outcome.numeric:
        return replace(four_fifths_paragraph(table, words), tone="lead")
    ratio, about = own.versus.bad_ratio if bad else own.versus.ratio, (own.people, reference.people)
    lead = say(
        "{group} were {outcome} {ratio} times as often as {others}: {own} against {theirs}."
        if ratio.value
        else "Of {group}, {own} were {outcome}, against {theirs} of {others}.",
        about=about,
        group=words.group(own.group),
        others=words.group(reference.group),
        outcome=words.bad if bad else words.good,
        ratio=Number(ratio.value) if 0.795 <= (ratio.value or 0) < 0.8 else times(ratio.value),
        own=rate(_rate(own, bad).value),
        theirs=rate(_rate(reference, bad).value),
    )
    return Paragraph(sentences(lead, verdict(own.versus.evidence, about)), "lead")


def four_fifths_paragraph(table: RateTable, words: Vocabulary) -> Paragraph:
    low, highest = lowest(table), table.of(table.highest)
    if low is None or highest is None or low.contrast is None:
        known = next(each for each in (*table.groups, None) if not (each and each.unknown))
        reason = known and known.impact_ratio.reason
        return Paragraph(
            say(
                "The four-fifths test cannot be made by {columns}: {reason}.",
                columns=words.columns(table.columns),
                reason=name(reason or "too few are outside the main group"),
            )
        )
    about = low.people, highest.people
    test = say(
        "The four-fifths test starts from those who were most often {good}: {highest}, at {top}. "
        "For {group} it is {own}, a ratio of {ratio}, below the four-fifths mark."
        if low.below_four_fifths
        else "The four-fifths test starts from those who were most often {good}: {highest}, at "
        "{top}. For {group} it is {own}, a ratio of {ratio}, not below the four-fifths mark.",
        about=about,
        good=words.good,
        highest=words.group(highest.group),
        top=rate(highest.rate.value),
        group=words.group(low.group),
        own=rate(low.rate.value),
        ratio=ratio_cell(low, interval=False),
    )
    said = low is leading(table) and table.highest == table.reference
    graded = not said or words.study.outcome.numeric
    # A count of them would tell how the rows that a report withholds came out.
    several = sum(bool(each.below_four_fifths) for each in table.groups) > 1
    more = say("It is not the only group below the mark.", about=about)
    return Paragraph(
        sentences(
            test,
            verdict(low.contrast.evidence, about) if graded else None,
            more if several and low.below_four_fifths else None,
            NOT_FOR_AGE if any(map(names_age, table.columns)) else None,
        )
    )


def ratio_cell(each: GroupRate, interval: bool = True) -> Number:
    if each.unknown:
        return NOT_COMPARED
    ratio = each.impact_ratio
    # Two decimals would show a flagged 0.797 as 0.80.
    misleads = each.below_four_fifths and round(ratio.value or 0, 2) >= 0.8
    style: Style = "decimal" if misleads else "ratio"
    return Number.of(ratio, style) if interval else Number(ratio.value, style)


def four_fifths(each: GroupRate) -> Number:
    if each.below_four_fifths is None:
        return NOT_COMPARED if each.unknown else remark("undefined")
    return remark("below" if each.below_four_fifths else "met" if each.contrast else "highest")


def chart(table: RateTable, words: Vocabulary, bad: bool) -> BarChart:
    shown = _largest(table, MOST_BARS)
    highest = table.of(table.highest)
    top = highest.rate.value if highest and not bad else None
    outcome = words.bad if bad else words.good
    return BarChart(
        title=say(
            "Share {outcome}, by {columns}"
            if len(shown) == len(table.groups)
            else "Share {outcome}, by {columns}: the {count} largest groups",
            outcome=outcome,
            columns=words.columns(table.columns),
            count=fixed(len(shown)),
        ),
        description=say("The share of each group who were {x}, with 95% intervals.", x=outcome),
        axis=say("Share who were {outcome}", outcome=outcome),
        style="percent",
        bars=tuple(
            Bar(
                words.label(each.group),
                _rate(each, bad).value,
                _rate(each, bad).interval,
                emphasised=bool(each.below_four_fifths),
                worse=_worse_off(each),
                people=each.people,
                families=families(each),
            )
            for each in shown
        ),
        marks=(("Four-fifths of the highest", top * float(FOUR_FIFTHS)),) if top else (),
        point=_point(table, words, bad) if leading(table) in shown else "",
        worse_label="Worse off than the reference, beyond chance",
    )


def _point(table: RateTable, words: Vocabulary, bad: bool) -> str:
    own, reference = leading(table), table.of(table.reference)
    if own is None or own.versus is None or reference is None:
        return ""
    return say(
        "{own} of {group} were {outcome}, against {theirs} of {others}"
        if is_shown(own.versus.evidence)
        else "{own} of {group} were {outcome}, against {theirs} of {others}, maybe by chance",
        about=(own.people, reference.people),
        otherwise=UNSAID,
        own=rate(_rate(own, bad).value),
        group=words.group(own.group),
        outcome=words.bad if bad else words.good,
        theirs=rate(_rate(reference, bad).value),
        others=words.group(reference.group),
    )


def reference_table(table: RateTable, words: Vocabulary, bad: bool, reference: GroupRate) -> Table:
    def line(each: GroupRate) -> Row:
        versus, gaps = each.versus, (NOT_COMPARED,) * 3
        if versus:
            ratio = Number.of(versus.bad_ratio if bad else versus.ratio, "ratio")
            gaps = Number.of(versus.gap, "points"), ratio, remark(versus.evidence)
        hits = count(each.people - each.favourable if bad else each.favourable)
        figures = count(each.people), hits, rate(_rate(each, bad).value), *gaps
        cells = label(words, each.group, table.reference), *figures
        return Row(cells, each.people, families(each), _worse_off(each), worse=_worse_off(each))

    outcome = say("{outcome}", outcome=words.bad if bad else words.good)
    note = say(
        "A gap is positive where the group is worse off than the reference, and the ratio is its "
        "rate over the reference's. Neither allows for any other difference between the groups."
    )
    return Table(
        # Every gap would give the rate of a very small reference back.
        say("Rates by {columns}", about=reference.people, columns=words.columns(table.columns)),
        ("Group", heads(words), outcome, "Rate", "Gap", "Ratio", "Evidence"),
        _led(table, [line(each) for each in table.groups], list(table.groups)),
        sentences(note, weighting(words), INTERVALS),
    )


def impact_table(table: RateTable, words: Vocabulary, most: int) -> Table:
    shown = _largest(table, most)
    rows = [
        row(
            words.label(each.group),
            each,
            *(count(each.people), count(each.favourable), Number.of(each.rate, "percent")),
            *(ratio_cell(each), four_fifths(each)),
        )
        for each in shown
    ]
    note = say(
        "The impact ratio is a group's rate divided by the highest rate, and US guidelines take "
        "one below four-fifths (0.80) as a warning sign. A group under 2% of everyone never sets "
        "the highest rate, and an unknown group is not compared."
    )
    good = say("{outcome}", outcome=words.good)
    return Table(
        say("The four-fifths test, by {columns}", columns=words.columns(table.columns)),
        ("Group", heads(words), good, "Rate", "Impact ratio", say("4/5 mark")),
        _led(table, rows, shown),
        sentences(note, weighting(words), INTERVALS, _left_out(table, shown)),
    )


def tests_table(table: RateTable, words: Vocabulary, most: int) -> Table:
    shown, simple = _largest(table, most), words.study.sample.is_simple
    rows = (
        row(
            words.label(each.group),
            each,
            Number(test.z, "ratio"),
            Number(test.fisher_p, "p", blank="not needed") if simple else Number(test.p, "p"),
            remark(test.evidence),
            count(test.shortfall),
            count(test.shortfall_to_highest),
        )
        for each in shown
        if (test := each.contrast)
    )
    note = say(
        "z is the difference in standard deviations, and p is how often chance alone gives one as "
        "large. The shortfall is how many more good outcomes the group would have if the two "
        "groups shared theirs evenly."
    )
    p = "Fisher's p" if simple else "p"
    return Table(
        say("Each group against the highest, by {columns}", columns=words.columns(table.columns)),
        ("Group", "z", p, "Evidence", "Shortfall", "To match the highest"),
        tuple(rows),
        sentences(note, no_exact_test(words), _left_out(table, shown)),
    )


def no_exact_test(words: Vocabulary) -> Message | None:
    if words.study.sample.is_simple:
        return None
    return say(
        "Fisher's exact test cannot be used where rows are weighted or belong together, so z and p "
        "come from a test that allows for that."
    )


def blocks(
    table: RateTable, words: Vocabulary, bad: bool, most: int, charted: bool = True
) -> Iterator[Block]:
    reference = table.of(table.reference)
    if words.study.outcome.numeric or not leading(table):
        reference = None
    yield headline(table, words, bad)
    if reference:
        yield four_fifths_paragraph(table, words)
    if charted:
        yield from details([chart(table, words, bad)], len(table.groups) <= 2)
    if reference:
        yield reference_table(table, words, bad, reference)
    repeats = not bad and table.highest == table.reference
    flagged = any(each.below_four_fifths for each in table.groups)
    quiet = bool(reference) and (repeats or not flagged)
    yield from details([impact_table(table, words, most)], quiet)
    if table.highest:
        yield from details([tests_table(table, words, most)])


def row(text: Message | str, each: GroupRate, *figures: Number) -> Row:
    if each.small and not each.unknown:
        text = sentences(text, say("(under 2%)"))
    below = bool(each.below_four_fifths)
    return Row((text, *figures), each.people, families(each), below, worse=below)


def _worse_off(each: GroupRate) -> bool:
    return bool(each.versus and is_shown(each.versus.evidence) and (each.versus.gap.value or 0) > 0)


def _rate(each: GroupRate, bad: bool) -> Measure:
    return each.rate.complement() if bad else each.rate


def _led(table: RateTable, rows: list[Row], groups: list[GroupRate]) -> tuple[Row, ...]:
    """With all but the largest groups as detail."""
    large = {each.group for each in _largest(table, LEADING_ROWS)}
    pairs = zip(rows, groups, strict=True)
    return tuple(replace(line, detail=each.group not in large) for line, each in pairs)


def _largest(table: RateTable, most: int) -> list[GroupRate]:
    """The largest groups, in the table's order."""
    kept = {each.group for each in sorted(table.groups, key=lambda each: -each.people)[:most]}
    return [each for each in table.groups if each.group in kept]


def _left_out(table: RateTable, shown: list[GroupRate]) -> Message | None:
    if len(shown) == len(table.groups):
        return None
    sizes = fixed(len(shown)), fixed(len(table.groups))
    return say("Only the {few} largest of {all} groups are shown.", few=sizes[0], all=sizes[1])
