import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.conditions import Condition
from tests.tables import HIRING, PAY, applicants


def study_of(frame, choices=HIRING, **more):
    return fairdesk.audit(frame, **choices | more, only=["rates"]).study


def test_every_row_is_used_or_left_out_for_a_reason():
    frame = applicants(200).assign(n=["2"] * 196 + ["0", "0", "", "3"])
    frame.loc[:9, "hired"] = ""
    study = study_of(frame, count="n", where={"race": ["A", "B"]})
    kept = frame[frame.race != "C"]
    used = kept[(kept.hired != "") & ~kept.n.isin(["0", ""])]
    ledger = study.ledger
    assert (ledger.read, ledger.used) == (200, len(used))
    assert ledger.people == study.people == used.n.astype(int).sum() == study.table_counts().sum()
    assert sum(entry.count for entry in ledger.left_out) == 200 - len(used)
    blank = kept[kept.hired == ""]
    by_group = dict(ledger.left_out[-1].by_group)
    assert by_group[(("sex", "female"),)] == (blank.sex == "female").sum()


def test_a_mask_leads_back_to_the_rows_of_the_file():
    frame = applicants(300)
    study = study_of(frame)
    mask = study.mask([Condition("grade", ">", 4.0)], group=(("sex", "female"),))
    expected = np.flatnonzero((frame.grade.astype(int) > 4) & (frame.sex == "female"))
    assert study.table_rows(mask).tolist() == expected.tolist()
    assert study.counts[mask].sum() == len(expected)


def test_the_reference_is_the_largest_group_treated_at_least_as_well_as_average():
    rates = {"big but worse": (50, 10), "large": (30, 20), "tiny and best": (4, 4), "": (60, 50)}
    rows = [
        (race, "yes" if i < good else "no") for race, (n, good) in rates.items() for i in range(n)
    ]
    [race] = study_of(pd.DataFrame(rows, columns=["race", "hired"]), protected=["race"]).groupings
    assert race.labels[race.default_reference] == "large"
    assert [race.labels[code] for code in race.unknown] == ["Unknown"]


def test_with_lower_better_the_reference_is_a_group_that_pays_less():
    [sex, _] = study_of(applicants(decision="pay"), PAY, better="lower").groupings
    assert sex.labels[sex.default_reference] == "female"


def test_age_splits_at_forty_unless_the_analyst_sets_bands():
    frame = applicants(300).assign(age=np.random.default_rng(0).integers(18, 66, 300))
    study = study_of(frame, protected=["age"])
    assert study.groupings[0].labels == ("under 40", "40 and over")
    assert study.counts[study.mask(group=(("age", "under 40"),))].sum() == (frame.age < 40).sum()
    banded = study_of(frame, protected=["age"], bands={"age": [50, 30]}).groupings[0]
    assert banded.labels == ("under 30", "30 to under 50", "50 and over")


def test_a_recoding_of_the_decision_is_ignored_unless_kept():
    frame = applicants(200)
    frame["rejected"] = frame.hired.map({"yes": "0", "no": "1"})
    study = study_of(frame)
    assert "rejected" not in [column.name for column in study.columns]
    assert [(n.column, n.offer) for n in study.notices] == [("rejected", "keep")]
    assert study_of(frame, keep=["rejected"]).column("rejected").labels == ("0", "1")


def test_a_score_that_settles_the_decision_stays_in_with_a_warning():
    frame = applicants(200).assign(score=np.random.default_rng(0).normal(70, 9, 200).round(3))
    frame["hired"] = np.where(frame.score >= 70, "yes", "no")
    study = study_of(frame)
    assert study.column("score").ordered
    assert [(n.column, n.offer) for n in study.notices] == [("score", "ignore")]


def test_a_favourable_value_matches_however_the_number_is_spelled():
    frame = applicants(100)
    frame["hired"] = frame.hired.map({"yes": "0.0", "no": "1.0"})
    study = study_of(frame, favourable=[0])
    assert study.counts @ study.outcome.y == (frame.hired == "0.0").sum()


@pytest.mark.parametrize(
    ("change", "choices", "cause"),
    [
        ({"hired": "yes"}, {}, 'decision "hired" has only one value'),
        ({"sex": "male"}, {}, 'column "sex" has only one value'),
        ({"race": [f"r{i % 150}" for i in range(300)]}, {}, "150 different values"),
        ({}, {"decision": "hierd"}, 'Did you mean "hired"'),
        ({}, {"favourable": ["yess"]}, 'Did you mean "yes"'),
        ({}, {"favourable": ["yes", "no"]}, "Every value"),
        ({}, {"favourable": None}, "what a good outcome is"),
        ({}, {"favourable": None, "better": "higher"}, "does not hold numbers"),
        ({}, {"protected": []}, "protected column"),
        ({}, {"reference": {"sex": "mael"}}, 'Did you mean "male"'),
        ({}, {"where": {"shift": "nite"}}, 'no value "nite"'),
        ({}, {"ignore": ["sex"]}, "both protected and ignored"),
        ({}, {"order": [["grde"]]}, 'Did you mean "grade"'),
        ({"n": [1.5, 2, 3] * 100}, {"count": "n"}, "whole number"),
        ({}, {"count": "shift"}, "holds text"),
        ({}, {"settings": {"rules.beem": 3}}, 'Did you mean "rules.beam"'),
        ({}, {"settings": {"rules.beam": 0}}, "must be a whole number from 1"),
        ({}, {"protectd": ["sex"]}, 'Did you mean "protected"'),
    ],
)
def test_a_bad_choice_is_refused_with_its_cause(change, choices, cause):
    with pytest.raises(fairdesk.InputError, match=cause):
        study_of(applicants(300).assign(**change), **choices)
