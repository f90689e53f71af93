import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import fairdesk
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.adjustment import cohort
from fairdesk.engine.methods.findings import FINDINGS

ROWS = 5000
WOMEN, BLACK = (("sex", "F"),), (("race", "B"),)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def people(rng):
    return pd.DataFrame(
        {
            "sex": rng.choice(["F", "M"], ROWS),
            "race": rng.choice(["B", "W"], ROWS, p=[0.4, 0.6]),
            "dept": rng.choice(["Legal", "Sales", "Stores", "Support", "Works"], ROWS),
            "score": rng.integers(0, 100, ROWS),
        }
    )


def audit(frame, **choices):
    good = {} if "better" in choices else {"favourable": ["yes"]}
    protected = [name for name in ("sex", "race") if name in frame]
    return fairdesk.audit(
        frame, decision="y", protected=protected, only=["findings"], **good, **choices
    )


def search(frame, chance, **choices):
    decision = np.random.default_rng(2).random(len(frame)) < chance
    return audit(frame.assign(y=np.where(decision, "yes", "no")), **choices)[FINDINGS]


def named(output):
    return {(each.kind, each.group, each.context) for each in output.findings}


def covers(measure, truth):
    return measure.interval[0] <= truth <= measure.interval[1]


def test_a_gap_in_one_context_is_one_finding_with_its_counts_and_a_cautious_bound(people):
    harmed = (people.sex == "F") & (people.dept == "Sales")
    (finding,) = search(people, 0.4 + people.score / 250 - 0.25 * harmed).findings
    assert (finding.group, finding.context) == (WOMEN, (Condition("dept", "==", "Sales"),))
    assert finding.members.people == harmed.sum()
    assert finding.others.people == (people.dept == "Sales").sum() - harmed.sum()
    assert covers(finding.gap, 0.25) and covers(finding.elsewhere, 0)
    assert 0 < finding.at_least < finding.gap.interval[0]


def test_a_threshold_is_moved_to_where_the_gap_starts(people):
    (finding,) = search(people, 0.7 - 0.5 * ((people.sex == "F") & (people.score > 74))).findings
    (condition,) = finding.context
    assert (condition.column, condition.op) == ("score", ">")
    assert condition.value == pytest.approx(74, abs=2)


def test_like_gaps_in_two_values_of_a_column_are_one_finding(people):
    harmed = (people.sex == "F") & people.dept.isin(["Legal", "Works"])
    output = search(people, 0.7 - 0.35 * harmed)
    assert named(output) == {("direct", WOMEN, (Condition("dept", "in", ("Legal", "Works")),))}


def test_an_intersection_is_named_only_where_it_is_more_than_two_gaps_added(people):
    women, black = people.sex == "F", people.race == "B"
    assert named(search(people, 0.6 - 0.2 * (women & black))) == {("direct", WOMEN + BLACK, ())}
    assert named(search(people, 0.7 - 0.15 * women - 0.15 * black)) == {
        ("direct", WOMEN, ()),
        ("direct", BLACK, ()),
    }


def test_contexts_can_be_turned_off(people):
    chance = 0.7 - 0.4 * ((people.sex == "F") & (people.dept == "Sales"))
    output = search(people, chance, settings={"findings.max_conditions": 0})
    assert named(output) == {("direct", WOMEN, ())}


def test_a_columns_role_turns_a_proxy_into_an_explanation(people, rng):
    north = rng.random(ROWS) < np.where(people.race == "B", 0.7, 0.3)
    people["district"] = np.where(north, "north", "south")
    for kind, roles in (("proxy", {}), ("explained", {"justified": ["district"]})):
        output = search(people, 0.7 - 0.3 * north, **roles)
        (finding,) = output.findings
        assert (finding.kind, finding.group, finding.through) == (kind, BLACK, ("district",))
        assert finding.gap.value == pytest.approx(0.12, abs=0.02)
        for split in output.decomposition:
            parts = split.explained.value + split.proxy.value + split.direct.value
            assert parts == pytest.approx(split.raw.value)


def test_a_suspect_column_is_not_excused_by_one_that_favours_the_group(people, rng):
    black = people.race == "B"
    north, degree = (rng.random(ROWS) < 0.3 + 0.4 * black for _ in range(2))
    people = people.assign(district=np.where(north, "n", "s"), degree=np.where(degree, "y", "n"))
    output = search(people, 0.5 - 0.3 * north + 0.3 * degree, suspect=["district"])
    (finding,) = (each for each in output.findings if each.group == BLACK)
    assert (finding.kind, finding.through, finding.offset) == ("proxy", ("district",), True)


def test_a_combination_with_no_main_effects_is_not_taken_for_a_direct_gap(people, rng):
    a, b = rng.random((2, ROWS)) < 0.5
    sex = np.where(rng.random(ROWS) < 0.3 + 0.4 * (a ^ b), "F", "M")
    people = people.assign(sex=sex, a=np.where(a, "y", "n"), b=np.where(b, "y", "n"))
    output = search(people, 0.7 - 0.4 * (a ^ b), justified=["a", "b"])
    assert named(output) == {("explained", WOMEN, ())}


def test_a_proxy_with_hundreds_of_small_values_leaves_no_direct_gap(people, rng):
    street = rng.integers(600, size=ROWS)
    lean = rng.normal(size=600)[street]
    people["race"] = np.where(rng.random(ROWS) < expit(lean - 0.5), "B", "W")
    output = search(people.assign(street=[f"s{each}" for each in street]), expit(-lean))
    assert [(f.kind, f.group, f.through) for f in output.findings] == [
        ("proxy", BLACK, ("street",))
    ]


def test_a_group_that_only_overlaps_a_harmed_one_is_not_blamed(people, rng):
    black = people.race == "B"
    people["sex"] = np.where(rng.random(ROWS) < 0.3 + 0.5 * black, "F", "M")
    output = search(people, 0.7 - 0.25 * black)
    assert named(output) == {("direct", BLACK, ())}
    assert {s.group: s.echoes for s in output.decomposition if s.echoes} == {WOMEN: BLACK}


@pytest.mark.parametrize(("justified", "kind"), [([], "proxy"), (["title"], "unresolved")])
def test_a_copy_of_the_group_never_clears_it(people, justified, kind):
    people["title"] = np.where(people.sex == "F", "Ms", "Mr")
    output = search(people, 0.6 - 0.2 * (people.sex == "F"), justified=justified)
    assert named(output) == {(kind, WOMEN, ())}
    split = next(each for each in output.decomposition if each.group == WOMEN)
    assert split.direct.value is None and "title" in split.direct.reason


@pytest.mark.parametrize(("better", "group"), [("higher", WOMEN), ("lower", (("sex", "M"),))])
def test_a_numeric_gap_is_in_its_own_units_and_positive_for_the_worse_off(
    people, rng, better, group
):
    amount = 30_000 + 200 * people.score - 1500 * (people.sex == "F") + rng.normal(0, 3000, ROWS)
    (finding,) = audit(people.assign(y=amount.round()), better=better)[FINDINGS].findings
    assert (finding.kind, finding.group, finding.shortfall) == ("direct", group, None)
    assert covers(finding.gap, 1500)


def test_a_reversal_within_strata_is_flagged_and_found():
    cells = [
        *(("F", "hard", "yes", 200), ("F", "hard", "no", 600), ("M", "hard", "yes", 20)),
        *(("M", "hard", "no", 180), ("F", "easy", "yes", 170), ("F", "easy", "no", 30)),
        *(("M", "easy", "yes", 560), ("M", "easy", "no", 240)),
    ]
    frame = pd.DataFrame(cells, columns=["sex", "course", "y", "n"])
    output = audit(frame, count="n", justified=["course"])[FINDINGS]
    (warning,) = output.simpson
    assert (warning.group, warning.column, warning.reversed_in) == (WOMEN, "course", 2)
    assert (warning.total.value, warning.within.value) == pytest.approx((0.21, -0.15))
    assert named(output) == {("explained", WOMEN, ()), ("direct", (("sex", "M"),), ())}


def test_the_smallest_detectable_gap_follows_the_textbook_power_formula(people):
    output = search(people[["sex", "score"]], np.arange(ROWS) % 2)
    assert not output.findings
    expected = (2.576 + 0.842) * np.sqrt(0.25 / (ROWS / 4))
    assert output.detectable[0].overall == pytest.approx(expected, rel=0.03)
    assert output.detectable[0].in_context > 3 * expected


def test_a_sample_is_announced_and_counts_still_use_everyone(people, rng, monkeypatch):
    monkeypatch.setattr(cohort, "MOST_ROWS", (2000, 2000))
    women = people.sex == "F"
    hired = rng.random(ROWS) < 0.7 - 0.3 * women
    result = audit(people.assign(y=np.where(hired, "yes", "no")))
    members = result[FINDINGS].findings[0].members
    assert (members.people, members.favourable) == (women.sum(), (hired & women).sum())
    assert any("random 2,000 of the 5,000" in each.message for each in result.notices)


def test_a_handful_of_people_gives_no_finding_and_no_figure():
    output = search(pd.DataFrame({"sex": list("FFFMMM")}), np.array([0, 0, 0, 1, 1, 1]))
    assert not output.findings and not output.decomposition
    assert [limit.overall for limit in output.detectable] == [None, None]


def test_beside_a_column_that_settles_the_decision_no_other_is_named(people, rng):
    people["priors"] = rng.poisson(1 + 2 * (people.sex == "M"))
    people["band"] = np.minimum(people.priors + rng.integers(6, size=ROWS), 9)
    (finding,) = search(people, people.band < 5).findings
    assert finding.through == ("band",)


def test_a_gap_that_falls_to_zero_within_strata_is_no_paradox():
    cells = [
        *(("F", "hard", "yes", 202), ("F", "hard", "no", 598), ("M", "hard", "yes", 50)),
        *(("M", "hard", "no", 150), ("F", "easy", "yes", 151), ("F", "easy", "no", 49)),
        *(("M", "easy", "yes", 600), ("M", "easy", "no", 200)),
    ]
    frame = pd.DataFrame(cells, columns=["sex", "course", "y", "n"])
    assert not audit(frame, count="n")[FINDINGS].simpson


def test_a_handful_is_compared_with_a_billion():
    frame = pd.DataFrame(
        {"sex": list("aabb"), "hired": ["yes", "no"] * 2, "n": [200_000_000, 800_000_000, 29, 1]}
    )
    choices = {"decision": "hired", "favourable": ["yes"], "protected": ["sex"]}
    result = fairdesk.audit(frame, **choices, count="n", only=["findings"])
    assert [finding.kind for finding in result[FINDINGS].findings] == ["direct"]
