"""Which values of a protected column stand for no answer, and so are compared with nobody."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.questions import option, pair
from fairdesk.engine.table.inference.refusals import no_answer
from fairdesk.engine.table.model import Column
from fairdesk.engine.wording import quoted

UNKNOWN = "Unknown"
Values = tuple[tuple[str, str], ...]


def without_unknown(column: Column, plan: Plan) -> Column:
    """For a number that is to be banded: its values that count as unknown become blank."""
    codes = list(_named(column, plan.unknown))
    if not codes:
        return column
    blanked = np.where(np.isin(column.codes, codes), column.missing_code, column.codes)
    return replace(column, codes=blanked.astype(np.int32)).take(np.arange(len(blanked)))


def with_unknown(column: Column, plan: Plan) -> tuple[Column, tuple[int, ...]]:
    """The categories with their blanks as the group Unknown, and the codes that mean no answer."""
    said = {code for code, label in enumerate(column.labels) if no_answer(label) == "yes"}
    unknown = (said - _named(column, plan.known)) | _named(column, plan.unknown)
    blank = column.missing
    if blank.any():
        labels = column.labels if UNKNOWN in column.labels else (*column.labels, UNKNOWN)
        codes = np.where(blank, labels.index(UNKNOWN), column.codes).astype(np.int32)
        column = Column(column.name, codes, labels=labels)
        unknown.add(labels.index(UNKNOWN))
    return column, tuple(sorted(unknown))


def doubtful(groups: Column, unknown: Iterable[int], plan: Plan) -> list[str]:
    """The groups that may stand for no answer, on which the analyst has not ruled."""
    settled = {*unknown, *_named(groups, plan.known)}
    open_to_doubt = (label for code, label in enumerate(groups.labels) if code not in settled)
    return [label for label in open_to_doubt if no_answer(label, groups.labels) == "maybe"]


def unknown_notices(
    groups: Column, unknown: tuple[int, ...], whole: Column, plan: Plan
) -> Iterator[Notice]:
    """`whole` is the table's column, before any filter or bands."""
    name = groups.name

    def options(flag: str, values: list[str]) -> str:
        return option(flag, *(pair(name, value) for value in values))

    if values := [groups.labels[code] for code in unknown if groups.labels[code] != UNKNOWN]:
        fact = f'In "{name}", people with {quoted(values)} count as unknown, not as a group.'
        advice = f"Change that in Set-up, or with {options('known', values)}."
        yield Notice(name, fact, advice=advice)
    if values := doubtful(groups, unknown, plan):
        fact = f'In "{name}", {quoted(values)} may stand for no answer, but counts as a group.'
        advice = (
            f"Say which in Set-up, or with {options('unknown', values)} or "
            f"{options('known', values)}."
        )
        yield Notice(name, fact, advice=advice)
    # Not refused, since next year's file or an edit may well leave such a value out.
    for column, value in (*plan.unknown, *plan.known):
        if column == name and value not in groups.labels:
            try:
                whole.code_of_typed(value)
            except InputError as error:
                yield Notice(name, str(error), warning=True)


def _named(column: Column, values: Values) -> set[int]:
    codes = set()
    for name, value in values:
        if name == column.name:
            with suppress(InputError):
                codes.add(column.code_of_typed(value))
    return codes
