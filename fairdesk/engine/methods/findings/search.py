"""Runs the search for findings from end to end."""

from collections.abc import Iterator
from dataclasses import dataclass

from fairdesk.engine.cache import CacheSlot
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.adjustment.cohort import Cohort, Pair
from fairdesk.engine.methods.adjustment.features import features_of
from fairdesk.engine.methods.findings import figures
from fairdesk.engine.methods.findings.contexts import Contexts
from fairdesk.engine.methods.findings.decomposition import Decomposer
from fairdesk.engine.methods.findings.direct import Candidates, DirectGap, DirectSearch
from fairdesk.engine.methods.findings.indirect import IndirectSearch
from fairdesk.engine.methods.findings.model import (
    Decomposition,
    Detectable,
    Findings,
    NearCopy,
    Simpson,
)
from fairdesk.engine.methods.findings.nuisance import Comparer
from fairdesk.engine.methods.findings.overlap import near_copies
from fairdesk.engine.methods.findings.pairs import Pairs, has_enough, pairs_to_test
from fairdesk.engine.methods.findings.power import detectable
from fairdesk.engine.methods.findings.simpson import simpson_warnings
from fairdesk.engine.notices import Notice
from fairdesk.engine.progress import Progress
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs

MOST_CONDITIONS = Setting(
    "findings.max_conditions",
    "integer",
    2,
    "Conditions in a context",
    "How many conditions may describe where a group is worse off. 0 tests the whole table only.",
    low=0,
    high=2,
)


@dataclass(frozen=True, eq=False)
class _Groundwork:
    """All that is the same whichever columns are justified or suspect."""

    comparer: Comparer
    pairs: Pairs
    candidates: Candidates
    direct: tuple[DirectGap, ...]
    copies: tuple[NearCopy, ...]
    simpson: tuple[Simpson, ...]
    notices: tuple[Notice, ...]


_GROUNDWORK = CacheSlot[_Groundwork](room=1)


def _groundwork(inputs: Inputs) -> _Groundwork:
    study, progress = inputs.study, inputs.progress
    features = features_of(study, [column.name for column in study.ordinary], progress)
    cohort, comparer = features.cohort, Comparer(features, progress)
    _notify_of_bounds(cohort, inputs)
    pairs = pairs_to_test(cohort, inputs)
    progress.step(0.1)
    contexts = Contexts(cohort, inputs, MOST_CONDITIONS.of(inputs.plan))
    search = DirectSearch(comparer, pairs, contexts, inputs)
    direct = tuple(search.run())
    progress.step(0.8)
    copies = tuple(near_copies(cohort, progress))
    _notify_of(copies, inputs)
    simpson = tuple(simpson_warnings(cohort, pairs, progress))
    idle, notices = comparer.under(Progress()), tuple(inputs.notices)
    return _Groundwork(idle, pairs, search.candidates, direct, copies, simpson, notices)


def find(inputs: Inputs) -> Findings:
    study, progress = inputs.study, inputs.progress
    without_roles = inputs.plan.narrowed(["reference"], [MOST_CONDITIONS.name])
    known = study.cache.get(
        _GROUNDWORK, without_roles, lambda: _groundwork(Inputs(study, without_roles, progress))
    )
    inputs.notices.extend(known.notices)
    comparer, pairs, direct = known.comparer.under(progress), known.pairs, known.direct
    cohort = comparer.cohort

    harmed = [cohort.mask(gap.context, pairs.marked(gap.pair)) for gap in direct]
    tested = Decomposer(comparer, pairs, harmed, inputs, amounts=False)
    measured = tested
    if cohort.numeric or any(gap.context for gap in direct):
        # Controls for the direct gaps would shift the columns' parts away from their total.
        measured = Decomposer(comparer, pairs, [], inputs, amounts=True)
    rest = IndirectSearch(tested, measured, comparer, pairs, known.copies, inputs)
    ranked = [(gap.log_p, figures.indirect_finding(gap, study)) for gap in rest.run(direct)]
    for gap in direct:
        progress.check()
        factor = known.candidates.factor(gap.pair.group, len(gap.context))
        whole = None if gap.context else measured.split(gap.pair).direct
        ranked.append((gap.log_p, figures.direct_finding(gap, study, comparer, factor, whole)))
    progress.step(0.95)
    findings = tuple(
        figures.beside_references(finding, study, pairs.references)
        for _, finding in sorted(ranked, key=lambda entry: entry[0])
    )

    def split(pair: Pair) -> Decomposition:
        progress.check()
        copies = (c.column for c in known.copies if c.group[0] in (*pair.group, *pair.against))
        shown = measured.split(pair), list(dict.fromkeys(copies)), rest.echoes.get(pair, ())
        return figures.decomposition(pair, _people(inputs, pair.group), *shown)

    found = dict.fromkeys(Pair(each.group, each.against) for each in findings)
    listed = [*_own_pairs(inputs, cohort, pairs), *(pair for pair in found if not pair.against)]
    return Findings(
        findings,
        tuple(map(split, listed)),
        tuple(_limits(inputs, known, comparer, measured)),
        known.simpson,
        known.copies,
        int(known.candidates.counts.sum()),
    )


def _own_pairs(inputs: Inputs, cohort: Cohort, pairs: Pairs) -> Iterator[Pair]:
    """Each group against its reference, and a reference against everyone else of known group."""
    for grouping in inputs.study.groupings:
        several = len(grouping.compared(inputs.plan)) > 1
        for group in map(grouping.group, range(len(grouping.labels))):
            if not (several and group == pairs.references[grouping.name]):
                yield from pairs.of(group)
            elif has_enough(cohort, Pair(group)):
                yield Pair(group)


def _limits(
    inputs: Inputs, known: _Groundwork, comparer: Comparer, measured: Decomposer
) -> Iterator[Detectable]:
    """A reference's is against the largest of the other groups."""
    for grouping in inputs.study.groupings:
        for code, people in enumerate(grouping.people.tolist()):
            group, progress = grouping.group(code), inputs.progress
            if pair := next(iter(known.pairs.of(group)), None):
                direct = measured.gaps(pair).direct
                yield detectable(pair, people, direct, known.candidates, comparer, progress)
            elif code not in grouping.unknown:
                reference = known.pairs.references[grouping.name]
                against = () if group == reference else reference
                yield Detectable(group, against, people, None, None, "people")


def _people(inputs: Inputs, group: Group) -> int:
    return int(inputs.study.counts @ inputs.study.mask(group=group))


def _notify_of_bounds(cohort: Cohort, inputs: Inputs) -> None:
    if cohort.is_sampled:
        inputs.notify(
            f"Findings were searched for, and their gaps measured, on a random {cohort.people:,} "
            f"of the {inputs.study.people:,} people, with small groups kept whole. Their counts "
            "and rates use everyone."
        )
    for name in cohort.unusable:
        inputs.notify(
            f'Findings do not allow for "{name}": most people have a value of their own, so nobody '
            "is alike in it.",
            name,
        )


def _notify_of(copies: tuple[NearCopy, ...], inputs: Inputs) -> None:
    for column, protected in dict.fromkeys((each.column, each.group[0][0]) for each in copies):
        inputs.notify(
            f'"{column}" is a near-copy of "{protected}". Where it gives the group away there is '
            "nobody to compare with, so a direct gap cannot be measured there.",
            column,
        )
