import pytest

import fairdesk

DUTCH = {"decision": "occupation", "favourable": ["high"], "protected": ["sex"]}
ADULT = {"decision": "income", "favourable": [">50K"], "protected": ["sex"]}
FIRST = ["sex", "age", "race", "country"]


def effect(path, **choices):
    return fairdesk.audit(path, only=["effects"], **choices).to_dict()["effects"][0]


def test_the_dutch_census_gives_the_published_range(data):
    settings = {"effects.partition": ["age", "edu_level"]}
    strata = effect(data / "dutch_binary_age.csv", **DUTCH, settings=settings)["strata"]
    assert (strata["count"], strata["all_above_tau"]) == (12, True)
    assert (strata["min"], strata["max"]) == pytest.approx((0.0620, 0.4349), abs=5e-5)
    assert strata["mean"] == pytest.approx(0.222, abs=5e-4)


@pytest.mark.parametrize("test", ["chi-square", "g-squared"])
def test_the_dutch_gap_stays_with_a_learned_graph(data, test):
    order = [["sex", "age", "country_birth"], ["edu_level"]]
    found = effect(
        data / "dutch_binary_age.csv", **DUTCH, order=order, settings={"graph.test": test}
    )
    assert 0.19 <= found["strata"]["mean"] <= 0.24
    assert 0.19 <= found["direct"]["value"] <= 0.24


def test_adults_gap_runs_through_marriage(data):
    order = [FIRST, ["marital"], ["education"]]
    found = effect(data / "adult_binary.csv", **ADULT, suspect=["marital"], order=order)
    assert found["raw"]["value"] == pytest.approx(0.195, abs=1e-3)
    assert abs(found["direct"]["value"]) < 0.04 and not found["strata"]["all_above_tau"]
    assert found["indirect"]["value"] == pytest.approx(0.18, abs=0.01)


def test_education_before_marriage_is_a_recanting_witness(data):
    order = [FIRST, ["education"], ["marital"]]
    found = effect(data / "adult_binary.csv", **ADULT, suspect=["marital"], order=order)
    assert found["indirect"]["value"] is None and '"education"' in found["indirect"]["reason"]


def test_every_compas_effect_has_a_block_set(data):
    result = fairdesk.audit(
        data / "compas.csv",
        decision="score_text",
        favourable=["Low"],
        protected=["race"],
        ignore=["decile_score", "two_year_recid"],
        only=["effects"],
    )
    found = {each["group"]["race"]: each for each in result.to_dict()["effects"]}
    assert len(found) == 5 and all(each["q"] in each["block_sets"] for each in found.values())
    assert found["African-American"]["direct"]["interval"][0] > 0
