"""What the cut-offs hold. A "positive" is the bad outcome, as in the error rates."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from fairdesk.engine.conditions import Group
from fairdesk.engine.stats.measure import Measure

Verdict = Literal["better", "not confirmed", "none found", "validity unknown"]


@dataclass(frozen=True)
class AtCut:
    # How many get the good outcome, their share, and that over the reference's.
    selected: int
    rate: float
    impact_ratio: float | None
    # How many of those who merit the good outcome do not get it, and the reverse.
    false_positives: int
    false_negatives: int
    false_positive_rate: float | None
    false_negative_rate: float | None


@dataclass(frozen=True)
class Band:
    label: str
    # Those whose actual outcome is known, and the share of them for whom it was bad.
    people: int
    rate: Measure


@dataclass(frozen=True)
class GroupScores:
    group: Group
    reference: Group
    people: int
    merited: int
    unmerited: int
    # The share whose actual outcome was bad.
    base_rate: Measure
    auc: Measure
    # One for each of `Cutoffs.cuts`.
    at: tuple[AtCut, ...]
    bands: tuple[Band, ...]


@dataclass(frozen=True)
class Option:
    """A way to decide: the score at a cut-off, or its parts under weights that add up to 1."""

    cut: float | None
    weights: tuple[float, ...]
    # Among everyone: how many of the group, and of its reference, get the good outcome.
    selected: tuple[int, int]
    # On the half that chose nothing; among everyone where validity is unknown.
    impact_ratio: float | None
    validity: float | None


@dataclass(frozen=True)
class Alternatives:
    """For the group of one protected column that the cut-off in use most clearly holds back."""

    group: Group
    reference: Group
    current: Option
    options: tuple[Option, ...]
    # The option that one half chose, and how it changed things on the other half.
    chosen: int | None
    ratio_gain: Measure | None
    validity_gain: Measure | None
    verdict: Verdict

    def to_json(self) -> dict[str, Any]:
        gains = {name: getattr(self, name) for name in ("ratio_gain", "validity_gain")}
        return {
            "group": dict(self.group),
            "reference": dict(self.reference),
            "verdict": self.verdict,
            "current": asdict(self.current),
            "chosen": None if self.chosen is None else asdict(self.options[self.chosen]),
            **{name: gain and gain.to_json() for name, gain in gains.items()},
            "options": [asdict(each) for each in self.options],
        }


@dataclass(frozen=True)
class Cutoffs:
    score: str = ""
    higher_is_better: bool = True
    # Ascending. Scores from a cut-off up lie on one side of it.
    cuts: tuple[float, ...] = ()
    # The place of the cut-off in use, and the share of decisions that it reproduces.
    current: int = 0
    agreement: float = 0.0
    # Whether the actual outcome is known on both sides of the decision.
    has_outcome: bool = False
    groups: tuple[GroupScores, ...] = ()
    parts: tuple[str, ...] = ()
    # Whether the parts' scales differ so much that the weights are for standard deviations.
    standardised: bool = False
    alternatives: tuple[Alternatives, ...] = ()

    def of(self, group: Group) -> GroupScores:
        return next(each for each in self.groups if each.group == group)

    def to_json(self) -> dict[str, Any]:
        def named(each: GroupScores, **figures: Any) -> dict[str, Any]:
            return {"group": dict(each.group), **figures}

        cuts = [
            {"cut": cut, "groups": [named(g, n=g.people, **asdict(g.at[at])) for g in self.groups]}
            for at, cut in enumerate(self.cuts)
        ]
        bands = [
            named(each, band=band.label, n=band.people, rate=band.rate.value)
            for each in self.groups
            for band in each.bands
        ]
        content = {
            "score": self.score or None,
            "better": "higher" if self.higher_is_better else "lower",
            "cut": self.cuts[self.current] if self.cuts else None,
            "agreement": self.agreement,
            "auc": [named(each, **each.auc.to_json()) for each in self.groups if self.has_outcome],
            "cuts": cuts,
            "bands": bands,
            "parts": self.parts,
            "standardised": self.standardised,
            "alternatives": [each.to_json() for each in self.alternatives],
        }
        return {"cutoffs": content}
