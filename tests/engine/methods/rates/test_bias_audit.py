from dataclasses import replace

import pandas as pd
import pytest

import fairdesk
from fairdesk.report.blocks import Paragraph, Table
from fairdesk.report.document import assemble
from fairdesk.report.sections.layouts import LOCAL_LAW_144


def audited(rows, protected, **settings):
    """Each row is the protected values, how many were hired, and how many applied."""
    people = [
        ("FM"[n % 2], *values, "yes" if n < hired else "no")
        for *values, hired, applied in rows
        for n in range(applied)
    ]
    return fairdesk.audit(
        pd.DataFrame(people, columns=["sex", *protected, "hired"]),
        decision="hired",
        favourable="yes",
        protected=["sex", *protected],
        only=["rates", "bias_audit"],
        settings={f"layouts.{name}": value for name, value in settings.items()},
    )


def ratios(result):
    categories = result.to_dict()["bias_audit"]["race"]["categories"]
    return {next(iter(each["group"].values())): each["impact_ratio"] for each in categories}


def words(result):
    blocks = LOCAL_LAW_144.build(result)
    texts = [block.text for block in blocks if isinstance(block, Paragraph)]
    return " ".join(texts + [block.note for block in blocks if isinstance(block, Table)])


@pytest.mark.parametrize(
    ("column", "yes", "no"),
    [("Ethnicity", "Hispanic or Latino", "Not Hispanic or Latino"), ("is_hispanic", "Y", "N")],
)
def test_race_and_ethnicity_are_combined_with_hispanic_first(column, yes, no):
    rows = [
        (no, "White", 50, 100),
        (no, "Black", 10, 50),
        (yes, "Black", 12, 20),
        (yes, "I don't wish to answer", 4, 20),
        (no, "I don't wish to answer", 6, 6),
        ("Decline to answer", "White", 8, 8),
    ]
    result = audited(rows, [column, "Race"])
    assert ratios(result) == {"White": 1, "Black": 0.4, "Hispanic or Latino": 0.8}
    content = result.to_dict()["bias_audit"]
    assert content["race"]["unknown"] == 14
    assert len(content["intersection"]["categories"]) == 6
    assert "are combined as on the EEO-1 form" in words(result)


def test_a_small_category_counts_in_full_unless_the_auditor_gives_a_reason():
    rows = [("White", 200, 400), ("Black", 90, 200), ("Pacific Islander", 9, 10)]
    assert ratios(audited(rows, ["race"])) == {"White": 5 / 9, "Black": 0.5, "Pacific Islander": 1}
    result = audited(rows, ["race"], exclusion_reason="Ten are too few.")
    assert ratios(result) == {"White": 1, "Black": 0.9, "Pacific Islander": None}
    small = result.to_dict()["bias_audit"]["race"]["categories"][1]
    assert (small["excluded"], small["n"], small["rate"]) == (True, 10, 0.9)
    assert "for this reason: Ten are too few." in words(result)


def test_the_summary_names_what_must_still_be_published():
    rows = [("White", 20, 40), ("Black", 9, 20)]
    given = {"audit_date": "3 May 2025", "data_source": "Our records", "data_explanation": "2024"}
    text = words(audited(rows, ["race"], **given))
    assert "Date of the audit: 3 May 2025" in text
    assert "also asks for: the tool's distribution date." in text
    assert "not ready" not in words(audited(rows, ["race"], distribution_date="2023", **given))


def test_a_report_does_not_give_a_small_group_away_through_the_combined_categories():
    rows = [("no", "White", 50, 101), ("no", "Black", 20, 61), ("yes", "White", 9, 41)]
    result = audited([*rows, ("yes", "Black", 1, 2)], ["hispanic", "race"])
    reporting = result.plan.reporting.with_section("bias_audit", True)
    result = replace(result, plan=replace(result.plan, reporting=reporting))
    parts = assemble(result, fairdesk.Progress()).parts
    tables = [block for part in parts for block in part.blocks if isinstance(block, Table)]
    shown = {getattr(row.cells[1], "value", None) for table in tables for row in table.rows}
    # All Black people less those who are not Hispanic would be the two.
    assert 63 in shown and 61 not in shown
