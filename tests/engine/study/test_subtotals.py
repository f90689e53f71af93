import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.plan.questions import Unanswered

CELLS = pd.DataFrame(
    [
        (site, sex, job, 7 + 11 * i + 5 * j + 40 * k)
        for i, site in enumerate(["East", "North", "West"])
        for j, sex in enumerate("FM")
        for k, job in enumerate(["Manager", "Staff"])
    ],
    columns=["site", "sex", "job", "n"],
)


def with_totals(frame, over, label):
    kept = [name for name in ("site", "sex", "job") if name != over]
    totals = frame.groupby(kept, as_index=False).n.sum().assign(**{over: label})
    return pd.concat([frame, totals])


def audited(frame, **more):
    choices = {"decision": "job", "favourable": "Manager", "protected": "sex", "count": "n"}
    return fairdesk.audit(frame, **choices, only="rates", **more)


@pytest.mark.parametrize("over", ["site", "sex", "job"])
@pytest.mark.parametrize("label", ["Totals", "Insgesamt", "Grand total", "All", "All staff"])
def test_rows_that_add_up_others_are_left_out_and_counted(over, label):
    result = audited(with_totals(CELLS, over, label))
    assert result.to_dict()["rates"] == audited(CELLS).to_dict()["rates"]
    assert f'"{over}" marks the row as a total' in result.study.ledger.left_out[0].reason


def test_totals_on_every_side_are_left_out():
    frame = with_totals(
        with_totals(with_totals(CELLS, "job", "All"), "sex", "Both"), "site", "Total"
    )
    assert audited(frame).study.ledger.people == CELLS.n.sum()


@pytest.mark.parametrize("label", ["Company", "", "99"])
def test_a_sum_under_another_label_gets_a_question(label):
    cells = CELLS.replace({"East": "1", "North": "2", "West": "3"}) if label == "99" else CELLS
    frame = with_totals(cells, "site", label)
    with pytest.raises(Unanswered, match="counted twice") as asked:
        audited(frame)
    people = [
        audited(frame, edits=a.edits).study.ledger.people for a in asked.value.question.answers
    ]
    assert people == [CELLS.n.sum(), 2 * CELLS.n.sum()]


def test_a_total_too_small_to_be_the_sum_of_the_rest_gets_a_question():
    frame = CELLS.replace("East", "Total")
    with pytest.raises(Unanswered) as asked:
        audited(frame)
    people = [
        audited(frame, edits=a.edits).study.ledger.people for a in asked.value.question.answers
    ]
    assert people == [CELLS.n[CELLS.site != "East"].sum(), CELLS.n.sum()]


def test_a_filter_on_the_totals_audits_them():
    result = audited(with_totals(CELLS, "site", "Total"), where={"site": "Total"})
    assert result.study.ledger.people == CELLS.n.sum()


def test_a_value_that_only_sounds_like_a_total_stays():
    assert audited(CELLS.replace("East", "All Saints")).study.ledger.people == CELLS.n.sum()
