"""The figures of a bias audit under New York City's Local Law 144."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from fairdesk.engine.arrays import quantile
from fairdesk.engine.methods.rates.layout_columns import (
    ETHNICITY,
    RACE,
    SEX,
    race_of,
    sex_column,
    with_combined,
)
from fairdesk.engine.methods.rates.selection import FOUR_FIFTHS, GroupRate, RateTable, rate_table
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.study.outcome import outcome_of


def _text(name: str, label: str, help: str) -> Setting[str | None]:
    return Setting(f"layouts.{name}", "text", None, label, help, advanced=False)


EXCLUSION = _text(
    "exclusion_reason",
    "Reason to exclude categories under 2%",
    "The auditor's justification. With one, such categories get no impact ratio. With none, they "
    "count in full.",
)
AUDIT_DATE = _text("audit_date", "Date of the audit", "The date of the most recent bias audit.")
DISTRIBUTION_DATE = _text(
    "distribution_date", "The tool's distribution date", "When the employer began to use the tool."
)
DATA_SOURCE = _text(
    "data_source", "Source of the data", "Whose records these are, and from which system."
)
DATA_EXPLANATION = _text(
    "data_explanation",
    "Explanation of the data",
    "Which jobs and period it covers. For test data: why no historical data was used, and how it "
    "was made and obtained.",
)
# What 6 RCNY 5-303 wants published beside the figures.
PUBLISHED = (AUDIT_DATE, DISTRIBUTION_DATE, DATA_SOURCE, DATA_EXPLANATION)


@dataclass(frozen=True)
class BiasAudit:
    sex: RateTable | None
    race: RateTable | None
    intersection: RateTable | None
    # The median score, where the decision is a number.
    median: float | None
    # The columns of race and of ethnicity, where the race table combines two.
    combined: tuple[str, ...] = ()
    # Why categories under 2% are excluded. With no reason they are not.
    exclusion: str | None = None
    # What the auditor gave for each of PUBLISHED.
    published: tuple[str | None, ...] = (None,) * len(PUBLISHED)

    @property
    def lacks(self) -> tuple[str, ...]:
        """The settings that have to name a protected column."""
        return tuple(s.name for s, table in ((SEX, self.sex), (RACE, self.race)) if table is None)

    def excludes(self, category: GroupRate) -> bool:
        return bool(self.exclusion) and category.small and not category.unknown

    def to_json(self) -> dict[str, Any]:
        tables = {"sex": self.sex, "race": self.race, "intersection": self.intersection}
        content: dict[str, Any] = {"lacks": self.lacks, "median": self.median}
        content |= {name: table and self._table_json(table) for name, table in tables.items()}
        content["combined"] = self.combined
        texts = zip((*PUBLISHED, EXCLUSION), (*self.published, self.exclusion), strict=True)
        return {"bias_audit": content | {s.name.partition(".")[2]: text for s, text in texts}}

    def _table_json(self, table: RateTable) -> dict[str, Any]:
        keys = ("group", "n", "favourable", "rate", "impact_ratio", "under_two_percent")
        known = [
            {key: content[key] for key in keys} | {"excluded": self.excludes(each)}
            for each, content in zip(table.groups, table.to_json(), strict=True)
            if not each.unknown
        ]
        return {"categories": known, "unknown": table.unknown_people}


def _with_ratios(table: RateTable, excluding: bool) -> RateTable:
    """A category either has a ratio and may set the highest rate, or is excluded from both."""
    counted = (each for each in table.groups if not (each.unknown or (excluding and each.small)))
    rates = {each.group: Fraction(*each.counts) for each in counted}
    highest = max(rates, key=lambda group: rates[group], default=None)
    groups = []
    for each in table.groups:
        ratio, below = each.impact_ratio, None
        if each.group not in rates:
            ratio = ratio if each.unknown else Measure.undefined("the auditor excluded it")
        elif highest and rates[highest]:
            exact = rates[each.group] / rates[highest]
            ratio, below = Measure(float(exact)), exact < FOUR_FIFTHS
        else:
            ratio = Measure.undefined("the highest rate is zero")
        groups.append(replace(each, impact_ratio=ratio, below_four_fifths=below, contrast=None))
    return replace(table, groups=tuple(groups), highest=highest)


def _run(inputs: Inputs) -> BiasAudit:
    study, plan = inputs.study, inputs.plan
    if study.sample.survey is not None:
        # The rules count heads.
        outcome = outcome_of(study.outcome.column, study.counts, study.basis)
        study = replace(study, sample=replace(study.sample, survey=None), outcome=outcome)
    sex, (race, combined) = sex_column(inputs), race_of(inputs)
    if race is sex:
        race, combined = None, ()
    if combined:
        study = with_combined(study, combined)
        race = study.groupings[-1]
    exclusion, *published = ((s.of(plan) or "").strip() or None for s in (EXCLUSION, *PUBLISHED))
    tables = []
    for wanted in ((sex,), (race,), (sex, race)):
        names = tuple(each.name for each in wanted if each)
        table = rate_table(study, names, inputs.progress) if all(wanted) else None
        tables.append(table and _with_ratios(table, bool(exclusion)))
    median = quantile(study.outcome.y, study.counts, 0.5) if study.outcome.numeric else None
    return BiasAudit(tables[0], tables[1], tables[2], median, combined, exclusion, tuple(published))


BIAS_AUDIT = Stage(
    "bias_audit",
    "Comparing rates",
    BiasAudit,
    _run,
    BiasAudit.to_json,
    settings=(SEX, RACE, ETHNICITY, EXCLUSION, *PUBLISHED),
    effort=0,
)
