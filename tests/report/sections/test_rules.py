from dataclasses import replace

import numpy as np

import fairdesk
from fairdesk.engine.methods.rules import RULE_LIST
from fairdesk.report.blocks import Paragraph, Table
from fairdesk.report.document.abridging import abridge
from fairdesk.report.sections.rules import LEADING_ROWS, SECTIONS, rule_list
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
    details = [rule_list.rule_details(result, p) for p in range(len(result[RULE_LIST].rules))]
    texts = [block.text for blocks in details for block in blocks if isinstance(block, Paragraph)]
    assert any("Not confirmed" in text for text in texts)
    assert not any("Confirmed" in text for text in texts)


def test_a_justified_column_is_not_held_up_as_the_example():
    settings = {"obscuring.columns": "race"}
    result = fairdesk.audit(applicants(3000), **HIRING, only=["expansion"], settings=settings)
    assert "Where district is north," in SECTION.summary(result)[0].text
    accepted = replace(result, plan=result.plan.with_role("district", "justified"))
    assert "Where district is north," not in SECTION.summary(accepted)[0].text
