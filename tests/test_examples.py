"""Each example shows what its two lines promise."""

import functools

from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import make_table, source_from_text
from fairdesk.examples import EXAMPLES


@functools.cache
def audited(key):
    [example] = [each for each in EXAMPLES if each.key == key]
    source = source_from_text(example.csv(), key, example.plan.reading, Progress())
    result = Auditor(make_table(source, (), Progress())).run(example.plan)
    assert not result.failures
    return result.to_dict()


def test_direct_bonuses_harm_black_women():
    first = audited("bonus-direct")["findings"][0]
    assert (first["kind"], first["group"]) == ("direct", {"Race": "Black", "Gender": "Female"})


def test_indirect_bonuses_run_through_education():
    findings = audited("bonus-indirect")["findings"]
    assert {(each["kind"], each["through"][0]) for each in findings} == {("proxy", "Education")}


def test_the_loan_book_is_redlined_by_district():
    result = audited("redlining")
    assert [(each["kind"], each["group"], each["through"]) for each in result["findings"]] == [
        ("proxy", {"Race": "Black"}, ["District"])
    ]
    assert ["Race", "District"] in result["graph"]["arcs"]
    assert ["District", "Loan"] in result["graph"]["arcs"]


def test_berkeley_s_gap_is_explained_by_department():
    result = audited("berkeley")
    assert round(min(rate["impact_ratio"] for rate in result["rates"]), 3) == 0.682
    against_women = [each for each in result["findings"] if each["group"] == {"Sex": "Women"}]
    assert [(each["kind"], each["through"]) for each in against_women] == [
        ("explained", ["Department"])
    ]
