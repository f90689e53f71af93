"""The stage that gathers selection rates, stratified tests, error rates and pay gaps."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from fairdesk.engine.methods.rates.error_rates import GroupErrors, error_rates
from fairdesk.engine.methods.rates.pay import GroupPay, pay_gaps
from fairdesk.engine.methods.rates.selection import RateTable, rate_table
from fairdesk.engine.methods.rates.stratified import Stratified, stratify
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs, Stage

MOST_INTERSECTED = 3
MOST_INTERSECTION_GROUPS = 2_000
# Strata of more columns than this are too thin to be a useful default.
MOST_DEFAULT_STRATA = 2

STRATA: Setting[tuple[str, ...] | None] = Setting(
    "rates.strata",
    "columns",
    None,
    "Compare within",
    "Compare only people who share these columns' values. By default, the justified columns if "
    "there are one or two.",
    advanced=False,
)


@dataclass(frozen=True)
class Rates:
    # Single columns first, then their intersections.
    tables: tuple[RateTable, ...]
    stratified: tuple[Stratified, ...]
    errors: tuple[GroupErrors, ...]
    pay: tuple[GroupPay, ...]
    # Whether bad outcomes are the rarer, and so the ones to speak of.
    bad_is_rarer: bool

    def to_json(self) -> dict[str, Any]:
        return {
            "rates": [group for table in self.tables for group in table.to_json()],
            "stratified": [each.to_json() for each in self.stratified],
            "error_rates": [each.to_json() for each in self.errors],
            "pay": [each.to_json() for each in self.pay],
        }


def _run(inputs: Inputs) -> Rates:
    study = inputs.study
    tables = tuple(_tables(inputs))
    inputs.progress.step(0.4)
    stratified = tuple(stratify(inputs, _strata(inputs)))
    errors = () if study.merited is None else tuple(error_rates(inputs, study.merited))
    inputs.progress.step(0.6)
    pay = tuple(pay_gaps(inputs) if study.outcome.numeric else ())
    return Rates(tables, stratified, errors, pay, study.bad_is_rarer)


def _tables(inputs: Inputs) -> Iterator[RateTable]:
    study, room, skipped = inputs.study, MOST_INTERSECTION_GROUPS, []
    for size in range(1, MOST_INTERSECTED + 1):
        for columns in combinations(study.protected, size):
            inputs.progress.check()
            most = room if size > 1 else MOST_INTERSECTION_GROUPS
            table = rate_table(study, columns, inputs.progress, most, inputs.plan)
            if table is None:
                skipped.append(" with ".join(columns))
                continue
            room -= len(table.groups) if size > 1 else 0
            yield table
    if skipped:
        inputs.notify(
            f"Rates cover at most {MOST_INTERSECTION_GROUPS:,} combined groups, so they leave out "
            f"{'; '.join(skipped[:5])}{' and others' if skipped[5:] else ''}."
        )


def _strata(inputs: Inputs) -> tuple[str, ...]:
    chosen = STRATA.of(inputs.plan)
    if chosen is None:
        justified = inputs.plan.justified
        return justified if len(justified) <= MOST_DEFAULT_STRATA else ()
    usable = {column.name for column in inputs.study.columns}
    for name in chosen:
        if name not in usable:
            message = f'Rates cannot be compared within "{name}": it is not an ordinary or '
            inputs.notify(message + "protected column of this audit.", name, "Change its role.")
    return tuple(name for name in chosen if name in usable)


RATES = Stage(
    "rates",
    "Comparing rates",
    Rates,
    _run,
    Rates.to_json,
    reads=("reference", "justified", "suspect"),
    effort=0,
    settings=(STRATA,),
)
