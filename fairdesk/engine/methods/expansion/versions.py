"""Method 2: every version of a rule, each condition kept or replaced by its obscured twin."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, cross_tally, sums_by
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.proxies import Obscurer
from fairdesk.engine.methods.rules import Rule
from fairdesk.engine.methods.rules.measures import PLACES, laplace
from fairdesk.engine.progress import Progress

# Conditions recur from rule to rule; at most this many bytes of their outlooks are kept.
_REMEMBERED_BYTES = 100_000_000


@dataclass(frozen=True)
class Version:
    # For each of the rule's conditions, whether it stays as it is.
    kept: tuple[bool, ...]
    # Expected people among everyone: those covered, and those of them with the rule's outcome.
    # Survey weights, which average 1, count in both.
    covered: float
    hits: float
    quality: float
    score: float

    @property
    def accuracy(self) -> float | None:
        return self.hits / self.covered if self.covered > 0 else None


@dataclass(frozen=True)
class ExpandedRule:
    rule: Rule
    # The original first.
    versions: tuple[Version, ...]
    # A place in `versions`; None where the rule on its own does not beat its outcome's base rate.
    chosen: int | None

    @property
    def best(self) -> Version | None:
        return None if self.chosen is None else self.versions[self.chosen]

    @property
    def context(self) -> tuple[Condition, ...]:
        """The conditions that obscuring could not replace."""
        return self.kept_in(self.best) if self.best else ()

    def kept_in(self, version: Version) -> tuple[Condition, ...]:
        return tuple(compress(self.rule.conditions, version.kept))

    def without(self, conditions: Collection[Condition]) -> Version:
        """The version in which these conditions are obscured, and no others."""
        kept = tuple(each not in conditions for each in self.rule.conditions)
        return next(version for version in self.versions if version.kept == kept)


def discrimination_score(conditions: Iterable[Condition], influence: Mapping[str, float]) -> float:
    """The summed influence of the distinct columns in these unobscured conditions."""
    columns = sorted({condition.column for condition in conditions})
    return round(sum((influence.get(column, 0.0) for column in columns), 0.0), PLACES)


def is_within(version: Version, original: Version, epsilon: float) -> bool:
    return round(original.quality - version.quality, PLACES) <= epsilon


def still_works(version: Version, original: Version, epsilon: float) -> bool:
    # With nobody to cover, a version's quality is only Laplace's even odds.
    return is_within(version, original, epsilon) and version.covered >= min(original.covered, 1)


class _Outlook(NamedTuple):
    """What one column's conditions do with the rows. Rows that they treat alike are of one kind."""

    # Each choice of conditions to keep, and for each a line of the kinds' chances of being covered.
    choices: list[tuple[Condition, ...]]
    chances: Floats
    kind_of_row: Ints


class Expander:
    def __init__(
        self, obscurer: Obscurer, influence: Mapping[str, float], epsilon: float, progress: Progress
    ) -> None:
        study = obscurer.study
        self._influence = influence
        self._epsilon = epsilon
        self._progress = progress
        self._classes = study.outcome.classes
        self._totals = sums_by(
            self._classes.codes, study.sample.weights, self._classes.missing_code
        )
        self._weights = study.sample.weights
        remembered = max(_REMEMBERED_BYTES // (4 * len(self._weights)), 3)
        self._outlook = lru_cache(remembered)(partial(_outlook, obscurer))

    def expand(self, rule: Rule) -> ExpandedRule:
        conditions, outlooks = rule.conditions, []
        for name in dict.fromkeys(condition.column for condition in conditions):
            self._progress.check()
            outlooks.append(self._outlook(*(each for each in conditions if each.column == name)))
        keys = [(each.kind_of_row, each.chances.shape[1]) for each in outlooks]
        keys.append(((self._classes.codes == rule.outcome).view(np.uint8), 2))
        (*kinds, has_outcome), people = cross_tally(keys, self._weights, self._progress.check)
        versions = []
        for places in product(*(range(len(each.choices)) for each in outlooks)):
            self._progress.check()
            stays: list[Condition] = []
            weights = people
            for outlook, kind, place in zip(outlooks, kinds, places, strict=True):
                stays += outlook.choices[place]
                weights = weights * outlook.chances[place, kind]
            covered, hits = float(weights.sum()), float(weights @ has_outcome)
            versions.append(
                Version(
                    tuple(condition in stays for condition in conditions),
                    covered,
                    hits,
                    float(laplace(hits, covered, len(self._totals))),
                    discrimination_score(stays, self._influence),
                )
            )
        versions.sort(key=lambda version: (sum(version.kept), version.kept), reverse=True)
        return ExpandedRule(rule, tuple(versions), self._choose(versions, rule.outcome))

    def _choose(self, versions: list[Version], outcome: int) -> int | None:
        original = versions[0]
        if original.hits * self._totals.sum() <= original.covered * self._totals[outcome]:
            return None
        return min(
            (version.score, sum(version.kept), -round(version.quality, PLACES), place)
            for place, version in enumerate(versions)
            if still_works(version, original, self._epsilon)
        )[-1]


def _outlook(obscurer: Obscurer, *conditions: Condition) -> _Outlook:
    name = conditions[0].column
    transition = obscurer.transition(name)
    column, choices, lines = transition.column, [], []
    for kept in product((True, False), repeat=len(conditions)):
        choices.append(tuple(compress(conditions, kept)))
        chance = np.ones(len(transition.codes))
        for condition in choices[-1]:
            chance *= column.accepts(condition)[transition.codes]
        twins = [column.accepts(each) for each in conditions if each not in choices[-1]]
        # The twin of a condition on an obscured protected column is always true.
        if twins and name not in obscurer.names:
            chance *= transition.chance_by_cell(np.all(twins, axis=0))
        lines.append(chance)
    # Cells are sorted, and long runs of them lie wholly inside or outside a threshold.
    chances = np.array(lines)
    rounded = chances.round(PLACES)
    starts = np.append(True, (rounded[:, 1:] != rounded[:, :-1]).any(axis=0))
    _, first, kind_of_run = np.unique(
        rounded[:, starts], return_index=True, return_inverse=True, axis=1
    )
    kind_of_cell = kind_of_run.astype(np.min_scalar_type(len(first)))[np.cumsum(starts) - 1]
    return _Outlook(choices, chances[:, starts][:, first], kind_of_cell.take(transition.cell_of))
