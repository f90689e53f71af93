"""Runs the search for findings from end to end."""

from dataclasses import dataclass

from fairdesk.engine.cache import CacheSlot
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.findings import figures
from fairdesk.engine.methods.findings.cohort import gather
from fairdesk.engine.methods.findings.comparison import Comparer
from fairdesk.engine.methods.findings.contexts import Contexts
from fairdesk.engine.methods.findings.decomposition import Decomposer
from fairdesk.engine.methods.findings.direct import Candidates, DirectGap, DirectSearch
from fairdesk.engine.methods.findings.features import Features
from fairdesk.engine.methods.findings.indirect import IndirectSearch
from fairdesk.engine.methods.findings.model import Finding, Findings, NearCopy, Simpson
from fairdesk.engine.methods.findings.overlap import near_copies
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
    candidates: Candidates
    direct: dict[DirectGap, Finding]
    copies: tuple[NearCopy, ...]
    simpson: tuple[Simpson, ...]
    notices: tuple[Notice, ...]


_GROUNDWORK = CacheSlot[_Groundwork](room=1)


def _groundwork(inputs: Inputs) -> _Groundwork:
    study, progress = inputs.study, inputs.progress
    cohort = gather(inputs)
    comparer = Comparer(Features(cohort, progress), progress)
    progress.step(0.1)
    search = DirectSearch(
        comparer, Contexts(cohort, inputs, MOST_CONDITIONS.of(inputs.plan)), inputs
    )
    direct = {}
    for gap in search.run():
        factor = search.candidates.factor(gap.group, len(gap.context))
        direct[gap] = figures.direct_finding(gap, study, comparer, factor)
    progress.step(0.8)
    copies = tuple(near_copies(cohort, progress))
    _notify_of(copies, inputs)
    simpson = tuple(simpson_warnings(cohort, progress))
    return _Groundwork(
        comparer.under(Progress()), search.candidates, direct, copies, simpson, (*inputs.notices,)
    )


def find(inputs: Inputs) -> Findings:
    study, progress = inputs.study, inputs.progress
    without_roles = inputs.plan.narrowed((), [MOST_CONDITIONS.name])
    known = study.cache.get(
        _GROUNDWORK, without_roles, lambda: _groundwork(Inputs(study, without_roles, progress))
    )
    inputs.notices.extend(known.notices)
    comparer, direct, copies = known.comparer.under(progress), list(known.direct), known.copies
    cohort = comparer.cohort

    harmed = [cohort.mask(gap.context, gap.group) for gap in direct]
    tested = Decomposer(comparer, harmed, inputs, amounts=False)
    measured = tested
    if cohort.numeric or any(gap.context for gap in direct):
        # Controls for the direct gaps would shift the columns' parts away from their total.
        measured = Decomposer(comparer, [], inputs, amounts=True)
    rest = IndirectSearch(tested, measured, comparer, copies, inputs)
    ranked = []
    for gap in rest.run(direct):
        progress.check()
        ranked.append((gap.log_p, figures.indirect_finding(gap, study)))
    ranked += [(gap.log_p, finding) for gap, finding in known.direct.items()]
    progress.step(0.95)
    findings = tuple(finding for _, finding in sorted(ranked, key=lambda pair: pair[0]))

    splits, limits = [], []
    for group in dict.fromkeys([*_single_groups(inputs), *(each.group for each in findings)]):
        progress.check()
        people = int(study.counts[study.mask(group=group)].sum())
        gaps = measured.gaps(group) if group in cohort.groups else None
        if gaps:
            names = list(dict.fromkeys(each.column for each in copies if each.group[0] in group))
            echoes = rest.echoes.get(group, ())
            splits.append(figures.decomposition(group, people, gaps, names, echoes))
        if len(group) == 1:
            direct_gap = gaps.direct if gaps else None
            limits.append(figures.detectable(group, people, direct_gap, known.candidates, study))
    candidates = int(known.candidates.counts.sum())
    return Findings(findings, tuple(splits), tuple(limits), known.simpson, copies, candidates)


def _single_groups(inputs: Inputs) -> list[Group]:
    return [((each.name, label),) for each in inputs.study.groupings for label in each.labels]


def _notify_of(copies: tuple[NearCopy, ...], inputs: Inputs) -> None:
    for column, protected in dict.fromkeys((each.column, each.group[0][0]) for each in copies):
        inputs.notify(
            f'"{column}" is a near-copy of "{protected}". Where it gives the group away there is '
            "nobody to compare with, so a direct gap cannot be measured there.",
            column,
        )
