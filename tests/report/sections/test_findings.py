from dataclasses import replace

import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.plan.reporting import Reporting
from fairdesk.report.blocks import BarChart, Heading, Paragraph, Table
from fairdesk.report.messages import Vocabulary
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


def test_every_finding_has_a_chart_and_a_direct_one_its_e_value(result):
    blocks = SECTION.build(result)
    assert sum(isinstance(each, BarChart) for each in blocks) == len(result[FINDINGS].findings)
    assert "is called the E-value" in text(blocks)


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


def test_a_direct_finding_names_both_sides_and_gives_the_files_own_rates(result):
    frame = applicants(3000)
    women, men = (frame.hired == "yes").groupby(frame.sex).mean()
    assert finding_sentence(of_kind(result, "direct"), Vocabulary.of(result)).startswith(
        f"Of women, {women:.1%} were hired, against {men:.1%} of men."
    )


def test_an_unresolved_gap_claims_no_cause(result):
    told = text(opening(replace(of_kind(result, "proxy"), kind="unresolved"), result))
    assert "cannot show how it arises" in told and "district" not in told


def test_the_parts_of_each_gap_add_up_as_printed(result):
    [table] = (b for b in SECTION.build(result) if isinstance(b, Table) and "split" in b.title)
    for row in table.rows:
        whole, *parts = (float(str(c).split()[0].replace("−", "-")) for c in row.cells[2:])
        assert whole == pytest.approx(sum(parts))


def test_pay_is_told_in_its_own_units():
    result = fairdesk.audit(applicants(1500, decision="pay"), **PAY, only=["findings"])
    finding = of_kind(result, "direct")
    mean = spell(finding.members.level.value, "amount")
    assert f"Average pay was {mean} for women" in finding_sentence(finding, Vocabulary.of(result))
    assert "points" not in text(SECTION.build(result))


def searched(hired):
    frame = pd.DataFrame({"sex": ["f", "m"] * (len(hired) // 2), "hired": hired})
    choices = {"decision": "hired", "favourable": "yes", "protected": "sex"}
    return text(SECTION.build(fairdesk.audit(frame, **choices, only=["findings"])))


def test_a_search_without_findings_clears_nobody():
    told = searched(["yes", "yes", "no", "no"] * 100)
    assert "clears nobody" in told and "nothing found" not in told.lower()


def test_too_few_good_outcomes_are_named_as_the_cause():
    assert "Too few people were hired" in searched(["yes"] * 2 + ["no"] * 4998)
