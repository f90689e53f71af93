"""Chooses the protected groups to hide once for the whole report, since its tables are linked."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Ints, Mask, combine, tally
from fairdesk.engine.conditions import Group
from fairdesk.engine.progress import Progress
from fairdesk.engine.study import Study
from fairdesk.report.privacy.naming import named_columns
from fairdesk.report.privacy.suppression import suppress, telling


@dataclass(frozen=True)
class Hidden:
    group: Group
    people: int

    def covers_in_full(self, smallest: int) -> bool:
        """Whether it is a whole group of one column, hidden only for a smaller one's sake."""
        return len(self.group) == 1 and self.people >= smallest


def hidden_groups(
    study: Study,
    named: Collection[Group],
    quoted: Collection[Group],
    smallest: int,
    progress: Progress,
) -> list[Hidden]:
    """The small groups among those `named`, and those that cover for them.

    Single columns are kept before intersections, then the groups that sentences have `quoted`,
    then the larger.
    """
    groups = {*named, *(((g.name, label),) for g in study.groupings for label in g.labels)}
    leaf, within = _leaves(study, {pair for group in groups for pair in group}, progress)
    leaves = int(leaf.max()) + 1
    people = tally(leaf, study.counts, leaves)
    masks = {group: np.logical_and.reduce([within[pair] for pair in group]) for group in groups}
    sizes = {group: int(people[mask].sum()) for group, mask in masks.items()}
    order = sorted(
        (group for group in groups if sizes[group]),
        key=lambda group: (len(group), group not in quoted, -sizes[group], group),
    )
    everyone = np.ones(leaves, dtype=bool)
    remainders = _remainders({(): everyone} | {g: masks[g] for g in order}, people, smallest)
    # Leaves that no vector tells apart are merged, which keeps the elimination small.
    vectors = np.array([everyone, *(masks[group] for group in order), *remainders])
    atom, atoms = combine(((vector.view(np.int8), 2) for vector in vectors), leaves)
    vectors = vectors[:, np.unique(atom, return_index=True)[1]]
    totals, cells, secrets = np.split(vectors, [1, 1 + len(order)])
    places = suppress(tally(atom, people, atoms), cells, totals, secrets, smallest, progress)
    return [Hidden(order[place], sizes[order[place]]) for place in places]


def _leaves(
    study: Study, pairs: set[tuple[str, str]], progress: Progress
) -> tuple[Ints, dict[tuple[str, str], Mask]]:
    """Each row's leaf, the smallest set that these labels mark out; and each label's leaves."""
    labels: dict[str, list[str]] = defaultdict(list)
    for name, label in sorted(pairs):
        labels[name].append(label)
    columns = [column for column in named_columns(study) if column.name in labels]

    def keys() -> Iterator[tuple[Ints, int]]:
        for column in columns:
            progress.check()
            own, places = labels[column.name], np.zeros(column.size, dtype=np.int32)
            for place, label in enumerate(own, 1):
                places[column.find(label)] = place
            yield places[column.codes], len(own) + 1

    leaf, leaves = combine(keys(), len(study.counts))
    example = np.empty(leaves, dtype=np.int64)
    example[leaf] = np.arange(len(leaf))
    return leaf, {
        (column.name, label): column.codes[example] == column.find(label)
        for column in columns
        for label in labels[column.name]
    }


def _remainders(masks: dict[Group, Mask], people: Ints, smallest: int) -> Iterator[Mask]:
    """What is left of a total once its larger parts are taken away, where that tells too much."""
    parts: dict[tuple[Group, str], list[Mask]] = defaultdict(list)
    for group, mask in masks.items():
        for place, (column, _) in enumerate(group):
            parts[group[:place] + group[place + 1 :], column].append(mask)
    for (total, _), own in parts.items():
        if total in masks:
            sizes = [int(people[mask].sum()) for mask in own]
            large = [mask for mask, size in zip(own, sizes, strict=True) if size >= smallest]
            left = masks[total] & ~np.logical_or.reduce([np.zeros_like(own[0]), *large])
            small = [size for size in sizes if size < smallest]
            unlisted = int(people[left].sum()) - sum(small)
            if telling(small + [unlisted] * bool(unlisted), smallest):
                yield left
