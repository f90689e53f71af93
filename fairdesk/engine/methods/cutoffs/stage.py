"""Each group's rates at every cut-off, and how well the score predicts for it."""

from collections.abc import Iterator, Sequence

import numpy as np

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.methods.cutoffs.alternatives import alternatives
from fairdesk.engine.methods.cutoffs.model import AtCut, Band, Cutoffs, GroupScores
from fairdesk.engine.methods.cutoffs.scored import Scored, cut_in_use, scored_in
from fairdesk.engine.methods.cutoffs.settings import BETTER, CUT, PARTS, TOP
from fairdesk.engine.methods.cutoffs.weighting import parts_of
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.auc import auc
from fairdesk.engine.stats.binning import bin_labels, bins_of, equal_bins
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.rates import rate_of

MOST_CUTS = 100
MOST_TRIED = 25
MOST_BANDS = 10
_PEOPLE_PER_BAND = 100


def _run(inputs: Inputs) -> Cutoffs:
    if inputs.plan.score is None:
        inputs.notify("Cut-offs need a score.", advice="Choose it in Set-up, or pass --score.")
        return Cutoffs()
    scored = scored_in(inputs, inputs.plan.score)
    current, parts = cut_in_use(inputs, scored), parts_of(inputs, scored)
    cuts = sorted({current, *_cuts(scored, MOST_CUTS)})
    groups = tuple(_groups(inputs, scored, cuts))
    inputs.progress.step(0.4)
    return Cutoffs(
        score=scored.score.name,
        higher_is_better=scored.higher_is_better,
        cuts=tuple(scored.score.numbers[cuts].tolist()),
        current=cuts.index(current),
        agreement=scored.sample.mean(scored.selected(current) == scored.favourable),
        has_outcome=scored.merited is not None,
        groups=groups,
        parts=parts.names if parts else (),
        standardised=bool(parts and parts.standardised),
        alternatives=tuple(alternatives(inputs, scored, parts, _cuts(scored, MOST_TRIED), current)),
    )


def _cuts(scored: Scored, most: int) -> list[int]:
    """Every level but the first, or else so many with about equal numbers between them."""
    codes = scored.score.codes
    bins = equal_bins(scored.score.numbers, np.bincount(codes, scored.sample.weights), most + 1)
    return [int(level) + 1 for level in np.flatnonzero(np.diff(bins))]


def _groups(inputs: Inputs, scored: Scored, cuts: Sequence[int]) -> Iterator[GroupScores]:
    sample, score = scored.sample, scored.score
    merited = np.full(len(sample), -1) if scored.merited is None else scored.merited
    bands = bins_of(score, sample.weights, min(max(sample.size // _PEOPLE_PER_BAND, 3), MOST_BANDS))
    labels = [] if scored.merited is None else bin_labels(score, bands)[:-1]
    in_band = [(label, bands[score.codes] == at) for at, label in enumerate(labels)]
    ranks = score.codes if scored.higher_is_better else score.missing_code - score.codes

    def selected(rows: Mask) -> tuple[Floats, Floats]:
        """At each cut, how many of these rows, and what share of them."""
        with np.errstate(invalid="ignore"):
            totals = scored.totals(sample.weights * rows)
            shares = totals[cuts] / totals.max()
        return scored.totals(sample.counts * rows)[cuts], shares

    def band(label: str, rows: Mask) -> Band:
        return Band(label, int(sample.counts @ rows), rate_of(sample, merited == 0, rows))

    for grouping in inputs.study.groupings:
        codes, reference = grouping.column.codes[scored.rows], grouping.reference(inputs.plan)
        usual = selected(codes == reference)[1]
        for code in (reference, *grouping.compared(inputs.plan)):
            inputs.progress.check()
            own = codes == code
            if not own.any():
                continue
            good, bad = own & (merited == 1), own & (merited == 0)
            people, deserving, others = (int(sample.counts @ rows) for rows in (own, good, bad))
            (chosen, rates), (right, hit), (wrong, missed) = map(selected, (own, good, bad))
            at = tuple(
                AtCut(
                    selected=int(chosen[cut]),
                    rate=float(rates[cut]),
                    impact_ratio=float(rates[cut] / usual[cut]) if usual[cut] > 0 else None,
                    false_positives=deserving - int(right[cut]),
                    false_negatives=int(wrong[cut]),
                    false_positive_rate=1 - float(hit[cut]) if deserving else None,
                    false_negative_rate=float(missed[cut]) if others else None,
                )
                for cut in range(len(cuts))
            )
            unknown = Measure.undefined("no actual outcome is known")
            yield GroupScores(
                group=grouping.group(code),
                reference=grouping.group(reference),
                people=people,
                merited=deserving,
                unmerited=others,
                base_rate=rate_of(sample, bad, good | bad),
                auc=auc(sample, ranks, good, bad) if deserving or others else unknown,
                at=at,
                bands=tuple(band(label, rows & (good | bad)) for label, rows in in_band),
            )


CUTOFFS = Stage(
    "cutoffs",
    "Trying cut-offs",
    Cutoffs,
    _run,
    Cutoffs.to_json,
    reads=("reference", "score"),
    settings=(BETTER, CUT, TOP, PARTS),
    by_default=lambda plan: bool(plan.score),
)
