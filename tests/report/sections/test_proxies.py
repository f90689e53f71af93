import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.methods.proxies import INFLUENCE
from fairdesk.report.blocks import BarChart, Paragraph
from fairdesk.report.sections import proxies, rule_measures
from tests.tables import HIRING, PAY, applicants

STAGES = ["influence", "proxies", "rule_measures"]


def words(frame, choices=HIRING):
    result = fairdesk.audit(frame, **choices, only=STAGES)
    blocks = [*proxies.SECTIONS[0].build(result), *rule_measures.SECTIONS[0].build(result)]
    return " ".join(block.text for block in blocks if isinstance(block, Paragraph)), blocks


def test_the_answer_names_the_stand_in_and_says_that_the_decision_leans_on_it():
    text, blocks = words(applicants(4000))
    assert "One column stands in for race: district. The decision leans on district, and" in text
    assert "No single column gives sex away." in text
    [spread] = [b for b in blocks if isinstance(b, BarChart) and b.title.startswith("district by")]
    assert all(bar.people and bar.families for bar in spread.bars)


def test_a_stand_in_that_the_decision_ignores_is_not_blamed():
    frame = applicants(3000)
    frame["hired"] = frame.grade.astype(int).gt(3).map({True: "yes", False: "no"})
    text, _ = words(frame, HIRING | {"keep": ["grade"]})
    assert "district. The decision could not be shown to lean on it." in text


@pytest.mark.parametrize(
    ("frame", "choices", "said"),
    [
        (applicants(12), HIRING, "too small to tell"),
        (applicants(300)[["sex", "race", "hired"]], HIRING, "no other column"),
        (applicants(300, decision="pay"), PAY, "in the upper or the lower half"),
    ],
)
def test_what_cannot_be_said_is_explained(frame, choices, said):
    assert said in words(frame, choices)[0]


def small_pay_gap(rows=300):
    """Pay follows the level, which the job title nearly repeats. Women get 3% less."""
    rng = np.random.default_rng(0)
    level, women = rng.integers(0, 4, rows), rng.random(rows) < 0.4
    pay = 4000 * 1.4**level * (1 - 0.03 * women) * rng.lognormal(0, 0.02, rows)
    title = np.where(rng.random(rows) < 0.9, level, rng.integers(0, 4, rows))
    columns = {"level": level, "title": [f"job {each}" for each in title], "pay": pay.round()}
    frame = pd.DataFrame({"sex": np.where(women, "female", "male"), **columns})
    choices = {"decision": "pay", "better": "higher", "protected": ["sex"], "justified": ["level"]}
    return fairdesk.audit(frame, **choices, only=[*STAGES, "answer"])


def test_a_column_with_influence_is_never_said_to_have_no_hold_on_the_decision():
    result = small_pay_gap()
    entry = result[INFLUENCE].entry("title")
    assert entry.loss.accuracy_loss and not entry.direct.established
    leans = {row.cells[0]: row.cells[2] for row in proxies.stand_in_table(result, "sex").rows}
    assert leans["title"] == "Yes, or on columns that say the same"


def test_an_influence_too_small_to_see_leaves_the_answers_gap_standing():
    result = small_pay_gap()
    assert not result[INFLUENCE].of("sex")
    text = proxies.hiding_paragraph(result, "sex").text
    assert "does not measure a gap" in text and "the Answer finds for women stands" in text
