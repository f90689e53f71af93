from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.methods.expansion import EXPANSION
from fairdesk.engine.methods.rules import RULE_LIST
from fairdesk.report.blocks import ExpansionChart, Paragraph, Table
from fairdesk.report.charts import chart_svg
from fairdesk.report.document.abridging import abridge
from fairdesk.report.sections.rules import LEADING_ROWS, SECTIONS, expansion, leaning, rule_list
from tests.tables import HIRING, applicants

[SECTION] = SECTIONS


def tables(result):
    return {block.title: block for block in SECTION.build(result) if isinstance(block, Table)}


def test_the_section_holds_what_ran_and_nothing_else():
    result = fairdesk.audit(applicants(), **HIRING, only=["rule_scores"])
    assert set(tables(result)) >= {
        "Contexts, strongest first",
        "Rules in order",
        "Subgroups, strongest first",
        "Three scores",
        "Rules learned by merging",
        "Subgroups scored by relearning",
    }
    assert all(row.people is not None for table in tables(result).values() for row in table.rows)
    alone = replace(result, finished={"rule_list": result.finished["rule_list"]})
    assert set(tables(alone)) == {"Rules in order"}
    assert not SECTION.build(replace(result, finished={}))


def test_a_long_list_is_cut_and_says_so():
    settings = {"rules.min_covered": 3, "rules.significance": 1}
    result = fairdesk.audit(applicants(), **HIRING, only=["rule_list"], settings=settings)
    table = tables(result)["Rules in order"]
    [short] = abridge([table])
    assert len(table.rows) == len(result[RULE_LIST].rules) and len(short.rows) == LEADING_ROWS
    assert f"{LEADING_ROWS} of its {len(table.rows)} rows" in short.note


def test_the_summary_quotes_a_confirmed_context_truly():
    frame = applicants(3000)
    [summary] = SECTION.summary(fairdesk.audit(frame, **HIRING, only=["expansion"]))
    column, value = summary.text.partition("Where ")[2].partition(",")[0].split(" is ")
    refused = frame.hired[frame[column] == value] == "no"
    assert f"hired is no for {refused.mean():.1%} of {len(refused):,} people" in summary.text


def test_rules_fitted_to_noise_come_with_a_warning_and_no_accusation():
    frame = applicants(400)
    frame["hired"] = np.random.default_rng(0).permutation(frame.hired)
    result = fairdesk.audit(frame, **HIRING, only=["expansion"])
    assert rule_list.introduction(result)[-1].tone == "warning"
    assert "no context" in SECTION.summary(result)[0].text.lower()
    details = [expansion.workings(result, p) for p in range(len(result[RULE_LIST].rules))]
    texts = [block.text for blocks in details for block in blocks if isinstance(block, Paragraph)]
    assert any("is not confirmed" in text for text in texts)
    assert not any("is confirmed" in text for text in texts)


def test_a_justified_column_is_not_held_up_as_the_example():
    settings = {"obscuring.columns": "race"}
    result = fairdesk.audit(applicants(3000), **HIRING, only=["expansion"], settings=settings)
    assert "Where district is north," in SECTION.summary(result)[0].text
    accepted = replace(result, plan=result.plan.with_role("district", "justified"))
    assert "Where district is north," not in SECTION.summary(accepted)[0].text


@pytest.fixture(scope="module")
def hiring():
    frame = applicants(3000)
    return frame, fairdesk.audit(frame, **HIRING, only=["expansion"])


def test_rules_that_use_a_protected_column_rank_first_and_each_has_its_reason(hiring):
    _, result = hiring
    found = result[EXPANSION]
    reasons = [str(row.cells[1]) for row in leaning.leaning_table(result).rows]
    order = ["Uses sex itself", "district reveals race", "No sign of leaning"]
    assert [each for each in dict.fromkeys(reasons) if each in order] == order
    assert sorted(each.rule for each in found.ranking) == list(range(len(found.rules)))
    through = next(each for each in found.ranking if each.kind == "indirect")
    assert leaning.meaning(result, through).endswith("only because district reveals race.")


def test_the_drawn_expansion_starts_from_the_rules_true_rate(hiring):
    frame, result = hiring
    top = result[EXPANSION].ranking[0]
    expanded = result[EXPANSION].rules[top.rule]
    [chart] = [b for b in abridge(SECTION.build(result)) if isinstance(b, ExpansionChart)]
    fits = frame[result.study.table.mask(expanded.rule.conditions)]
    assert chart.bars[0].value == pytest.approx((fits.hired == "no").mean())
    assert chart.bars[0].value - chart.bars[-1].value == pytest.approx(top.fall)
    assert (
        all(chart.kept[0])
        and not any(chart.kept[-1])
        and expanded.without(top.crux).kept in chart.kept
    )
    drawn = chart_svg(chart)
    assert drawn.count(">EVENED OUT<") + drawn.count(">DROPPED<") == sum(
        kept.count(False) for kept in chart.kept
    )
    by_sex = {
        each.label: each.covered for each in top.groups if each.column == "sex" and each.covered
    }
    assert by_sex == fits.sex.value_counts().to_dict()


def test_a_rule_is_said_to_need_race_itself_only_if_dropping_race_alone_hurts():
    random, size = np.random.default_rng(0), 6000
    black = random.random(size) < 0.5
    north = random.random(size) < np.where(black, 0.8, 0.03)
    refused = random.random(size) < np.where(black, 0.9, 0.1) + 0.05 * north
    frame = pd.DataFrame(
        {
            "race": np.where(black, "B", "A"),
            "district": np.where(north, "north", "south"),
            "hired": np.where(refused, "no", "yes"),
        }
    )
    result = fairdesk.audit(
        frame, decision="hired", favourable="yes", protected="race", only=["expansion"]
    )
    found = result[EXPANSION]
    assert {"direct", "either"} <= {each.kind for each in found.ranking}
    for each in (each for each in found.ranking if each.kind in ("direct", "either")):
        expanded = found.rules[each.rule]
        dropped = expanded.without([c for c in expanded.rule.conditions if c.column == "race"])
        hurts = expanded.versions[0].quality - dropped.quality > found.epsilon
        sentence = leaning.meaning(result, each)
        assert ("uses race itself" in sentence) == hurts
        assert ("either directly or through district" in sentence) != hurts
