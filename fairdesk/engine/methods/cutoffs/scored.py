"""The people who have a score, and the cut-off that is in use."""

from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.cutoffs.settings import BETTER, CUT, PARTS, TOP
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study.refining import refined
from fairdesk.engine.table.derive import amounts
from fairdesk.engine.table.model import Column


@dataclass(frozen=True, eq=False)
class Scored:
    sample: Sample
    # For each of these rows, the study's.
    rows: Ints
    score: Column
    parts: tuple[Column, ...]
    favourable: Mask
    # As the study's, but None too where one side of the decision was never followed up.
    merited: Ints | None
    higher_is_better: bool

    def selected(self, cut: int) -> Mask:
        """Who gets the good outcome, where the upper side starts at this level of the score."""
        return np.asarray((self.score.codes >= cut) == self.higher_is_better)

    def totals(self, amounts: Floats | Ints) -> Floats:
        """For each cut, up to one past the last level, the sum over those selected."""
        at = sums_by(self.score.codes, amounts, self.score.missing_code)
        if self.higher_is_better:
            return np.append(np.cumsum(at[::-1])[::-1], 0)
        return np.append(0, np.cumsum(at))


def scored_in(inputs: Inputs, name: str) -> Scored:
    study = inputs.study
    names = [name, *(part for part in PARTS.of(inputs.plan) if part != name)]
    found = refined(study, names)
    columns = [Column.of_numbers(each.name, amounts(each)) for each in found.columns]
    kept = ~columns[0].missing
    score, *parts = (each.take(kept) for each in columns)
    if score.missing_code < 2:
        raise InputError(f'The score "{name}" needs at least two different values to be cut.')
    if blank := int(found.sample.counts @ ~kept):
        inputs.notify(f'The score "{name}" is blank for {blank:,}. Cut-offs leave them out.', name)
    sample, rows = found.sample.take(kept), found.rows[kept]
    good = study.outcome.favourable[rows]
    merited = None if study.merited is None else study.merited[rows]
    if merited is not None and not study.is_followed_up:
        merited = None
        inputs.notify(
            "The actual outcome is known on one side of the decision only, so it cannot say how "
            "well the score predicts, or what errors another cut-off would make."
        )
    better = BETTER.of(inputs.plan)
    ranks = score.codes - sample.mean(score.codes.astype(float))
    higher = better == "higher" if better else sample.mean(ranks * good) >= 0
    return Scored(sample, rows, score, tuple(parts), good, merited, higher)


def cut_in_use(inputs: Inputs, scored: Scored) -> int:
    """As a level of the score. Someone is on either side of it."""
    score, cut, top = scored.score, CUT.of(inputs.plan), TOP.of(inputs.plan)
    if cut is not None:
        level = int(np.searchsorted(score.numbers, cut))
        if not 0 < level < score.missing_code:
            raise InputError(
                f'A cut-off of {cut:g} puts everyone on one side: "{score.name}" runs from '
                f"{score.text(0)} to {score.text(score.missing_code - 1)}."
            )
        return level
    if top is not None:
        selected = scored.totals(scored.sample.counts)[1:-1]
        if selected.max() < top:
            raise InputError(f"With {top:,} places to fill, everyone would get one.")
        return 1 + int(np.where(selected >= top, selected, np.inf).argmin())
    matches = scored.totals(scored.sample.weights * np.where(scored.favourable, 1, -1))
    return 1 + int(matches[1:-1].argmax())
