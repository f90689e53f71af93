"""Finds the rows of a table of counts that add up other rows, and would count people twice."""

from collections.abc import Iterator

import numpy as np

from fairdesk.engine.arrays import Ints, Mask, combine
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Edit, KeepValues, MergeValues, SetType
from fairdesk.engine.plan.questions import Answer, Question, Unanswered, option, pair
from fairdesk.engine.table.model import Column, Table
from fairdesk.engine.table.source import among, matching, texts
from fairdesk.engine.wording import quoted

_TOTAL = (
    r"^(.+ )?(sub-? ?)?(total(s|e|es|i|t)?|totaux|totais|totaal|totalen):?$|^total (for|of|all) "
    r"|^(total g[eé]n[eé]ral|gesamt(summe|ergebnis)?|insgesamt|(zwischen)?summe|zusammen):?$"
)
# These are totals only if the counts bear it out.
_PERHAPS = r"^(all|both|overall|total|sum|somme|alle|tou(s|tes)|tod[oa]s|ensemble|combined)\b"
_NEARLY_HALF = 0.4
_REASON = '"{}" marks the row as a total of other rows'


def subtotals(table: Table, plan: Plan, used: Mask, counts: Ints) -> Iterator[tuple[Mask, str]]:
    """Rows to leave out, and why. Asks about sums that their label does not explain."""
    used = used.copy()
    columns = [c for c in sorted(table.columns, key=lambda c: c.name) if c.name != plan.count]
    for column in columns:
        if column.ordered:
            continue
        rows = _labelled(column, plan, _TOTAL)[column.codes] & used
        if rows.any() and (used & ~rows).any():
            # Total is also a degree of disability, and then it is the lesser part.
            if counts[rows].sum() < 0.95 * counts[used & ~rows].sum() and not _agreed(column, plan):
                labels = [column.text(code) for code in np.unique(column.codes[rows])]
                raise Unanswered(_question(column, labels))
            yield rows, _REASON.format(column.name)
            used &= ~rows
    for column in columns:
        for codes, named in _candidates(column, plan, used, counts):
            rows = np.isin(column.codes, codes) & used
            adds_up = _adds_up(rows, used, counts, [c for c in columns if c is not column], named)
            if adds_up and named:
                yield rows, _REASON.format(column.name)
                used &= ~rows
                break
            if adds_up or (named and len(codes) == 1 and _is_large(column, codes[0], used, counts)):
                raise Unanswered(_question(column, [column.text(code) for code in codes]))


def _kept(column: Column, plan: Plan) -> set[str]:
    edits = (e for e in plan.edits if isinstance(e, KeepValues) and e.column == column.name)
    return {value for edit in edits for value in edit.values}


def _agreed(column: Column, plan: Plan) -> bool:
    merges = (e for e in plan.edits if isinstance(e, MergeValues) and e.column == column.name)
    return any(edit.into == "Total" for edit in merges)


def _labelled(column: Column, plan: Plan, pattern: str) -> Mask:
    """For each code, whether its label has the pattern."""
    labels = texts(column.labels)
    return np.append(matching(labels, pattern) & ~among(labels, _kept(column, plan)), False)


def _people(column: Column, used: Mask, counts: Ints) -> np.ndarray:
    return np.bincount(column.codes[used], counts[used], minlength=column.size)


def _is_large(column: Column, code: int, used: Mask, counts: Ints) -> bool:
    people = _people(column, used, counts)
    return bool(np.count_nonzero(people) > 2 and _NEARLY_HALF <= people[code] / people.sum() < 0.6)


def _candidates(
    column: Column, plan: Plan, used: Mask, counts: Ints
) -> Iterator[tuple[list[int], bool]]:
    """Codes that may stand for a total, and whether their labels say so."""
    people = _people(column, used, counts)
    if np.count_nonzero(people) < 3:
        return
    named = []
    if not column.ordered:
        named = np.flatnonzero(_labelled(column, plan, _PERHAPS) & (people > 0)).tolist()
    largest = int(people.argmax())
    half = 2 * people[largest] == people.sum() and column.text(largest) not in _kept(column, plan)
    if half or largest in named:
        yield [largest], largest in named
    if named and named != [largest] and len(named) < np.count_nonzero(people):
        yield named, True


def _adds_up(rows: Mask, used: Mask, counts: Ints, others: list[Column], named: bool) -> bool:
    """Whether the rows' counts are the sums of the rest, within each mix of the other columns."""
    parts = used & ~rows
    # A column that is summed over, or holds a figure, lacks some of its values in the totals.
    keys = [c for c in others if np.isin(c.codes[parts], c.codes[rows]).all()]
    mix, mixes = combine([(c.codes, c.size) for c in keys], len(used))
    totals, sums = (np.bincount(mix[each], counts[each], mixes) for each in (rows, parts))
    if not np.array_equal(totals, sums):
        return False
    # Without a telling label, one sum or a table of equal counts may be chance.
    sums_of_several = np.count_nonzero(np.bincount(mix[parts]) > 1)
    return named or bool(
        sums_of_several > 1 and np.ptp(counts[parts]) > 0 and counts[rows].min() > 2
    )


def _question(column: Column, values: list[str]) -> Question:
    name = column.name
    merge = option("merge", *(pair(name, pair(value, "Total")) for value in values))
    keep = option("as-typed", *(pair(name, value) for value in values))
    edits: tuple[Edit, ...] = (MergeValues(name, (*values,), "Total"),)
    if column.ordered:
        merge += " " + option("type", pair(name, "category"))
        edits += (SetType(name, "category"),)
    answers = (
        Answer("They are totals: leave them out", merge, edits),
        Answer("They are other people: keep them", keep, (KeepValues(name, (*values,)),)),
    )
    text = (
        f'Rows where "{name}" is {quoted(values) if any(values) else "blank"} may add up the '
        "counts of the other rows. If they are totals, everyone would be counted twice."
    )
    return Question(name, text, answers, blocks=True)
