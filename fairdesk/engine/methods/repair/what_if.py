"""The repaired table: the file's rows in the file's order, with the proposed decisions."""

from dataclasses import dataclass, replace

import numpy as np

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.methods.repair.model import Repair
from fairdesk.engine.methods.repair.picking import ahead_of
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column, Table

# The same in every row, so that an audit of the new table learns nothing from it.
LABEL_COLUMN = "what_if"
LABEL = "What-if made by fairdesk: these are not the real decisions"


@dataclass(frozen=True, eq=False)
class ChangedRows:
    # The table's rows, counted from 0, in order.
    rows: Ints
    people: Ints
    # The new decisions, one for each of these rows.
    decisions: Column


def changed_rows(study: Study, repair: Repair) -> ChangedRows:
    """Of rows that are equal in every audited column, the first in the file change."""
    due, outcomes = np.zeros(len(study.counts) + 1), np.zeros(len(study.counts))
    due[repair.rows], outcomes[repair.rows] = repair.people, repair.outcomes
    rows = np.flatnonzero(due[study.row_of])
    merged, weights = study.row_of[rows], study.table_counts()[rows].astype(float)
    people = np.clip(due[merged] - ahead_of(merged, weights), 0, weights).astype(np.int64)
    changes = people > 0
    return ChangedRows(rows[changes], people[changes], _decisions(study, outcomes[merged[changes]]))


def _decisions(study: Study, outcomes: Floats) -> Column:
    """With several values on a side, a changed decision takes the commonest."""
    outcome = study.outcome
    if outcome.numeric:
        return Column.of_numbers(outcome.name, outcomes)
    people = np.bincount(outcome.classes.codes, study.counts)
    sides = [~outcome.good_classes, outcome.good_classes]
    labels = [outcome.classes.labels[int((people * side).argmax())] for side in sides]
    return Column.of_labels(outcome.name, outcomes.astype(np.int64), labels)


def what_if_columns(study: Study, repair: Repair) -> list[Column]:
    """A row of counts of which only some change is followed by a new row for those."""
    changed, table = changed_rows(study, repair), study.table
    left = study.table_counts()[changed.rows] - changed.people
    copies = np.ones(table.rows, dtype=np.int64)
    copies[changed.rows[left > 0]] = 2
    source = np.repeat(np.arange(table.rows), copies)
    new_places = np.cumsum(copies)[changed.rows] - 1

    # Repeated, a row's identifier would no longer be recognised, and would enter a new audit.
    omitted = study.set_aside.difference(study.basis.keep) if left.any() else frozenset()
    columns = []
    for column in (each for each in table.columns if each.name not in omitted):
        column = column.at(source)
        if column.name == study.outcome.name:
            column = _overwritten(column, new_places, changed.decisions)
        elif column.name == study.basis.count:
            places = np.r_[new_places, new_places[left > 0] - 1]
            counts = Column.of_numbers(column.name, np.r_[changed.people, left[left > 0]])
            column = _overwritten(column, places, counts)
        columns.append(column)
    name = _unused(LABEL_COLUMN, table.names)
    return [*columns, Column(name, np.zeros(len(source), dtype=np.int32), labels=(LABEL,))]


def who_changes(study: Study, repair: Repair) -> tuple[Table, Ints]:
    """The table with the proposal in front, beside the real decision, and the rows that change."""
    changed, table, name = changed_rows(study, repair), study.table, study.outcome.name
    proposal = [replace(changed.decisions, name=f"what-if {name}")]
    if study.basis.count is not None:
        proposal.append(Column.of_numbers("people changed", changed.people.astype(float)))
    columns = [table.column(name)]
    for column in proposal:
        codes = np.full(table.rows, column.missing_code, dtype=np.int32)
        codes[changed.rows] = column.codes
        columns.append(replace(column, name=_unused(column.name, table.names), codes=codes))
    others = sorted(table.columns, key=lambda column: column.name != repair.column)
    columns += [column for column in others if column.name != name]
    return replace(table, columns=tuple(columns)), changed.rows


def _overwritten(column: Column, places: Ints, new: Column) -> Column:
    if column.ordered and new.ordered:
        values = column.floats()
        values[places] = new.floats()
        return Column.of_numbers(column.name, values)
    old, new = column.as_categories(), new.as_categories()
    codes = old.codes.astype(np.int64)
    codes[places] = old.size + new.codes
    return Column.of_labels(column.name, codes, [*old.labels, None, *new.labels])


def _unused(name: str, taken: tuple[str, ...]) -> str:
    while name in taken:
        name += "_"
    return name
