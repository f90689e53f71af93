"""Applies a plan to a table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from fairdesk.engine.arrays import Ints, Mask, combine, examples, tally
from fairdesk.engine.conditions import spell_number
from fairdesk.engine.notices import Counted, Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study.cautions import (
    check_answered,
    check_decision,
    reading_notices,
    reason_to_ignore,
)
from fairdesk.engine.study.choices import check_choices
from fairdesk.engine.study.design import cluster_codes, cluster_column, design_notices, weights_in
from fairdesk.engine.study.giveaways import recodes, settles
from fairdesk.engine.study.groups import MOST_CODES, Grouping, grouping_of
from fairdesk.engine.study.guesses import Rows, guess_columns
from fairdesk.engine.study.guesses.references import reference_of
from fairdesk.engine.study.model import Study
from fairdesk.engine.study.outcome import Outcome, no_decision, outcome_of
from fairdesk.engine.study.selection import select
from fairdesk.engine.study.unknown import UNKNOWN, unknown_notices
from fairdesk.engine.table.model import Column, Table

_SHAPING_FIELDS = (
    *("reading", "edits", "where", "decision", "favourable", "better", "protected", "bands"),
    *("ignore", "count", "actual", "cluster", "weight", "leave_out", "later", "copies"),
    *("unknown", "known", "steps"),
)
DATE_ADVICE = "To use it, make a year, a month or an age from it on the Data page."


def serves(study: Study, plan: Plan) -> bool:
    """Whether preparing `plan` would give this study again."""
    return study.basis == _basis(plan, study.set_aside)


def _basis(plan: Plan, set_aside: frozenset[str]) -> Plan:
    kept = set_aside.intersection((*plan.keep, *plan.justified, *plan.suspect))
    return replace(plan.narrowed(_SHAPING_FIELDS), keep=tuple(sorted(kept)))


def prepare(table: Table, plan: Plan, progress: Progress) -> Study:
    decision = check_choices(table, plan)
    chosen = [decision, plan.count, plan.weight, *(plan.actual or ())[:1]]
    chosen += [condition.column for condition in plan.where]
    check_answered(table, [*chosen, *plan.protected])
    if decision:
        check_decision(table, plan)
    used, row_counts, ledger = select(table, plan)
    guesses = guess_columns(table, plan, Rows(table, used, row_counts))
    row_counts = row_counts[used]
    cluster = cluster_column(table, plan, used)
    survey = table.column(plan.weight).take(used) if plan.weight else None
    decided = table.column(decision).take(used) if decision else no_decision(ledger.used)
    row_outcome = outcome_of(decided, row_counts, plan)
    columns, set_aside, notices = _review_columns(
        table, plan, used, row_outcome, ledger.people, progress.part(0, 0.4)
    )
    chosen += [column.name for column in columns]
    check_answered(table, chosen)
    notices += reading_notices(table, plan, chosen)
    merited = _merited(table, plan, used)

    keys: list[tuple[Ints, int]] = []
    if merited is not None:
        keys.append((merited + 1, 3))
    if survey:
        keys.append((survey.codes, survey.size))
    if cluster:
        # Last, so that the order of blank rows tells only equal rows apart.
        keys.append((cluster_codes(cluster), cluster.size + ledger.used))
    # One column is unpacked at a time, and none once every row differs.
    unpacked = ((c.changed().codes, c.size) for c in (*columns, row_outcome.column))
    merged, count = combine(chain(unpacked, keys), ledger.used, progress.check)
    del keys
    progress.step(0.8)
    example = examples(merged, count)
    sample = Sample.of(
        tally(merged, row_counts, count),
        weights_in(survey.at(example)) if survey else None,
        cluster_codes(cluster.at(example)) if cluster else None,
    )
    notices += design_notices(plan, sample, cluster)
    for place, column in enumerate(columns):
        progress.check()
        columns[place] = column.at(example)
    progress.check()
    outcome = outcome_of(row_outcome.column.take(example), sample.weights, plan)
    by_name = {column.name: column for column in columns}
    merit = outcome.sign * outcome.y
    progress.check()
    groupings = tuple(grouping_of(by_name[name], sample, merit, plan) for name in plan.protected)
    if any(plan.steps):
        groupings = tuple(_with_usual_reference(each, by_name[each.name]) for each in groupings)
    for grouping in groupings:
        notices += _group_notices(grouping, by_name[grouping.name], sample.counts)
        notices += unknown_notices(
            grouping.column, grouping.unknown, table.column(grouping.name), plan
        )
    progress.check()
    row_of = np.full(table.rows, -1, dtype=np.int32)
    row_of[used] = merged
    return Study(
        table=table,
        basis=_basis(plan, set_aside),
        sample=sample,
        cluster=cluster.name if cluster else None,
        outcome=outcome,
        columns=tuple(columns),
        groupings=groupings,
        merited=None if merited is None else merited[example],
        row_of=row_of,
        ledger=replace(ledger, clusters=sample.units) if cluster else ledger,
        set_aside=set_aside,
        notices=tuple(notices),
        guesses=guesses,
    )


def _with_usual_reference(grouping: Grouping, column: Column) -> Grouping:
    """The end of a selection in steps does not tell who was treated well along the way."""
    usual = grouping.labels.index(reference_of(column, grouping).value)
    return replace(grouping, default_reference=usual)


def _review_columns(
    table: Table, plan: Plan, used: Mask, outcome: Outcome, people: int, progress: Progress
) -> tuple[list[Column], frozenset[str], list[Notice]]:
    """The columns that take part, those ignored by default, and what to tell the analyst."""
    columns, set_aside, notices = [], set(), []
    counted, rows = people > len(outcome.y), np.flatnonzero(used)
    for place, name in enumerate(sorted(table.names)):
        progress.step(place / len(table.names))
        role = plan.role(name)
        if not plan.decision and role != "protected":
            continue
        if role in ("decision", "count", "weight", "actual", "ignored", "later", "copy"):
            continue
        column = table.column(name)
        reason = "" if role == "protected" else reason_to_ignore(column, table, plan, counted)
        if name == plan.cluster:
            reason = "it says which rows go together"
        if role is not None or not reason:
            column = column.take(rows)
        if role != "protected" and not reason and recodes(column, outcome, people):
            reason = f'it is the decision "{outcome.name}" in other words'
        if reason:
            set_aside.add(name)
        if reason and role is None:
            advice = DATE_ADVICE if column.kind == "date" else ""
            notices.append(Notice(name, f'"{name}" is ignored: {reason}.', "keep", advice=advice))
            continue
        columns.append(column)
        if role != "protected" and settles(column, outcome, people):
            fact = f'"{name}" settles the decision by itself, so allowing for it hides any gap.'
            advice = (
                "Leave it in if it is the test or score that you are checking. Leave it out if it "
                "is only the decision under another name."
            )
            notices.append(Notice(name, fact, offer="ignore", warning=True, advice=advice))
    return columns, frozenset(set_aside), notices


def _merited(table: Table, plan: Plan, used: Mask) -> Ints | None:
    if plan.actual is None:
        return None
    name, value = plan.actual
    column = table.column(name)
    merited = (column.codes == column.code_of_typed(value)).astype(np.int8)
    merited[column.missing] = -1
    return merited[used]


def _group_notices(grouping: Grouping, column: Column, counts: Ints) -> Iterator[Notice]:
    if grouping.cuts:
        cuts = ", ".join(map(spell_number, grouping.cuts))
        yield Notice(column.name, f'"{column.name}" is compared in bands, split at {cuts}.')
    elif column.ordered and column.missing_code > MOST_CODES:
        fact = f'The numbers in "{column.name}" are taken for codes, each its own group.'
        advice = "If they are amounts, say where bands start, in Set-up or with --bands."
        yield Notice(column.name, fact, advice=advice)
    if blank := int(counts[column.missing].sum()):
        who = "1 person has" if blank == 1 else f"{blank:,} people have"
        rest = f'no value for "{column.name}". They are counted as the group {UNKNOWN}.'
        counted = Counted(f"Some people have {rest}", blank, ((column.name, UNKNOWN),))
        yield Notice(column.name, f"{who} {rest}", counted=counted)
