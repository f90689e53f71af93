"""Picks out the rules that have to do with a finding."""

from collections.abc import Callable, Sequence

import numpy as np

from fairdesk.engine.arrays import Mask
from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.study import Study


def bearing_on(
    study: Study, group: Group, context: Sequence[Condition], through: Sequence[str]
) -> Callable[[Sequence[Condition]], bool]:
    """A test of conditions: they name one of these columns, with values that such people hold."""
    held: dict[str, Mask] = {}
    people = study.mask(context, group)
    for name in (*dict(group), *(condition.column for condition in context)):
        column = study.column(name)
        held[name] = np.bincount(column.codes[people], minlength=column.size) > 0

    def bears(conditions: Sequence[Condition]) -> bool:
        shared = [each for each in conditions if each.column in held]
        named = bool(shared) or any(each.column in through for each in conditions)
        return named and all(
            (study.column(each.column).accepts(each) & held[each.column]).any() for each in shared
        )

    return bears
