"""The report's closing words: what the audit does not show, and what to do next."""

from collections.abc import Iterator

from fairdesk.engine.stats.evidence import is_shown
from fairdesk.jobs import job_named
from fairdesk.report.messages import say
from fairdesk.report.sections.answer.accounts import worth_reviewing
from fairdesk.report.sections.answer.closer import hidden_findings
from fairdesk.report.sections.answer.selection import where_to_start
from fairdesk.report.sections.answer.subject import Subject

LIMITS = (
    "This is statistical evidence, not a legal opinion. It shows neither intent nor a wrong to any "
    "one person.",
    "Unexplained means that the columns allowed for do not account for it. Anything that bore on "
    "the decision but is not in the data could widen or narrow a gap.",
    "Where a gap is not shown, that does not prove fair treatment, least of all in a small group.",
)


def next_steps(lead: Subject) -> Iterator[str]:
    answer, words, result = lead.answer, lead.words, lead.result
    if start := where_to_start(result):
        yield start
    job = job_named(result.plan.job)
    if job.advice and (start or lead.has_evidence):
        yield job.advice
    if open_ := worth_reviewing(result):
        yield say(
            "Decide whether {columns} may fairly bear on the decision, and run the audit again.",
            columns=words.columns(open_, "or", most=4),
        )
    if is_shown(answer.evidence) and not start:
        worse, better = lead.sides.values()
        if (answer.unexplained.value or 0) < 0:
            worse, better = better, worse
        yield say(
            "Read the files of some {worse} who fared badly beside those of similar {better}, and "
            "ask those who decided for reasons that the data does not hold.",
            about=lead.about,
            worse=worse,
            better=better,
        )
    if hidden_findings(result):
        yield "Start where the gap is worst: find out who decides there, and by what rule."
    if result.plan.justified:
        yield say(
            "Check that what was accepted as fair ({columns}) is truly needed for the decision, "
            "and is not itself the result of unequal treatment.",
            columns=words.columns(result.plan.justified, most=4),
        )
    if answer.evidence != "strong" and not job.has_everyone:
        yield "Add more cases if there are any, such as other years or sites. More data is surer."
    yield "Take legal advice before acting on this, or accusing or clearing anyone."
