import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import fairdesk
from fairdesk.engine.errors import InputError
from fairdesk.engine.progress import Progress
from fairdesk.report.document import assemble
from fairdesk.report.export import summary_text
from fairdesk.report.messages.text import Message, Name
from fairdesk.report.privacy.pieces import items_of, texts_of
from fairdesk.report.sections.cutoffs import SECTIONS

CHOICES = {
    **{"decision": "result", "favourable": "pass", "protected": "race", "score": "total"},
    **{"actual": {"later": "well"}, "reference": {"race": "White"}, "only": "cutoffs"},
}
PARTS = {"cutoffs.parts": ["oral", "written"]}


def candidates(rows=3000):
    """The written part marks one group down, and says less of ability than the oral."""
    rng = np.random.default_rng(3)
    black, ability = rng.random(rows) < 0.35, rng.normal(size=rows)
    oral = np.round(60 + 8 * ability + rng.normal(0, 5, rows))
    written = np.round(60 + 3 * ability - 10 * black + rng.normal(0, 9, rows))
    total = np.round(0.3 * oral + 0.7 * written, 1)
    return pd.DataFrame(
        {
            **{"race": np.where(black, "Black", "White"), "oral": oral, "written": written},
            **{"total": total, "result": np.where(total >= 58, "pass", "fail")},
            "later": np.where(ability + rng.normal(0, 0.7, rows) > 0, "well", "badly"),
        }
    )


def cutoffs(frame, **choices):
    return fairdesk.audit(frame, **CHOICES | choices).to_dict()["cutoffs"]


@pytest.mark.parametrize("sign", [1, -1])
def test_every_cut_and_auc_agree_with_a_plain_count(sign):
    frame = candidates(600).assign(weight=lambda each: 1 + each.index % 3)
    frame["total"] *= sign
    found = cutoffs(frame, weight="weight")
    assert (found["better"], found["agreement"]) == ("higher" if sign > 0 else "lower", 1)
    own = frame[frame.race == "Black"]
    well = own.later == "well"
    area = roc_auc_score(well, sign * own.total, sample_weight=own.weight)
    assert found["auc"][1]["value"] == pytest.approx(area)
    for cut in found["cuts"]:
        passed, black = (own.total >= cut["cut"]) == (sign > 0), cut["groups"][1]
        assert black["selected"] == passed.sum()
        assert black["rate"] == pytest.approx(np.average(passed, weights=own.weight))
        wronged = np.average(~passed[well], weights=own.weight[well])
        assert black["false_positive_rate"] == pytest.approx(wronged)


def test_the_order_of_rows_changes_nothing():
    frame = candidates(500)
    shuffled = frame.sample(frac=1, random_state=1)[frame.columns[::-1]]
    choices = {"settings": PARTS, "ignore": ["oral", "written", "total"]}
    assert cutoffs(shuffled, **choices) == cutoffs(frame, **choices)


def test_better_weights_are_found_and_confirmed():
    [search] = cutoffs(candidates(), settings=PARTS)["alternatives"]
    assert search["current"]["weights"] == [0.3, 0.7]
    assert search["verdict"] == "better"
    assert search["chosen"]["weights"][0] >= 0.6


def test_without_an_outcome_validity_is_unknown():
    result = fairdesk.audit(candidates(500), **CHOICES | {"actual": None}, settings=PARTS)
    [search] = result.to_dict()["cutoffs"]["alternatives"]
    assert (search["verdict"], search["chosen"]) == ("validity unknown", None)
    assert any("Validity is unknown" in getattr(b, "text", "") for b in SECTIONS[0].build(result))


def test_an_outcome_known_only_for_those_who_passed_gives_no_validity():
    frame = candidates(500)
    frame.loc[frame.result == "fail", "later"] = ""
    found = cutoffs(frame)
    assert (found["auc"], found["alternatives"][0]["verdict"]) == ([], "validity unknown")


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"score": "race"}, "does not hold numbers"),
        ({"settings": {"cutoffs.cut": 500}}, "puts everyone on one side"),
        ({"settings": {"cutoffs.top": 500}}, "everyone would get one"),
    ],
)
def test_a_score_that_cannot_be_cut_is_refused(choices, message):
    with pytest.raises(InputError, match=message):
        cutoffs(candidates(200), **choices)


def test_the_job_finds_the_score_and_its_parts_and_its_report_is_typed():
    choices = CHOICES | {"score": None, "job": "scores", "only": ["answer", "rates", "cutoffs"]}
    result = fairdesk.audit(candidates(), **choices)
    assert (result.plan.score, dict(result.plan.settings)) == (
        "total",
        {"cutoffs.parts": ("oral", "written")},
    )
    document = assemble(result, Progress(), in_full=True)
    assert "[withheld]" not in repr(document)
    plain = [
        text
        for block in SECTIONS[0].build(result)
        for item in (block, *items_of(block))
        for text in texts_of(item)
        if not isinstance(text, Message | Name) and any(map(str.isdigit, text))
    ]
    assert plain == []


def test_compas(data):
    choices = {"decision": "score_text", "job": "scores", "protected": "race"}
    result = fairdesk.audit(data / "compas.csv", **choices, only=["answer", "rates", "cutoffs"])
    areas = {each["group"]["race"]: each["value"] for each in result.to_dict()["cutoffs"]["auc"]}
    assert areas["African-American"] == pytest.approx(0.70425, abs=5e-6)
    assert areas["Caucasian"] == pytest.approx(0.69276, abs=5e-6)
    text = " ".join(summary_text(result).split())
    assert "not counted as reoffending within two years, 42.3% of African-American people" in text


def test_ricci(data):
    result = fairdesk.audit(
        data / "ricci.csv",
        **{"decision": "Class", "favourable": 1, "protected": "Race", "reference": {"Race": "W"}},
        **{"where": {"Position": "Lieutenant"}, "score": "Combine", "only": "cutoffs"},
        settings={"cutoffs.parts": "Written,Oral", "cutoffs.top": 10},
    )
    [search] = result.to_dict()["cutoffs"]["alternatives"]
    assert search["group"] == {"Race": "B"}
    assert (search["current"]["weights"], search["current"]["selected"][0]) == ([0.6, 0.4], 0)
    assert [o["selected"][0] for o in search["options"] if o["weights"] == [0.3, 0.7]] == [2]


def test_the_outcome_by_score_band_and_group_agrees_with_pandas():
    frame = candidates().assign(weight=lambda each: 1 + each.index % 3)
    frame["total"] = pd.qcut(frame.total, 6, labels=False) + 1
    frame.loc[frame.index % 11 == 0, "later"] = None
    known = frame.dropna().assign(bad=lambda each: (each.later == "badly") * each.weight)
    sums = known.groupby(["race", "total"]).agg(
        n=("bad", "size"), bad=("bad", "sum"), weight=("weight", "sum")
    )
    bands = cutoffs(frame, weight="weight")["bands"]
    assert len(bands) == len(sums) == 12
    for band in bands:
        own = sums.loc[band["group"]["race"], int(band["band"])]
        assert (band["n"], band["rate"]) == (own.n, pytest.approx(own.bad / own.weight))
