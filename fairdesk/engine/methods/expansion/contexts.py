"""The conditions that survive obscuring, counted on everyone and tested."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Mask
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.expansion.groups import GroupCount, Tie, Ties, by_group
from fairdesk.engine.methods.expansion.versions import ExpandedRule, discrimination_score
from fairdesk.engine.methods.proxies import Obscurer
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.multiplicity import ALPHA, bonferroni
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.stats.tails import excess_p

# How clearly each of several conditions must matter among the people who meet the others.
EACH_CONDITION = 0.001


@dataclass(frozen=True)
class Context:
    outcome: int
    conditions: tuple[Condition, ...]
    # People in the context, those of them with the outcome, and people outside it.
    covered: int
    hits: int
    rest: int
    # Corrected for every conjunction that the search could have tried.
    p: float
    # The conditions that make no clear difference, given the others.
    idle: tuple[Condition, ...]
    # Whether its share of the obscured groups differs by more than chance.
    uneven: bool
    score: float
    # The places in the rule list of the rules that it came from.
    rules: tuple[int, ...]
    groups: tuple[GroupCount, ...]
    # The outcome's rate in the context and outside it, and the context's share of everyone.
    rate: float
    rest_rate: float | None
    share: float
    # How it falls on each obscured column's groups, where that is more than chance; surest first.
    ties: tuple[Tie, ...]

    @property
    def stands_out(self) -> bool:
        return self.p <= ALPHA

    @property
    def confirmed(self) -> bool:
        return self.stands_out and self.uneven and not self.idle

    @property
    def excess(self) -> float:
        """How many more people have the outcome than would at the whole table's rate."""
        gain = (1 - self.share) * (self.rate - (self.rest_rate or 0))
        return gain * self.share * (self.covered + self.rest)


def gather_contexts(
    obscurer: Obscurer,
    expanded: Sequence[ExpandedRule],
    influence: Mapping[str, float],
    max_length: int,
    progress: Progress,
    plan: Plan | None = None,
) -> tuple[Context, ...]:
    """Confirmed ones first, then by their excess of people. `plan` gives the references."""
    study = obscurer.study
    sources: dict[tuple[int, tuple[Condition, ...]], list[int]] = {}
    for place, each in enumerate(expanded):
        if each.context:
            conditions = tuple(sorted(each.context, key=_reading_order))
            sources.setdefault((each.rule.outcome, conditions), []).append(place)
    selectors = sum(2 * column.size for column in study.columns)
    classes = study.outcome.classes
    sample, ties = study.sample, Ties(study, obscurer.names, plan or Plan())
    # Tested among people of known group, so that how Unknown fares confirms nothing.
    known = study.known(obscurer.names)
    contexts: list[Context] = []
    for (outcome, conditions), places in sources.items():
        progress.step(len(contexts) / len(sources))
        masks = [study.mask([condition]) for condition in conditions]
        inside = np.logical_and.reduce(masks)
        hits = classes.codes == outcome
        covered, own_hits, rest = (int(study.counts @ r) for r in (inside, inside & hits, ~inside))
        tied = ties.of(inside)
        progress.check()
        tried = math.comb(selectors, len(conditions)) * classes.missing_code * max_length
        idle = [
            condition
            for place, condition in enumerate(conditions)
            if len(conditions) > 1 and not _matters([*masks, known], place, sample, hits)
        ]
        contexts.append(
            Context(
                outcome,
                conditions,
                covered,
                own_hits,
                rest,
                p=bonferroni(excess_p(sample, hits, inside & known, ~inside & known), tried),
                idle=tuple(idle),
                uneven=bool(tied) or ties.is_uneven_jointly(inside),
                score=discrimination_score(conditions, influence),
                rules=tuple(places),
                groups=by_group(study, np.flatnonzero(inside), outcome),
                rate=_rate(sample, hits, inside) or 0.0,
                rest_rate=_rate(sample, hits, ~inside),
                share=sample.mean(inside),
                ties=tied,
            )
        )
    return tuple(sorted(contexts, key=lambda each: (not each.confirmed, -each.excess)))


def _reading_order(condition: Condition) -> tuple[str, bool, str, str]:
    return condition.column, condition.op != ">", condition.op, str(condition.value)


def _rate(sample: Sample, hits: Mask, rows: Mask) -> float | None:
    return float(sample.weights @ (hits & rows) / (sample.weights @ rows)) if rows.any() else None


def _matters(masks: list[Mask], place: int, sample: Sample, hits: Mask) -> bool:
    others = np.logical_and.reduce(masks[:place] + masks[place + 1 :])
    return excess_p(sample, hits, others & masks[place], others & ~masks[place]) <= EACH_CONDITION
