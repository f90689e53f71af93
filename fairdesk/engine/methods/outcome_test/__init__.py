"""The robust outcome test of Gaebler and Goel. To be chosen is the bad outcome, as a search is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from fairdesk.engine.arrays import Floats, Mask, sums_by
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.adjustment.gaps import pairs_of
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.evidence import Grade, grade, is_shown
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.rates import compare_rates, rate_of
from fairdesk.engine.study import Study
from fairdesk.engine.study.refining import refined

Verdict = Literal["against group", "against reference", "inconclusive"]


@dataclass(frozen=True)
class Searches:
    group: Group
    people: int
    chosen: int
    # Those chosen whose actual outcome is recorded, and those of them in whom something was found.
    recorded: int
    hits: int
    chosen_rate: Measure
    hit_rate: Measure


@dataclass(frozen=True)
class Places:
    """How many of a column's values point each way, by the signs of their gaps alone."""

    column: str
    # In the order of `Verdict`.
    counts: tuple[int, ...]


@dataclass(frozen=True)
class GroupTest:
    own: Searches
    theirs: Searches
    # The group's rate less the reference's.
    chosen_gap: Measure
    hit_gap: Measure
    chosen_evidence: Grade
    hit_evidence: Grade
    places: tuple[Places, ...]

    @property
    def by_signs(self) -> Verdict:
        return _by_signs(self.chosen_gap.value or 0.0, self.hit_gap.value or 0.0)

    @property
    def verdict(self) -> Verdict:
        sure = is_shown(self.chosen_evidence) and is_shown(self.hit_evidence)
        return self.by_signs if sure else "inconclusive"

    def to_json(self) -> dict[str, Any]:
        def figures(side: Searches, prefix: str) -> dict[str, Any]:
            counts = {"n": side.people, "chosen": side.chosen, "hits": side.hits}
            rates = {"chosen_rate": side.chosen_rate.value, "hit_rate": side.hit_rate.value}
            return {prefix + name: figure for name, figure in (counts | rates).items()}

        return {
            "group": dict(self.own.group),
            "reference": dict(self.theirs.group),
            **figures(self.own, ""),
            **figures(self.theirs, "reference_"),
            "chosen_p": self.chosen_gap.p,
            "hit_p": self.hit_gap.p,
            "verdict": self.verdict,
            "by_signs": self.by_signs,
            "places": [
                {"column": each.column, **dict(zip(get_args(Verdict), each.counts, strict=True))}
                for each in self.places
            ],
        }


@dataclass(frozen=True)
class OutcomeTest:
    groups: tuple[GroupTest, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"outcome_test": [each.to_json() for each in self.groups]}


def _by_signs(chosen_gap: float, hit_gap: float) -> Verdict:
    if chosen_gap * hit_gap < 0:
        return "against group" if chosen_gap > 0 else "against reference"
    return "inconclusive"


def _run(inputs: Inputs) -> OutcomeTest:
    study, plan, sample = inputs.study, inputs.plan, inputs.study.sample
    if study.merited is None:
        fact = "The outcome test needs a column that says what was found."
        inputs.notify(fact, advice="Choose it in Set-up, or pass --actual.")
        return OutcomeTest()
    if study.outcome.numeric:
        return OutcomeTest()
    chosen = ~study.outcome.favourable
    recorded = chosen & (study.merited >= 0)
    hits = recorded & (study.merited == 0)
    if blank := int(sample.counts @ (chosen & ~recorded)):
        name = (study.basis.actual or ("",))[0]
        fact = f'"{name}" is blank for {blank:,} with the bad outcome. Hit rates leave them out.'
        inputs.notify(fact, name)

    def side(group: Group, rows: Mask) -> Searches:
        counts = [int(sample.counts @ (rows & each)) for each in (rows, chosen, recorded, hits)]
        rates = rate_of(sample, chosen, rows), rate_of(sample, hits, rows & recorded)
        return Searches(group, counts[0], counts[1], counts[2], counts[3], *rates)

    pairs, tests = pairs_of(study, plan), []
    for group, reference in pairs:
        inputs.progress.check()
        own, theirs = study.mask(group=group), study.mask(group=reference)
        more = compare_rates(sample, chosen, own, theirs).difference
        found = compare_rates(sample, hits, own & recorded, theirs & recorded).difference
        grades = grade(more, len(pairs)), grade(found, len(pairs))
        places = tuple(_places(study, plan.by, (own, theirs), (chosen, recorded, hits)))
        sides = side(group, own), side(reference, theirs)
        tests.append(GroupTest(*sides, more, found, *grades, places))
    return OutcomeTest(tuple(tests))


def _places(
    study: Study, columns: tuple[str, ...], sides: tuple[Mask, Mask], stages: tuple[Mask, ...]
) -> Iterator[Places]:
    for name in columns:
        rows = refined(study, [name])
        (place,) = rows.columns
        if place.kind == "date":
            continue
        rates: list[Floats] = []
        for side in sides:
            people, chosen, recorded, hits = (
                sums_by(place.codes, rows.sample.weights * (side & each)[rows.rows], place.size)
                for each in (side, *stages)
            )
            with np.errstate(invalid="ignore"):
                rates.append(np.column_stack([chosen / people, hits / recorded])[:-1])
        # A place where a side was never chosen has no hit rate, and is not counted.
        verdicts = [_by_signs(*gaps) for gaps in rates[0] - rates[1] if not np.isnan(gaps).any()]
        yield Places(name, tuple(verdicts.count(each) for each in get_args(Verdict)))


OUTCOME_TEST = Stage(
    "outcome_test",
    "Comparing hit rates",
    OutcomeTest,
    _run,
    OutcomeTest.to_json,
    reads=("reference", "by"),
    by_default=lambda plan: bool(plan.actual and plan.favourable),
    effort=0,
)
STAGES = (OUTCOME_TEST,)
