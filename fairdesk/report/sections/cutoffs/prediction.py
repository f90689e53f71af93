"""Whether a score predicts equally well for each group: its AUC, and its calibration."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.cutoffs.model import Cutoffs, GroupScores
from fairdesk.report.blocks import Bar, Block, Paragraph, Row, Table, TrendChart
from fairdesk.report.messages import Message, Vocabulary, Who, name, say, sentences
from fairdesk.report.messages.actual_words import actual_phrases
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.cutoffs.curves import of_column
from fairdesk.report.sections.rates.phrases import INTERVALS, label

LEADING_ROWS = 4
CONFLICT = (
    "A score is calibrated if the same score means the same risk in every group. Where groups "
    "differ in what really happened, a calibrated score puts more of one group on the bad side of "
    "the cut-off, and so more of its deserving members too. Short of perfect prediction, equal "
    "calibration and equal errors cannot both hold. Which matters more is a judgement, not a "
    "statistic."
)


def _fewest(each: GroupScores) -> int:
    return min(filter(None, (each.merited, each.unmerited)), default=each.people)


def summary(found: Cutoffs, group: Group, words: Vocabulary) -> Message | None:
    """What a reader of the error rates also needs to know."""
    scored = {each.group: each for each in found.groups if each.auc.value is not None}
    if not (own := scored.get(group)) or not (theirs := scored.get(own.reference)):
        return None
    return say(
        "A separate question is how well the score ranks people by what later happened. It puts a "
        "pair in the right order {own} of the time among {group}, and {theirs} among {others} "
        "(AUC; a coin would get half). Ranking equally well does not make the mistakes equal.",
        about=(Who(_fewest(own), own.group), Who(_fewest(theirs), theirs.group)),
        group=words.group(own.group),
        others=words.group(theirs.group),
        own=rate(own.auc.value),
        theirs=rate(theirs.auc.value),
    )


def blocks(found: Cutoffs, charted: Sequence[GroupScores], words: Vocabulary) -> Iterator[Block]:
    unmerited, score = actual_phrases(words)[1], words.column(found.score)
    share = say("Share who {unmerited}", unmerited=unmerited)
    bars = tuple(
        Bar(
            name(band.label),
            band.rate.value,
            band.rate.interval,
            words.label(each.group),
            people=band.people or None,
            families=(f"bands of {each.group}",),
        )
        for each in charted
        for band in each.bands
    )
    yield TrendChart(
        say("Calibration: lines that lie together mean that a score means the same in each group"),
        "For each band of the score, the share of each group whose actual outcome was bad.",
        share,
        "percent",
        bars,
        x_axis=score,
    )
    yield Paragraph(CONFLICT)
    column = charted[0].group[0][0]
    rows = tuple(
        Row(
            (
                label(words, each.group, each.reference),
                count(each.merited + each.unmerited),
                Number(each.base_rate.value, "percent", blank="–"),
                Number.of(each.auc, "decimal", "–"),
            ),
            _fewest(each),
            ("everyone",),
        )
        for each in of_column(found, column)
    )
    meaning = say(
        "AUC is how often the score ranks someone who merited the good outcome ahead of someone "
        "who did not: 0.5 is a coin, and 1 is perfect."
    )
    yield Table(
        say("How well {score} predicts, by {column}", score=score, column=words.column(column)),
        ("Group", "With a known outcome", share, "AUC"),
        rows,
        sentences(meaning, INTERVALS),
    ).leading_with(LEADING_ROWS)
