"""A module for each method. `WITHOUT_A_GAP` holds its checks for any fair table, and `SCENARIOS`
the rows of its own."""

from benchmarks.calibration.checks import (
    answer,
    contexts,
    effects,
    findings,
    individuals,
    odds,
    rates,
    selection,
    stops,
)

MODULES = (findings, answer, odds, rates, contexts, effects, individuals, selection, stops)
