"""The comparisons that the search makes: each group with its reference, both ways, and each
intersection with everyone else of known group."""

from dataclasses import dataclass
from itertools import combinations

from fairdesk.engine.arrays import combine, examples, tally
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.adjustment.cohort import (
    MOST_GROUPS,
    MOST_INTERSECTED,
    Cohort,
    Pair,
)
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.rates import has_few_units
from fairdesk.engine.study import Grouping, Study

FEWEST_IN_INTERSECTION = 20


@dataclass(frozen=True)
class Pairs:
    tested: tuple[Pair, ...]
    references: dict[str, Group]

    @property
    def groups(self) -> tuple[Group, ...]:
        return tuple(pair.group for pair in self.tested)

    def of(self, group: Group) -> list[Pair]:
        """One for most groups; for a reference, one against each other group, the largest first."""
        return [pair for pair in self.tested if pair.group == group]

    def marked(self, pair: Pair) -> Group:
        """The side that a model marks, to allow for the pair's gap: never the reference."""
        is_reference = pair.against and pair.group == self.references[pair.columns[0]]
        return pair.against if is_reference else pair.group


def pairs_to_test(cohort: Cohort, inputs: Inputs) -> Pairs:
    """Single groups first, then ever narrower intersections, the largest first."""
    study = inputs.study
    references = {each.name: each.group(each.reference(inputs.plan)) for each in study.groupings}
    pairs = [Pair(g, references[g[0][0]]) for g in cohort.singles if g != references[g[0][0]]]
    for size in range(2, MOST_INTERSECTED + 1):
        if len(pairs) > MOST_GROUPS:
            break
        found = []
        for groupings in combinations(study.groupings, size):
            inputs.progress.check()
            found += _cells(study, groupings)
        pairs += [Pair(group) for _, group in sorted(found, key=lambda cell: (-cell[0], cell[1]))]
    if len(pairs) > MOST_GROUPS:
        inputs.notify(
            f"Findings were searched for in {MOST_GROUPS} groups: single groups first, then "
            "their largest intersections.",
            advice="Choose fewer protected columns to reach the rest.",
        )
    pairs = [pair for pair in pairs[:MOST_GROUPS] if has_enough(cohort, pair)]
    both = (each for pair in pairs for each in ((pair, pair.mirror) if pair.against else (pair,)))
    return Pairs(tuple(both), references)


def has_enough(cohort: Cohort, pair: Pair) -> bool:
    members = cohort.mask(group=pair.group)
    return not has_few_units(cohort.sample, members, cohort.rows_of(pair) & ~members)


def _cells(study: Study, groupings: tuple[Grouping, ...]) -> list[tuple[int, Group]]:
    rows = len(study.counts)
    cells, count = combine(((g.column.codes, g.column.size) for g in groupings), rows)
    found = []
    for row, people in zip(examples(cells, count), tally(cells, study.counts, count), strict=True):
        codes = [(each, int(each.column.codes[row])) for each in groupings]
        if people >= FEWEST_IN_INTERSECTION and all(c not in each.unknown for each, c in codes):
            found.append((int(people), tuple((g.name, g.labels[code]) for g, code in codes)))
    return found
