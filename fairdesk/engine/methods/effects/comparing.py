"""Measures every group against its reference."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from fairdesk.engine.cache import Cache, CacheSlot
from fairdesk.engine.methods.adjustment import cohort
from fairdesk.engine.methods.adjustment.gaps import raw_gap
from fairdesk.engine.methods.effects.direct import WeightedGap, weighted_gap
from fairdesk.engine.methods.effects.indirect import PathEffect, path_specific_effect
from fairdesk.engine.methods.effects.matching import Pair
from fairdesk.engine.methods.effects.model import (
    Comparison,
    Direct,
    Effects,
    Indirect,
    Span,
    ThreeSteps,
)
from fairdesk.engine.methods.effects.overlap import too_few, within_rates
from fairdesk.engine.methods.effects.population import Population
from fairdesk.engine.methods.effects.reading import GraphReading, read_graph
from fairdesk.engine.methods.effects.redlining import Columns, Redlining, Routes
from fairdesk.engine.methods.effects.settings import ALPHA, TAU, chosen_partition
from fairdesk.engine.methods.effects.subpopulations import Partition, partition
from fairdesk.engine.methods.graph import Graph
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.evidence import grade
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.study import Study

# The plan's fields that `effects_in` uses.
READS = (
    *("reference", "justified", "suspect", "justified_arcs", "suspect_arcs"),
    *("order", "required_arcs", "forbidden_arcs"),
)
# A changed role or arc leaves most measurements as they were.
_GAPS = CacheSlot[WeightedGap](room=2000)
_PATH_EFFECTS = CacheSlot[PathEffect](room=2000)
_PARTITIONS = CacheSlot[Partition](room=200)


def effects_in(
    population: Population,
    graph: Graph,
    plan: Plan,
    progress: Progress,
    notify: Callable[[str, str], None] = lambda message, column: None,
    cache: Cache | None = None,
    answered: bool = False,
) -> Effects:
    """`cache` must have served no other population. `answered`: it is the whole study, as it is."""
    cache = cache or Cache()
    study = population.study
    redlining, chosen = Redlining.of(study, plan), chosen_partition(study, plan)
    fixed = {c.column for c in plan.within if not population.varies(c.column)}
    total = sum(len(grouping.compared(plan)) for grouping in study.groupings)
    comparisons: list[Comparison] = []
    for grouping in study.groupings:
        name, reference = grouping.name, grouping.reference(plan)
        reading = read_graph(graph, name, plan, redlining, chosen, fixed - {name}, progress)
        for message in _remarks(name, reading):
            notify(message, name)
        for group in grouping.compared(plan):
            progress.step(len(comparisons) / total)
            pair = population.pair(grouping, group, reference, progress)
            sides = cohort.Pair(grouping.group(group), grouping.group(reference))
            whole = raw_gap(study, sides).raw if answered else None
            meter = Meter(population, pair, cache, (name, group, reference), whole)
            direct, indirect = (
                meter.direct(reading.partitions, TAU.of(plan)),
                meter.indirect(reading),
            )
            comparisons.append(
                Comparison(
                    column=name,
                    label=grouping.labels[group],
                    reference=grouping.labels[reference],
                    group_people=pair.group_people,
                    reference_people=pair.reference_people,
                    raw=meter.gap(()),
                    direct=direct,
                    indirect=indirect,
                    block_sets=reading.block_sets,
                    has_arc=reading.has_arc,
                    verdict=reading.verdict,
                    direct_evidence=grade(direct.weighted.headline, 2 * total),
                    indirect_evidence=grade(indirect.headline, 2 * total),
                )
            )
    return Effects(tuple(comparisons), redlining, ALPHA.of(plan), plan.within)


def direct_within(
    study: Study, plan: Plan, column: str, label: str, columns: Columns, progress: Progress
) -> Direct:
    """One group's gaps among people alike in any columns, such as another block set."""
    population, grouping = Population.of(study), study.grouping(column)
    pair = population.pair(
        grouping, grouping.labels.index(label), grouping.reference(plan), progress
    )
    others = tuple(sorted(set(columns) - {column, study.outcome.name}))
    return Meter(population, pair).direct((others,), TAU.of(plan))


@dataclass(frozen=True)
class Meter:
    """Takes the measurements on one pair, none of them twice."""

    population: Population
    pair: Pair
    cache: Cache = field(default_factory=Cache)
    # Tells this pair from the others in `cache`.
    sides: Hashable = ()
    # The answer's raw gap, where these are the same people. One question has one interval.
    whole: Measure | None = None

    def gap(self, columns: Columns) -> WeightedGap:
        def measure() -> WeightedGap:
            outcome, covariates = self.population.study.outcome, self.population.covariates(columns)
            return weighted_gap(self.pair, covariates, outcome.sign, outcome.numeric)

        gap = self.cache.get(_GAPS, (self.sides, columns), measure)
        if columns or not gap.gap.interval or not self.whole or not self.whole.interval:
            return gap
        return replace(gap, gap=self.whole)

    def direct(self, partitions: tuple[Columns, ...], tau: float) -> Direct:
        outcome, pair = self.population.study.outcome, self.pair
        if outcome.numeric:
            tau *= abs(pair.mean(~pair.in_group) or 0)

        def split() -> Partition:
            covariates = self.population.covariates(partitions[0])
            return partition(pair, covariates, tau, outcome.sign, outcome.numeric)

        return Direct(
            self.gap(partitions[0]),
            self.cache.get(_PARTITIONS, (self.sides, partitions[0], tau), split),
            _span(self.gap(each).gap for each in partitions) if len(partitions) > 1 else None,
        )

    def path_effect(self, routes: Routes, with_amounts: bool = False) -> PathEffect:
        if routes.given:
            given = [self.population.covariates(columns) for columns in routes.given]
            background = self.population.covariates(routes.background)
            return path_specific_effect(self.pair, given, background, with_amounts)
        reason = too_few(self.pair)
        return PathEffect(Measure.undefined(reason) if reason else Measure.normal(0, 0), 1.0)

    def remembered_path_effect(self, routes: Routes) -> PathEffect:
        key = (self.sides, routes.given, routes.background)
        return self.cache.get(_PATH_EFFECTS, key, partial(self.path_effect, routes))

    def indirect(self, reading: GraphReading) -> Indirect:
        measured = [
            self.remembered_path_effect(each) for each in reading.routes if not each.witnesses
        ]
        recanting = [each for each in reading.routes if each.witnesses]
        witnesses = {each.column: each for routes in recanting for each in routes.witnesses}
        first = PathEffect(_unidentified(witnesses, reading)) if witnesses else measured[0]
        shown = next((each for each in reading.routes if each.path_count), reading.routes[0])
        effects = [each.effect for each in measured]
        direct = self.gap(reading.q).gap
        given = shown.blocking_the_rest if shown.through else reading.q
        effect = _widened(first.effect, effects)
        return Indirect(
            effect=effect if self.population.study.outcome.numeric else within_rates(effect),
            paths=shown.paths,
            path_count=shown.path_count,
            through=shown.through,
            three_steps=ThreeSteps(direct, self.gap(given).gap, given),
            unlinked=shown.unlinked,
            unproven=shown.unproven,
            set_aside=() if witnesses else reading.set_aside,
            witnesses=tuple(witnesses.values()),
            depends_on=reading.depends_on,
            over_orientations=_span(effects) if len(reading.routes) > 1 else None,
            covered=first.covered,
            modelled=first.modelled,
            few=first.few,
        )


def _span(measures: Iterable[Measure]) -> Span | None:
    values = [each.value for each in measures if each.value is not None]
    return (min(values), max(values)) if values else None


def _widened(first: Measure, others: Iterable[Measure]) -> Measure:
    """The interval takes in those of the other orientations, since any may be the true one."""
    known = [each for each in others if each.interval]
    if first.value is None or len(known) < 2:
        return first
    ends = [end for each in known for end in each.interval or ()]
    agree = len({(each.value or 0) > 0 for each in known}) == 1
    p = max(each.p or 0 for each in known) if agree else 1.0
    return replace(first, interval=(min(ends), max(ends)), p=p)


def _unidentified(witnesses: Iterable[str], reading: GraphReading) -> Measure:
    names = [f'"{name}"' for name in witnesses]
    verb = "is a recanting witness" if len(names) == 1 else "are recanting witnesses"
    always = all(each.witnesses for each in reading.routes)
    return Measure.undefined(
        f"not identifiable: {', '.join(names)} {verb}, with one path to the decision that counts "
        "as redlining and another that does not"
        + ("" if always else ", for some directions of the undirected arcs")
    )


def _remarks(name: str, reading: GraphReading) -> Iterable[str]:
    if reading.bounded:
        yield (
            f'The undirected arcs can point in too many ways to try them all for "{name}", so its '
            "effects may range more widely than shown. Put columns into tiers to settle them."
        )
    if reading.set_aside and not any(each.witnesses for each in reading.routes):
        arcs = ", ".join(f"{tail} → {head}" for tail, head in reading.set_aside)
        yield (
            f'The indirect effect of "{name}" is measured without {arcs}, which chance could have '
            "put in the graph. If that is real, the effect is not identifiable: require it to see "
            "why."
        )
    if reading.peers:
        names = ", ".join(f'"{peer}"' for peer in reading.peers)
        yield (
            f'"{name}" shares its tier with {names}, so their link is read as a shared background '
            f'and not as an effect of "{name}". Use a later tier for a column that it acts on.'
        )
    if reading.verdict and not reading.verdict.is_block_set:
        yield (
            f'The columns chosen in place of Q are no block set for "{name}" in this graph, so its '
            "direct gap may include other effects."
        )
