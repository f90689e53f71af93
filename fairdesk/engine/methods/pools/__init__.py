"""Expected against observed, where people compete only within a requisition, a grade or a unit."""

from typing import Any

from fairdesk.engine.methods.pools.ages import AGE_CUTS, AgeCut, AgeCuts
from fairdesk.engine.methods.pools.model import GroupPools, Pool, Pools, PoolTest
from fairdesk.engine.methods.pools.stage import POOLS
from fairdesk.engine.stage import Stage

__all__ = [
    "AGE_CUTS",
    "POOLS",
    "STAGES",
    "AgeCut",
    "AgeCuts",
    "GroupPools",
    "Pool",
    "PoolTest",
    "Pools",
]

STAGES: tuple[Stage[Any], ...] = (POOLS, AGE_CUTS)
