"""How often each arc survives when the graph is learned again on half of the people or clusters."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from fairdesk.engine.methods.graph.learning import (
    SEARCH_SETTINGS,
    TEST,
    knowledge_for,
    limits_for,
    markov_check_for,
    tester_for,
    tester_on,
)
from fairdesk.engine.methods.graph.orienting import pc
from fairdesk.engine.plan import Arc
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs, Stage, on_request
from fairdesk.engine.stats.resampling import generator, random_half

RESAMPLES = Setting(
    "graph.resamples",
    "integer",
    20,
    "Resamples for the stability of arcs",
    "How many times the graph is learned again, each on a random half of the people.",
    low=2,
    high=1000,
)


@dataclass(frozen=True)
class Stability:
    resamples: int
    # In how many resamples each directed arc came up, and each undirected one.
    arcs: tuple[tuple[Arc, int], ...]
    undirected: tuple[tuple[Arc, int], ...]

    def pointing(self, tail: str, head: str) -> int:
        return dict(self.arcs).get((tail, head), 0)

    def joined(self, a: str, b: str) -> int:
        loose = dict(self.undirected).get((min(a, b), max(a, b)), 0)
        return self.pointing(a, b) + self.pointing(b, a) + loose


def _run(inputs: Inputs) -> Stability:
    """Draws without replacement: a bootstrap's repeated rows make every test find too much."""
    plan, whole = inputs.plan, tester_for(inputs)
    knowledge, limits = knowledge_for(inputs.study, plan), limits_for(plan, whole)
    resamples, markov = RESAMPLES.of(plan), markov_check_for(inputs)
    arcs: Counter[Arc] = Counter()
    undirected: Counter[Arc] = Counter()
    for turn in range(resamples):
        rng = generator("graph stability", turn)
        half = random_half(whole.sample, rng)
        tester = tester_on(whole.columns, half, TEST.of(plan) == "g-squared")
        progress = inputs.progress.part(turn / resamples, (turn + 1) / resamples)
        # The Markov check reads numbers in full, so it has rows of its own to halve.
        halved = markov and replace(markov, sample=random_half(markov.sample, rng))
        graph = pc(tester, knowledge, limits, progress, halved)
        arcs.update(graph.arcs)
        undirected.update(graph.undirected)
    return Stability(resamples, tuple(sorted(arcs.items())), tuple(sorted(undirected.items())))


def _to_json(stability: Stability) -> dict[str, Any]:
    def shares(counts: tuple[tuple[Arc, int], ...]) -> list[dict[str, Any]]:
        return [{"arc": arc, "share": count / stability.resamples} for arc, count in counts]

    found = {"arcs": shares(stability.arcs), "undirected": shares(stability.undirected)}
    return {"graph_stability": {"resamples": stability.resamples, **found}}


# It does not read required or forbidden arcs: it tells what the data says about them.
STABILITY = Stage(
    "graph_stability",
    "Resampling the causal graph",
    Stability,
    _run,
    _to_json,
    reads=("order", "fixed"),
    settings=(*SEARCH_SETTINGS, RESAMPLES),
    by_default=on_request,
)
