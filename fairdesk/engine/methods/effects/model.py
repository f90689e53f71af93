"""What is measured for each group against its reference, and how it is written as JSON."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.conditions import Condition, Group, conditions_json
from fairdesk.engine.methods.effects.direct import TOO_FEW_ALIKE, WeightedGap
from fairdesk.engine.methods.effects.redlining import Columns, Redlining, Witness
from fairdesk.engine.methods.effects.subpopulations import Partition
from fairdesk.engine.methods.graph import Path, Verdict
from fairdesk.engine.stats.evidence import Grade
from fairdesk.engine.stats.measure import Measure

SUBPOPULATIONS_IN_JSON = 50

Span = tuple[float, float]


@dataclass(frozen=True)
class Direct:
    weighted: WeightedGap
    partition: Partition
    # The least and greatest gap, where it depends on how undirected arcs point.
    over_orientations: Span | None = None


@dataclass(frozen=True)
class ThreeSteps:
    """The paper's measure of the indirect effect: the combined gap less the direct one."""

    direct: Measure
    combined: Measure
    # What is held fixed for the combined gap.
    given: Columns

    @property
    def difference(self) -> float | None:
        if self.combined.value is None or self.direct.value is None:
            return None
        return self.combined.value - self.direct.value


@dataclass(frozen=True)
class Indirect:
    effect: Measure
    paths: tuple[Path, ...]
    path_count: int
    through: Columns
    three_steps: ThreeSteps
    # As in `Routes`.
    unlinked: Columns = ()
    unproven: Columns = ()
    set_aside: tuple[tuple[str, str], ...] = ()
    witnesses: tuple[Witness, ...] = ()
    # The undirected arcs that the answer depends on, and its range where it can be measured.
    depends_on: tuple[tuple[str, str], ...] = ()
    over_orientations: Span | None = None
    # As in `PathEffect`.
    covered: float = 1.0
    modelled: float = 0.0
    few: bool = False

    @property
    def headline(self) -> Measure:
        """The effect, where it may be given as the whole group's."""
        return Measure.undefined(TOO_FEW_ALIKE) if self.few else self.effect


@dataclass(frozen=True)
class Comparison:
    column: str
    label: str
    reference: str
    group_people: int
    reference_people: int
    raw: WeightedGap
    direct: Direct
    indirect: Indirect
    block_sets: tuple[Columns, ...]
    # Whether the graph joins the protected column to the decision.
    has_arc: bool
    # On the analyst's own partition; None where Q is used.
    verdict: Verdict | None = None
    # Of the two headlines, among all of the stage's direct and indirect effects.
    direct_evidence: Grade = "cannot tell"
    indirect_evidence: Grade = "cannot tell"

    @property
    def group(self) -> Group:
        return ((self.column, self.label),)

    @property
    def against(self) -> Group:
        return ((self.column, self.reference),)

    @property
    def headlines(self) -> tuple[Measure, Measure]:
        return self.direct.weighted.headline, self.indirect.headline


@dataclass(frozen=True)
class Effects:
    comparisons: tuple[Comparison, ...]
    redlining: Redlining
    alpha: float
    # Empty at the system level.
    within: tuple[Condition, ...] = ()

    def comparison(self, column: str, label: str) -> Comparison | None:
        return next((c for c in self.comparisons if (c.column, c.label) == (column, label)), None)

    def strongest_first(self) -> list[Comparison]:
        """By the evidence that the group is worse off, directly or indirectly, and then by size."""

        def order(each: Comparison) -> tuple[float, int]:
            shown = (part for part in each.headlines if part.excludes_zero)
            return -max(map(_strength, shown), default=0), -each.group_people

        return sorted(self.comparisons, key=order)

    def standing_out(self, direct: bool) -> Comparison | None:
        """The strongest disadvantage that reaches tau and has strong evidence."""

        def part(each: Comparison) -> Measure:
            return each.direct.weighted.gap if direct else each.indirect.effect

        large = (
            each
            for each in self.comparisons
            if (each.direct_evidence if direct else each.indirect_evidence) == "strong"
            and (part(each).value or 0) >= each.direct.partition.tau
        )
        return max(large, key=lambda each: _strength(part(each)), default=None)

    def to_json(self, subpopulations: int = SUBPOPULATIONS_IN_JSON) -> list[dict[str, Any]]:
        context = {"within": conditions_json(self.within)} if self.within else {}
        return [
            context | _comparison_json(each, self.alpha, subpopulations)
            for each in self.comparisons
        ]


def _strength(measure: Measure) -> float:
    """How many standard errors worse off the group is."""
    return max(measure.value or 0, 0) / (measure.standard_error or 1e-12)


def _comparison_json(comparison: Comparison, alpha: float, listed: int) -> dict[str, Any]:
    direct, indirect = comparison.direct, comparison.indirect
    strata, steps = direct.partition, indirect.three_steps
    return {
        "group": dict(comparison.group),
        "reference": dict(comparison.against),
        "n": comparison.group_people,
        "reference_n": comparison.reference_people,
        "q": strata.columns,
        "q_is_block_set": comparison.verdict is None or comparison.verdict.is_block_set,
        "block_sets": comparison.block_sets,
        "arc": comparison.has_arc,
        "strata": {
            "count": strata.count,
            "min": strata.least,
            "max": strata.greatest,
            "mean": strata.mean,
            "all_above_tau": strata.all_above_tau,
            "unweighted_mean": strata.unweighted_mean,
            "one_group_only": strata.total - strata.count,
            "overlap": strata.overlap,
            "tau": strata.tau,
            "alpha": alpha,
            "share_at_tau": strata.share_at_tau,
            "tau_alpha": strata.holds_at(alpha),
        },
        "raw": comparison.raw.gap.to_json(),
        "direct": direct.weighted.gap.to_json(),
        "direct_evidence": comparison.direct_evidence,
        "direct_range": direct.over_orientations,
        "compared": {
            "group": direct.weighted.group_compared,
            "reference": direct.weighted.reference_compared,
        },
        "risk_ratio": direct.weighted.risk_ratio.to_json(),
        "odds_ratio": direct.weighted.odds_ratio.to_json(),
        "indirect": indirect.effect.to_json(),
        "indirect_evidence": comparison.indirect_evidence,
        "indirect_range": indirect.over_orientations,
        "indirect_covered": indirect.covered,
        "indirect_modelled": indirect.modelled,
        "through": indirect.through,
        "paths": indirect.paths,
        "path_count": indirect.path_count,
        "unlinked": indirect.unlinked,
        "unproven": indirect.unproven,
        "arcs_set_aside": indirect.set_aside,
        "witnesses": [witness.column for witness in indirect.witnesses],
        "three_step": {
            "direct": steps.direct.value,
            "combined": steps.combined.value,
            "difference": steps.difference,
            "given": steps.given,
        },
        "subpopulations": [
            {
                "values": dict(zip(strata.columns, each.values, strict=True)),
                "n": each.group_people,
                "reference_n": each.reference_people,
                "gap": each.gap.to_json(),
            }
            for each in strata.listed[:listed]
        ],
    }
