"""A model's held-out accuracy lost to obscuring (gradient feature auditing)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by
from fairdesk.engine.methods.proxies.models import ROW, Codes, Folds, Model
from fairdesk.engine.methods.proxies.obscurer import LEVELS, joint_groups
from fairdesk.engine.methods.proxies.outputs import Influence, Influences, Loss, Reliance
from fairdesk.engine.methods.proxies.transitions import transition_of
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.binning import bins_of
from fairdesk.engine.stats.estimate import Estimate
from fairdesk.engine.stats.measure import Measure, critical_t
from fairdesk.engine.stats.rates import rate_of
from fairdesk.engine.stats.resampling import draw, generator, permuted
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study import Study

SHUFFLES = 5
# An ordinary column is obscured by at most this many bins, of about this many people or more.
MOST_BINS, PEOPLE_PER_BIN = 10, 50
# A small table is obscured several times over, so that the luck of the draw does not decide.
FEWEST_DRAWS = 3_000
# Every column is obscured by every other, so a wider table is tested on fewer people.
MOST_TESTED, FEWEST_TESTED, CELL_BUDGET = 20_000, 3_000, 3_000_000
# And beyond so many pairs of columns, an ordinary one is traced only in those closest to it.
MOST_PAIRS, FEWEST_TRACED = 1_000, 10


def most_traced(study: Study) -> int:
    return max(MOST_PAIRS // len(study.columns), FEWEST_TRACED)


def influences(
    study: Study, kind: str, folds: Folds, models: Sequence[Model], progress: Progress
) -> Influences:
    trial = _Trial(study, folds, models, progress)
    subjects: list[tuple[str, ...]] = [(column.name,) for column in study.columns]
    if len(study.protected) > 1:
        subjects.append(study.protected)
    entries: list[Influence] = []
    reliances: list[Reliance] = []
    for place, names in enumerate(subjects):
        progress.step(place / len(subjects))
        rng = generator("influence", *sorted(names))
        rows, groups = trial.groups(names)
        traced = trial.traced(names, groups)
        trial.hold_all_but(traced)
        real = trial.obscured(traced, rows, groups, names, rng)
        clusters = trial.sample.take(rows).clusters
        shuffles = (permuted(groups, clusters, rng) for _ in range(SHUFFLES))
        noise = [trial.obscured(traced, rows, each, (), rng) for each in shuffles]
        entries.append(trial.influence(names, real, noise, rng))
        if names[0] in study.protected:
            reliances += trial.reliances(names, real, noise)
    entries.sort(key=lambda e: (-e.loss.accuracy_loss, -e.loss.brier_loss, e.columns))
    return Influences(
        model=kind,
        people=trial.people,
        accuracy=trial.accuracy,
        majority=trial.majority,
        entries=tuple(entries),
        reliances=tuple(reliances),
    )


class _Trial:
    """Held-out people, each with the model that never saw them.

    Codes run over people, then over repeats. A *score* holds each person's accuracy and, so that
    higher is better in both, their Brier score negated.
    """

    def __init__(
        self, study: Study, folds: Folds, models: Sequence[Model], progress: Progress
    ) -> None:
        self._study, self._models, self._progress = study, models, progress
        self._held = models
        used = sorted({name for model in models for name in model.columns})
        most = CELL_BUDGET // (len(study.columns) * max(len(used), 1))
        share = min(max(most, FEWEST_TESTED), MOST_TESTED) / int(folds.dealt.sum())
        rng = generator("influence", "tested")
        chosen = [draw(fold, math.ceil(share * int(fold.sum())), rng) for fold in folds.dealt]
        rows = np.concatenate([np.repeat(np.arange(len(fold)), fold) for fold in chosen])
        self._rows = folds.rows[rows]
        self.people = len(rows)
        self._repeats = math.ceil(FEWEST_DRAWS / self.people)
        self.sample = folds.sample.take(rows).with_counts(np.ones(self.people, dtype=np.int64))
        self._columns = {c.name: c.at(rows) for c in folds.columns}
        self._codes = {name: np.tile(self._columns[name].codes, self._repeats) for name in used}
        self.classes = np.tile(folds.classes.codes[rows], self._repeats)
        fold_of = np.repeat(np.arange(len(chosen)), [fold.sum() for fold in chosen])
        self._fold_of = np.tile(fold_of, self._repeats)
        self._untouched = np.zeros((2, len(self.classes)))
        self._predict({}, np.ones(len(self.classes), dtype=bool), self._untouched)
        self._original = self._score({})
        right = self._original[0] > 0.5
        self.accuracy = rate_of(self.sample, right, self.sample.counts > 0)
        weights = np.bincount(self.classes[: self.people], self.sample.weights)
        self.majority = float(weights.max() / weights.sum())
        self._effective = self.people / self.sample.design_effect(right - self.sample.mean(right))

    def groups(self, names: tuple[str, ...]) -> tuple[Ints, Ints]:
        """The people to obscure, and their groups. Those of unknown group are left alone."""
        rows = np.arange(self.people)
        if names[0] in self._study.protected:
            rows = rows[self._study.known(names)[self._rows]]
            groups = joint_groups(self._study, names)[self._rows[rows]]
        else:
            column = self._columns[names[0]]
            most = min(max(self.people // PEOPLE_PER_BIN, 2), MOST_BINS)
            bins = bins_of(column, self.sample.weights, most if column.ordered else 2 * most)
            groups = bins[column.codes]
        return rows, np.unique(groups, return_inverse=True)[1]

    def traced(self, names: tuple[str, ...], groups: Ints) -> list[str]:
        """The model's columns to obscure. One unrelated to the groups would add only noise."""
        used, most = list(self._codes), most_traced(self._study)
        if len(used) <= most or names[0] in self._study.protected:
            return used
        shape = len(used), int(groups.max()) + 1, int(self._bins.max()) + 1
        cells = np.ravel_multi_index((np.arange(len(used))[:, None], groups, self._bins), shape)
        weights = np.tile(self.sample.weights, len(used))
        seen = sums_by(cells.ravel(), weights, math.prod(shape)).reshape(shape)
        due = seen.sum(axis=2, keepdims=True) * seen.sum(axis=1, keepdims=True) / seen[0].sum()
        chi_square = ((seen - due) ** 2 / np.maximum(due, 1e-12)).sum(axis=(1, 2))
        freedom = (shape[1] - 1) * (np.count_nonzero(seen.sum(axis=1), axis=1) - 1)
        closest = np.argsort(freedom - chi_square, kind="stable")[:most]
        return [name for place, name in enumerate(used) if place in closest or name in names]

    def hold_all_but(self, traced: Sequence[str]) -> None:
        """Until the next call, only these columns may be changed."""
        fixed = {name: codes for name, codes in self._codes.items() if name not in traced}
        fixed[ROW] = np.arange(len(self.classes))
        self._held = [model.holding(fixed) if model.holding else model for model in self._models]

    @cached_property
    def _bins(self) -> Ints:
        columns = [self._columns[name] for name in self._codes]
        return np.array([bins_of(c, self.sample.weights, MOST_BINS)[c.codes] for c in columns])

    def obscured(
        self,
        traced: Sequence[str],
        rows: Ints,
        groups: Ints,
        own: tuple[str, ...],
        rng: np.random.Generator,
    ) -> Codes:
        codes = {name: self._codes[name].copy() for name in traced}
        moved = slice(None) if len(rows) == self.people else rows
        weights = self.sample.weights[moved]
        for name in codes if len(rows) else ():
            self._progress.check()
            column = replace(self._columns[name], codes=self._columns[name].codes[moved])
            transition = transition_of(column, groups, weights, name in own)
            for repeat in codes[name].reshape(self._repeats, self.people):
                repeat[moved] = transition.draw(rng)
        return codes

    def influence(
        self, names: tuple[str, ...], real: Codes, noise: list[Codes], rng: np.random.Generator
    ) -> Influence:
        baselines = np.array([self._score(codes) for codes in noise])
        # Noise moves few rows, so what it costs grows in step with the level.
        noise_cost = self._original[0] - baselines[:, 0].mean(axis=0)
        lots = {name: rng.random(len(codes)) for name, codes in real.items()}
        curve = []
        for level in LEVELS:
            partial = {n: np.where(lots[n] < level, real[n], self._codes[n]) for n in real}
            score = self._score(partial)
            accuracy = float(np.clip(self.sample.mean(score[0] + level * noise_cost), 0, 1))
            curve.append(Measure.share(accuracy * self._effective, self._effective))
        erased = self._score({name: real[name] for name in names if name in real})
        direct = _loss(self.sample, erased, np.array([self._original] * SHUFFLES))
        return Influence(names, _loss(self.sample, score, baselines), tuple(curve), direct)

    def reliances(
        self, names: tuple[str, ...], real: Codes, noise: list[Codes]
    ) -> Iterator[Reliance]:
        for name in (column.name for column in self._study.ordinary):
            alone = ({name: each[name]} if name in each else {} for each in (real, *noise))
            score, *baselines = map(self._score, alone)
            yield Reliance(name, names, _loss(self.sample, score, np.array(baselines)))

    def _score(self, changes: Codes) -> Floats:
        changed = np.zeros(len(self.classes), dtype=bool)
        for name, codes in changes.items():
            changed |= codes != self._codes[name]
        scores = self._untouched.copy()
        self._predict(changes, changed, scores)
        return scores.reshape(2, self._repeats, self.people).mean(axis=1)

    def _predict(self, changes: Codes, wanted: Mask, scores: Floats) -> None:
        codes = {**self._codes, **changes, ROW: np.arange(len(wanted))}
        for number, model in enumerate(self._held):
            self._progress.check()
            rows = np.flatnonzero(wanted & (self._fold_of == number))
            if not len(rows):
                continue
            guesses, chances = model.predict({n: codes[n][rows] for n in model.columns}, len(rows))
            truth = self.classes[rows]
            scores[0, rows] = guesses == truth
            # Halved, so that with two classes it is the usual Brier score.
            squares = np.einsum("ij,ij->i", chances, chances)
            scores[1, rows] = chances[np.arange(len(rows)), truth] - (squares + 1) / 2


def _loss(sample: Sample, score: Floats, baselines: Floats) -> Loss:
    accuracy, brier = (_difference(sample, score[kind], baselines[:, kind]) for kind in range(2))
    return Loss(accuracy, brier)


def _difference(sample: Sample, real: Floats, baselines: Floats) -> Measure:
    """The interval allows for who was tested, and for how much one shuffle differs from another."""
    lost = baselines.mean(axis=0) - real
    mean = sample.mean(lost)
    influence = (lost - mean) / sample.total_weight * math.sqrt(len(lost) / max(len(lost) - 1, 1))
    tested = Estimate(mean, influence, sample)
    by_shuffle = np.array([sample.mean(each) for each in baselines])
    half_width = math.hypot(
        critical_t(tested.degrees_of_freedom) * tested.standard_error,
        critical_t(SHUFFLES - 1) * math.sqrt(by_shuffle.var(ddof=1) * (1 + 1 / SHUFFLES)),
    )
    # Rounded, so that the dust of floating-point sums is never taken for a loss.
    value, half_width = round(mean, 12), round(half_width, 12)
    return Measure.between(value, value - half_width, value + half_width)
