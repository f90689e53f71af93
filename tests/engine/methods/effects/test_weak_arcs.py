import pytest

from tests.engine.methods.effects.audits import audited, counts, effect

MARKS = {"suspect": ["area"], "order": [["school"], ["area"]]}


def through_school(school_effect, area_effect=0.3):
    """Sex acts on the school, the school on the area, and those two on the decision."""
    cells = []
    for sex, good_school in (("f", 0.3), ("m", 0.7)):
        for school, share in ((1, good_school), (0, 1 - good_school)):
            for area in (0, 1):
                people = round(4000 * share * (0.75 if area == school else 0.25))
                rate = 0.3 + area_effect * area + school_effect * school
                cells.append((school, area, sex, people, rate))
    return counts(cells, ("school", "area"))


def test_an_arc_that_chance_could_have_made_does_not_void_the_effect_unless_required():
    frame = through_school(0.04)
    result = audited(frame, **MARKS).to_dict()
    [found] = result["effects"]
    assert ["school", "ok"] in result["graph"]["arcs"]
    assert found["arcs_set_aside"] == [["school", "ok"]]
    # The figure takes in what the arc itself carries.
    assert found["indirect"]["value"] == pytest.approx(0.4 * (0.3 * 0.5 + 0.04), abs=0.001)
    assert any("without school → ok" in each["message"] for each in result["notices"])
    assert effect(frame, **MARKS, required_arcs=[("school", "ok")])["witnesses"] == ["school"]


def test_a_clear_arc_still_makes_a_witness():
    found = effect(through_school(0.1), **MARKS)
    assert (found["indirect"]["value"], found["arcs_set_aside"]) == (None, [])


def test_a_suspect_column_with_no_arc_to_the_decision_is_a_certain_zero_only_by_choice():
    frame = through_school(0.3, area_effect=0)
    found = effect(frame, **MARKS)
    low, high = found["indirect"]["interval"]
    assert found["unproven"] == ["area"] and -0.01 < low < 0 < high < 0.01
    ruled_out = effect(frame, **MARKS, forbidden_arcs=[("area", "ok")])
    assert ruled_out["indirect"] == {"value": 0, "interval": [0, 0]}
