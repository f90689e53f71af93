"""The decision, and which way is good."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.conditions import spell_number
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.stats.descriptive import weighted_median
from fairdesk.engine.table.model import Column

MOST_DECISION_VALUES = 100


@dataclass(frozen=True, eq=False)
class Outcome:
    column: Column
    # 1 for favourable and 0 for not, or a numeric decision's own amounts.
    y: Floats
    # `sign * y` is higher where the outcome is better.
    sign: int
    # The decision as categories: its own values, or a number split at its median.
    classes: Column
    # For each class, whether it is favourable.
    good_classes: Mask

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def numeric(self) -> bool:
        return self.column.ordered

    @cached_property
    def favourable(self) -> Mask:
        """For each row, whether its class is favourable."""
        return self.good_classes[self.classes.codes]

    @property
    def good_labels(self) -> tuple[str, ...]:
        return tuple(self.classes.labels[code] for code in np.flatnonzero(self.good_classes))


def no_decision(rows: int) -> Column:
    """For a table of only those chosen, who all fared alike. It has no name."""
    return Column("", np.zeros(rows, dtype=np.int32), labels=("chosen",))


def outcome_of(column: Column, weights: Floats | Ints, plan: Plan) -> Outcome:
    """`column` has no missing cell."""
    if not column.name:
        return Outcome(column, np.zeros(len(column.codes)), 1, column, np.array([False]))
    if column.missing_code < 2:
        raise InputError(
            f'The decision "{column.name}" has only one value ("{column.text(0)}"), so everyone '
            "is treated alike. Choose another column, or use more rows."
        )
    if plan.better:
        return _numeric(_as_numbers(column), weights, 1 if plan.better == "higher" else -1)
    if column.missing_code > MOST_DECISION_VALUES:
        remedy = "Say whether higher or lower is better" if column.ordered else "Merge its values"
        raise InputError(
            f'The decision "{column.name}" has {column.missing_code:,} different values, and at '
            f"most {MOST_DECISION_VALUES} can be categories. {remedy}, or choose another column."
        )
    classes = column.as_categories()
    good = np.zeros(classes.missing_code, dtype=bool)
    good[[classes.code_of_typed(value) for value in plan.favourable]] = True
    if good.all():
        raise InputError(
            f'Every value of "{column.name}" is marked as a good outcome, so there is nothing to '
            "compare. Leave at least one out."
        )
    return Outcome(classes, good[classes.codes].astype(float), 1, classes, good)


def _as_numbers(column: Column) -> Column:
    if column.ordered:
        return column
    try:
        levels = np.array(column.labels, dtype=float)
    except ValueError:
        levels = np.array([np.nan])
    if not np.isfinite(levels).all():
        raise InputError(
            f'The decision "{column.name}" does not hold numbers, so neither higher nor lower can '
            "be better. Name its favourable values, or make it a number on the Data page."
        )
    return Column.of_numbers(column.name, levels[column.codes])


def _numeric(column: Column, weights: Floats | Ints, sign: int) -> Outcome:
    amounts = column.floats()
    # Where most people share the top value, the split moves below it, or no class would be above.
    median = min(weighted_median(amounts, weights), float(column.numbers[-2:].mean()))
    labels = (f"{spell_number(median)} or less", f"above {spell_number(median)}")
    classes = Column(column.name, (amounts > median).astype(np.int32), labels=labels)
    return Outcome(column, amounts, sign, classes, np.array([sign < 0, sign > 0]))
