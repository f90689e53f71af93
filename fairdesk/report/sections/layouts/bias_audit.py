"""The tables of a bias audit under New York City's Local Law 144."""

from collections.abc import Iterator

from fairdesk.engine.methods.rates import BIAS_AUDIT
from fairdesk.engine.methods.rates.layout_columns import RACE, SEX
from fairdesk.engine.methods.rates.selection import RateTable
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Row, Section, Table
from fairdesk.report.numbers import Number, count, remark, spell
from fairdesk.report.sections.layouts.common import NO_OPINION, lacking
from fairdesk.report.sections.rates import selection
from fairdesk.report.sections.rates.phrases import good_text


def _build(result: Result) -> Iterator[Block]:
    audit, outcome = result.get(BIAS_AUDIT), result.study.outcome
    if audit is None:
        return
    yield Paragraph(
        "New York City's rules on automated employment decision tools (6 RCNY 5-301) ask for rates "
        "and impact ratios by sex, by race and ethnicity, and by the two together, and for the "
        "number of people whose category is unknown. They use the categories of the federal EEO-1 "
        "report; those below are the data's own. The audit itself must be an independent "
        f"auditor's. {NO_OPINION}"
    )
    for setting in (SEX, RACE):
        if setting.name in audit.lacks:
            yield lacking(setting, "These tables are incomplete without", " (a protected column)")
    scored = audit.median is not None
    if audit.median is None:
        yield Paragraph(f'Here "selected" means that {good_text(outcome)}.')
    else:
        yield Paragraph(
            f"The median {outcome.name} of everyone is {spell(audit.median, 'amount')}. The "
            f"scoring rate is the share of a category for whom {good_text(outcome)}."
        )
        if outcome.sign < 0 or audit.median == outcome.y.max():
            yield Paragraph(
                "The rules count scores above the median. Here lower is better, or nobody is above "
                "it, so the scoring rate departs from them.",
                "warning",
            )
    tables = {
        "Sex categories": audit.sex,
        "Race and ethnicity categories": audit.race,
        "Intersectional categories": audit.intersection,
    }
    sizes = (each.people for table in tables.values() if table for each in table.groups)
    if any(0 < size < result.plan.reporting.smallest_cell for size in sizes):
        yield Paragraph(
            "Some figures below are withheld or rounded to protect very small groups. The summary "
            "that the rules require to be published must give them in full.",
            "warning",
        )
    for heading, table in tables.items():
        if table:
            yield Heading(heading)
            yield _table(table, scored)


def _table(table: RateTable, scored: bool) -> Table:
    rows = [
        selection.row(
            each,
            count(each.people),
            count(each.favourable),
            Number(each.rate.value, "percent"),
            Number(each.impact_ratio.value, "decimal"),
        )
        for each in table.groups
        if not each.unknown
    ]
    unknown = (count(table.unknown_people), *(remark("–"),) * 3)
    totals = {name for each in table.groups if each.unknown for name in selection.families(each)}
    rows.append(Row(("Unknown category", *unknown), table.unknown_people, tuple(sorted(totals))))
    rate = "Scoring rate" if scored else "Selection rate"
    small = (
        " A category under 2% of the data does not set the highest rate. The rules let an auditor "
        "leave out its impact ratio, giving the reason, its size and its rate."
    )
    return Table(
        f"{rate}s by {selection.title(table)}",
        ("Category", "People", "Scored well" if scored else "Selected", rate, "Impact ratio"),
        tuple(rows),
        "The impact ratio is a category's rate divided by the highest. Bold marks one below 0.8, "
        "which is the federal rule of thumb."
        + small
        * any(each.small and not each.unknown for each in table.groups),
    )


LOCAL_LAW_144 = Section(
    "bias_audit",
    "New York City Local Law 144 bias audit",
    lambda result: tuple(_build(result)),
    by_default=False,
    settings=(SEX, RACE),
)
