import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit

import fairdesk
from fairdesk.engine.methods.adjustment import cohort
from tests.tables import HIRING, PAY, applicants

STAFF = {"decision": "pay", "better": "higher", "protected": ["sex"], "reference": {"sex": "M"}}


def answers(data, only=("answer",), **choices):
    content = fairdesk.audit(data, only=list(only), **choices).to_dict()
    return {next(iter(each["group"].values())): each for each in content["answer"]}


def covers(measure, truth):
    return measure["interval"][0] <= truth <= measure["interval"][1]


def staff(rows=1500, seed=0, loss=0.0):
    """Women sell less and hold lower grades. Pay is a curve in sales, times a step a grade."""
    rng = np.random.default_rng(seed)
    women = rng.random(rows) < 0.45
    sales = rng.lognormal(11 - 0.6 * women, 1, rows).round()
    grade = rng.binomial(4, 0.55 - 0.15 * women)
    pay = 2000 * sales**0.3 * 1.1**grade * rng.lognormal(0, 0.08, rows) - loss * women
    columns = {"sex": np.where(women, "F", "M"), "sales": sales, "grade": grade}
    return pd.DataFrame({**columns, "pay": pay.round(), "noise": rng.normal(size=rows).round(3)})


@pytest.mark.parametrize("loss", [0, 3000])
def test_pay_that_is_a_curve_leaves_only_the_true_gap(loss):
    women = answers(staff(loss=loss), **STAFF, justified=["sales", "grade"])["F"]
    assert covers(women["unexplained"], loss)
    assert women["evidence"] == ("strong" if loss else "not shown")
    assert women["raw_evidence"] == "strong"


@pytest.mark.parametrize(
    "frame, choices", [(applicants(), HIRING), (applicants(decision="pay"), PAY)]
)
@pytest.mark.parametrize("justified", [[], ["grade"], ["grade", "district", "shift"]])
def test_the_parts_add_up_and_the_findings_split_the_same_figures(frame, choices, justified):
    content = fairdesk.audit(frame, **choices, justified=justified, only=["answer", "findings"])
    content = content.to_dict()
    for each in content["answer"]:
        left = each["unexplained"]["value"]
        assert each["raw"]["value"] - sum(p["value"] for p in each["parts"]) == pytest.approx(left)
        (split,) = (s for s in content["decomposition"] if s["group"] == each["group"])
        assert (split["raw"], split["compared_with"]) == (each["raw"], each["reference"])
        assert split["proxy"]["value"] + split["direct"]["value"] == pytest.approx(left)


def test_a_columns_part_is_its_difference_times_its_coefficient():
    frame = applicants(3000, decision="pay").astype({"pay": float})
    frame["grade"] = np.where((frame.sex == "female") & (frame.grade == "6"), "1", frame.grade)
    choices = {**PAY, "protected": ["sex"], "justified": ["grade", "district"]}
    parts = {each["column"]: each["value"] for each in answers(frame, **choices)["female"]["parts"]}
    fit = smf.ols("pay ~ sex + grade + district", frame).fit()
    by_grade = frame.grade.map(lambda grade: fit.params.get(f"grade[T.{grade}]", 0))
    assert parts["grade"] == pytest.approx(by_grade.groupby(frame.sex).mean().diff().male, rel=1e-3)


def test_an_unreviewed_column_leaves_no_trace():
    frame = staff(400, loss=2000).assign(later=lambda each: each.pay * 1.2 + each.noise)
    choices = {**STAFF, "justified": ["sales", "grade"]}
    assert answers(frame, **choices) == answers(frame, **choices, ignore=["later", "noise"])


def test_neither_a_third_group_nor_unknown_is_a_comparator():
    rng, rows = np.random.default_rng(1), 12_000
    race = rng.choice(["A", "B", "C", ""], rows, p=[0.4, 0.2, 0.25, 0.15])
    sales = rng.random(rows) < np.where(race == "B", 0.8, 0.4)
    chance = 0.7 - 0.07 * (race == "B") - 0.4 * ((race == "C") & sales) - 0.5 * (race == "")
    hired = np.where(rng.random(rows) < chance, "yes", "no")
    frame = pd.DataFrame({"race": race, "dept": np.where(sales, "sales", "stores"), "hired": hired})
    choices = {**HIRING, "protected": ["race"], "justified": ["dept"]}
    content = fairdesk.audit(frame, **choices, only=["answer", "findings"]).to_dict()
    assert [each["group"]["race"] for each in content["answer"]] == ["B", "C"]
    assert covers(content["answer"][0]["unexplained"], 0.07)
    assert content["unknown"][0]["n"] == (race == "").sum() and content["unknown"][0]["differs"]
    found = {(f["group"]["race"], f["compared_with"]["race"]) for f in content["findings"]}
    assert found == {("B", "A"), ("C", "A")}


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"sex": ["female"] * 3 + ["male"] * 897}, "fewer than 5 people"),
        ({"hired": ["yes"] * 2 + ["no"] * 898}, "one outcome occurs"),
        ({"grade": lambda frame: frame.sex}, 'alike in "grade"'),
    ],
)
def test_where_it_cannot_tell_it_says_what_is_lacking(change, cause):
    choices = {**HIRING, "protected": ["sex"], "reference": {"sex": "male"}, "justified": ["grade"]}
    women = answers(applicants().assign(**change), **choices)["female"]
    assert women["evidence"] == "cannot tell"
    assert cause in women["unexplained"]["reason"]
    assert women["raw"]["value"] is not None


def test_it_counts_those_who_have_anyone_to_compare_with():
    frame = applicants().assign(job="clerk")
    apart = frame.index[frame.sex == "female"][:100]
    frame.loc[apart, "job"] = "nurse"
    women = answers(frame, **{**HIRING, "protected": ["sex"]}, justified=["job"])["female"]
    assert women["comparable"] == women["n"] - 100


def test_a_pay_scale_followed_to_the_letter_is_no_evidence():
    frame = staff().assign(pay=lambda each: 30_000 + 7000 * each.grade)
    assert answers(frame, **STAFF, justified=["grade"])["F"]["evidence"] == "not shown"


def test_repeating_each_persons_row_adds_no_evidence():
    frame = staff(200, loss=1500).assign(nr=range(200))
    choices = {**STAFF, "justified": ["sales", "grade"]}
    once = answers(frame, **choices, ignore=["nr"])["F"]
    often = answers(pd.concat([frame] * 6), **choices, cluster="nr")["F"]
    for gap in ("raw", "unexplained"):
        assert 0.9 < np.ptp(often[gap]["interval"]) / np.ptp(once[gap]["interval"]) < 1.25


def test_a_large_table_keeps_its_small_group_whole(monkeypatch):
    frame = staff(20_000, loss=3000)
    frame = frame[(frame.sex == "M") | (frame.index < 200)]
    choices = {**STAFF, "justified": ["sales", "grade"]}
    whole = answers(frame, **choices)["F"]
    monkeypatch.setattr(cohort, "MOST_ROWS", (2000, 2000))
    drawn = answers(frame, **choices)["F"]
    assert drawn["raw"] == whole["raw"]
    assert covers(drawn["unexplained"], whole["unexplained"]["value"])
    assert np.ptp(drawn["unexplained"]["interval"]) < 1.3 * np.ptp(whole["unexplained"]["interval"])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_unexplained_gap_with_clusters_agrees_with_doubleml():
    import doubleml
    from sklearn.ensemble import HistGradientBoostingRegressor as Trees

    rng, person = np.random.default_rng(0), np.repeat(np.arange(1000), 4)
    a, b = rng.normal(size=1000)[person], rng.normal(size=4000)
    g = rng.random(1000)[person] < expit(a)
    y = (
        2 * np.tanh(a)
        + b * (a > 0)
        - 0.5 * g
        + rng.normal(size=1000)[person]
        + rng.normal(size=4000)
    )
    frame = pd.DataFrame({"a": a, "b": b, "g": g * 1.0, "pay": y, "nr": person}).round(4)
    np.random.seed(0)  # noqa: NPY002  (DoubleML draws its folds from numpy's global generator)
    trees = Trees(max_iter=40, max_leaf_nodes=6, min_samples_leaf=100)
    data = doubleml.DoubleMLData(frame, "pay", "g", ["a", "b"], cluster_cols="nr")
    theirs = doubleml.DoubleMLPLR(data, trees, trees, n_folds=3).fit()
    frame["sex"] = np.where(frame.pop("g"), "F", "M")
    ours = answers(frame, **STAFF, justified=["a", "b"], cluster="nr")["F"]["unexplained"]
    assert ours["value"] == pytest.approx(-theirs.coef[0], abs=theirs.se[0] / 2)
    assert np.ptp(ours["interval"]) == pytest.approx(2 * 1.96 * theirs.se[0], rel=0.1)


def test_both_minorities_fared_worse_in_the_ricci_exam(data):
    found = answers(data / "ricci.csv", decision="Class", favourable="1", protected="Race")
    assert [found[group]["level"] for group in "BH"] == pytest.approx([9 / 27, 6 / 23])
    assert {found[group]["evidence"] for group in "BH"} <= {"some", "strong"}


@pytest.mark.parametrize("ignore", [[], ["Sal77"]])
def test_most_of_the_gap_at_harris_bank_is_unexplained(data, ignore):
    choices = {"decision": "Bsal", "better": "higher", "protected": "Sex", "ignore": ignore}
    accepted = ["Senior", "Age", "Educ", "Exper"]
    women = answers(data / "harris_bank.csv", **choices, justified=accepted)["Female"]
    assert women["raw_share"]["value"] == pytest.approx(0.137, abs=5e-4)
    assert 0.11 <= women["unexplained_share"]["value"] <= 0.14
    assert women["evidence"] == "strong"


def test_the_professors_gap_depends_on_what_is_allowed_for(data):
    frame = pd.read_csv(data / "salaries.csv").assign(salary=lambda each: np.log(each.salary))
    choices = {"decision": "salary", "better": "higher", "protected": "sex", "only": ["firmness"]}
    (women,) = fairdesk.audit(frame, **choices).to_dict()["firmness"]
    assert (women["low"], women["high"]) == pytest.approx((0.041, 0.129), abs=5e-4)
    assert (women["subsets"], women["significant"], women["column"]) == (16, 4, "rank")
