"""No text from a row reaches a report, and no line shaped like a row goes uncounted."""

import io
import json
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

from fairdesk.engine.audit import Auditor
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import SetType
from fairdesk.engine.plan.reporting import Reporting
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import make_table, read_source, write_source
from fairdesk.report.document.appendix import ledger
from tests.engine.table.reading import lines, said, source_of, table_of

NAMES = ["name", "sex", "team", "years", "pay"]
STAFF = [
    [f"Staff {i}", ["Female", "Male"][i % 2], ["Lab", "Ops", "IT"][i % 3], str(i % 9), f"{i}0{i}"]
    for i in range(30, 70)
]
TEXT = lines([NAMES, *STAFF])
PLAN = Plan(decision="pay", better="higher", protected=("sex",), only=("rates",))


def audited(table, individuals=False):
    plan = replace(PLAN, reporting=Reporting(individuals=individuals))
    return Auditor(table).run(plan, Progress())


@pytest.mark.parametrize(
    "last",
    [
        "Page, Ada,Male,Lab,8,44985",
        "Source, Ada,Male,Lab,8,44985",
        "#4 Ada,Male,Lab,8",
        "Note: Ada,Male,Lab,8,44985",
        "Sum,Male,Lab,,44985",
        "\nAda Quill,Female,,,",
    ],
)
def test_a_last_line_shaped_like_a_row_is_counted(last):
    assert audited(table_of(f"{TEXT}{last}\n")).study.ledger.read == len(STAFF) + 1


def test_a_row_above_the_names_is_counted_as_left_out():
    account = audited(table_of(f"Ada Quill,Male,Lab,8,44985\n{TEXT}", header_row=2)).study.ledger
    assert (account.read, account.used) == (len(STAFF) + 1, len(STAFF))


@pytest.mark.parametrize(
    ("text", "edits"),
    [
        (f"Report on Quill\n\n{TEXT}", ()),
        (f"{TEXT}Note: Quill earns 44985\n", ()),
        (TEXT.replace("Staff 40", "# Quill is away\nStaff 40"), ()),
        (f"{TEXT}Quill total,,,,44985\n", ()),
        (TEXT.replace("Staff 40", "Ada Quill").replace("Staff 41", "ada QUILL"), ()),
        (f"{TEXT}Staff 1,Male,Lab,ask Quill,4000\n", ()),
        (f"{TEXT}Staff 1,Male,Lab,3,Quill is ill\n", (SetType("pay", "number"),)),
        (f"{TEXT}Staff 1,Male,A Quill,3,4000\nStaff 2,Male,A-Quill,3,4000\n", ()),
    ],
)
def test_only_the_analyst_sees_quoted_text_unless_individuals_are_ticked(text, edits):
    table = table_of(text, *edits)
    result = audited(table)
    assert "Quill" in said(table)
    assert "Quill" not in repr(ledger(result)) + result.to_json()
    assert "Quill" in repr(ledger(audited(table, individuals=True)))


def test_a_table_stored_with_the_quotation_in_its_fact_does_not_leak():
    source, stream, old = source_of(f"{TEXT}Note: Quill\n"), io.BytesIO(), io.BytesIO()
    write_source(source, stream)
    stored = pq.read_table(stream)
    content = json.loads(stored.schema.metadata[b"fairdesk"]) | {"version": 1}
    for notice in content["source"]["notices"]:
        notice["fact"] = notice.pop("verbatim")
    pq.write_table(stored.replace_schema_metadata({"fairdesk": json.dumps(content)}), old)
    table = make_table(read_source(old), (), Progress())
    assert table.notices == source.notices
    assert "Quill" not in repr(ledger(audited(table)))
