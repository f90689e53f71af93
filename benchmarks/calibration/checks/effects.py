"""What the graph and its effects must show."""

from benchmarks.calibration import designs
from benchmarks.calibration.scenario import Check, row
from fairdesk.engine.methods.effects import EFFECTS
from fairdesk.engine.methods.effects.story import story_of
from fairdesk.engine.methods.graph import GRAPH
from fairdesk.engine.progress import Progress


def _comparison(result):
    return result[EFFECTS].comparison(*designs.GROUP[0])


def _excludes_zero(name, measures, real_with_raw=False):
    def happens(result, truth):
        if real_with_raw and truth.get("raw"):
            return None
        return [each.excludes_zero for each in measures(result) if each.interval]

    return Check(f"{name} excludes zero", happens, 0.07, "effects")


def _any_path(result, truth):
    """By table, since a fair one has a path to measure only after a false arc."""
    story = story_of(result.study, result.plan, result[GRAPH], *designs.GROUP[0], Progress())
    return None if truth.get("raw") else any(each.size.excludes_zero for each in story.paths[1:])


def _joined(result, truth):
    return result[GRAPH].arc_between("group", "decision") is not None


def _covers(result, truth):
    interval = _comparison(result).direct.weighted.gap.interval
    return interval and interval[0] <= truth["gap"] <= interval[1]


WITHOUT_A_GAP = (
    Check("an arc from the group to the decision", _joined, 0.05, "effects"),
    _excludes_zero("overall gap", lambda result: [_comparison(result).raw.gap], True),
    _excludes_zero("direct gap", lambda result: [_comparison(result).direct.weighted.gap]),
    _excludes_zero("indirect effect", lambda result: [_comparison(result).indirect.effect]),
    Check("any path's size excludes zero", _any_path, 0.07, "effects"),
    _excludes_zero(
        "a subpopulation's gap",
        lambda result: [each.gap for each in _comparison(result).direct.partition.listed],
    ),
)
SCENARIOS = (
    row(
        "panel_direct",
        "People with 2 to 8 rows, and a direct gap of five clustered errors",
        designs.clustered,
        (Check("direct interval covers", _covers, 0.93, "effects"),),
        shape="panel",
        errors=5,
    ),
)
