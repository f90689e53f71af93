"""Every row of the calibration table."""

from dataclasses import replace

from benchmarks.calibration import designs
from benchmarks.calibration.checks import MODULES
from benchmarks.calibration.scenario import row

_FAIR = tuple(check for module in MODULES for check in module.WITHOUT_A_GAP)
_PLACEBO = row("placebo", "A wage panel, group dealt by person", designs.wage_placebo, _FAIR)

SCENARIOS = (
    *(scenario for module in MODULES for scenario in module.SCENARIOS),
    row("independent", "Every page: 300 independent people", designs.independent, _FAIR),
    row("curve", "Fair pay, a curve in a skewed column", designs.curved_pay, _FAIR),
    row("panel", "People with 2 to 8 rows", designs.clustered, _FAIR, shape="panel"),
    row("few", "30 clusters", designs.clustered, _FAIR, shape="few"),
    row("uneven", "Clusters of very uneven size", designs.clustered, _FAIR, shape="uneven"),
    replace(_PLACEBO, needs_data=True),
    row("weighted", "Sampled unevenly, with weights", designs.unevenly_sampled, _FAIR),
)
