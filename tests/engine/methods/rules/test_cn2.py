from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.conditions import Condition
from fairdesk.engine.errors import Cancelled
from fairdesk.engine.methods.rules import (
    RULE_ACCURACY,
    RULE_LIST,
    Search,
    held_out,
    held_out_folds,
    learn_rule_list,
    sampling,
)
from fairdesk.engine.methods.rules.cn2 import Preference
from fairdesk.engine.progress import Progress
from tests.engine.methods.rules.textbook import Textbook, holds, random_table, supersedes
from tests.tables import HIRING, PAY, applicants


def random_search(seed):
    rng = np.random.default_rng(seed)
    return Search(
        beam=int(rng.choice([1, 3, 10])),
        min_covered=int(rng.integers(1, 6)),
        max_length=int(rng.integers(1, 5)),
        significance=float(rng.choice([0.05, 0.3, 1])),
        measure="entropy" if seed % 3 == 0 else "laplace",
    )


def plain(learned):
    return [(rule.conditions, rule.outcome, rule.counts) for rule in learned.rules]


def listed(frame, choices=HIRING, **settings):
    named = {f"rules.{name}": value for name, value in settings.items()}
    return fairdesk.audit(frame, **choices, only=["rule_list"], settings=named).to_dict()


def assert_counts_are_true(frame, rules, decision="hired"):
    """Replays the printed rules on the file's own text."""
    left = frame.replace("", None).to_dict("records")

    def meets(person, condition):
        cell = None if pd.isna(person[condition["column"]]) else person[condition["column"]]
        numeric = cell is not None and isinstance(condition["value"], float)
        return holds(Condition(**condition), float(cell) if numeric else cell)

    for rule in rules:
        met = [all(meets(person, each) for each in rule["conditions"]) for person in left]
        outcomes = [person[decision] for person, taken in zip(left, met, strict=True) if taken]
        assert rule["covered"] == len(outcomes)
        hits = outcomes.count(rule["outcome"])
        assert hits == max(map(outcomes.count, set(outcomes)))
        assert rule["quality"] == pytest.approx((hits + 1) / (len(outcomes) + len(rule["counts"])))
        left = [person for person, taken in zip(left, met, strict=True) if not taken]
    assert not left
    assert rules[-1]["conditions"] == []


@pytest.mark.parametrize("seed", range(60))
def test_the_rules_are_the_textbook_ones(seed):
    table, search = random_table(seed), random_search(seed)
    assert plain(learn_rule_list(*table, search, Progress())) == Textbook(*table, search).cn2()


@pytest.mark.parametrize("seed", range(1, 30, 3))
def test_a_preference_takes_the_lowest_score_among_the_nearly_best(seed):
    table, search = random_table(seed), random_search(seed)
    scores = {"colour": 0.25, "flag": 0.0, "number": 0.5, "other": 0.25}
    learned = learn_rule_list(*table, search, Progress(), Preference(scores, 0.1))
    assert plain(learned) == Textbook(*table, search).cn2(scores, Fraction(1, 10))


def test_the_thesis_toy_table_starts_with_its_rule():
    frame = pd.DataFrame(
        {
            "Gender": ["Female", "Male", "Male", "Female", "Male", "Female"],
            "Education": ["Bachelors", "Bachelors", "Masters", "Masters", "Bachelors", "Masters"],
            "Status": ["Single", "Married", "Married", "Married", "Single", "Single"],
            "Hired": ["No", "Yes", "Yes", "Yes", "Yes", "No"],
        }
    )
    choices = {"decision": "Hired", "favourable": ["Yes"], "protected": ["Gender"]}
    rules = listed(frame, choices, beam=1, significance=1)["rule_list"]
    said = [([c["value"] for c in rule["conditions"]], rule["outcome"]) for rule in rules]
    assert said == [(["Male"], "Yes"), (["Single"], "No"), ([], "Yes")]
    assert rules[0]["quality"] == 0.8


def test_table_7_of_the_thesis_is_reproduced(data):
    choices = {"decision": "Bonus", "favourable": ["yes"], "protected": ["Race", "Gender"]}
    found = listed(data / "bonus_indirect.csv", choices, beam=200, min_covered=20, significance=1)
    published = pd.read_csv(data / "bonus_indirect_table7.csv")
    assert [rule["quality"] for rule in found["rule_list"]] == pytest.approx(
        list(published.quality)
    )
    outcomes = [text.rpartition("=")[2] for text in published.rules]
    assert [rule["outcome"] for rule in found["rule_list"]] == outcomes


def many_values():
    rng = np.random.default_rng(1)
    town = np.where(rng.random(1500) < 0.1, 7, rng.integers(0, 600, 1500))
    frame = applicants(1500).assign(town=[f"town {each}" for each in town])
    return frame.assign(hired=frame.hired.mask(town == 7, "no"))


AWKWARD = {
    "blanks": applicants(400, missing=0.15).query("hired != ''"),
    "a class of one": applicants(300).pipe(lambda f: f.assign(hired=["maybe", *f.hired[1:]])),
    "constant and blank columns": applicants(300).assign(same="1", blank=""),
    "hundreds of values": many_values(),
    "amounts": applicants(400).assign(pay=applicants(400, decision="pay").pay),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_rules_cover_what_they_say_and_never_repeat_themselves(name):
    frame = AWKWARD[name]
    rules = listed(frame, HIRING | {"keep": list(frame.columns[6:])}, max_length=4)["rule_list"]
    assert len(rules) > 3
    assert_counts_are_true(frame, rules)
    for rule in rules[:-1]:
        conditions = [Condition(**each) for each in rule["conditions"]]
        assert rule["covered"] >= len(frame) / 100
        assert not {"same", "blank"} & {condition.column for condition in conditions}
        for place, later in enumerate(conditions):
            assert not any(later == each or supersedes(later, each) for each in conditions[:place])


def test_a_common_value_among_hundreds_is_named_and_the_bound_is_told():
    found = listed(many_values(), HIRING | {"keep": ["town"]})
    assert found["rule_list"][0]["conditions"] == [
        {"column": "town", "op": "==", "value": "town 7"}
    ]
    assert any(n["column"] == "town" and "commonest" in n["message"] for n in found["notices"])


def test_a_blank_can_be_the_condition():
    frame = applicants(300)
    frame.loc[:79, ["grade", "hired"]] = ["", "no"]
    [condition] = listed(frame)["rule_list"][0]["conditions"]
    assert condition == {"column": "grade", "op": "==", "value": None}


def test_a_sharp_threshold_among_many_amounts_is_found_exactly():
    score = np.random.default_rng(0).permutation(900) / 10
    frame = applicants().assign(score=score, hired=np.where(score > 61.3, "yes", "no"))
    first, default = listed(frame, HIRING | {"keep": ["score"]})["rule_list"]
    assert first["conditions"] == [{"column": "score", "op": "<=", "value": 61.3}]
    assert default["counts"] == {"no": 0, "yes": 286}


def test_a_numeric_decision_is_split_at_its_median():
    frame = applicants(decision="pay")
    median = f"{frame.pay.astype(int).median():.0f}"
    outcomes = {rule["outcome"] for rule in listed(frame, PAY)["rule_list"]}
    assert outcomes == {f"{median} or less", f"above {median}"}


def test_a_minimum_that_nothing_meets_leaves_the_default_rule():
    [default] = listed(applicants(100), min_covered=100)["rule_list"]
    assert (default["conditions"], default["covered"]) == ([], 100)


def test_rules_searched_in_a_sample_are_counted_on_everyone(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS", 150)
    frame = applicants(2000)
    found = listed(frame, min_covered=60)
    assert_counts_are_true(frame, found["rule_list"])
    assert min(rule["covered"] for rule in found["rule_list"][:-1]) >= 60
    assert any("in a sample" in notice["message"] for notice in found["notices"])


def test_the_search_stops_when_cancelled():
    progress = Progress(lambda label, fraction: fraction > 0 and progress.cancel())
    with pytest.raises(Cancelled):
        learn_rule_list(*random_table(1), Search(significance=1), progress)


def test_accuracy_is_measured_on_people_that_each_list_never_saw():
    result = fairdesk.audit(applicants(), **HIRING, only=["rule_accuracy"])
    study, found, right = result.study, result[RULE_ACCURACY], 0
    for learned, tested in zip(found.lists, held_out_folds(study), strict=True):
        assert sum(rule.covered for rule in learned.rules) == 600
        right += tested[learned.predict(study.columns) == study.outcome.classes.codes].sum()
    assert found.accuracy.value == right / 900
    assert found.baseline.value == applicants().hired.value_counts().max() / 900
    assert found.accuracy.interval[0] > found.baseline.value
    assert result.get(RULE_LIST) is None


def test_accuracy_on_a_sample_says_so(monkeypatch):
    monkeypatch.setattr(held_out, "MOST_ROWS", 90)
    result = fairdesk.audit(applicants(), **HIRING, only=["rule_accuracy"])
    assert "a sample of 90 people" in result.notices[-1].message
    assert sum(rule.covered for rule in result[RULE_ACCURACY].lists[0].rules) == 60
