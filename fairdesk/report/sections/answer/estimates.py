"""Other ways to measure the unexplained gap, in one chart. A new way joins `ESTIMATORS`."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from fairdesk.engine.methods.effects import EFFECTS
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.methods.pay import LOGIB
from fairdesk.engine.methods.rates import RATES
from fairdesk.engine.stats.measure import Measure
from fairdesk.report.blocks import BarChart, Paragraph
from fairdesk.report.messages import say
from fairdesk.report.sections.answer.charts import gap_bar
from fairdesk.report.sections.answer.passage import Link, Passage
from fairdesk.report.sections.answer.subject import Subject
from fairdesk.report.sections.outcomes import gap_axis
from fairdesk.report.words import gap_style

MOST_NAMES = 2
TITLE = "Other ways to measure it"


class Estimate(NamedTuple):
    label: str
    # Against the subject's reference, in the answer's units, and positive where it is worse off.
    gap: Measure
    link: Link


def _within_strata(subject: Subject) -> Iterator[Estimate]:
    rates, answer = subject.result.get(RATES), subject.answer
    for each in rates.stratified if rates and not subject.words.study.outcome.numeric else ():
        own = (each.group, each.reference) == (answer.group, answer.reference)
        if own and not each.among_merited:
            columns = subject.words.columns(each.columns, most=MOST_NAMES)
            label = say(
                "Counting only within the same {columns} (Mantel-Haenszel)", columns=columns
            )
            yield Estimate(label, each.gap, Link("Rates, part by part", "rates", answer.group))


def _in_the_graph(subject: Subject) -> Iterator[Estimate]:
    effects, answer = subject.result.get(EFFECTS), subject.answer
    own = effects.comparison(*answer.group[0]) if effects and not effects.within else None
    if own and own.reference == answer.reference[0][1] and own.direct.partition.columns:
        columns = subject.words.columns(own.direct.partition.columns, most=MOST_NAMES)
        label = say("Matched on {columns} (causal graph)", columns=columns)
        link = Link("The causal graph", "graph", answer.group, (), (own.column,))
        yield Estimate(label, own.direct.weighted.headline, link)


def _for_every_column(subject: Subject) -> Iterator[Estimate]:
    found, answer = subject.result.get(FINDINGS), subject.answer
    for each in found.decomposition if found else ():
        if (each.group, each.against) == (answer.group, answer.reference) and each.proxy.value:
            label = "Allowing for every column, fair or not"
            yield Estimate(label, each.direct, Link("Where each gap comes from", "findings"))


def _by_logib(subject: Subject) -> Iterator[Estimate]:
    found, answer = subject.result.get(LOGIB), subject.answer
    if found and found.amount and found.groups == (answer.group, answer.reference):
        link = Link("The Logib analysis", "pay" if subject.result.plan.job == "pay" else "report")
        yield Estimate("Logib's own regression", found.amount, link)


ESTIMATORS: tuple[Callable[[Subject], Iterable[Estimate]], ...] = (
    _within_strata,
    _in_the_graph,
    _for_every_column,
    _by_logib,
)


def other_ways(subject: Subject) -> Passage:
    own, words = subject.answer.unexplained, subject.words
    found = [e for estimator in ESTIMATORS for e in estimator(subject) if e.gap.value is not None]
    if not found:
        return Passage((), title=TITLE, awaits=(RATES, FINDINGS, EFFECTS))
    bars = [gap_bar(subject, "The unexplained gap", own, True)] if own.value is not None else []
    ranked = sorted(found, key=lambda each: -(each.gap.value or 0))
    bars += [gap_bar(subject, each.label, each.gap) for each in ranked]
    chart = BarChart(
        say(
            "Cross-checks of the gap between {group} and {others}",
            about=subject.about,
            **subject.sides,
        ),
        "The answer beside other estimates of the same gap, each with its likely range.",
        gap_axis(words),
        gap_style(words.study.outcome),
        tuple(bars),
        worse_above=0,
    )
    note = (
        "These are cross-checks of the unexplained gap, which allows for just what was accepted, "
        "and are not for quoting. They hold different things equal, and some count only those who "
        "have a close match, so their figures differ. One that holds equal the very test or rule "
        "in question will show no gap."
    )
    return Passage([Paragraph(note, "note"), chart], [each.link for each in found], TITLE)
