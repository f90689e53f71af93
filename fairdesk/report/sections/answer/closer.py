"""What the search adds to the answer: where a gap is worst, and what could have been missed."""

from fairdesk.engine.methods.findings import FINDINGS, Finding
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Paragraph
from fairdesk.report.messages import fixed, say, sentences
from fairdesk.report.sections.answer.passage import Link, Passage
from fairdesk.report.sections.answer.subject import Subject
from fairdesk.report.sections.findings.sentences import finding_sentence, is_hidden
from fairdesk.report.sections.outcomes import spoken

MOST_OWN, MOST_OTHERS = 3, 2
OVERSTATED = "A gap that a search picks out tends to look larger than it is."


def hidden_findings(result: Result) -> list[Finding]:
    found = result.get(FINDINGS)
    wanted = found and result.plan.reporting.includes("findings", True)
    return [each for each in found.findings if is_hidden(each)] if found and wanted else []


def _link(caption: str, finding: Finding) -> Link:
    return Link(caption, "findings", finding.group, finding.context, finding.through)


def beyond(every: list[Subject]) -> Passage:
    """For page one: the strongest gap of the search that no group's own answer hints at."""
    worse = {
        each.answer.group[0]
        for each in every
        if is_shown(each.answer.evidence) and (each.answer.unexplained.value or 0) > 0
    }
    for finding in hidden_findings(every[0].result):
        if worse.isdisjoint(finding.group):
            opening = "A closer search found a gap that these totals hide."
            text = sentences(opening, finding_sentence(finding, every[0].words))
            return Passage([Paragraph(text)], [_link("See this hidden gap", finding)])
    return Passage(())


def worst(subject: Subject, located: bool = False) -> Passage:
    """`located`: the top of the answer has already named a step, an age or a place."""
    result, words, title = subject.result, subject.words, "Where it is worst"
    if result.get(FINDINGS) is None or not result.plan.reporting.includes("findings", True):
        return Passage((), title=title, awaits=(FINDINGS,))
    group, hidden = subject.answer.group, hidden_findings(result)
    own = [each for each in hidden if group[0] in each.group][:MOST_OWN]
    others = [each for each in hidden if group[0] not in each.group][:MOST_OTHERS]
    blocks = [Paragraph(finding_sentence(each, words)) for each in own]
    if not own:
        text = say(
            "A wider search found no further place or kind of case where {group} are treated "
            "worse, beyond what the answer has named."
            if located
            else "A wider search found no further place or kind of case where {group} are treated "
            "worse than similar {others}. It takes a large gap to stand out in a small part, "
            "so there may still be one.",
            about=subject.about,
            **subject.sides,
        )
        blocks.append(Paragraph(text))
    for place, each in enumerate(others):
        opening = None if place else "The search also found gaps for other groups."
        blocks.append(Paragraph(sentences(opening, finding_sentence(each, words))))
    more = len(hidden) - len(own) - len(others)
    rest = say("It found {count} more.", one="It found one more.", count=fixed(more))
    if hidden:
        blocks.append(Paragraph(sentences(OVERSTATED, rest if more else None), "note"))
    link = _link("See the evidence", own[0]) if own else Link("See what was searched", "findings")
    return Passage(blocks, [link], title)


def missed(subject: Subject) -> Passage:
    answer, words = subject.answer, subject.words
    found = subject.result.get(FINDINGS)
    limit = next((e for e in found.detectable if e.group == answer.group), None) if found else None
    if answer.detectable is None:
        rare = "outcomes" in (answer.lack, limit and limit.lack)
        whole = say(
            "For {group}, a gap of any size could have been missed: too few were {outcome}."
            if rare
            else "For {group}, a gap of any size could have been missed: too few can be compared.",
            about=subject.about,
            outcome=spoken(words),
            **subject.sides,
        )
        part = None
    else:
        whole = say(
            "Data like this can miss a small gap. For {group}, an audit of this size reliably "
            "shows one only from {gap} upwards (four times in five).",
            about=subject.about,
            gap=subject.size(answer.detectable),
            **subject.sides,
        )
        part = say(
            "A gap confined to a tenth of the {people} would have to reach {gap} to be found."
            if limit and limit.in_context
            else "A gap confined to a tenth of the {people} could be missed whatever its size.",
            about=subject.about,
            people=words.people,
            gap=subject.size((limit.in_context if limit else None) or 0),
        )
    link = Link("What the search could have missed", "findings")
    return Passage(
        [Paragraph(sentences(whole, part if limit else None))],
        [link],
        "What could have been missed",
    )
