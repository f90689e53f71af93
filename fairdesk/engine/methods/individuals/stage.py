"""The stage that tests individuals, and its settings."""

import math
from functools import partial
from typing import cast

from fairdesk.engine.cache import CacheSlot
from fairdesk.engine.methods.graph import GRAPH, q_of
from fairdesk.engine.methods.individuals.model import (
    MOST_IN_JSON,
    Distance,
    Individuals,
    SituationTest,
)
from fairdesk.engine.methods.individuals.neighbours import MOST_TREE_AXES
from fairdesk.engine.methods.individuals.situation import DEFAULT_K, Design, situation_test
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.descriptive import standard_deviation
from fairdesk.engine.study import Grouping
from fairdesk.engine.table.model import Column

# The default bounds are counts and not times, so that every machine agrees. Up to so many
# columns, a tree copes with so many different people; without one, every pair is measured.
_MOST_FOR_TREE = {4: 50_000, MOST_TREE_AXES: 20_000}
_MOST_DIFFERENCES = 2 * 10**9
_FEWEST_BOUND = 5_000
# A changed role or arc often leaves people to be compared on the same columns.
_TESTS = CacheSlot[SituationTest](room=16)

DISTANCE = Setting(
    "individuals.distance",
    "choice",
    "causal",
    "Alike in",
    "The causal distance uses the columns that act on the decision, each as far as it matters. "
    "Luong's uses every column that is not suspect, all equally.",
    choices=(("causal", "what drives the decision"), ("luong", "every column (Luong)")),
    advanced=False,
)
JUSTIFIED = Setting(
    "individuals.justified",
    "switch",
    True,
    "Match on justified columns too",
    "The causal distance then counts the justified columns even where the graph, for want of "
    "data, shows no arc from them to the decision.",
)
K = Setting[int | None](
    "individuals.k",
    "integer",
    None,
    "Neighbours",
    "How many similar people are taken from each group. More are steadier, but less similar. "
    f"Left empty, {DEFAULT_K}, or fewer for a small group.",
    low=1,
    high=500,
    advanced=False,
)
THRESHOLD = Setting(
    "individuals.threshold",
    "number",
    0.2,
    "Threshold",
    "How far the two sets of neighbours must differ: 0.2 is 20 points of rate or, for a number, "
    "0.2 of its standard deviation.",
    low=0.001,
    high=1,
    advanced=False,
)
MOST = Setting[int | None](
    "individuals.most",
    "integer",
    None,
    "Most different people to test",
    "Beyond this many, a random sample is tested. Left empty, it follows the number of columns.",
    low=100,
)


def _run(inputs: Inputs) -> Individuals:
    study, plan = inputs.study, inputs.plan
    threshold = THRESHOLD.of(plan)
    if study.outcome.numeric:
        threshold *= standard_deviation(study.outcome.y, study.sample.weights)
    tests = []
    for place, grouping in enumerate(study.groupings):
        distance, columns = _compared_on(inputs, grouping)
        most = MOST.of(plan) or _bound(distance, len(columns))
        reference = grouping.reference(plan)
        design = Design(grouping, reference, columns, distance, K.of(plan), threshold, most)
        part = inputs.progress.part(
            place / len(study.groupings), (place + 1) / len(study.groupings)
        )
        test = study.cache.get(_TESTS, design.key, partial(situation_test, study, design, part))
        tests.append(test)
        if test.sample is not None:
            inputs.notify(
                f'Individuals were tested by "{grouping.name}" in a random sample of '
                f"{sum(each.people for each in test.groups):,} people, so the list is not "
                "complete.",
                grouping.name,
                f'Raise "{MOST.label}" to test more.',
            )
    for side in ("all_harmed", "all_favoured"):
        if sum(getattr(test, side).people for test in tests) > MOST_IN_JSON:
            inputs.notify(
                "",
                advice=f"The JSON lists at most {MOST_IN_JSON:,} individuals a side. The "
                "Individuals page exports them all.",
            )
    return Individuals(tuple(tests))


def _compared_on(inputs: Inputs, grouping: Grouping) -> tuple[Distance, list[Column]]:
    others = [
        column
        for column in inputs.study.columns
        if column.name != grouping.name and column.varies()
    ]
    distance = cast(Distance, DISTANCE.of(inputs.plan))
    if distance == "causal":
        q = q_of(inputs[GRAPH], grouping.name)
        q += inputs.plan.justified if JUSTIFIED.of(inputs.plan) else ()
        if drivers := [column for column in others if column.name in q]:
            return distance, drivers
        if others:
            inputs.notify(
                f'The graph shows no column but "{grouping.name}" that could drive the decision, '
                "so individuals are compared on every column, by Luong's distance.",
                grouping.name,
            )
    return "luong", [column for column in others if column.name not in inputs.plan.suspect]


def _bound(distance: Distance, columns: int) -> int:
    for axes, most in _MOST_FOR_TREE.items():
        if distance == "causal" and columns <= axes:
            return most
    return max(int(round(math.sqrt(_MOST_DIFFERENCES / (columns + 4)), -3)), _FEWEST_BOUND)


INDIVIDUALS = Stage(
    "individuals",
    "Comparing individuals",
    Individuals,
    _run,
    Individuals.to_json,
    needs=(GRAPH,),
    reads=("reference", "justified", "suspect"),
    settings=(DISTANCE, JUSTIFIED, K, THRESHOLD, MOST),
    effort=4,
)
