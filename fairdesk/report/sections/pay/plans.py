"""What it would cost to close the gap, plan by plan."""

from collections.abc import Iterator

from fairdesk.engine.methods.pay import EXPECTED_PAY, LOGIB, PAY_PLANS
from fairdesk.engine.methods.pay.plan_model import CAP, CHOSEN, MODEL, GroupGap, PayPlan, PayPlans
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Cell, Paragraph, Row, Section, Table
from fairdesk.report.messages import (
    Message,
    Vocabulary,
    Who,
    fixed,
    listed,
    notice_text,
    say,
    sentences,
)
from fairdesk.report.messages.units import currency_of
from fairdesk.report.numbers import Number, count, rate, remark
from fairdesk.report.sections.layouts.common import why_missing

TITLES = dict(CHOSEN.choices)


def yearly(amount: float | None, words: Vocabulary) -> Number:
    return Number(amount, "amount", places=0, unit=f"{currency_of(words.unit)} a year".strip())


def headline(found: PayPlans, words: Vocabulary) -> Message:
    even, lead = found.plans[0], found.before[0]
    if not even.raised:
        return say(
            "No plan raises anyone: either no group is paid less than its reference for like "
            "work, or the cap and those left out allow no raise."
        )
    about = (Who(lead.people, lead.group), Who(even.raised))
    has_year = even.cost_per_year is not None and found.basis.period != "year"
    cost = say(
        "A raise of {size} for {group} ({raised}) would cost {cost}, or {year}. It would leave an "
        "unexplained gap of {left}."
        if has_year
        else "A raise of {size} for {group} ({raised}) would cost {cost}. It would leave an "
        "unexplained gap of {left}.",
        about=about,
        size=say(
            "up to {size}" if found.targets > 1 else "{size}", about=about, size=rate(even.largest)
        ),
        group=listed(words.group(each.group) for each in found.before[: found.targets or 1]),
        raised=words.counted(even.raised),
        cost=words.amount(even.cost),
        year=yearly(even.cost_per_year, words),
        left=rate(abs(even.after[0].share.value or 0)),
    )
    doubt = say("The gap that it closes could be chance, so take the cost as a what-if.")
    return sentences(cost, None if found.is_shown else doubt)


def comparison(found: PayPlans, result: Result) -> Table:
    words, lead = Vocabulary.of(result), found.before[0]
    has_year = found.basis.periods is not None and found.basis.period != "year"
    has_logib = found.plans[0].logib_after is not None
    shown = found.before[: found.targets or 1]

    def gaps(own: tuple[GroupGap, ...]) -> list[Cell]:
        return [Number.of(each.share, "percent") for each in own[: len(shown)]]

    def row(plan: PayPlan) -> Row:
        costs = [words.amount(plan.cost), *[yearly(plan.cost_per_year, words)] * has_year]
        logib = [remark(plan.logib_after.verdict)] if plan.logib_after else []
        cells = (TITLES[plan.name], count(plan.raised), *costs, *gaps(plan.after), *logib)
        fewest = min(plan.raised or lead.people, *(each.people for each in shown))
        return Row(cells, fewest, emphasised=plan is found.listed)

    swiss = result.get(LOGIB)
    verdict = swiss.effect.verdict if swiss and swiss.effect else "–"
    blank = [remark("–")] * (2 + has_year)
    today = ("Today", *blank, *gaps(found.before), *[remark(verdict)] * has_logib)
    header = (
        "Plan",
        "People raised",
        say("Cost, {unit}", unit=words.unit) if words.unit else "Cost",
        *["Cost a year"] * has_year,
        *(say("Unexplained gap: {group}", group=words.label(each.group)) for each in shown),
        *["Logib"] * has_logib,
    )
    note = say(
        "No plan cuts anyone's pay. Costs are at actual hours, without the employer's "
        "contributions. Brackets hold 95% intervals: a gap is closed when it is near zero, not "
        "when its interval merely includes zero. A negative gap favours the group."
    )
    rows = (Row(today, min(each.people for each in shown)), *map(row, found.plans))
    return Table("The plans, side by side", header, rows, note)


def terms(found: PayPlans, result: Result) -> Message:
    plan, words = result.plan, Vocabulary.of(result)
    cap, marked = CAP.of(plan), found.plans[-1].marked
    return sentences(
        say(
            "“The same percentage” raises everyone in the group alike. “Up to expected pay” raises "
            "only those who are paid less than the accepted columns predict. “Within a budget” "
            "does so for the largest shortfalls first, until {budget} is spent.",
            budget=fixed(words.amount(found.budget)),
        ),
        marked
        and say(
            "“By category of worker” raises the lower-paid sex wherever average pay differs by 5% "
            "or more, justified or not: {before} categories today, and {after} afterwards.",
            before=fixed(marked[0]),
            after=fixed(marked[1]),
        ),
        say("The raises follow Logib's regression.") if MODEL.of(plan) == "logib" else None,
        None if cap is None else say("No raise is over {cap}.", cap=fixed(rate(cap / 100))),
        say(
            "{count} people are left out of every plan, each with a reason.",
            one="One person is left out of every plan, with a reason.",
            count=fixed(len(plan.not_raised)),
        )
        if plan.not_raised
        else None,
    )


def cautions(result: Result) -> list[Paragraph]:
    notices = result.notices_of(EXPECTED_PAY, PAY_PLANS)
    return [Paragraph(notice_text(each), "note") for each in notices]


def _build(result: Result) -> Iterator[Block]:
    found = result.get(PAY_PLANS)
    yield from why_missing(result, PAY_PLANS)
    if found and found.plans:
        if any(each.raised for each in found.plans):
            yield comparison(found, result)
            yield Paragraph(terms(found, result))
        else:
            yield Paragraph(headline(found, Vocabulary.of(result)))
    if found and result.study.outcome.numeric:
        yield from cautions(result)


def _summary(result: Result) -> tuple[Paragraph, ...]:
    found = result.get(PAY_PLANS)
    return (Paragraph(headline(found, Vocabulary.of(result))),) if found and found.plans else ()


PLANS = Section(
    "pay_plans",
    "What it would cost to close the gap",
    lambda result: tuple(_build(result)),
    _summary,
    method=(
        "Expected pay is fitted on the answer's terms with a term for each group, and then taken "
        "at the reference's rates. The gap after a plan is that of a fresh audit of the raised "
        "pay. In a large firm, the budget plan's gap is followed through the same fit instead.",
    ),
    in_brief=True,
)
