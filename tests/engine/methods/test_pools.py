import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.methods.pools import AGE_CUTS, POOLS
from fairdesk.engine.methods.pools.what_if import with_reversed
from fairdesk.engine.progress import Progress
from fairdesk.jobs import layoffs
from fairdesk.report.sections.answer import story
from fairdesk.report.sections.answer.advice import next_steps

LIST = {"job": "layoffs", "decision": "On the list", "protected": ["Age", "Sex"], "pools": "Unit"}


def pools(table, **choices):
    return fairdesk.audit(table, only="pools", **choices).to_dict()["pools"]


def staff():
    header, *rows = layoffs._staff()
    return pd.DataFrame(rows, columns=header)


def test_gastwirths_professions(data):
    choices = {"decision": "hire", "favourable": "hired", "protected": "race", "count": "count"}
    [black] = pools(data / "gastwirth_pools.csv", pools="profession", **choices)
    figures = [black[key] for key in ("observed", "expected", "expected_ignoring_pools", "z")]
    assert figures == pytest.approx([306, 551.395, 448.21, -12.076], abs=1e-3)


def test_berkeley_by_department(data):
    choices = {"decision": "Admit", "favourable": "Admitted", "protected": "Gender"}
    [women] = pools(data / "berkeley_counts.csv", pools="Dept", count="Freq", **choices)
    assert women["p"] == pytest.approx(0.2278, abs=1e-4)


def test_jury_strikes_by_trial(data):
    jurors = pd.read_csv(data / "jury_strikes.csv")
    jurors = jurors[jurors.strike_eligibility.str.contains("State", na=False)]
    table = jurors[["race", "trial"]].assign(kept=jurors.struck_by != "Struck by the state")
    found = pools(table, decision="kept", favourable="True", protected="race", pools="trial")
    [black] = [each for each in found if each["group"] == {"race": "Black"}]
    struck = [black["n"] - black[key] for key in ("observed", "expected")]
    assert [*struck, black["sd"]] == pytest.approx([902, 487.168, 13.8436], abs=1e-3)
    assert (black["informative"], black["pools"]) == (207, 225)


def test_the_layoff_list_at_each_age(data):
    choices = {"job": "layoffs", "decision": "Selected for RIF", "protected": "Age"}
    result = fairdesk.audit(data / "made_up_layoff.csv", only=["answer", "age_cuts"], **choices)
    cuts = result.to_dict()["age_cuts"]
    assert [each["age"] for each in cuts] == [40, 45, 50, 55, 60]
    assert (cuts[0]["n"], cuts[0]["n"] - cuts[0]["observed"]) == (112, 20)
    assert (cuts[0]["p"], cuts[0]["one_sided_p"]) == pytest.approx((0.0736, 0.0364), abs=1e-4)
    assert cuts[0]["p"] < cuts[0]["corrected_p"] < 5 * cuts[0]["p"]
    assert not any("More data" in each for each in next_steps(story(result).lead))


def test_a_what_if_gives_what_an_audit_of_the_changed_list_would():
    table, only = staff(), ["pools", "age_cuts"]
    result = fairdesk.audit(table, only=only, **LIST)
    moved = list(range(0, 60, 3))
    table.loc[moved, "On the list"] = table["On the list"].map({"Yes": "No", "No": "Yes"})
    again = fairdesk.audit(table, only=only, **LIST)
    what_if = with_reversed(result.study, result.plan, moved, Progress())
    assert what_if == (again[POOLS], again[AGE_CUTS]) != (result[POOLS], result[AGE_CUTS])


def test_repeating_every_person_makes_nothing_surer():
    table = staff()
    once, thrice = (pools(each, **LIST)[0] for each in (table, pd.concat([table] * 3)))
    assert thrice["observed"] == 3 * once["observed"]
    assert thrice["p"] > once["p"] and thrice["one_sided_p"] is None
