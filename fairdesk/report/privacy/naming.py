"""Which groups and categories, and how few people, a text speaks of. Only its values tell."""

import itertools
from collections.abc import Iterable, Iterator

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.rates import BIAS_AUDIT
from fairdesk.engine.methods.rates.layout_columns import with_combined
from fairdesk.engine.result import Result
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column
from fairdesk.report.messages.text import Message, Name, Who, walk

Pairs = frozenset[tuple[str, str]]

MOST_COLUMNS = 3
# A list of many labels is no intersection of them all.
MOST_LABELS = 3


def reported_study(result: Result) -> Study:
    """With the categories that a layout makes for itself, as they overlap the other groups."""
    audit = result.get(BIAS_AUDIT)
    if audit and audit.combined and result.plan.reporting.includes(BIAS_AUDIT.name, False):
        return with_combined(result.study, audit.combined)
    return result.study


def named_columns(study: Study) -> list[Column]:
    """Ranges of numbers are left out, since every method cuts its own."""
    categories = (column for column in study.ordinary if not column.ordered)
    return [*(grouping.column for grouping in study.groupings), *categories]


def names_in(text: str) -> list[Name]:
    return [each for each in walk(text) if isinstance(each, Name)]


def sides_of(text: str) -> list[Who]:
    return [who for each in walk(text) if isinstance(each, Message) for who in each.about]


def fewest(text: str, people: int | None = None) -> int | None:
    """The smallest set of people that it speaks of. An empty one gives nobody away."""
    counts = [who.people for who in sides_of(text)] + ([] if people is None else [people])
    return min(filter(None, counts), default=0 if counts else None)


def is_personal(text: str) -> bool:
    return any(each.kind == "person" for each in names_in(text))


class Namer:
    def __init__(self, study: Study) -> None:
        self._protected = study.protected
        self._known = {(c.name, label) for c in named_columns(study) for label in c.labels}

    def known(self, groups: Iterable[Group]) -> Pairs:
        return frozenset(pair for group in groups for pair in group if pair in self._known)

    def together(self, text: str) -> Pairs:
        """All that it names, as a title or a label does."""
        return self.known(groups_of(text))

    def apart(self, text: str) -> list[Pairs]:
        """Each group that a sentence compares, within the categories that it names."""
        named = [self.known([group]) for group in groups_of(text)]
        groups = [own for own in named if any(column in self._protected for column, _ in own)]
        setting = frozenset().union(*(own for own in named if own not in groups))
        return [own | setting for own in groups] or [setting]

    def groups_in(self, pairs: Pairs, is_cell: bool) -> Iterator[Group]:
        """Every protected group that these labels make. A table's cell adds its categories."""
        by_column = itertools.groupby(sorted(pairs), lambda pair: pair[0])
        choices = {column: list(own)[:MOST_LABELS] for column, own in by_column}
        protected = [own for column, own in choices.items() if column in self._protected]
        for size in range(1, MOST_COLUMNS + 1):
            for columns in itertools.combinations(protected, size):
                yield from itertools.product(*columns)
        if is_cell and protected:
            yield from itertools.islice(itertools.product(*choices.values()), MOST_LABELS**2)


def groups_of(text: str) -> list[Group]:
    return [*(each.pairs for each in names_in(text)), *(who.group for who in sides_of(text))]
