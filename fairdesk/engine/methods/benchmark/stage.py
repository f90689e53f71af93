"""Matches a benchmark's groups and areas to the table's, and says what did not match."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress

import numpy as np

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.benchmark.counting import group_share
from fairdesk.engine.methods.benchmark.model import Benchmarks, Comparison
from fairdesk.engine.methods.rule_measures.shares import ROUNDING, shares_by_code
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.background import Background
from fairdesk.engine.plan.benchmark import Benchmark
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study.groups import Grouping
from fairdesk.engine.study.refining import refined
from fairdesk.engine.study.slices import BLANK
from fairdesk.engine.table.inference.names import words_of
from fairdesk.engine.wording import quoted

_MOST_AREAS_NAMED = 12
_UNITS = re.compile(r"\b(pct|percent(age)?|share|prop(ortion)?|pop(ulation)?|residents|count|n)\b")


def _run(inputs: Inputs) -> Benchmarks:
    plan = inputs.plan
    comparisons = sum(len(each.shares) for each in plan.benchmark)
    comparisons += len(plan.background.groups) if plan.background else 0
    found = [_overall(inputs, each, comparisons) for each in plan.benchmark if each.shares]
    if plan.background and inputs.study.groupings:
        try:
            found.append(_by_area(inputs, plan.background, comparisons))
        except InputError as error:
            # Beside a decision, the second table may be there for the rule measures alone.
            if not inputs.study.has_decision or plan.job == "stops":
                raise
            inputs.notify(f"The second table is not used as a benchmark. {error}")
    elif not found:
        inputs.notify("No benchmark was given.", advice="Give one in Set-up or with --benchmark.")
    return Benchmarks(tuple(found))


def _overall(inputs: Inputs, benchmark: Benchmark, comparisons: int) -> Comparison:
    grouping, shares = inputs.study.grouping(benchmark.column), {}
    for value, share in benchmark.shares:
        with suppress(InputError):
            value = grouping.labels[grouping.column.code_of_typed(value)]
        if value in shares:
            raise InputError(f'One benchmark gives "{value}" two shares. Keep one.')
        if grouping.column.find(value) in grouping.unknown:
            raise InputError(f'"{value}" means that the group is not known, so it has no share.')
        shares[value] = share
    if absent := [value for value in shares if value not in grouping.labels]:
        # A misspelt group would otherwise seem to have been shut out altogether.
        if others := _lacking(grouping, shares):
            raise InputError(
                f'Nobody in "{grouping.name}" is {quoted(absent)}. It has {quoted(others)}. If '
                "the spelling is right and the table holds nobody of that group, give the share "
                "of each of the others too."
            )
        fact = f'Nobody in "{grouping.name}" is {quoted(absent)}, so the count is 0.'
        inputs.notices.append(Notice(grouping.name, fact, warning=True))
    _notify_lacking(inputs, grouping, shares, "The benchmark")
    sample, codes = inputs.study.sample.take(grouping.known), grouping.column.codes[grouping.known]
    chances = {value: np.full(len(sample), share) for value, share in shares.items()}
    return _compared(grouping, sample, codes, chances, comparisons, benchmark.name, None)


def _by_area(inputs: Inputs, background: Background, comparisons: int) -> Comparison:
    study, source = inputs.study, background.source
    grouping = max(study.groupings, key=lambda each: len(_matched(each, background)))
    places = _matched(grouping, background)
    if not places:
        raise InputError(
            f"No group in {source} ({quoted(background.groups)}) is named as a group of "
            f'"{grouping.name}" is ({quoted(_lacking(grouping, ()))}). Rename the values on the '
            "Data page."
        )
    for area, given in background.shares:
        if (total := sum(given[place] for place in places.values())) > ROUNDING:
            raise InputError(
                f'In {source}, the shares for "{area}" add up to {total:.0%}, which is more than '
                "the whole population. Each person must belong to one group only."
            )
    rows = refined(study, [background.column])
    (areas,) = rows.columns
    by_code = shares_by_code(background, areas)
    unmatched, known = np.isnan(by_code[areas.codes, 0]), grouping.known[rows.rows]
    used = known & ~unmatched
    if not used.any():
        raise InputError(f"Nobody of known group is in an area that {source} has.")
    if lost := int(rows.sample.counts @ (known & unmatched)):
        names = (areas.text(int(code)) or BLANK for code in np.unique(areas.codes[unmatched]))
        fact = (
            f'{source} has no shares where "{areas.name}" is {quoted(names, _MOST_AREAS_NAMED)}. '
            f"The benchmark leaves out the {lost:,} counted there."
        )
        inputs.notices.append(Notice(areas.name, fact, warning=True))
    if extra := [name for at, name in enumerate(background.groups) if at not in places.values()]:
        inputs.notify(f'{source} has {quoted(extra)}, which "{grouping.name}" does not.')
    _notify_lacking(inputs, grouping, places, source)
    chances = {label: by_code[areas.codes[used], place] for label, place in places.items()}
    sample, codes = rows.sample.take(used), grouping.column.codes[rows.rows[used]]
    return _compared(grouping, sample, codes, chances, comparisons, source, areas.name)


def _matched(grouping: Grouping, background: Background) -> dict[str, int]:
    """Each group's place in the second table, where "pct_black" stands for "Black"."""

    def bare(name: str) -> str:
        return " ".join(_UNITS.sub("", words_of(name)).split()) or name.casefold()

    theirs = [bare(name) for name in background.groups]
    ours = {label: bare(label) for label in _lacking(grouping, ())}
    return {label: theirs.index(name) for label, name in ours.items() if theirs.count(name) == 1}


def _lacking(grouping: Grouping, given: Collection[str]) -> list[str]:
    known = (label for code, label in enumerate(grouping.labels) if code not in grouping.unknown)
    return [label for label in known if label not in given]


def _notify_lacking(inputs: Inputs, grouping: Grouping, given: Collection[str], who: str) -> None:
    if lacking := _lacking(grouping, given):
        inputs.notify(
            f'{who} has no share for {quoted(lacking, 12)} in "{grouping.name}". They count '
            "towards the total, but are not tested.",
            grouping.name,
        )


def _compared(
    grouping: Grouping,
    sample: Sample,
    codes: Ints,
    chances: Mapping[str, Floats],
    comparisons: int,
    name: str,
    by: str | None,
) -> Comparison:
    found = [
        group_share(
            ((grouping.name, label),),
            sample,
            np.array([each == label for each in grouping.labels])[codes],
            own,
            comparisons,
        )
        for label, own in chances.items()
    ]
    groups, exact = zip(*found, strict=True)
    return Comparison(grouping.name, name, by, sample.size, all(exact), groups)


BENCHMARK = Stage(
    "benchmark",
    "Comparing with the population",
    Benchmarks,
    _run,
    Benchmarks.to_json,
    reads=("benchmark", "background", "job"),
    by_default=lambda plan: plan.has_benchmark,
    effort=0,
)
