"""The tables of a bias audit under New York City's Local Law 144."""

from collections.abc import Iterator

from fairdesk.engine.methods.rates import BIAS_AUDIT
from fairdesk.engine.methods.rates.bias_audit import EXCLUSION, PUBLISHED, BiasAudit
from fairdesk.engine.methods.rates.layout_columns import ETHNICITY, RACE, SEX
from fairdesk.engine.methods.rates.selection import RateTable
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Row, Section, Table
from fairdesk.report.messages import Vocabulary, category, name, names, notice_text, say, sentences
from fairdesk.report.numbers import Number, count, rate, remark
from fairdesk.report.sections.layouts.common import NO_OPINION, counts_heads, lacking, why_missing
from fairdesk.report.sections.rates import four_fifths
from fairdesk.report.sections.rates.groups import families
from fairdesk.report.sections.rates.phrases import heads


def _build(result: Result) -> Iterator[Block]:
    audit, outcome, words = result.get(BIAS_AUDIT), result.study.outcome, Vocabulary.of(result)
    if audit is None:
        yield from why_missing(result, BIAS_AUDIT)
        return
    rule = say(
        "New York City's rules on automated employment decision tools (6 RCNY 5-301) ask for rates "
        "and impact ratios by sex, by race and ethnicity, and by the two together, and for the "
        "number of people whose category is unknown. They use the categories of the federal EEO-1 "
        "report; those below are the data's own. The audit itself must be an independent auditor's."
    )
    yield Paragraph(sentences(rule, NO_OPINION))
    yield from (lacking(setting) for setting in (SEX, RACE) if setting.name in audit.lacks)
    yield from _published(audit)
    yield from counts_heads(result)
    yield from (Paragraph(notice_text(n), "warning") for n in result.notices_of(BIAS_AUDIT))
    if audit.combined:
        yield Paragraph(
            say(
                "The columns {columns} are combined as on the EEO-1 form: whoever is Hispanic or "
                "Latino is counted there, whatever their race.",
                columns=words.columns(audit.combined),
            )
        )
    if audit.median is None:
        yield Paragraph(say('The "selected" are those who were {good}.', good=words.good))
    else:
        yield Paragraph(
            say(
                "The median {decision} of everyone is {median}. The scoring rate is the share of a "
                "category who were {good}.",
                about=result.study.people,
                decision=words.decision,
                median=words.amount(audit.median),
                good=words.good,
            )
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
            yield _table(table, audit, words)


def _published(audit: BiasAudit) -> Iterator[Block]:
    given = list(zip(PUBLISHED, audit.published, strict=True))
    if missing := [setting.label.lower() for setting, text in given if not text]:
        text = say(
            "This summary is not ready to publish. 6 RCNY 5-303 also asks for: {missing}.",
            missing=names(missing),
        )
        yield Paragraph(text, "warning")
    for setting, told in given:
        if told:
            yield Paragraph(say("{what}: {text}", what=name(setting.label), text=name(told)))


def _table(table: RateTable, audit: BiasAudit, words: Vocabulary) -> Table:
    scored = audit.median is not None
    rows = [
        four_fifths.row(
            category(each.group),
            each,
            count(each.people),
            count(each.favourable),
            rate(each.rate.value),
            remark("Excluded")
            if audit.excludes(each)
            else Number(each.impact_ratio.value, "decimal"),
        )
        for each in table.groups
        if not each.unknown
    ]
    unknown = (count(table.unknown_people), *(remark("–"),) * 3)
    totals = {name for each in table.groups if each.unknown for name in families(each)}
    rows.append(Row(("Unknown category", *unknown), table.unknown_people, tuple(sorted(totals))))
    note = say(
        "The impact ratio is a category's rate divided by the highest. Bold marks one below 0.8, "
        "which is the federal rule of thumb."
    )
    small = say(
        "Categories under 2% of the data count in full. The rules let the auditor exclude them "
        "from the impact ratios, with a reason."
    )
    if audit.exclusion:
        small = say(
            "The auditor excluded categories under 2% of the data from the impact ratios, for this "
            "reason: {reason}",
            reason=name(audit.exclusion),
        )
    has_small = any(each.small and not each.unknown for each in table.groups)
    figures = ("Scored well", "Scoring rate") if scored else ("Selected", "Selection rate")
    return Table(
        say(
            "Scoring rates by {columns}" if scored else "Selection rates by {columns}",
            columns=words.columns(table.columns),
        ),
        ("Category", heads(words), *figures, "Impact ratio"),
        tuple(rows),
        sentences(note, small if has_small else None),
    )


LOCAL_LAW_144 = Section(
    "bias_audit",
    "New York City Local Law 144 bias audit",
    lambda result: tuple(_build(result)),
    by_default=False,
    settings=(SEX, RACE, ETHNICITY, *PUBLISHED, EXCLUSION),
)
