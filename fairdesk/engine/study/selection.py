"""Decides which rows of the table are audited, and how many people each stands for."""

from dataclasses import replace

import numpy as np

from fairdesk.engine.arrays import Ints, Mask, tally
from fairdesk.engine.conditions import Condition, Group, Value
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import KeepValues
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study.design import weights_in
from fairdesk.engine.study.groups import grouping_of
from fairdesk.engine.study.ledger import Ledger, LeftOut
from fairdesk.engine.study.model import counts_in
from fairdesk.engine.study.subtotals import subtotals
from fairdesk.engine.table.model import Column, Table

# Sums of counts stay exact in floating point below this.
MOST_PEOPLE = 10**12


def select(table: Table, plan: Plan) -> tuple[Mask, Ints, Ledger]:
    """The rows used, every row's count, and the account of the others."""
    used = np.ones(table.rows, dtype=bool)
    weights: Ints = np.ones(table.rows, dtype=np.int64)
    left_out: list[LeftOut] = []

    def leave_out(rows: Mask, reason: str, by_group: bool = False) -> None:
        rows = rows & used
        if rows.any():
            groups = _by_group(table, plan, used, rows, weights) if by_group else ()
            left_out.append(LeftOut(reason, int(rows.sum()), groups))
            used[rows] = False

    unread = np.zeros(table.rows, dtype=bool)
    unread[table.unread] = True
    leave_out(unread, "the row has too many or too few cells")
    for condition in plan.where:
        met = table.mask([as_in_table(table, condition)])
        leave_out(~met, f'outside the filter on "{condition.column}"')
    if plan.count is not None:
        counts = table.column(plan.count)
        leave_out(counts.missing, f'the count "{counts.name}" is blank')
        weights = _checked_counts(counts)
        leave_out(weights == 0, f'the count "{counts.name}" is zero')
        for rows, reason in subtotals(table, plan, used, weights):
            leave_out(rows, reason)
    if plan.weight is not None:
        survey = table.column(plan.weight)
        unweighted = weights_in(survey) == 0
        leave_out(survey.missing, f'the weight "{survey.name}" is blank')
        leave_out(unweighted, f'the weight "{survey.name}" is zero')
    if plan.decision is not None:
        blank = table.column(plan.decision).missing
        leave_out(blank, f'the decision "{plan.decision}" is blank', by_group=True)
        decision = table.column(plan.decision)
        for code in _neither(decision, plan):
            reason = f'the decision "{decision.name}" is "{decision.text(code)}"'
            leave_out(decision.holds(code), f"{reason}, neither good nor bad", by_group=True)
    if not used.any():
        reasons = "; ".join(f"{entry.count:,} rows: {entry.reason}" for entry in left_out)
        raise InputError(f"No rows are left to audit ({reasons or 'the table is empty'}).")
    ledger = Ledger(table.rows, int(used.sum()), int(weights[used].sum()), tuple(left_out))
    return used, weights, ledger


def _neither(decision: Column, plan: Plan) -> list[int]:
    codes = {decision.code_of_typed(value) for value in plan.leave_out if value}
    for value in plan.favourable if codes else ():
        if decision.code_of_typed(value) in codes:
            raise InputError(f'"{value}" cannot be both a good outcome and left out. Choose one.')
    return sorted(codes)


def as_in_table(table: Table, condition: Condition) -> Condition:
    """The condition with its typed values spelled as the table has them."""
    column = table.column(condition.column)

    # Such as an age of 8888, which a filter may still name.
    asked = (question for question in table.questions if question.column == column.name)
    edits = (edit for question in asked for answer in question.answers for edit in answer.edits)
    taken_for_blank = {v for edit in edits if isinstance(edit, KeepValues) for v in edit.values}

    def spelled(value: Value) -> Value:
        if value == "" or (value in taken_for_blank and column.find(value) is None):
            return None
        return column.value(column.code_of_typed(value)) if isinstance(value, str) else value

    if isinstance(condition.value, tuple):
        return replace(condition, value=tuple(map(spelled, condition.value)))
    if condition.op in ("<=", ">"):
        return condition
    return replace(condition, value=spelled(condition.value))


def _checked_counts(column: Column) -> Ints:
    try:
        levels = column.numbers if column.ordered else np.array(column.labels, dtype=float)
    except ValueError:
        raise InputError(f'The count column "{column.name}" holds text, not numbers.') from None
    unfit = ~((levels >= 0) & (levels == np.floor(levels)))
    if unfit.any():
        raise InputError(
            f'The count column "{column.name}" holds {column.text(int(unfit.argmax()))}. A count '
            "says how many people a row stands for, so it must be a whole number, zero or more."
        )
    if (huge := levels >= MOST_PEOPLE).any():
        raise InputError(
            f'The count column "{column.name}" holds {column.text(int(huge.argmax()))}, which is '
            "more people than there are. If it stands for missing, mark it so on the Data page or "
            "with --missing; otherwise choose another column as the count."
        )
    counts = counts_in(column)
    if counts.sum(dtype=float) >= MOST_PEOPLE:
        raise InputError(f'The counts in "{column.name}" add up to more people than there are.')
    return counts


def _by_group(
    table: Table, plan: Plan, used: Mask, rows: Mask, weights: Ints
) -> tuple[tuple[Group, int], ...]:
    counts: list[tuple[Group, int]] = []
    kept, leaving = np.flatnonzero(used), np.flatnonzero(rows)
    for name in plan.protected:
        column = table.column(name)
        if plan.count is None:
            people = column.at(kept).rows_by_code()
        else:
            people = tally(column.at(kept).codes, weights[kept], column.size)
        # A row for each value, with its people as the count, falls into the same groups.
        held = np.flatnonzero(people)
        values = column.changed(codes=held.astype(np.int32)).take(np.arange(len(held)))
        groups = grouping_of(values, Sample(people[held]), np.zeros(len(held)), plan).column
        tallies = tally(groups.codes, column.at(leaving).rows_by_code()[held], groups.missing_code)
        pairs = zip(groups.labels, tallies, strict=True)
        counts += [(((name, label),), int(count)) for label, count in pairs if count]
    return tuple(counts)
