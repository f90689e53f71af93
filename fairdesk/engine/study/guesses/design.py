"""Finds the column that says who has several rows, and one that looks like a survey weight."""

from collections.abc import Sequence

import numpy as np

from fairdesk.engine.plan import Plan
from fairdesk.engine.study.guesses.rows import Guess, Rows, determines
from fairdesk.engine.study.guesses.topics import topic_of
from fairdesk.engine.table.inference import names as called
from fairdesk.engine.table.inference.identifiers import FEWEST_ROWS, repeating_person
from fairdesk.engine.wording import quoted

# So many rows would differ from another with their value, were they different people.
_FEWEST_EXPECTED = 10


def person_column(rows: Rows, plan: Plan, names: Sequence[str]) -> Guess | None:
    """It takes an identifier's name, because a segregated postcode behaves just the same."""
    # People grow older between their rows.
    traits = [c for c in map(rows.column, sorted(plan.protected)) if topic_of(c) != "age"]
    found = []
    for column in (rows.column(name) for name in names if called.names_identifier(name)):
        if repeating_person(column.take(np.arange(column.rows))):
            found.append((column.missing_code, Guess(column.name, "it is an ID that repeats")))
            continue
        if plan.count or not traits or column.missing_code < FEWEST_ROWS:
            continue
        known = ~column.missing
        given = column.take(known)
        repeats = len(given.codes) - given.missing_code
        mixed = max(1 - float(((rows.tally(t) / rows.people) ** 2).sum()) for t in traits)
        steady = all(determines(given, trait.codes[known]) for trait in traits)
        if steady and repeats * mixed >= _FEWEST_EXPECTED:
            same = quoted(trait.name for trait in traits)
            reason = f"its values repeat, and rows that share one always agree in {same}"
            found.append((column.missing_code, Guess(column.name, reason)))
    return min(found)[1] if found else None


def weight_column(rows: Rows, names: Sequence[str]) -> Guess | None:
    for column in (rows.table.column(name) for name in names if called.names_weight(name)):
        if column.kind == "number" and column.missing_code > 1 and np.all(column.numbers >= 0):
            return Guess(column.name, "it is named like one, and holds no negative number")
    return None
