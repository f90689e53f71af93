"""The pay gap report of Article 9 of the EU Pay Transparency Directive."""

from collections.abc import Iterator
from typing import Any

from fairdesk.engine.methods.rates import PAY_TRANSPARENCY, RATES
from fairdesk.engine.methods.rates.layout_columns import SEX
from fairdesk.engine.methods.rates.pay_columns import BASE_PAY, VARIABLE_PAY
from fairdesk.engine.methods.rates.pay_transparency import (
    CATEGORY,
    MEN_VALUE,
    WOMEN_VALUE,
    Category,
    PayFigures,
    SexGap,
)
from fairdesk.engine.result import Result
from fairdesk.engine.settings import Setting
from fairdesk.report.blocks import Bar, BarChart, Block, Heading, Paragraph, Row, Section, Table
from fairdesk.report.numbers import Number, count, percent, remark
from fairdesk.report.sections.layouts.common import NO_OPINION, lacking, why_missing
from fairdesk.report.sections.rates import pay
from fairdesk.report.sections.rates.phrases import INTERVALS
from fairdesk.report.words import counted, listing

MOST_CATEGORIES = 200
_NEEDS: dict[Setting[Any], tuple[str, str]] = {
    SEX: ("The pay gap report needs", " (a protected column)"),
    WOMEN_VALUE: ("The pay gap report needs", f' and "{MEN_VALUE.label}"'),
    BASE_PAY: ("The pay gap report needs", ""),
    VARIABLE_PAY: ("Points (b), (d) and (e), on variable pay, need", ""),
    CATEGORY: ("Point (g), the gaps by category, needs", ""),
}


def _build(result: Result) -> Iterator[Block]:
    found = result.get(PAY_TRANSPARENCY)
    if found is None:
        yield from why_missing(result, PAY_TRANSPARENCY)
        if not PAY_TRANSPARENCY.by_default(result.plan):
            yield lacking(BASE_PAY, *_NEEDS[BASE_PAY])
        return
    yield Paragraph(
        "These are the figures that Article 9(1) of Directive (EU) 2023/970 lists, under its "
        "letters. A gap is men's pay less women's, as a share of men's. National law may ask for "
        f"more, or define it differently. {NO_OPINION}"
    )
    yield from (lacking(each, *words) for each, words in _NEEDS.items() if each.name in found.lacks)
    figures = found.figures
    if figures is None:
        return
    yield from _headline(figures)
    yield from _basis(figures)
    yield Heading("The gender pay gap")
    yield _gaps_table(figures, result.plan.reporting.smallest_cell)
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


def _headline(figures: PayFigures) -> Iterator[Paragraph]:
    mean, median = figures.means.total, figures.medians.total
    yield Paragraph(
        f"The gender pay gap under the EU directive is {percent(mean.gap.value)}, and the median "
        f"gap {percent(median.gap.value)}.",
        "lead",
        people=_fewest(mean),
    )


def _basis(figures: PayFigures) -> Iterator[Paragraph]:
    base, variable = (
        " + ".join(f'"{name}"' for name in names)
        for names in (figures.pay.base, figures.pay.variable)
    )
    total = figures.means.total
    yield Paragraph(
        f"The figures cover {counted(total.women, 'woman', 'women')} ({figures.sex} is "
        f"{figures.women}) and {counted(total.men, 'man', 'men')} ({figures.men}).",
        people=_fewest(total),
    )
    yield Paragraph(
        f"Basic pay is taken from {base}. "
        + (f"Variable pay is taken from {variable}, and pay is their sum. " if variable else "")
        + "The directive speaks of gross annual pay and the corresponding hourly pay; the amounts "
        "here cover the same period as the data's."
    )
    if scaled := figures.pay.scaled:
        yield Paragraph(
            f'The column "{figures.pay.working_time}" scales {listing(scaled)} to full time.'
        )
    for people, why in (
        (figures.other_sex, "recorded as neither a woman nor a man"),
        (figures.no_base_pay, "with no basic pay recorded"),
    ):
        if people:
            yield Paragraph(f"The figures leave out {counted(people)} {why}.", "note", people)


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
        Row(
            (
                label,
                *(Number(amount, "amount") for amount in (gap.women_pay, gap.men_pay)),
                Number.of(gap.gap, "percent"),
            ),
            (few if not label.startswith(("(a)", "(c)")) else 0) or _fewest(gap),
        )
        for label, gap in gaps.items()
        if gap
    )
    unsettled = (
        " The directive does not say whether workers with no variable pay count in (b) and (d), so "
        "both readings are given."
    )
    note = INTERVALS + (unsettled if means.variable else "")
    return Table("Mean and median gaps", ("Figure", "Women", "Men", "Gap"), tuple(rows), note)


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
        fewest = max(round(min(women, men) or max(women, men)), 1)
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
    )


def _categories(figures: PayFigures) -> Iterator[Block]:
    compared = [each for each in figures.categories if each.reaches_mark is not None]
    marked = [each for each in compared if each.reaches_mark]
    yield Paragraph(
        f"The gap in average pay is 5% or more, one way or the other, in {len(marked):,} of the "
        f"{counted(len(compared), 'category that holds', 'categories that hold')} both women and "
        "men.",
        "lead",
    )
    yield Paragraph(
        "Under Article 10(1), such a gap is one of the conditions for a joint pay assessment. The "
        "others are that the employer has not justified it by objective, gender-neutral criteria, "
        "nor remedied it within six months."
    )
    first = sorted(
        figures.categories, key=lambda c: (c.reaches_mark is None, -_fewest(c.means.total))
    )
    kept = {each.label for each in first[:MOST_CATEGORIES]}
    parts = ("Basic pay gap", "Variable pay gap") if figures.pay.variable else ()
    more = f" The {len(kept)} largest of {len(first):,} are shown." * (len(kept) < len(first))
    yield Table(
        f"(g) Mean gaps by {figures.category}",
        ("Category", "Women", "Men", *parts, "Pay gap", "5% or more"),
        tuple(_category_row(each) for each in figures.categories if each.label in kept),
        "A negative gap favours women. Variable pay is averaged over all of a category's workers."
        + more,
    )


def _category_row(category: Category) -> Row:
    means, total = category.means, category.means.total
    gaps = (means.base, means.variable, total) if means.variable else (total,)
    blank = "undefined" if total.women and total.men else "one sex only"
    mark = {True: "yes", False: "no", None: "–"}[category.reaches_mark]
    cells = (Number(each.gap.value, "percent", blank=blank) for each in gaps)
    return Row(
        (category.label, count(total.women), count(total.men), *cells, remark(mark)),
        _fewest(total),
        ("categories",),
        emphasised=bool(category.reaches_mark),
    )


def _adjusted(result: Result, figures: PayFigures) -> Iterator[Block]:
    rates = result.get(RATES)
    pair = {((figures.sex, figures.women),), ((figures.sex, figures.men),)}
    for each in rates.pay if rates else ():
        if {each.group, each.reference} == pair and each.adjusted:
            yield Heading("The adjusted gap")
            yield Paragraph(
                "The directive does not ask for this, but it bears on whether a gap is justified. "
                f"It is measured on {result.study.outcome.name}, the decision audited."
            )
            yield pay.headline(each, result.study.outcome)
            yield from (
                pay.adjusted_sentence(adjusted, each.people) for adjusted in each.adjusted[:1]
            )


def _summary(result: Result) -> tuple[Paragraph, ...]:
    found = result.get(PAY_TRANSPARENCY)
    return tuple(_headline(found.figures)) if found and found.figures else ()


EU_PAY_TRANSPARENCY = Section(
    "pay_transparency",
    "EU pay transparency report",
    lambda result: tuple(_build(result)),
    _summary,
    by_default=False,
    adds=_summary,
    settings=PAY_TRANSPARENCY.settings,
)
