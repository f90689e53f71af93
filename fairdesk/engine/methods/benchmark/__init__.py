"""Sets each group's count in the table against its share of a population."""

from fairdesk.engine.methods.benchmark.model import Benchmarks, Comparison, GroupShare
from fairdesk.engine.methods.benchmark.stage import BENCHMARK

__all__ = ["BENCHMARK", "STAGES", "Benchmarks", "Comparison", "GroupShare"]

STAGES = (BENCHMARK,)
