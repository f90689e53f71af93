"""Older against younger at several ages, allowing for having tried them all."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Floats, Mask, tally
from fairdesk.engine.methods.pools.model import PoolTest
from fairdesk.engine.methods.pools.testing import PoolTables
from fairdesk.engine.progress import Progress
from fairdesk.engine.stage import Inputs, Stage, on_request
from fairdesk.engine.stats import resampling
from fairdesk.engine.stats.evidence import Grade, grade_of_p
from fairdesk.engine.stats.hypergeometric import largest_z_by_chance
from fairdesk.engine.stats.multiplicity import bonferroni
from fairdesk.engine.study import Study
from fairdesk.engine.study.slices import Slices, pooled_by
from fairdesk.engine.table.inference.names import names_age

CUTS = (40, 45, 50, 55, 60)
# numpy's sampler stops here.
_MOST_SHUFFLED = 10**9


@dataclass(frozen=True)
class AgeCut:
    # Those of this age and over are the group, and everyone younger is the reference.
    age: int
    test: PoolTest
    # Both allow for every cut that was tried.
    corrected_p: float | None
    evidence: Grade


@dataclass(frozen=True)
class AgeCuts:
    column: str | None
    cuts: tuple[AgeCut, ...]

    def to_json(self) -> dict[str, Any]:
        entries = [
            {"column": self.column, "age": each.age, **each.test.to_json()}
            | {"corrected_p": each.corrected_p, "evidence": each.evidence}
            for each in self.cuts
        ]
        return {"age_cuts": entries}


def age_column(study: Study) -> str | None:
    """The protected column that holds ages in years."""
    columns = (study.column(each.name) for each in study.groupings if each.cuts)
    return next((c.name for c in columns if c.kind == "number" and names_age(c.name)), None)


def by_age(study: Study, slices: Slices, good: Mask, progress: Progress) -> AgeCuts:
    """`good` has an entry for each row of the slices."""
    name = age_column(study)
    if name is None or study.outcome.numeric:
        return AgeCuts(None, ())
    known = study.grouping(name).known[slices.rows]
    slices, good = slices.take(known), good[known]
    ages = study.column(name).floats()[slices.rows]
    # Two cuts with nobody between them are one test.
    splits = {int((ages >= cut).sum()): cut for cut in reversed(CUTS)}
    cuts = sorted(cut for older, cut in splits.items() if 0 < older < len(ages))
    tests = [PoolTables(slices, good, ages >= cut, ages < cut).test(1) for cut in cuts]
    progress.check()
    by_chance = None
    if cuts and slices.sample.is_simple and slices.sample.size < _MOST_SHUFFLED:
        count, counts = len(slices.labels), slices.sample.counts
        cells = np.searchsorted(cuts, ages, side="right") * count + slices.codes
        bands = tally(cells, counts, (len(cuts) + 1) * count).reshape(-1, count)
        chosen = tally(slices.codes, counts * good, count)
        mixed = (chosen > 0) & (chosen < bands.sum(axis=0))
        rng = resampling.generator("age cuts")
        by_chance = largest_z_by_chance(bands[:, mixed], chosen[mixed], rng)
    corrected = [_corrected(each, by_chance, len(cuts)) for each in tests]
    found = zip(cuts, tests, corrected, strict=True)
    return AgeCuts(name, tuple(AgeCut(cut, test, p, grade_of_p(p)) for cut, test, p in found))


def _corrected(test: PoolTest, by_chance: Floats | None, cuts: int) -> float | None:
    """Westfall and Young's, kept between the cut's own exact p and Bonferroni's bound."""
    if test.p is None or test.z is None:
        return None
    bound = bonferroni(test.p, cuts)
    if by_chance is None:
        return bound
    as_large = int((by_chance >= abs(test.z) - 1e-9).sum())
    return min(max((as_large + 1) / (len(by_chance) + 1), test.p), bound)


def _run(inputs: Inputs) -> AgeCuts:
    study = inputs.study
    slices = pooled_by(study, inputs.plan.pools)
    found = by_age(study, slices, study.outcome.favourable[slices.rows], inputs.progress)
    if found.column is None:
        inputs.notify(
            "No age cuts were tried: they need a yes or no, and a protected age in years."
        )
    return found


AGE_CUTS = Stage(
    "age_cuts",
    "Trying age cuts",
    AgeCuts,
    _run,
    AgeCuts.to_json,
    reads=("pools",),
    by_default=on_request,
    effort=0,
)
