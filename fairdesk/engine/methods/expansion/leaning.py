"""How far each rule leans on the protected columns, and the rules ranked by that."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, get_args

import numpy as np

from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.expansion.contexts import Context
from fairdesk.engine.methods.expansion.groups import GroupCount, Tie, Ties, by_group
from fairdesk.engine.methods.expansion.versions import ExpandedRule, still_works
from fairdesk.engine.methods.rules.measures import PLACES
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.study import Study

# In the order of the ranking. The first three have a confirmed context. direct: it fails without a
# protected column. either: it names one, and other columns can take its place. indirect: it needs
# other columns. spare: it names one, and does as well with everything obscured.
Kind = Literal["direct", "either", "indirect", "unconfirmed", "spare", "none", "unscored"]


@dataclass(frozen=True)
class Leaning:
    # The rule's place in the list, and its context's among the contexts.
    rule: int
    context: int | None
    kind: Kind
    # Everyone who fits the rule, whether or not an earlier one took them.
    covered: int
    groups: tuple[GroupCount, ...]
    # The accuracy lost when every condition is obscured, and the outcome's rate among everyone.
    fall: float | None
    base_rate: float
    # Whether the obscured rule is within epsilon of that rate, so that nothing of it is left.
    wholly: bool
    # What each condition of its context reveals by itself, unless it is on a protected column.
    ties: tuple[tuple[Condition, Tie], ...]
    # What the context leans on: its conditions on protected columns or, with none, all of them.
    crux: tuple[Condition, ...] = ()
    # Where the rule works with only the crux obscured, the fewest conditions that then carry it.
    substitutes: tuple[Condition, ...] = ()

    @property
    def confirmed(self) -> bool:
        return self.kind in ("direct", "either", "indirect")


def rank_rules(
    study: Study,
    names: Sequence[str],
    plan: Plan,
    expanded: Sequence[ExpandedRule],
    contexts: Sequence[Context],
    epsilon: float,
    progress: Progress,
) -> tuple[Leaning, ...]:
    """By kind, direct and either together; confirmed bad outcomes before good; then by fall."""
    ties, outcome = Ties(study, names, plan), study.outcome
    ties_of = cache(lambda condition: ties.of(study.mask([condition])))
    context_of = {rule: place for place, each in enumerate(contexts) for rule in each.rules}
    base_rates = (
        np.bincount(outcome.classes.codes, study.sample.weights) / study.sample.total_weight
    )
    leanings = []
    for place, each in enumerate(expanded):
        progress.step(place / len(expanded))
        rows = np.flatnonzero(study.mask(each.rule.conditions))
        before, after = each.versions[0].accuracy, each.versions[-1].accuracy
        base_rate, context = float(base_rates[each.rule.outcome]), context_of.get(place)
        ordinary = (condition for condition in each.context if condition.column not in names)
        crux = tuple(c for c in each.context if c.column in names) or each.context
        substitutes = _substitutes(each, crux, epsilon)
        leaning = Leaning(
            rule=place,
            context=context,
            kind=_kind(each, None if context is None else contexts[context], names, substitutes),
            covered=int(study.counts[rows].sum()),
            groups=by_group(study, rows, each.rule.outcome),
            fall=None if before is None or after is None else round(before - after, PLACES),
            base_rate=base_rate,
            wholly=after is not None and after - base_rate <= epsilon,
            ties=tuple((condition, tie) for condition in ordinary for tie in ties_of(condition)),
            crux=crux,
            substitutes=substitutes,
        )
        leanings.append(leaning)

    def order(each: Leaning) -> tuple[int, bool, float]:
        good = each.confirmed and bool(outcome.good_classes[expanded[each.rule].rule.outcome])
        kind = get_args(Kind).index(each.kind)
        return 0 if each.kind == "either" else kind, good, -(each.fall or 0)

    return tuple(sorted(leanings, key=order))


def _substitutes(
    expanded: ExpandedRule, crux: Sequence[Condition], epsilon: float
) -> tuple[Condition, ...]:
    """The chosen version is only the cheapest that works, so its context may not be needed."""
    original = expanded.versions[0]
    if not crux or not still_works(expanded.without(crux), original, epsilon):
        return ()
    working = (
        each
        for each in expanded.versions
        if still_works(each, original, epsilon) and set(crux).isdisjoint(expanded.kept_in(each))
    )
    return expanded.kept_in(min(working, key=lambda each: (sum(each.kept), -each.quality)))


def _kind(
    expanded: ExpandedRule,
    context: Context | None,
    names: Sequence[str],
    substitutes: Sequence[Condition],
) -> Kind:
    if expanded.best is None:
        return "unscored"
    if context is None:
        named = any(each.column in names for each in expanded.rule.conditions)
        return "spare" if named else "none"
    if not context.confirmed:
        return "unconfirmed"
    carriers = (*context.conditions, *substitutes)
    if not any(each.column in names for each in carriers):
        return "indirect"
    # One protected column in place of another is still a direct use.
    routes = (context.conditions, substitutes)
    avoidable = any(route and all(c.column not in names for c in route) for route in routes)
    return "either" if avoidable else "direct"
