"""Each column's influence on a model of the decision."""

from collections.abc import Sequence

from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.proxies import INFLUENCE, LEVELS, Influence, Influences
from fairdesk.engine.methods.proxies.models import MODELS
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Bar, BarChart, Line, LineChart, Paragraph, Row, Table
from fairdesk.report.messages import Message, Vocabulary, fixed, listed, name, say, sentences
from fairdesk.report.numbers import Number, rate

UNSEEN = "too small to see here"


def subject(words: Vocabulary, entry: Influence) -> Message:
    columns = words.columns(entry.columns)
    return say("{columns} together", columns=columns) if len(entry.columns) > 1 else columns


def bar_label(words: Vocabulary, entry: Influence) -> Message:
    if len(entry.columns) == 1 and entry.columns[0] in words.study.protected:
        return say("{column} (protected)", column=subject(words, entry))
    return subject(words, entry)


def hiding_paragraph(result: Result, protected: str) -> Paragraph:
    words, influences = Vocabulary.of(result), result[INFLUENCE]
    loss, column = influences.entry(protected).loss, words.column(protected)
    if not loss.accuracy_loss:
        return Paragraph(_why_unseen(result, [protected]))
    text = say(
        "A model that imitates the decision is right for {accuracy} of {people}. With {protected} "
        "hidden, in its own column and in every other, it loses {loss}.",
        about=influences.people,
        accuracy=rate(influences.accuracy.value),
        people=words.people,
        protected=column,
        loss=Number.of(loss.accuracy, "points"),
    )
    return Paragraph(text)


def _why_unseen(result: Result, protected: Sequence[str]) -> Message:
    """A gap can be real and yet change few of a model's guesses."""
    words, answer = Vocabulary.of(result), result.get(ANSWER)
    gaps = [
        each
        for each in (answer.groups if answer else ())
        if each.group[0][0] in protected
        and (is_shown(each.evidence) or is_shown(each.raw_evidence))
    ]
    columns = words.columns(protected, "or")
    coarse = (
        say(
            "This page does not measure a gap. Its model guesses only whether {decision} is in the "
            "upper or the lower half, and hiding {protected} changes too few of those guesses to "
            "show.",
            decision=words.decision,
            protected=columns,
        )
        if result.study.outcome.numeric
        else say(
            "This page does not measure a gap. Its model guesses only the likeliest decision, and "
            "hiding {protected} changes too few of those guesses to show.",
            protected=columns,
        )
    )
    if not gaps:
        return sentences(coarse, say("The Answer says how the groups fare."))
    stands = say(
        "The gap that the Answer finds for {groups} stands.",
        about=[each.own.people for each in gaps],
        otherwise=say("The gap that the Answer finds stands."),
        groups=listed((words.group(each.group) for each in gaps), most=3),
    )
    return sentences(coarse, stands)


def model_paragraphs(result: Result, caveat: bool = True) -> list[Paragraph]:
    """Without `caveat`, it is left to `hiding_paragraph` to explain an influence that is unseen."""
    influences = result[INFLUENCE]
    text = say(
        "A model ({model}) was taught to imitate the decision. On {people} it had not seen it is "
        "right {accuracy} of the time, against {majority} for always guessing the commonest "
        "decision. A column's influence is the accuracy lost when the column is obscured: erased, "
        "along with every trace of it in the other columns.",
        about=influences.people,
        model=name(MODELS[influences.model].lower()),
        people=Vocabulary.of(result).people,
        accuracy=rate(influences.accuracy.value),
        majority=rate(influences.majority),
    )
    if result.study.outcome.numeric:
        halves = say("It guesses only whether an amount is in the upper or the lower half.")
        text = sentences(text, halves)
    paragraphs = [Paragraph(text)]
    unseen = [each for each in result.study.protected if not influences.of(each)]
    if unseen and caveat:
        paragraphs.append(Paragraph(_why_unseen(result, unseen)))
    if not influences.beats_guessing:
        doubt = (
            "The model is not clearly more accurate than that guess, so accuracy can show little "
            "here. Read how much less sure it becomes (the Brier loss), in the table."
        )
        paragraphs.append(Paragraph(doubt, "warning"))
    return paragraphs


def influence_chart(words: Vocabulary, influences: Influences, most: int) -> BarChart:
    """The most influential columns, and the protected ones wherever they rank."""
    protected = words.study.protected
    shown = [
        entry
        for place, entry in enumerate(influences.entries)
        if place < most or entry.columns[0] in protected
    ]
    bars = tuple(
        Bar(
            bar_label(words, entry),
            entry.loss.accuracy_loss or None,
            entry.loss.accuracy.interval if entry.loss.accuracy_loss else None,
            emphasised=entry.columns[0] in protected,
            blank=UNSEEN,
        )
        for entry in shown
    )
    title = say("Influence of each column")
    if left_off := len(influences.entries) - len(shown):
        title = say(
            "Influence of each column ({count} weaker ones left off)",
            one="Influence of each column (the weakest left off)",
            count=fixed(left_off),
        )
    about = say(
        "The accuracy lost when each column is obscured, greatest first, with 95% intervals."
    )
    point = ""
    if shown and shown[0].loss.established:
        point = say("Obscuring {column} costs the most accuracy", column=subject(words, shown[0]))
    return BarChart(title, about, "Accuracy lost", "points", bars, point=point)


def curve_chart(words: Vocabulary, entries: Sequence[Influence]) -> LineChart:
    lines = tuple(
        Line(
            subject(words, entry),
            LEVELS,
            tuple(point.value or 0 for point in entry.curve),
            tuple(point.interval or (0, 1) for point in entry.curve),
        )
        for entry in entries
    )
    costly = [subject(words, entry) for entry in entries if entry.loss.established]
    point = say(
        "The model gets less accurate as {columns} is obscured"
        if costly
        else "Accuracy alone shows no clear change as {columns} is obscured",
        columns=listed(costly or [subject(words, entry) for entry in entries], "or"),
    )
    return LineChart(
        "Accuracy as a column is obscured",
        say(
            "The model's accuracy as {columns} is obscured by degrees, with 95% intervals.",
            columns=listed((subject(words, entry) for entry in entries), "or"),
        ),
        "How far it is obscured",
        "Accuracy",
        "percent",
        "percent",
        lines,
        point=point,
    )


def influence_table(words: Vocabulary, influences: Influences) -> Table:
    rows = tuple(
        Row(
            (
                subject(words, entry),
                Number.of(entry.loss.accuracy, "points"),
                Number.of(entry.direct.accuracy, "points"),
                Number.of(entry.loss.brier, "decimal"),
            ),
            emphasised=entry.loss.established,
        )
        for entry in influences.entries
    )
    note = say(
        "Brackets hold 95% intervals. Where one includes zero, the loss could be chance, or as "
        "large as its upper end. “Less sure” is how much worse the chances that the model gives "
        "become (the Brier loss): it can see an influence that changes nobody's likeliest decision."
    )
    header = ("Column", "Accuracy lost", "If only its own column is erased", "Less sure")
    return Table("Influence in figures", header, rows, note)
