import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.methods.proxies import INFLUENCE
from fairdesk.engine.methods.proxies.models import MODELS, ROW, rule_list_model
from fairdesk.engine.methods.rules import RULE_LIST
from fairdesk.engine.stats.binning import bin_labels, bins_of
from fairdesk.engine.table.model import Column
from tests.tables import HIRING, applicants


def influences(data, model="rules", **choices):
    settings = {"influence.model": model}
    return fairdesk.audit(data, **choices, only=["influence"], settings=settings)[INFLUENCE]


def redlined(rows=2000):
    """The decision follows the district alone, and the district follows race."""
    rng = np.random.default_rng(1)
    race = rng.choice(["A", "B"], rows)
    north = rng.random(rows) < np.where(race == "B", 0.9, 0.1)
    return pd.DataFrame(
        {
            "race": race,
            "district": np.where(north, "north", "south"),
            "noise": rng.integers(0, 30, rows),
            "hired": np.where(north, "no", "yes"),
        }
    )


REDLINED = {"decision": "hired", "favourable": "yes", "protected": "race", "keep": "district"}


@pytest.mark.parametrize("model", MODELS)
def test_a_column_that_the_model_never_reads_has_influence_through_its_proxy(model):
    found = influences(redlined(), model, **REDLINED)
    # Erasing the district leaves a coin toss; evening it out by race moves 40% of people.
    assert found.of("district") == pytest.approx(0.5, abs=0.04)
    assert found.of("race") == pytest.approx(0.4, abs=0.04)
    assert found.of("noise") == 0
    assert found.entry("race").direct.accuracy_loss == 0
    assert [each.column for each in found.reliances if each.loss.established] == ["district"]


def test_the_curve_runs_from_the_models_accuracy_down_by_the_loss():
    found = influences(redlined(), **REDLINED)
    entry = found.entry("race")
    curve = [point.value for point in entry.curve]
    assert curve == pytest.approx(np.linspace(1, 1 - entry.loss.accuracy_loss, 11), abs=0.025)
    assert curve[0] == pytest.approx(found.accuracy.value)
    assert curve[0] - curve[-1] == pytest.approx(entry.loss.accuracy_loss)


def test_noise_columns_are_seldom_given_influence():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.integers(0, 20, (1500, 20))).add_prefix("noise")
    frame = pd.concat([redlined(1500), noise], axis=1)
    found = influences(frame, **REDLINED)
    assert sum(found.of(name) > 0 for name in noise) <= 1


def test_the_brier_loss_sees_what_accuracy_cannot():
    rng = np.random.default_rng(0)
    race = rng.choice(["A", "B"], 3000)
    hired = rng.random(3000) < np.where(race == "A", 0.4, 0.1)
    frame = pd.DataFrame({"race": race, "hired": np.where(hired, "yes", "no")})
    loss = influences(frame, decision="hired", favourable="yes", protected="race").entries[0].loss
    assert loss.accuracy_loss == 0
    # Half the people get the other group's chance: 0.5 × 0.3².
    assert loss.brier_loss == pytest.approx(0.045, abs=0.012)


@pytest.mark.parametrize("model", ["rules", "tree"])
def test_a_category_with_hundreds_of_values_is_wholly_erased(model):
    rng = np.random.default_rng(0)
    office = rng.integers(0, 300, 6000)
    frame = pd.DataFrame(
        {
            "sex": rng.choice(["f", "m"], 6000),
            "office": [f"o{each}" for each in office],
            "hired": np.where((office % 2 == 0) ^ (rng.random(6000) < 0.02), "yes", "no"),
        }
    )
    found = fairdesk.audit(
        frame,
        **{"decision": "hired", "favourable": "yes", "protected": "sex", "keep": "office"},
        only=["influence"],
        settings={"rules.min_covered": 5, "rules.beam": 1, "rules.max_length": 1}
        | {"influence.model": model},
    )[INFLUENCE]
    direct = found.entry("office").direct.accuracy_loss
    assert direct == pytest.approx(found.accuracy.value - 0.5, abs=0.03)
    assert found.of("office") > 0.3


@pytest.mark.parametrize("model", MODELS)
def test_blanks_a_constant_column_and_a_class_of_one_are_no_obstacle(model):
    frame = applicants(200, missing=0.1).assign(same="x", empty="")
    frame.loc[0, "hired"] = "deferred"
    found = influences(frame, model, **HIRING, keep=["same", "empty"])
    assert found.entry("same").loss.accuracy.value == 0
    assert found.entry("sex", "race").curve[0].value == pytest.approx(found.accuracy.value)


@pytest.mark.parametrize("model", MODELS)
def test_two_people_show_no_influence(model):
    frame = pd.DataFrame({"sex": ["f", "m"], "hired": ["no", "yes"]})
    assert (
        influences(frame, model, decision="hired", favourable="yes", protected="sex").of("sex") == 0
    )


def test_the_fast_prediction_is_the_rule_lists_own_beyond_64_rules():
    frame = applicants(1500, missing=0.05)
    frame["x"] = np.random.default_rng(0).integers(0, 30, 1500)
    settings = {"rules.min_covered": 4, "rules.significance": 1, "rules.beam": 3}
    result = fairdesk.audit(frame, **HIRING, only=["rule_list"], settings=settings)
    learned, columns = result[RULE_LIST], result.study.columns
    assert len(learned.rules) > 64
    codes = {column.name: column.codes for column in columns}
    guesses, chances = rule_list_model(learned, columns).predict(codes, len(columns[0].codes))
    assert (guesses == learned.predict(columns)).all()
    assert (chances == learned.probabilities[learned.first_match(columns)]).all()


def test_a_count_that_is_nearly_always_zero_still_has_two_bins():
    column = Column.of_numbers("x", np.append(np.zeros(980), np.arange(1.0, 21)))
    bins = bins_of(column, np.ones(1000, dtype=int), 10)
    assert bin_labels(column, bins) == ["0", "1 to 20", "(blank)"]


def test_the_bonus_data_leans_on_education_and_not_on_noise(data):
    choices = {"decision": "Bonus", "favourable": "yes", "protected": ["Race", "Gender"]}
    found = influences(data / "bonus_indirect.csv", **choices)
    losses = {entry.columns: entry.loss.accuracy_loss for entry in found.entries}
    expected = {("Education",): 0.14, ("Gender",): 0.06, ("Race",): 0.04, ("Race", "Gender"): 0.08}
    assert losses == pytest.approx(expected | {("Years",): 0, ("Warnings",): 0}, abs=0.015)
    assert found.of("Years") == found.of("Warnings") == 0


def test_the_sample_datas_three_copies_each_hold_all_of_the_accuracy(data):
    a, b, c, *idle = pd.read_csv(data / "sample.csv", nrows=0).columns[:-1]
    choices = {"decision": "Outcome", "favourable": "B", "protected": a, "keep": [b, c, *idle]}
    found = influences(data / "sample.csv", **choices)
    assert [found.of(name) for name in (a, b, c)] == pytest.approx([0.5] * 3, abs=0.03)
    assert [found.of(name) for name in idle] == [0, 0]


def test_compas_leans_most_on_priors(data):
    choices = {"decision": "score_text", "favourable": "Low", "protected": "race"}
    found = influences(data / "compas.csv", **choices, ignore=["decile_score", "two_year_recid"])
    assert found.entries[0].columns == ("priors_count",)
    assert found.of("priors_count") == pytest.approx(0.11, abs=0.015)
    assert found.of("juv_fel_count") == pytest.approx(0.02, abs=0.01)


def test_on_a_wide_table_influence_is_still_traced_through_the_closest_columns(monkeypatch):
    monkeypatch.setattr("fairdesk.engine.methods.proxies.influence.MOST_PAIRS", 0)
    monkeypatch.setattr("fairdesk.engine.methods.proxies.influence.FEWEST_TRACED", 2)
    rng, frame = np.random.default_rng(0), redlined()
    frame["school"] = np.where((frame.district == "north") ^ (rng.random(2000) < 0.1), "x", "y")
    frame = frame.join(pd.DataFrame(rng.integers(0, 20, (2000, 6))).add_prefix("noise"))
    settings = {"influence.model": "tree"}
    result = fairdesk.audit(frame, **REDLINED, only=["influence"], settings=settings)
    assert result[INFLUENCE].of("school") == pytest.approx(0.4, abs=0.04)
    assert result[INFLUENCE].of("race") == pytest.approx(0.4, abs=0.04)
    assert any("traced through the 2" in each.fact for each in result.notices)


def test_a_rule_list_predicts_the_same_with_some_columns_held():
    result = fairdesk.audit(applicants(), **HIRING, only=["rule_list"])
    columns, rows = result.study.columns, np.arange(len(result.study.counts))
    model = rule_list_model(result[RULE_LIST], columns)
    codes = {each.name: each.codes for each in columns} | {ROW: rows}
    held = model.holding({name: codes[name] for name in (*model.columns[1:], ROW)})
    assert held.columns == (model.columns[0], ROW)
    codes[model.columns[0]] = codes[model.columns[0]][::-1]
    some = {name: each[::3] for name, each in codes.items()}
    for ours, theirs in zip(*(m.predict(some, len(rows[::3])) for m in (held, model)), strict=True):
        assert np.array_equal(ours, theirs)
