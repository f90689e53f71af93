"""A protected column's groups, and the one that the others are compared with."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, quantile, tally
from fairdesk.engine.conditions import Group
from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study.unknown import with_unknown, without_unknown
from fairdesk.engine.table.inference import names
from fairdesk.engine.table.model import Column, banded

MOST_GROUPS = 100
# A numeric column with no more values than this is taken for codes, each its own group.
MOST_CODES = 8
# Where the name says nothing, so are up to this many whole numbers.
MOST_UNNAMED_CODES = 30
# US law protects workers from this age on.
PROTECTED_AGE = 40.0
_WORKING_AGE = 14


@dataclass(frozen=True, eq=False)
class Grouping:
    # Categories with no missing cell: numbers are in bands, and blanks are the Unknown group.
    column: Column
    # How many each group has.
    people: Ints
    # The codes of groups that stand for no answer.
    unknown: tuple[int, ...]
    default_reference: int
    # Where a numeric column's bands start.
    cuts: tuple[float, ...] = ()

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def labels(self) -> tuple[str, ...]:
        return self.column.labels

    def reference(self, plan: Plan) -> int:
        """The reference group's code. A stage that calls this reads "reference"."""
        chosen = dict(plan.reference).get(self.name)
        if chosen is None:
            return self.default_reference
        code = self.column.code_of_typed(chosen)
        # Nobody is compared with people of unknown group, and `reference_notices` says so.
        return self.default_reference if code in self.unknown else code

    def compared(self, plan: Plan) -> list[int]:
        """The codes of the groups that are set against the reference: never Unknown."""
        skipped = (self.reference(plan), *self.unknown)
        return [code for code in range(len(self.labels)) if code not in skipped]

    def group(self, code: int) -> Group:
        return ((self.name, self.labels[code]),)

    @property
    def known(self) -> Mask:
        """The rows that belong to a known group."""
        return ~np.isin(self.column.codes, self.unknown)


def reference_notices(groupings: Iterable[Grouping], plan: Plan) -> Iterator[Notice]:
    for each in groupings:
        chosen = dict(plan.reference).get(each.name)
        if chosen is not None and each.column.code_of_typed(chosen) in each.unknown:
            fact = (
                f'"{chosen}" means that "{each.name}" is not known, so it cannot be the reference. '
                f'The groups are compared with "{each.labels[each.default_reference]}".'
            )
            yield Notice(each.name, fact, warning=True)


def grouping_of(column: Column, sample: Sample, merit: Floats, plan: Plan) -> Grouping:
    """`merit` is higher where the outcome is better."""
    weights = sample.weights
    numbers = without_unknown(column, plan) if column.ordered else column
    cuts = _cuts(numbers, weights, plan)
    groups = banded(numbers, cuts) if cuts else column.as_categories()
    _check_size(groups)
    groups, unknown = with_unknown(groups, plan)
    # Against a benchmark, a table that holds one group alone is a finding.
    _check(groups, unknown, 1 if plan.has_benchmark and not plan.decision else 2)
    people = tally(groups.codes, sample.counts, groups.missing_code)
    weighed = np.bincount(groups.codes, weights)
    means = np.bincount(groups.codes, weights * merit) / weighed
    known = [code for code in range(len(people)) if code not in unknown]
    average = min(float(np.average(merit, weights=weights)), means[known].max())
    treated_well = [code for code in known if means[code] >= average - 1e-12 * abs(average)]
    reference = max(treated_well, key=lambda code: (weighed[code], means[code]))
    return Grouping(groups, people, unknown, reference, cuts)


def _check(groups: Column, unknown: tuple[int, ...], fewest: int) -> None:
    if len(groups.labels) < fewest:
        raise InputError(
            f'The protected column "{groups.name}" has only one value ("{groups.labels[0]}"), so '
            "there are no groups to compare. Choose another column, or use more rows."
        )
    if len(unknown) == len(groups.labels):
        raise InputError(
            f'Every value of the protected column "{groups.name}" counts as unknown, so there are '
            "no groups to compare. Choose another column, or count fewer values as unknown."
        )


def _check_size(groups: Column) -> None:
    if len(groups.labels) > MOST_GROUPS:
        raise InputError(
            f'The protected column "{groups.name}" has {len(groups.labels):,} different values, '
            f"too many to compare as groups (at most {MOST_GROUPS}). Merge its values on the Data "
            "page, or choose another column."
        )


def _cuts(column: Column, weights: Floats, plan: Plan) -> tuple[float, ...]:
    chosen = dict(plan.bands).get(column.name)
    if chosen and not column.ordered:
        raise InputError(f'"{column.name}" holds categories, so it cannot be split into bands.')
    if chosen:
        return tuple(sorted(set(chosen)))
    if column.missing_code <= MOST_CODES or not _is_quantity(column, weights):
        return ()
    is_age = "age" in names.words_of(column.name).split()
    if is_age and column.numbers[0] < PROTECTED_AGE <= column.numbers[-1]:
        return (PROTECTED_AGE,)
    given = ~column.missing
    median = quantile(column.floats()[given], weights[given], 0.5)
    return (float(column.numbers[max(int(np.searchsorted(column.numbers, median)), 1)]),)


def _is_quantity(column: Column, weights: Floats) -> bool:
    """Whether a higher number means more of something, rather than another group."""
    name, levels = column.name, column.numbers
    if not column.ordered:
        return False
    if column.kind == "date" or (levels % 1).any() or names.names_measure(name):
        return True
    few = len(levels) <= MOST_UNNAMED_CODES
    if names.names_age(name):
        # "age_group" with 1 to 10.
        return not (few and names.names_group(name))
    if names.names_group(name):
        return False
    if names.names_quantity(name) or len(levels) > MOST_GROUPS:
        return True
    if few:
        # Ages under another name run on with hardly a break, and start well above 1.
        unbroken = np.ptp(levels) < 1.5 * len(levels)
        return bool(unbroken and levels[0] >= _WORKING_AGE and levels[-1] < 100)
    # Among many codes one tends to dominate. A quantity piles up like that only at zero.
    shares = np.bincount(column.codes, weights, column.size)[:-1] / weights.sum()
    return bool(shares[levels != 0].max() < 0.25)
