"""Each group's count in the table, against its share of a population."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.methods.benchmark import BENCHMARK, Comparison, GroupShare
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph, Row, Section, Table
from fairdesk.report.charts.captions import UNSAID
from fairdesk.report.messages import Message, Vocabulary, Who, fixed, name, say, sentences
from fairdesk.report.numbers import Number, count, rate, remark, times
from fairdesk.report.sections.rates.phrases import weighting

MOST_GROUPS = 6
LIMITS = (
    "This is statistical evidence, not a legal opinion. It shows neither intent nor a wrong to any "
    "one person.",
    "The benchmark decides the answer. It should describe those who could have been chosen, who "
    "are seldom simply the residents: visitors, commuters and the qualified all differ from them.",
    "The table holds only those chosen, so nothing here compares like with like. Where a "
    "difference is not shown, that does not prove fair treatment.",
)


def comparisons_in(result: Result) -> Sequence[Comparison]:
    found = result.get(BENCHMARK)
    return found.comparisons if found else ()


def is_asked(result: Result) -> bool:
    """Beside a decision, a second table may be there for the rule measures alone."""
    plan = result.plan
    return bool(plan.benchmark or not plan.decision or plan.job == "stops")


def leading(comparison: Comparison, result: Result) -> GroupShare:
    """A group other than the largest, since the largest only mirrors the rest."""
    study, smallest = result.study, result.plan.reporting.smallest_cell
    grouping = study.grouping(comparison.column)
    reference = grouping.group(grouping.reference(result.plan))
    if grouping.name not in dict(result.plan.reference):
        reference = max(comparison.groups, key=lambda each: each.population_share).group

    def weight(each: GroupShare) -> tuple[bool, bool, bool, float]:
        printable = not 0 < each.observed < smallest
        # Of stops, the question is who has too many.
        excess = result.plan.job == "stops" and is_shown(each.evidence) and (each.z or 0) > 0
        return printable, each.group != reference, excess, abs(each.z or 0)

    picked = [each for each in comparison.groups if each.group == result.plan.reporting.lead]
    return max(picked or comparison.groups, key=weight)


def opening(result: Result, charted: bool = True) -> list[Block]:
    comparisons, words = comparisons_in(result), Vocabulary.of(result)
    blocks: list[Block] = []
    for column in dict.fromkeys(each.column for each in comparisons):
        first, *others = (each for each in comparisons if each.column == column)
        lead = leading(first, result)
        beside = (_beside(c, g, words) for c in others for g in c.groups if g.group == lead.group)
        text = sentences(_headline(first, lead, words), _evidence(lead), *beside)
        blocks.append(Paragraph(text, "lead" if charted and not blocks else "plain"))
        if charted and len(blocks) == 1:
            blocks.append(chart([first, *others], lead, words, result.plan.job == "stops"))
        blocks.append(Paragraph(_tipping(lead, words)))
    return blocks


def who(share: GroupShare) -> Who:
    # That there is nobody of a group gives no one away.
    return Who(share.observed or round(share.expected), share.group)


def _total(comparison: Comparison) -> tuple[str, ...]:
    """A row can be worked out from the others only where together they hold everyone."""
    return ("all",) * (sum(each.observed for each in comparison.groups) == comparison.people)


def population(comparison: Comparison, words: Vocabulary) -> Message:
    if comparison.by:
        return say("the population in the same {area}", area=words.column(comparison.by))
    return say("{who}", who=name(comparison.name)) if comparison.name else say("the population")


def _headline(comparison: Comparison, lead: GroupShare, words: Vocabulary) -> Message:
    return say(
        "{group} are {own} of the {total} in this table, against {given} of {population}. That is "
        "{observed}, where about {expected} would be expected: {ratio} times as many.",
        about=who(lead),
        group=words.group(lead.group),
        own=rate(lead.share.value),
        total=words.counted(comparison.people),
        given=rate(lead.population_share),
        population=population(comparison, words),
        observed=count(lead.observed),
        expected=count(lead.expected),
        ratio=times(lead.ratio),
    )


def _evidence(share: GroupShare) -> Message:
    return say(
        "The evidence is strong: chance would hardly ever give this ({z} standard deviations)."
        if share.evidence == "strong"
        else "There is some evidence that this is more than chance ({z} standard deviations)."
        if share.evidence == "some"
        else "That could be chance ({z} standard deviations), so a real difference is not shown."
        if share.evidence == "not shown"
        else "There are too few to tell whether that is chance.",
        about=who(share),
        z=Number(abs(share.z or 0), "decimal", places=1),
    )


def _beside(comparison: Comparison, share: GroupShare, words: Vocabulary) -> Message:
    other = say(
        "Against {given} of {population}, about {expected} would be expected."
        if comparison.name or comparison.by
        else "Against another benchmark of {given}, about {expected} would be expected.",
        about=who(share),
        given=rate(share.population_share),
        population=population(comparison, words),
        expected=count(share.expected),
    )
    return sentences(other, _evidence(share))


def _tipping(share: GroupShare, words: Vocabulary) -> Message:
    caution = say(
        "The benchmark decides the answer: it should be the population that they were drawn from."
    )
    if share.tipping_share is None or not is_shown(share.evidence):
        return caution
    limit = say(
        "The count could be chance only if {group} were at least {limit} of that population."
        if (share.z or 0) > 0
        else "The count could be chance only if {group} were at most {limit} of that population.",
        about=who(share),
        group=words.group(share.group),
        limit=rate(share.tipping_share),
    )
    return sentences(caution, limit)


def chart(
    comparisons: Sequence[Comparison], lead: GroupShare, words: Vocabulary, stops: bool
) -> BarChart:
    first = comparisons[0]
    shown = sorted(first.groups, key=lambda g: (g is not lead, -g.observed))[:MOST_GROUPS]
    bars = []
    for each in shown:
        label, people = words.label(each.group), who(each).people
        own = Bar(
            label, each.share.value, None, "In the records", people=people, families=_total(first)
        )
        bars.append(own)
        for place, comparison in enumerate(comparisons[:3], start=1):
            series = say("Among {population}", population=population(comparison, words))
            if len(comparisons) > 1 and not comparison.name:
                series = say("Benchmark {number}", number=fixed(place))
            given = (g.population_share for g in comparison.groups if g.group == each.group)
            bars += [Bar(label, share, None, series) for share in given]
    point = say(
        "{group} are {own} of those stopped or checked, against {given} of {population}"
        if stops
        else "{group} are {own} of those in the records, against {given} of {population}",
        about=who(lead),
        otherwise=UNSAID,
        group=words.group(lead.group),
        own=rate(lead.share.value),
        given=rate(lead.population_share),
        population=population(first, words),
    )
    title = say("Shares by {column}, against the benchmark", column=words.column(first.column))
    description = "Each group's share of the table, beside its share of the population."
    return BarChart(
        title, description, "Share", "percent", tuple(bars), point=point, keep_order=True
    )


def tables(result: Result) -> Iterator[Table]:
    words = Vocabulary.of(result)
    for comparison in comparisons_in(result):
        rows = tuple(
            Row(
                (
                    words.label(each.group),
                    count(each.observed),
                    rate(each.share.value),
                    rate(each.population_share),
                    Number(each.expected, "decimal", places=1),
                    Number(each.z, "decimal", places=2),
                    Number(each.p, "p"),
                    remark(each.evidence.capitalize()),
                ),
                who(each).people,
                _total(comparison),
            )
            for each in comparison.groups
        )
        title = say(
            "Counts by {column}, against {population}",
            column=words.column(comparison.column),
            population=population(comparison, words),
        )
        header = ("Group", "Count", "Share", "Benchmark", "Expected", "Standard deviations")
        note = sentences(
            "Those whose group is not known are left out.",
            "p is the chance of a count this far from the expected one, either way.",
            None if comparison.exact else "Here it is approximate.",
            weighting(words),
        )
        yield Table(title, (*header, "p", "Evidence"), rows, note)


def _build(result: Result) -> list[Block]:
    told = is_asked(result)
    return [*([] if told else opening(result)), *tables(result)]


SECTIONS = (
    Section(
        "benchmark",
        "Against the population",
        _build,
        lambda result: [
            b for b in opening(result) if isinstance(b, Paragraph) and is_asked(result)
        ],
        method=(
            "Each group's count among people of known group is set against its share of the "
            "population, overall or area by area. p is twice the exact binomial tail. With "
            "clusters or survey weights it comes from a t test that allows for them, and for "
            "over 20,000 people in areas from the normal curve. The shares are taken as exact.",
        ),
        in_brief=True,
    ),
)
