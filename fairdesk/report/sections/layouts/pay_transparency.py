"""The pay gap report of Article 9 of the EU Pay Transparency Directive."""

from collections.abc import Iterator

from fairdesk.engine.methods.rates import PAY_TRANSPARENCY, RATES
from fairdesk.engine.methods.rates.pay_columns import BASE_PAY
from fairdesk.engine.methods.rates.pay_transparency import (
    Category,
    PayFigures,
)
from fairdesk.engine.methods.rates.sex_gaps import SexGap
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Bar, BarChart, Block, Heading, Paragraph, Row, Section, Table
from fairdesk.report.charts.captions import UNSAID
from fairdesk.report.messages import Vocabulary, category, fixed, name, names, say, sentences
from fairdesk.report.numbers import Number, count, rate, remark
from fairdesk.report.sections.layouts.common import (
    NO_OPINION,
    counts_heads,
    fewest_in_band,
    lacking,
    why_missing,
)
from fairdesk.report.sections.rates import pay
from fairdesk.report.sections.rates.phrases import INTERVALS


def _build(result: Result) -> Iterator[Block]:
    found = result.get(PAY_TRANSPARENCY)
    if found is None:
        yield from why_missing(result, PAY_TRANSPARENCY)
        if not PAY_TRANSPARENCY.by_default(result.plan):
            yield lacking(BASE_PAY)
        return
    rule = say(
        "These are the figures that Article 9(1) of Directive (EU) 2023/970 lists, under its "
        "letters. A gap is men's pay less women's, as a share of men's. National law may ask for "
        "more, or define it differently. The directive was read as other publications quote it, "
        "not in its official text."
    )
    yield Paragraph(sentences(rule, NO_OPINION))
    yield from (lacking(each) for each in PAY_TRANSPARENCY.settings if each.name in found.lacks)
    yield from counts_heads(result)
    figures = found.figures
    if figures is None:
        return
    yield from _headline(figures)
    yield from _basis(figures)
    yield Heading("The gender pay gap")
    yield _gaps_table(figures, result.plan.reporting.smallest_cell)
    yield from _levels(figures)
    if received := figures.means.variable_received:
        yield _receiving_table(figures.means.total, received)
    yield Heading("Quartile pay bands")
    yield from _quartiles(figures)
    if figures.categories:
        yield Heading("Categories of workers")
        yield from _categories(figures)
    yield from _adjusted(result, figures)


def _fewest(gap: SexGap) -> int:
    return min(filter(None, (gap.women, gap.men)), default=0)


def _gap_row(label: str, gap: SexGap, blank: str = "–", few: int = 0) -> Row:
    amounts = (Number(each, "amount", blank=blank) for each in (gap.women_pay, gap.men_pay))
    return Row((label, *amounts, Number.of(gap.gap, "percent")), few or _fewest(gap))


def _headline(figures: PayFigures) -> Iterator[Paragraph]:
    mean, median = figures.means.total, figures.medians.total
    text = say(
        "The gender pay gap under the EU directive is {mean}, and the median gap {median}.",
        about=(mean.women, mean.men),
        mean=rate(mean.gap.value),
        median=rate(median.gap.value),
    )
    yield Paragraph(text, "lead")


def _basis(figures: PayFigures) -> Iterator[Paragraph]:
    total, parts = figures.means.total, figures.pay
    yield Paragraph(
        say(
            "The figures cover {women} ({sex} is {female}) and {men} ({male}).",
            about=(total.women, total.men),
            women=Number(total.women, "count", unit="women", singular="woman"),
            men=Number(total.men, "count", unit="men", singular="man"),
            sex=name(figures.sex),
            female=category(((figures.sex, figures.women),)),
            male=category(((figures.sex, figures.men),)),
        )
    )
    source = say(
        "Basic pay is taken from {base}. Variable pay is taken from {variable}, and pay is "
        "their sum."
        if parts.variable
        else "Basic pay is taken from {base}.",
        base=names(parts.base),
        variable=names(parts.variable),
    )
    period = say(
        "Pay is compared at full time or per hour, unless a row says otherwise."
        if parts.basis.is_rate
        else "Pay is compared as it was paid, whatever the hours, unless a row says otherwise."
    )
    yield Paragraph(sentences(source, period))
    if parts.scaled:
        yield Paragraph(
            say(
                'The column "{time}" scales {columns} to full time.',
                time=name(parts.working_time or ""),
                columns=names(parts.scaled),
            )
        )
    for people, by_sex in ((figures.other_sex, True), (figures.no_base_pay, False)):
        if people:
            text = say(
                "The figures leave out {people} recorded as neither a woman nor a man."
                if by_sex
                else "The figures leave out {people} with no basic pay recorded.",
                about=people,
                people=Number(people, "count", unit="people", singular="person"),
            )
            yield Paragraph(text, "note")


def _gaps_table(figures: PayFigures, smallest: int) -> Table:
    means, medians = figures.means, figures.medians
    gaps = {
        "(a) Pay, mean": means.total,
        "(b) Variable pay, mean": means.variable,
        "(b) Variable pay, mean among those who get any": means.variable_received,
        "(c) Pay, median": medians.total,
        "(d) Variable pay, median": medians.variable,
        "(d) Variable pay, median among those who get any": medians.variable_received,
        "Basic pay, mean": means.variable and means.base,
        "Basic pay, median": means.variable and medians.base,
    }
    # A mean over everyone gives back the mean of the few who receive variable pay.
    receiving = _fewest(means.variable_received) if means.variable_received else 0
    few = receiving if receiving < smallest else 0
    rows = (
        _gap_row(label, gap, "undefined", 0 if label.startswith(("(a)", "(c)")) else few)
        for label, gap in gaps.items()
        if gap
    )
    unsettled = (
        "The directive does not say whether workers with no variable pay count in (b) and (d), so "
        "both readings are given."
    )
    note = sentences(INTERVALS, unsettled if means.variable else None)
    return Table("Mean and median gaps", ("Figure", "Women", "Men", "Gap"), tuple(rows), note)


def _levels(figures: PayFigures) -> Iterator[Block]:
    """The directive's pay level: gross annual pay, and the hourly pay that goes with it."""
    mean, median = figures.mean_levels, figures.median_levels
    if not mean or not median:
        return
    gaps = {
        "Annual pay as paid, mean": mean.annual,
        "Annual pay as paid, median": median.annual,
        "Hourly pay, mean": mean.hourly,
        "Hourly pay, median": median.hourly,
    }
    rows = (_gap_row(label, gap) for label, gap in gaps.items() if gap)
    note = say(
        "Annual pay includes the effect of part-time work, and hourly pay does not."
        if figures.pay.basis.to_hourly and figures.pay.basis.periods
        else "For every amount, say in Set-up what period pay is for, and the hours worked."
    )
    yield Table("Annual and hourly pay", ("Figure", "Women", "Men", "Gap"), tuple(rows), note)


def _receiving_table(everyone: SexGap, received: SexGap) -> Table:
    rows = (
        Row(
            (
                label,
                count(people),
                count(some),
                Number(some / people if people else None, "percent"),
            ),
            some or people,
        )
        for label, people, some in (
            ("Women", everyone.women, received.women),
            ("Men", everyone.men, received.men),
        )
    )
    header = ("Sex", "Workers", "Receiving any", "Share")
    return Table("(e) Workers who receive variable pay", header, tuple(rows))


def _quartiles(figures: PayFigures) -> Iterator[Block]:
    rows, bars = [], []
    for label, (women, men) in zip(pay.QUARTERS, figures.quartiles, strict=True):
        fewest = fewest_in_band(women, men)
        shares = (women / (women + men), men / (women + men))
        cells = (count(women), count(men), *(Number(share, "percent") for share in shares))
        rows.append(Row((label, *cells), fewest, ("bands",)))
        bars.append(Bar(label, shares[0], people=fewest, families=("bands",)))
    header = ("Band", "Women", "Men", "Share of women", "Share of men")
    yield Table("(f) Women and men in each quartile pay band", header, tuple(rows), pay.TIES)
    total = figures.means.total
    yield BarChart(
        "Women's share of each pay band",
        "The share of women in each quarter of the workers, from the lowest paid to the highest.",
        "Share of women",
        "percent",
        tuple(bars),
        (("All workers", total.women / (total.women + total.men)),),
        keep_order=True,
        point=say(
            "Women are {low} of the lowest-paid quarter, and {high} of the highest-paid",
            about=[bar.people or 0 for bar in bars],
            otherwise=UNSAID,
            low=Number(bars[0].value, "percent"),
            high=Number(bars[-1].value, "percent"),
        ),
    )


def _categories(figures: PayFigures) -> Iterator[Block]:
    compared = [each for each in figures.categories if each.reaches_mark is not None]
    marked = [each for each in compared if each.reaches_mark]
    text = say(
        "The gap in average pay is 5% or more, one way or the other, in {marked} of the {count} "
        "categories that hold both women and men.",
        one="The gap in average pay is 5% or more, one way or the other, in {marked} of the one "
        "category that holds both women and men.",
        marked=fixed(len(marked)),
        count=fixed(len(compared)),
    )
    yield Paragraph(text, "lead")
    yield Paragraph(
        say(
            "Under Article 10(1), such a gap is one of the conditions for a joint pay assessment. "
            "The others are that the employer has not justified it by objective, gender-neutral "
            "criteria, nor remedied it within six months."
        )
    )
    column = figures.category or ""
    parts = ("Basic pay gap", "Variable pay gap") if figures.pay.variable else ()
    note = (
        "A negative gap favours women. Variable pay is averaged over all of a category's workers."
    )
    yield Table(
        say("(g) Mean gaps by {column}", column=name(column)),
        ("Category", "Women", "Men", *parts, "Pay gap", say("5% or more")),
        tuple(_category_row(each, column) for each in figures.categories),
        note,
    )


def _category_row(kind: Category, column: str) -> Row:
    means, total = kind.means, kind.means.total
    gaps = (means.base, means.variable, total) if means.variable else (total,)
    blank = "undefined" if total.women and total.men else "one sex only"
    mark = {True: "yes", False: "no", None: "–"}[kind.reaches_mark]
    cells = (Number(each.gap.value, "percent", blank=blank) for each in gaps)
    return Row(
        (
            category(((column, kind.label),)),
            count(total.women),
            count(total.men),
            *cells,
            remark(mark),
        ),
        _fewest(total),
        ("categories",),
        emphasised=bool(kind.reaches_mark),
    )


def _adjusted(result: Result, figures: PayFigures) -> Iterator[Block]:
    rates = result.get(RATES)
    pair = {((figures.sex, figures.women),), ((figures.sex, figures.men),)}
    groups, words = rates.pay if rates else (), Vocabulary.of(result)
    for each in groups:
        if {each.group, each.reference} == pair and each.adjusted and each.scale == "share":
            yield Heading("The adjusted gap")
            yield Paragraph(
                say(
                    "The directive does not ask for this, but it bears on whether a gap is "
                    "justified. It is measured on {decision}, the decision audited.",
                    decision=words.decision,
                )
            )
            yield pay.headline(each, groups, words)
            yield pay.adjusted_sentence(each.adjusted[0], pay.sides(each, groups), words)


def _summary(result: Result) -> tuple[Paragraph, ...]:
    found = result.get(PAY_TRANSPARENCY)
    return tuple(_headline(found.figures)) if found and found.figures else ()


EU_PAY_TRANSPARENCY = Section(
    "pay_transparency",
    "EU pay transparency report",
    lambda result: tuple(_build(result)),
    _summary,
    by_default=False,
    settings=PAY_TRANSPARENCY.settings,
)
