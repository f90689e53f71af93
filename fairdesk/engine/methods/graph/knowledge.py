"""What is known before the data is looked at: tiers, and arcs that are required or forbidden."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.graph.model import Direction
from fairdesk.engine.methods.graph.pattern import Path, Pattern
from fairdesk.engine.plan import Arc, Plan

Tiers = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Knowledge:
    # Every node, earliest first. No arc runs to an earlier tier.
    tiers: Tiers
    # These lead their tier: nothing else in it causes them, unless an arc is required.
    leading: frozenset[str] = frozenset()
    required: frozenset[Arc] = frozenset()
    forbidden: frozenset[Arc] = frozenset()
    # Fixed from birth. They lead their tiers, and none causes another, whatever their tiers.
    fixed: frozenset[str] = frozenset()

    @cached_property
    def tier(self) -> dict[str, int]:
        return {node: place for place, tier in enumerate(self.tiers) for node in tier}

    def against(self, tail: str, head: str) -> Direction | None:
        """What rules this arc out, if anything."""
        if (tail, head) in self.required:
            return None
        if (head, tail) in self.required:
            return "required"
        if self.tier[tail] > self.tier[head] and not self.fixed.issuperset((tail, head)):
            return "tiers"
        if (tail, head) in self.forbidden:
            return "forbidden"
        same_tier = self.tier[tail] == self.tier[head]
        if same_tier and head in self.leading and tail not in self.leading:
            return "protected"
        return None

    def check(self) -> None:
        """Refuse knowledge that contradicts itself."""
        required = Pattern(self.tier)
        for tail, head in sorted(self.required):
            arc = f"{tail} → {head}"
            if (tail, head) in self.forbidden:
                raise InputError(f"The arc {arc} is both required and forbidden. Choose one.")
            if chain := required.chain(head, tail):
                raise cycle_refusal((tail, *chain))
            if self.tier[tail] > self.tier[head]:
                raise InputError(
                    f'The required arc {arc} would run backwards: "{head}" is in an earlier tier '
                    f'than "{tail}". Change the order of the columns, or do without the arc.'
                )
            required.orient(tail, head)


def cycle_refusal(cycle: Path) -> InputError:
    return InputError(
        f"The arc {cycle[0]} → {cycle[1]} would close a cycle: {' → '.join(cycle)}. Nothing can "
        "be its own cause, so remove or reverse one of the other arcs first."
    )


def knowledge_of(
    plan: Plan,
    nodes: Sequence[str],
    protected: Sequence[str],
    decision: str,
    defaults: bool,
    fixed: Set[str] = frozenset(),
) -> Knowledge:
    """With `defaults`, protected and fixed columns are first and the decision last if unordered."""
    listings = Counter(name for tier in plan.order for name in set(tier))
    for name in sorted(listings):
        if listings[name] > 1:
            raise InputError(f'"{name}" is in more than one tier of the order. List it once.')
    known = set(nodes)
    # To require an arc from an ordinary column is to say that its head is not fixed.
    fixed = fixed - {
        head for tail, head in plan.required_arcs if tail in known - {*fixed, *protected}
    }
    leading = frozenset((*protected, *fixed) if defaults else ())
    first = set(leading.difference(listings))
    tiers = [first, *(known.intersection(tier) for tier in plan.order)]
    if decision not in listings and (defaults or plan.order):
        tiers.append({decision})
    place = next((at for at, tier in enumerate(tiers) if decision in tier), len(tiers))
    tiers.insert(place, known.difference(*tiers))
    knowledge = Knowledge(
        tuple(tuple(sorted(tier)) for tier in tiers if tier),
        leading,
        frozenset(arc for arc in plan.required_arcs if known.issuperset(arc)),
        frozenset(arc for arc in plan.forbidden_arcs if known.issuperset(arc)),
        leading.intersection(fixed),
    )
    knowledge.check()
    return knowledge
