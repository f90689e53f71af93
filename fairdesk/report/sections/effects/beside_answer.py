"""How the graph's direct gap relates to the answer's gap, which is the one to quote."""

from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.effects import Comparison, Direct
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Paragraph
from fairdesk.report.messages import Vocabulary, say, sentences
from fairdesk.report.sections.answer.subject import Subject
from fairdesk.report.sections.effects.phrases import MOST_NAMED


def beside_answer(result: Result, comparison: Comparison, direct: Direct) -> list[Paragraph]:
    found, words = result.get(ANSWER), Vocabulary.of(result)
    answer = found.of(comparison.group) if found else None
    if answer is None or direct.weighted.headline.value is None:
        return []
    subject, gap = Subject(result, words, answer), answer.unexplained.value
    quote = say("Quote the Answer, not a figure from here.")
    if gap is not None and is_shown(answer.evidence):
        quote = say(
            "The figure to quote is the Answer's unexplained gap: {gap}.",
            about=subject.about,
            gap=subject.sided(gap),
        )
    held, allowed = direct.partition.columns, subject.allowed_for
    if more := [each for each in held if each not in allowed]:
        why = say(
            "The direct gap here also sets aside what goes with {columns}, which you have not "
            "accepted as a fair basis.",
            columns=words.columns(more, most=MOST_NAMED),
        )
    elif fewer := [each for each in allowed if each not in held]:
        why = say(
            "It allows for {columns}, which the direct gap here does not.",
            columns=words.columns(fewer, most=MOST_NAMED),
        )
    else:
        why = say("The direct gap here allows for the same things, by another method.")
    return [Paragraph(sentences(quote, why))]
