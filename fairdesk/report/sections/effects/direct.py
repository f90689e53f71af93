"""The gap among people who are alike, and the paper's tests of it."""

from collections.abc import Iterator

from fairdesk.engine.methods.effects import Comparison, Direct
from fairdesk.engine.methods.effects.overlap import GOOD_OVERLAP
from fairdesk.engine.methods.effects.subpopulations import Partition
from fairdesk.report.blocks import Block, Bullets, Cell, Paragraph, Row, Table, details
from fairdesk.report.messages import Message, Vocabulary, fixed, name, say, sentences
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.effects.phrases import (
    MOST_NAMED,
    blank_for,
    cell,
    fewest,
    is_settled,
    sides,
    unmeasured,
    unsigned,
    who,
)
from fairdesk.report.sections.outcomes import spoken, spoken_level


def direct_sentence(comparison: Comparison, direct: Direct, words: Vocabulary) -> Paragraph:
    weighted, columns = direct.weighted, direct.partition.columns
    gap, people = weighted.gap, who(comparison, words)
    if gap.value is None:
        return Paragraph(unmeasured(comparison, gap, words), "warning")
    whole = comparison.group_people == words.study.counts @ words.study.mask(group=comparison.group)
    if whole and not columns and not gap.excludes_zero:
        # A second interval for the very same gap could give it a second verdict.
        text = say(
            "No column is held alike, so this is the whole gap between {group} and {others}. The "
            "answer gives it, and says how sure it is.",
            **people,
        )
        return Paragraph(text, "lead")
    alike = words.columns(columns, most=MOST_NAMED)
    if weighted.few:
        text = say(
            "Too few {group} have anyone among {others} who is alike in {columns}, so no figure is "
            "given. That is not the same as no discrimination.",
            about=sides(comparison),
            columns=alike,
            **people,
        )
        return Paragraph(sentences(text, _reached(comparison, direct, words)), "warning")
    if columns and is_settled(gap):
        text = say(
            "All {people} who are alike in {columns} had the same outcome, so no gap could show. "
            "If one of these columns restates the decision or was set after it, say so in Set-up.",
            about=sides(comparison),
            people=words.people,
            columns=alike,
        )
        return Paragraph(text, "warning")
    about = (weighted.group_compared, weighted.reference_compared)
    if not gap.excludes_zero:
        verdict = say(
            "The gap between {group} and {others} could be chance. It is {gap}.",
            about=about,
            gap=words.gap(gap),
            **people,
        )
    else:
        verdict = say(
            "{group} are worse off than {others} by {gap}."
            if gap.value > 0
            else "{group} are better off than {others} by {gap}.",
            about=about,
            gap=words.gap(unsigned(gap)),
            **people,
        )
    levels = say(
        "Their average {decision} is {ours}, against {theirs}."
        if words.study.outcome.numeric
        else "Of them, {ours} were {outcome}, against {theirs}.",
        about=about,
        decision=words.decision,
        outcome=spoken(words),
        ours=spoken_level(words, weighted.group_mean),
        theirs=spoken_level(words, weighted.reference_mean),
    )
    among = (
        say(
            "Only {people} who are alike in {columns} are compared.",
            people=words.people,
            columns=alike,
        )
        if columns
        else say("No column is held alike, so everyone is compared.")
    )
    return Paragraph(sentences(among, verdict, levels if gap.excludes_zero else None), "lead")


def before_matching(comparison: Comparison, words: Vocabulary) -> Iterator[Block]:
    if (gap := comparison.raw.gap).value is not None:
        text = say(
            "Taking everyone together, {group} are {gap:value} behind {others}."
            if gap.value >= 0
            else "Taking everyone together, {group} are {gap:value} ahead of {others}.",
            about=sides(comparison),
            gap=words.gap(unsigned(gap)),
            **who(comparison, words),
        )
        yield Paragraph(text)


def _reached(comparison: Comparison, direct: Direct, words: Vocabulary) -> Message:
    compared = direct.weighted.group_compared
    return say(
        "{compared} of the {size} {group} could be compared.",
        about=(compared, comparison.group_people),
        compared=count(compared),
        size=count(comparison.group_people),
        group=words.group(comparison.group),
    )


def overlap_blocks(comparison: Comparison, direct: Direct, words: Vocabulary) -> Iterator[Block]:
    weighted = direct.weighted
    if weighted.headline.value is None or not direct.partition.columns:
        return
    reached = _reached(comparison, direct, words)
    if weighted.group_compared >= GOOD_OVERLAP * comparison.group_people:
        yield Paragraph(reached, "note")
    else:
        rest = say(
            "The rest had nobody alike in {columns} at once, and this gap does not speak for them.",
            one="The rest had nobody alike in {columns}, and this gap does not speak for them.",
            count=fixed(len(direct.partition.columns)),
            columns=words.columns(direct.partition.columns, most=MOST_NAMED),
        )
        yield Paragraph(sentences(reached, rest), "warning")


def direct_blocks(comparison: Comparison, alpha: float, words: Vocabulary) -> list[Block]:
    direct = comparison.direct
    return [
        direct_sentence(comparison, direct, words),
        *overlap_blocks(comparison, direct, words),
        *caveats(comparison, words),
        *details(ratio_table(comparison, direct, words)),
        *details(criteria_blocks(comparison, direct.partition, alpha, words)),
    ]


def caveats(comparison: Comparison, words: Vocabulary) -> Iterator[Block]:
    verdict, direct = comparison.verdict, comparison.direct
    if verdict and not verdict.is_block_set:
        why = (
            say("The path {path} stays open.", path=name(" – ".join(verdict.open_path)))
            if verdict.open_path
            else say("The decision acts on {columns}.", columns=words.columns(verdict.descendants))
        )
        text = "The chosen columns are not a block set, so this gap may be more than direct."
        yield Paragraph(sentences(text, why), "warning")
    gap = direct.weighted.headline
    if gap.value is None:
        return
    if span := direct.over_orientations:
        text = say(
            "The graph leaves open which columns act on the decision. Depending on that, the gap "
            "is between {low} and {high}.",
            about=sides(comparison),
            low=words.gap(span[0]),
            high=words.gap(span[1]),
        )
        yield Paragraph(text, "warning")
    if gap.excludes_zero and abs(gap.value) < direct.partition.tau:
        text = say(
            "This is below {tau:value}, the smallest gap that counts. A weak cause that the graph "
            "missed can leave a gap of this size.",
            about=sides(comparison),
            tau=words.gap(direct.partition.tau),
        )
        yield Paragraph(text, "note")
    elif gap.excludes_zero and not comparison.has_arc:
        text = say(
            "The graph has no arrow from {column} to the decision. The gap is measured all the "
            "same, because the search for arrows can miss a real one.",
            column=words.column(comparison.column),
        )
        yield Paragraph(text, "note")


def ratio_table(comparison: Comparison, direct: Direct, words: Vocabulary) -> Iterator[Block]:
    raw, alike, numeric = comparison.raw, direct.weighted, words.study.outcome.numeric
    if alike.headline.value is None:
        return
    lines: list[tuple[Cell, ...]] = [
        ("Gap", *(words.gap(each.gap, blank_for(each.gap)) for each in (raw, alike))),
        ("Ratio", *(cell(each.risk_ratio, "ratio") for each in (raw, alike))),
        ("Odds ratio", *(cell(each.odds_ratio, "ratio") for each in (raw, alike))),
    ]
    note = say(
        "A ratio is the figure for {group} divided by that for {others}; 1 is equal. Brackets hold "
        "95% intervals."
        if numeric
        else "A ratio is the chance of being {good} for {group}, divided by that for {others}; 1 "
        "is equal. Brackets hold 95% intervals.",
        good=words.good,
        **who(comparison, words),
    )
    rows = (
        Row(cells, fewest(comparison), groups=(comparison.group,))
        for cells in lines[: 2 if numeric else 3]
    )
    yield Table("", ("Measure", "Everyone", "Among alike"), tuple(rows), note)


def criteria_blocks(
    comparison: Comparison, strata: Partition, alpha: float, words: Vocabulary
) -> Iterator[Block]:
    if strata.share_at_tau is None:
        return
    about, tau = sides(comparison), words.gap(strata.tau)
    places = say(
        "Those who are alike in all these columns form a subpopulation. Both groups are found in "
        "{count} of {total}, with gaps from {low} to {high}.",
        about=about,
        count=fixed(strata.count),
        total=fixed(strata.total),
        low=words.gap(strata.least),
        high=words.gap(strata.greatest),
    )
    strict = say(
        "Is the gap above {tau} in every subpopulation? Yes, in {above} of {count}. This is the "
        "strict test (Definition 1)."
        if strata.all_above_tau
        else "Is the gap above {tau} in every subpopulation? No, in {above} of {count}. This is "
        "the strict test (Definition 1).",
        about=about,
        tau=tau,
        above=fixed(strata.above_tau),
        count=fixed(strata.count),
    )
    relaxed = say(
        "Do {alpha} sit where the gap is {tau} or more? Yes, {share} do. This is the relaxed test "
        "(tau, alpha)."
        if strata.holds_at(alpha)
        else "Do {alpha} sit where the gap is {tau} or more? No, {share} do. This is the relaxed "
        "test (tau, alpha).",
        about=about,
        alpha=fixed(Number(alpha, "percent")),
        tau=tau,
        share=rate(strata.share_at_tau),
    )
    if strata.columns:
        yield Paragraph(places)
    yield Bullets((strict, relaxed))
    yield Paragraph(
        "Small subpopulations can pass or fail these tests by chance, so go by the interval.",
        "note",
    )
