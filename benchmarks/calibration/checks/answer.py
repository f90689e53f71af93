"""What the answer must show."""

from benchmarks.calibration import designs
from benchmarks.calibration.scenario import Check, row
from fairdesk.engine.methods.answer import ANSWER


def _covers(result, truth):
    gap = result[ANSWER].of(designs.GROUP).unexplained
    return gap.interval and gap.interval[0] <= truth.get("gap", 0) <= gap.interval[1]


def _shown(result, truth):
    return result[ANSWER].of(designs.GROUP).evidence in ("some", "strong")


COVERS = Check("unexplained interval covers", _covers, 0.93, "answer")
WITHOUT_A_GAP = (COVERS,)
SCENARIOS = (
    row(
        "firm",
        "A fair firm of 150",
        designs.firm,
        (Check("some evidence", _shown, 0.07, "answer"),),
    ),
    row(
        "firm-gap",
        "The same, with a gap of four standard errors",
        designs.firm,
        (Check("some evidence", _shown, 0.95, "answer"), COVERS),
        errors=4,
    ),
)
