"""Finds the columns that copy a protected column.

A column that merely gives the group away, as a district may, is no copy: it is the proxy that an
audit has to find.
"""

from collections.abc import Sequence

import numpy as np

from fairdesk.engine.plan import Plan
from fairdesk.engine.study.giveaways import PEOPLE_PER_VALUE
from fairdesk.engine.study.guesses.rows import Reasons, Rows, determines
from fairdesk.engine.study.guesses.topics import topic_of, topic_of_name
from fairdesk.engine.table.model import Column

_TRAITS = {"sex": "sex", "age": "age"} | dict.fromkeys(["race", "ethnicity"], "race or ethnicity")
_TITLES = {"mr", "mrs", "ms", "miss", "herr", "frau"}
# In a smaller table, two columns can agree by chance.
_FEWEST_PEOPLE = 20


def copy_columns(rows: Rows, plan: Plan, names: Sequence[str]) -> Reasons:
    found: Reasons = {}
    for protected in map(rows.column, sorted(plan.protected)):
        trait = _TRAITS.get(topic_of(protected) or "")
        values = int(np.count_nonzero(rows.tally(protected)))
        telling = rows.people >= max(PEOPLE_PER_VALUE * values, _FEWEST_PEOPLE)
        for name in names:
            column = rows.table.column(name)
            if found.get(name) or name in protected.made_from or protected.name in column.made_from:
                continue
            if trait and trait == _TRAITS.get(topic_of_name(name) or ""):
                found[name] = f"by its name, it records {trait} again"
            elif trait == "sex" and _holds_titles(column):
                found[name] = "titles such as Mr and Ms record sex again"
            elif telling and column.missing_code <= protected.size:
                if not determines(rows.first(protected.name), rows.first(name).codes):
                    continue
                found[name] = _follows_from(rows.column(name), protected)
    return {name: found[name] for name in sorted(found) if found[name]}


def _holds_titles(column: Column) -> bool:
    return sum(label.casefold().rstrip(".") in _TITLES for label in column.labels[:20]) > 1


def _follows_from(column: Column, protected: Column) -> str:
    if not column.varies() or not determines(protected, column.codes):
        return ""
    if determines(column, protected.codes):
        return f'it is "{protected.name}" in other words'
    return f'it can be worked out from "{protected.name}" alone' if protected.ordered else ""
