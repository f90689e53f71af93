"""The figures that a UK employer publishes on its gender pay gap."""

from collections.abc import Iterator

from fairdesk.engine.methods.pay import UK_PAY_GAP
from fairdesk.engine.methods.pay.uk import OWN_SETTINGS, UkFigures
from fairdesk.engine.methods.rates.sex_gaps import SEX_SETTINGS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph, Row, Section, Table
from fairdesk.report.messages import Vocabulary, say, sentences
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.layouts.common import (
    NO_OPINION,
    counts_heads,
    fewest_in_band,
    why_missing,
)
from fairdesk.report.sections.rates.pay import QUARTERS, TIES


def _build(result: Result) -> Iterator[Block]:
    found = result.get(UK_PAY_GAP)
    yield from why_missing(result, UK_PAY_GAP)
    if found is None or (own := found.figures) is None:
        text = "The UK figures need the pay in the pay period, and to know women from men."
        yield Paragraph(text, "warning")
        return
    lead = say(
        "The UK gender pay gap in hourly pay is {mean} by the mean, and {median} by the median.",
        about=(own.mean_hourly.women, own.mean_hourly.men),
        mean=rate(own.mean_hourly.gap.value),
        median=rate(own.median_hourly.gap.value),
    )
    yield Paragraph(lead, "lead")
    yield from counts_heads(result)
    yield from _basis(own, Vocabulary.of(result))
    yield from _tables(own)
    basis = say(
        "The letters are those of regulation 2(1) of SI 2017/172. Regulations 1 and 2 were checked "
        "against the text as made. The arithmetic of regulations 3 to 13 could not be, and follows "
        "published summaries."
    )
    yield Paragraph(sentences(basis, NO_OPINION), "note")


def _basis(own: UkFigures, words: Vocabulary) -> Iterator[Paragraph]:
    yield Paragraph(
        say(
            "Hourly pay is from {pay}, and bonus pay from {bonus}."
            if own.bonus
            else "Hourly pay is from {pay}. No column of bonuses was chosen.",
            pay=words.columns(own.pay),
            bonus=words.columns(own.bonus),
        )
    )
    if not own.time:
        text = "No column of working time was found, so everyone is taken to work the same hours."
        yield Paragraph(text, "warning")
    left_out = say(
        "Out of the hourly figures only: {leave} on reduced pay through leave, and {unpaid} with "
        "no pay or no hours. Out of every figure: {other} recorded as neither a woman nor a man.",
        about=[size for size in (own.on_leave, own.no_rate, own.other_sex) if size]
        or sum(own.employees),
        leave=count(own.on_leave),
        unpaid=count(own.no_rate),
        other=count(own.other_sex),
    )
    if own.on_leave or own.no_rate or own.other_sex:
        yield Paragraph(left_out, "note")


def _tables(own: UkFigures) -> Iterator[Table]:
    gaps = {"(a) Hourly pay, mean": own.mean_hourly, "(b) Hourly pay, median": own.median_hourly}
    if own.bonus:
        gaps |= {"(c) Bonus, mean": own.mean_bonus, "(d) Bonus, median": own.median_bonus}
    rows = [
        Row(
            (
                label,
                *(Number(x, "amount", blank="–") for x in (gap.women_pay, gap.men_pay)),
                rate(gap.gap.value),
            ),
            min(filter(None, (gap.women, gap.men)), default=None),
        )
        for label, gap in gaps.items()
    ]
    if own.bonus:
        shares = [*map(rate, own.paid_bonus), Number(None, blank="–")]
        rows.append(Row(("(e) Share paid a bonus", *shares), rows[-1].people or min(own.employees)))
    note = (
        "A gap is men's pay less women's, as a share of men's. Bonus gaps are among those paid one."
    )
    yield Table("Hourly pay and bonuses", ("Figure", "Women", "Men", "Gap"), tuple(rows), note)
    bands = (
        Row(
            (label, rate(women / (women + men)), rate(men / (women + men))),
            fewest_in_band(women, men),
            ("bands",),
        )
        for label, (women, men) in zip(QUARTERS, own.quartiles, strict=True)
    )
    yield Table("(f) Quartile pay bands", ("Band", "Women", "Men"), tuple(bands), TIES)


UK_FIGURES = Section(
    "uk_pay_gap",
    "UK gender pay gap figures",
    lambda result: tuple(_build(result)),
    by_default=False,
    settings=(*SEX_SETTINGS, *OWN_SETTINGS),
)
