"""What Individuals must show."""

from benchmarks.calibration.scenario import Check
from fairdesk.engine.methods.individuals import INDIVIDUALS


def _beyond_chance(result, truth):
    return result[INDIVIDUALS].tests[0].all_harmed.beyond_chance


WITHOUT_A_GAP = (Check("more individuals than chance", _beyond_chance, 0.05, "individuals"),)
SCENARIOS = ()
