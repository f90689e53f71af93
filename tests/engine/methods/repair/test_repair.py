import itertools
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.cli import main
from fairdesk.engine.methods.repair import REPAIR
from fairdesk.engine.methods.repair.what_if import LABEL
from fairdesk.engine.progress import Progress
from fairdesk.report.what_if import save_what_if
from tests.engine.methods.effects.audits import admissions, audited, counts, effect
from tests.tables import HIRING, PAY, applicants, write_csv

BY_SEX = HIRING | {"protected": ["sex"], "reference": {"sex": "male"}}


def repaired(frame, **settings):
    chosen = {f"repair.{name}": value for name, value in settings.items()}
    return audited(frame, "repair", ["dept"], chosen)[REPAIR]


def exported(result, folder):
    save_what_if(result, folder / "what-if.csv", Progress())
    return pd.read_csv(folder / "what-if.csv", dtype=str, keep_default_na=False)


def test_no_fewer_changes_bring_a_gap_within_the_target():
    rng = np.random.default_rng(0)
    for _ in range(25):
        women, men = rng.integers(5, 16, 2).tolist()
        ours, theirs = int(rng.integers(1, women)), int(rng.integers(1, men))
        fewest = min(
            abs(a - ours) + abs(b - theirs)
            for a, b in itertools.product(range(women + 1), range(men + 1))
            if abs(Fraction(b, men) - Fraction(a, women)) <= Fraction(1, 10)
        )
        frame = counts([("a", "f", women, ours / women), ("a", "m", men, theirs / men)])
        repair = repaired(frame, target="0.1")
        assert (repair.changed, repair.unmet) == (fewest, 0)


def test_several_groups_meet_at_the_cheapest_level():
    cells = [("a", "m", 100, 0.8), ("a", "f", 200, 0.5), ("a", "x", 200, 0.4)]
    repair = repaired(counts(cells))
    assert {each.after for each in repair.groups} == {0.5}
    assert repair.changed == 30 + 20


def test_the_smaller_group_moves_unless_no_decision_may_get_worse():
    def moves(**settings):
        groups = repaired(admissions("II"), **settings).groups
        return {each.label: (each.raised, each.lowered) for each in groups}

    assert moves() == {"f": (22, 0), "m": (0, 18)}
    assert moves(raise_only=True) == {"f": (22 + 72, 0), "m": (0, 0)}
    assert moves(target="tau") == {"f": (12, 0), "m": (0, 8)}


def test_gaps_within_the_target_need_no_change():
    assert repaired(admissions("I"), target="tau").changed == 0


def test_roundings_in_tiny_subpopulations_cancel():
    cells = [(f"d{i}", *cell) for i in range(200) for cell in (("f", 1, 0), ("m", 10, 0.3))]
    repair = repaired(counts(cells))
    assert (repair.changed, repair.unmet) == (60, 200)
    assert repair.after.comparisons[0].direct.partition.mean == pytest.approx(0)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"target": "none"}, 'from 0 to 1, or "tau"'), ({"column": "dept"}, "is not protected")],
)
def test_an_unusable_aim_is_refused(settings, message):
    with pytest.raises(fairdesk.InputError, match=message):
        repaired(admissions("I"), **settings)


def test_the_export_keeps_every_row_in_order_and_changes_only_decisions(tmp_path):
    frame = applicants(1500, missing=0.02)
    result = fairdesk.audit(frame, **BY_SEX, only=["repair"])
    repair, new = result[REPAIR], exported(result, tmp_path)
    assert set(new.pop("what_if")) == {LABEL}
    pd.testing.assert_frame_equal(new.drop(columns="hired"), frame.drop(columns="hired"))
    assert (new.hired != frame.hired).sum() == repair.changed > 0
    assert (new.hired == "").equals(frame.hired == "")
    settings = {"effects.partition": repair.partition}
    fresh = fairdesk.audit(tmp_path / "what-if.csv", **BY_SEX, only=["effects"], settings=settings)
    promised = repair.to_json()["after"][0]["direct"]["value"]
    assert fresh.to_dict()["effects"][0]["direct"]["value"] == pytest.approx(promised)
    assert abs(promised) < 0.01


def test_the_repair_is_the_same_for_any_row_order_and_for_counts():
    frame = applicants()
    merged = frame.groupby(list(frame.columns)).size().reset_index(name="n")
    found = [
        fairdesk.audit(table, **HIRING, only=["repair"], **more).to_dict()["repair"]
        for table, more in ((frame, {}), (frame[::-1], {}), (merged, {"count": "n"}))
    ]
    assert found[0] == found[1] == found[2]


def test_a_table_of_counts_stays_one(tmp_path):
    frame = admissions("II")
    new = exported(audited(frame, "repair"), tmp_path).astype({"n": int})
    assert len(new) == len(frame) + 2
    assert new.groupby(["dept", "sex"]).n.sum().equals(frame.groupby(["dept", "sex"]).n.sum())
    assert effect(new)["direct"]["value"] == pytest.approx(0)


def test_those_nearest_the_other_decision_change(tmp_path):
    rng = np.random.default_rng(1)
    woman, score = rng.random(4000) < 0.3, np.round(rng.random(4000), 3)
    ok = np.where(rng.random(4000) < 0.9 * score - 0.1 * woman, "yes", "no")
    frame = pd.DataFrame({"sex": np.where(woman, "f", "m"), "score": score, "ok": ok})
    raised = (exported(audited(frame, "repair"), tmp_path).ok == "yes") & (frame.ok == "no")
    refused = woman & (frame.ok == "no")
    within_quarter = frame.score.rank(pct=True) % 0.25
    assert within_quarter[raised].median() > within_quarter[refused].quantile(0.75)


@pytest.mark.parametrize("raise_only", [False, True])
def test_the_indirect_effect_can_go_too(raise_only):
    settings = {"repair.indirect": True, "repair.raise_only": raise_only}
    choices = HIRING | {"protected": ["race"], "suspect": ["district"], "reference": {"race": "A"}}
    repair = fairdesk.audit(applicants(6000), **choices, only=["repair"], settings=settings)[REPAIR]
    assert repair.before.comparison("race", "B").indirect.effect.value > 0.1
    for after in repair.after.comparisons:
        assert abs(after.indirect.effect.value) < 0.01
        assert abs(after.direct.weighted.gap.value) < 0.01
    assert any(each.lowered for each in repair.groups) is not raise_only


@pytest.mark.parametrize("better", ["higher", "lower"])
def test_a_numeric_decision_is_moved_by_amounts(tmp_path, better):
    frame = applicants(1500, decision="pay")
    choices = PAY | {"protected": ["sex"], "better": better, "reference": {"sex": "male"}}
    settings = {"repair.raise_only": True}
    result = fairdesk.audit(frame, **choices, only=["repair"], settings=settings)
    new = exported(result, tmp_path)
    rise = (new.pay.astype(float) - frame.pay.astype(float)) * (1 if better == "higher" else -1)
    assert rise.min() == 0 and rise.max() > 2000
    means = new.astype({"pay": float}).groupby([*result[REPAIR].partition, "sex"]).pay.mean()
    assert means.unstack().diff(axis=1).male.abs().max() < 0.01


def test_the_command_line_writes_the_table_and_never_over_the_source(tmp_path, capsys):
    source = write_csv(applicants(), tmp_path)
    content = source.read_bytes()
    given = ["audit", str(source), "--decision", "hired", "--favourable", "yes"]
    given += ["--protected", "sex", "--only", "effects", "--repair"]
    assert main([*given, str(tmp_path / "new.csv")]) == 0
    assert LABEL in (tmp_path / "new.csv").read_text("utf-8")
    assert main([*given, str(source)]) == 2
    assert "the file being audited" in capsys.readouterr().err
    assert source.read_bytes() == content


def dutch_afresh(data, folder, target, **settings):
    choices = {"decision": "occupation", "favourable": ["high"], "protected": ["sex"]}
    choices |= {"reference": {"sex": "male"}, "settings": settings | {"repair.target": target}}
    result = fairdesk.audit(data / "dutch_binary_age.csv", **choices, only=["repair"])
    save_what_if(result, folder / "new.csv", Progress())
    fresh = fairdesk.audit(folder / "new.csv", **choices, only=["effects"])
    return result.to_dict()["effects"][0], fresh.to_dict()["effects"][0]


def test_the_dutch_census_repaired_to_zero_has_no_direct_gap(data, tmp_path):
    before, after = dutch_afresh(data, tmp_path, "0")
    assert before["direct"]["value"] > 0.19
    assert abs(after["direct"]["value"]) < 0.01


def test_the_dutch_census_repaired_to_tau_fails_definition_1(data, tmp_path):
    before, after = dutch_afresh(data, tmp_path, "tau", **{"effects.partition": "age,edu_level"})
    assert before["strata"]["all_above_tau"] and not after["strata"]["all_above_tau"]
    assert after["strata"]["max"] == pytest.approx(0.05, abs=1e-3)
