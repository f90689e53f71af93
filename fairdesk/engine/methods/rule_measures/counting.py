"""Counts every protected group in every context of up to two conditions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, examples, tally
from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.binning import bins_of
from fairdesk.engine.stats.descriptive import commonest
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column

NUMBER_BINS, MOST_VALUES = 4, 30
MOST_GROUPS = 60
# Each pair of columns takes a pass over the rows.
MOST_PAIRED = 16


@dataclass(frozen=True, eq=False)
class Items:
    """One column's conditions."""

    conditions: tuple[Condition, ...]
    # Each row's bin, and for each condition whether each bin meets it.
    bins: Ints
    accepts: Floats


@dataclass(frozen=True, eq=False)
class Block:
    """The contexts made of one condition from each of up to two columns."""

    items: tuple[Items, ...]
    # By unfavourable or all, then by group with everyone last, then by each column's condition.
    # Survey weights, which average 1, count in these.
    counts: Floats
    # Laid out alike for a few more sets of people, of which `places` gives each group two: all of
    # whom its columns are known, and its reference (-1 where it is set against all others known).
    baselines: Floats
    places: Ints

    @property
    def known(self) -> Floats:
        return self.baselines[:, self.places[0]]

    @property
    def others(self) -> Floats:
        others = self.known - self.counts[:, :-1]
        single = self.places[1] >= 0
        others[:, single] = self.baselines[:, self.places[1, single]]
        return others

    def context(self, places: tuple[int, ...]) -> tuple[Condition, ...]:
        return tuple(each.conditions[at] for each, at in zip(self.items, places, strict=True))


class ContextCounter:
    def __init__(
        self, study: Study, plan: Plan, fewest: int, notify: Callable[[str, str | None], None]
    ) -> None:
        self._sample, self._notify = study.sample, notify
        keys = [(each.column.codes, each.column.size) for each in study.groupings]
        self._kinds, count = combine(keys, len(study.counts))
        example = examples(self._kinds, count)
        people = tally(self._kinds, study.counts, count)
        found = [each for each in _groups(study, example) if people[each[1]].sum() >= fewest]
        found.sort(key=lambda each: (len(each[0]), -people[each[1]].sum()))
        if len(found) > MOST_GROUPS:
            notify(f"The classic rule measures try {MOST_GROUPS} groups, the largest first.", None)
        self.groups: list[Group] = [group for group, _ in found[:MOST_GROUPS]]
        self.references = [reference_of(study, plan, group) for group in self.groups]
        sets = [*(each for _, each in found[:MOST_GROUPS]), np.ones(count, dtype=bool)]
        columns = [tuple(name for name, _ in group) for group in self.groups]
        baselines: dict[object, Mask] = {each: study.known(each) for each in set(columns)}
        baselines |= {each: study.mask((), each) for each in set(self.references) if each}
        order = {key: place for place, key in enumerate(sorted(baselines, key=str))}
        self._places = np.array(
            [[order.get(key, -1) for key in keys] for keys in (columns, self.references)], dtype=int
        )
        members = np.array([*sets, *(baselines[key][example] for key in order)])
        # People who are alike in every group tried need not be counted apart.
        patterns, kind = np.unique(members, axis=1, return_inverse=True)
        self._members = patterns.astype(float)
        self._kinds = kind.ravel()[self._kinds] + study.outcome.favourable * patterns.shape[1]
        self._columns, self._fewest = study.ordinary, fewest

    def blocks(self, progress: Progress) -> Iterator[Block]:
        """The whole table, then each column, then each pair of columns."""
        yield self._count()
        singles = []
        for column in self._columns:
            progress.check()
            if items := self._items_of(column, self._fewest):
                singles.append(self._count(items))
                yield singles[-1]
        if len(singles) > MOST_PAIRED:
            self._notify(
                "The classic rule measures pair conditions only among the "
                f"{MOST_PAIRED} columns that say most about the decision.",
                None,
            )
        # The choice looks at no group, so it does not favour any rule's test.
        telling = sorted(np.argsort([-_telling(b) for b in singles], kind="stable")[:MOST_PAIRED])
        pairs = list(combinations(telling, 2))
        for place, (first, second) in enumerate(pairs):
            progress.step(place / len(pairs))
            yield self._count(*singles[first].items, *singles[second].items)

    def _count(self, *items: Items) -> Block:
        cells, shape = self._kinds, [2, self._members.shape[1]]
        for each in items:
            shape.append(each.accepts.shape[1])
            cells = cells * shape[-1] + each.bins
        counts = (
            np.bincount(cells, self._sample.weights, int(np.prod(shape)))
            .astype(float)
            .reshape(shape)
        )
        counts[1] += counts[0]
        for matrix in (self._members, *(each.accepts for each in items)):
            counts = np.tensordot(counts, matrix, (1, 1))
        own = len(self.groups) + 1
        return Block(items, counts[:, :own], counts[:, own:], self._places)

    def _items_of(self, column: Column, fewest: int) -> Items | None:
        people = tally(column.codes, self._sample.counts, column.size)
        if column.ordered:
            bins = bins_of(column, self._sample.weights, NUMBER_BINS)
            cuts = [column.value(code) for code in np.flatnonzero(np.diff(bins[:-1])).tolist()]
            conditions = [Condition(column.name, "<=", cut) for cut in cuts]
            conditions += [Condition(column.name, ">", cut) for cut in cuts]
            conditions.append(Condition(column.name, "==", None))
        else:
            common = commonest(people, int(np.count_nonzero(people >= fewest)))
            if len(common) > MOST_VALUES:
                self._notify(
                    f"The classic rule measures try the {MOST_VALUES} commonest values of "
                    f'"{column.name}".',
                    column.name,
                )
            common = np.sort(common[:MOST_VALUES])
            bins = np.full(column.size, len(common))
            bins[common] = np.arange(len(common))
            conditions = [Condition(column.name, "==", column.value(code)) for code in common]
        kept = {}
        for condition in conditions:
            accepted = column.accepts(condition)
            if fewest <= people[accepted].sum() < people.sum():
                kept[condition] = np.isin(np.arange(bins.max() + 1), bins[accepted])
        accepts = np.array(list(kept.values()), dtype=float)
        return Items(tuple(kept), bins.astype(np.int8)[column.codes], accepts) if kept else None


def reference_of(study: Study, plan: Plan, group: Group) -> Group:
    """Empty for an intersection and for the reference itself, which face all others known."""
    grouping = study.grouping(group[0][0])
    reference = grouping.group(grouping.reference(plan))
    return reference if len(group) == 1 and group != reference else ()


def _groups(study: Study, example: Ints) -> Iterator[tuple[Group, Mask]]:
    """Each group, and each pair of groups of two columns, with the kinds of people in it."""
    for size in (1, 2):
        for groupings in combinations(study.groupings, size):
            codes = np.array([each.column.codes[example] for each in groupings])
            for held in np.unique(codes, axis=1).T:
                pairs = list(zip(groupings, held, strict=True))
                if not any(code in each.unknown for each, code in pairs):
                    group = tuple((each.name, each.labels[code]) for each, code in pairs)
                    yield group, (codes == held[:, None]).all(axis=0)


def _telling(block: Block) -> float:
    """How far a column's conditions differ in their outcomes."""
    bad, people = block.counts[:, -1]
    return float((people * (bad / people - bad.sum() / people.sum()) ** 2).max())
