"""The causal graph of Zhang, Wu and Wu: learned by PC-stable, and read for its block sets."""

from typing import Any

from fairdesk.engine.methods.graph.bins import binned
from fairdesk.engine.methods.graph.blocking import (
    MOST_BLOCK_SETS,
    BlockSets,
    Verdict,
    block_sets,
    blocked_paths,
    check_block_set,
    directed_paths,
    q_of,
)
from fairdesk.engine.methods.graph.learning import GRAPH
from fairdesk.engine.methods.graph.model import MOST_ORIENTATIONS, Graph
from fairdesk.engine.methods.graph.pattern import Path
from fairdesk.engine.methods.graph.stability import STABILITY, Stability
from fairdesk.engine.stage import Stage

STAGES: tuple[Stage[Any], ...] = (GRAPH, STABILITY)

__all__ = [
    "GRAPH",
    "MOST_BLOCK_SETS",
    "MOST_ORIENTATIONS",
    "STABILITY",
    "STAGES",
    "BlockSets",
    "Graph",
    "Path",
    "Stability",
    "Verdict",
    "binned",
    "block_sets",
    "blocked_paths",
    "check_block_set",
    "directed_paths",
    "q_of",
]
