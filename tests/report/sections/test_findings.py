from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.plan.reporting import Reporting
from fairdesk.report.blocks import BarChart, Heading, Paragraph
from fairdesk.report.numbers import spell
from fairdesk.report.sections.findings import SECTIONS, finding_key, finding_sentence
from fairdesk.report.sections.findings.detail import opening
from tests.tables import HIRING, PAY, applicants

(SECTION,) = SECTIONS


def text(blocks):
    return "\n".join(each.text for each in blocks if isinstance(each, Paragraph | Heading))


def of_kind(result, kind):
    return next(each for each in result[FINDINGS].findings if each.kind == kind)


@pytest.fixture(scope="module")
def result():
    return fairdesk.audit(applicants(3000), **HIRING, only=["findings"])


def test_a_direct_finding_says_who_and_gives_the_files_own_rate(result):
    frame = applicants(3000)
    rate = (frame.hired[frame.sex == "female"] == "yes").mean()
    assert finding_sentence(of_kind(result, "direct"), result.study).startswith(
        f"People whose sex is female fared worse than comparable people: {rate:.1%} had"
    )


def test_every_finding_has_a_chart_and_a_direct_one_its_e_value(result):
    blocks = SECTION.build(result)
    assert sum(isinstance(each, BarChart) for each in blocks) == len(result[FINDINGS].findings)
    assert "This figure is the E-value" in text(blocks)


def test_the_summary_asks_about_an_unreviewed_proxy_only(result):
    assert "Is district a fair basis" in text(SECTION.summary(result))
    marked = fairdesk.audit(applicants(3000), **HIRING, suspect=["district"], only=["findings"])
    assert "through district" in text(SECTION.summary(marked))
    assert "Is district a fair basis" not in text(SECTION.summary(marked))


def test_the_summary_puts_the_parts_of_one_groups_gap_side_by_side():
    frame = applicants(3000)
    frame["race"] = np.where(frame.race == "B", "B", "A")
    frame.loc[frame.index[frame.race == "B"][::3], "hired"] = "no"
    result = fairdesk.audit(frame, **HIRING, only=["findings"])
    rates = (frame.hired == "yes").groupby(frame.race).mean()
    [told] = (each.text for each in SECTION.summary(result) if "Of people whose race" in each.text)
    assert f"a gap of {spell(rates['A'] - rates['B'], 'points')}" in told
    assert told.index("a direct gap") < told.index("runs through district")


def test_an_unresolved_gap_gives_its_parts_without_claiming_them(result):
    finding = replace(of_kind(result, "proxy"), kind="unresolved")
    [split] = (each for each in result[FINDINGS].decomposition if each.group == finding.group)
    told = text(opening(finding, result))
    assert spell(split.proxy.value, "points") in told and "No part is sure enough" in told


def test_a_key_follows_kind_group_and_context_but_not_their_order_or_figures(result):
    context = (Condition("grade", ">", 2.0), Condition("shift", "==", "day"))
    group = (("sex", "female"), ("race", "B"))
    finding = replace(of_kind(result, "direct"), group=group, context=context)
    again = replace(finding, group=group[::-1], context=context[::-1], p=0.04)
    assert finding_key(finding) == finding_key(again)
    others = (replace(finding, kind="proxy"), replace(finding, context=context[:1]))
    assert finding_key(finding) not in map(finding_key, others)


def test_a_note_is_printed_under_its_own_finding(result):
    notes = Reporting().with_note(finding_key(result[FINDINGS].findings[0]), "Ask payroll")
    written = text(SECTION.build(replace(result, plan=replace(result.plan, reporting=notes))))
    assert written.index("\n1. ") < written.index("Ask payroll") < written.index("\n2. ")


def test_pay_is_told_in_its_own_units():
    result = fairdesk.audit(applicants(1500, decision="pay"), **PAY, only=["findings"])
    finding = of_kind(result, "direct")
    mean = spell(finding.members.level.value, "amount")
    assert f"their pay averaged {mean}" in finding_sentence(finding, result.study)
    assert "points" not in text(SECTION.summary(result))


def test_nothing_found_says_how_large_a_gap_could_be_missed():
    frame = pd.DataFrame({"sex": np.repeat(["f", "m"], 200), "hired": ["yes", "no"] * 200})
    result = fairdesk.audit(
        frame, decision="hired", favourable="yes", protected="sex", only=["findings"]
    )
    (verdict,) = SECTION.summary(result)
    assert verdict.text.startswith("Nothing found")
    assert "smaller than about 17." in verdict.text
