"""The figures of a bias audit under New York City's Local Law 144."""

from dataclasses import dataclass, replace
from typing import Any

from fairdesk.engine.arrays import quantile
from fairdesk.engine.methods.rates.layout_columns import RACE, SEX, race_column, sex_column
from fairdesk.engine.methods.rates.selection import RateTable, rate_table
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.study.outcome import outcome_of


@dataclass(frozen=True)
class BiasAudit:
    sex: RateTable | None
    race: RateTable | None
    intersection: RateTable | None
    # The median score, where the decision is a number.
    median: float | None

    @property
    def lacks(self) -> tuple[str, ...]:
        """The settings that have to name a protected column."""
        return tuple(s.name for s, table in ((SEX, self.sex), (RACE, self.race)) if table is None)

    def to_json(self) -> dict[str, Any]:
        tables = {"sex": self.sex, "race": self.race, "intersection": self.intersection}
        content = {name: table and _table_json(table) for name, table in tables.items()}
        return {"bias_audit": {"lacks": self.lacks, "median": self.median, **content}}


def _table_json(table: RateTable) -> dict[str, Any]:
    keys = ("group", "n", "favourable", "rate", "impact_ratio", "under_two_percent")
    known = [{key: each[key] for key in keys} for each in table.to_json() if not each["unknown"]]
    return {"categories": known, "unknown": table.unknown_people}


def _run(inputs: Inputs) -> BiasAudit:
    study = inputs.study
    if study.sample.survey is not None:
        # The rules count heads.
        outcome = outcome_of(study.outcome.column, study.counts, study.basis)
        study = replace(study, sample=replace(study.sample, survey=None), outcome=outcome)
    sex, race = sex_column(inputs), race_column(inputs)
    if race is sex:
        race = None
    tables = [
        rate_table(study, tuple(each.name for each in wanted if each), inputs.progress)
        if all(wanted)
        else None
        for wanted in ((sex,), (race,), (sex, race))
    ]
    median = quantile(study.outcome.y, study.counts, 0.5) if study.outcome.numeric else None
    return BiasAudit(tables[0], tables[1], tables[2], median)


BIAS_AUDIT = Stage(
    "bias_audit",
    "Comparing rates",
    BiasAudit,
    _run,
    BiasAudit.to_json,
    settings=(SEX, RACE),
    effort=0,
)
