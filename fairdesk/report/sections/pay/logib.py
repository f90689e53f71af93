"""The result of the Swiss standard analysis."""

from collections.abc import Iterator

from fairdesk.engine.methods.pay import LOGIB
from fairdesk.engine.methods.pay.logib import SETTINGS, Logib
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph, Row, Section, Table
from fairdesk.report.messages import Message, name, say, sentences
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.layouts.common import NO_OPINION, counts_heads, why_missing


def verdict(found: Logib) -> Message:
    assert found.effect
    size = say(
        "By Logib, the Swiss standard analysis, women earn {gap} less than men, all else equal."
        if found.effect.gap < 0
        else "By Logib, the Swiss standard analysis, women earn {gap} more than men, all else "
        "equal.",
        about=(found.women, found.used - found.women),
        gap=rate(abs(found.effect.gap)),
    )
    judged = {
        "no gender effect": say("That is not significant, so Logib finds no gender effect."),
        "within the target": say("That is within its target of 2.5%."),
        "above the target": say("That is above its target of 2.5%, and within its limit of 5%."),
        "above the limit": say("That is above its limit of 5%."),
    }
    return sentences(size, judged[found.effect.verdict])


def _build(result: Result) -> Iterator[Block]:
    found = result.get(LOGIB)
    yield from why_missing(result, LOGIB)
    if found is None or found.effect is None:
        reason = name(found.reason) if found else "Choose the columns for the Logib analysis."
        yield Paragraph(reason, "warning")
        return
    yield Paragraph(verdict(found), "lead")
    yield from counts_heads(result)
    own, men = found.effect.coefficient, found.used - found.women
    figures = {
        "Women": count(found.women),
        "Men": count(men),
        "Left out, with incomplete or invalid data": count(found.left_out),
        "Coefficient for women": Number(own.value, places=5),
        "Its standard error": Number(own.standard_error, places=5),
        "Degrees of freedom": count(found.degrees_of_freedom),
        "p, two-sided": Number(own.p, "p"),
        "Difference in pay (Kennedy's estimate)": Number(found.effect.gap, "percent", places=2),
    }
    rows = (Row(each, min(found.women, men)) for each in figures.items())
    yield Table("The standard analysis", ("Figure", "Value"), tuple(rows))
    basis = say(
        "It allows for training, years of service, potential experience, level of requirements "
        "and position, whatever was accepted for the answer. Its steps were checked against the "
        "source and the example of the R package logib, not against the official web tool. A "
        "formal analysis under the Gender Equality Act needs its own audit."
    )
    yield Paragraph(sentences(basis, NO_OPINION), "note")


LOGIB_ANALYSIS = Section(
    "logib",
    "Swiss equal pay analysis (Logib)",
    lambda result: tuple(_build(result)),
    by_default=False,
    settings=SETTINGS,
)
