import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.progress import Progress
from fairdesk.report.blocks import Heading, Paragraph, Table
from fairdesk.report.document import assemble
from fairdesk.report.privacy.naming import fewest
from fairdesk.report.sections import individuals, layouts, rates

(RATES,) = rates.SECTIONS
US, NYC, EU = layouts.SECTIONS
STAGES = ["rates", "bias_audit", "pay_transparency", "individuals"]


def text_of(blocks):
    lines = []
    for block in blocks:
        if isinstance(block, Heading | Paragraph):
            lines.append(block.text)
        elif isinstance(block, Table):
            assert {len(row.cells) for row in block.rows} <= {len(block.header)}
            lines += [" | ".join(map(str, row.cells)) for row in block.rows]
    return "\n".join(lines)


def hiring(rows, only=("rates", "bias_audit")):
    frame = pd.DataFrame(rows, columns=["sex", "hired", "n"])
    choices = {"decision": "hired", "favourable": ["y"], "protected": ["sex"], "count": "n"}
    return fairdesk.audit(frame, only=only, **choices)


TEXTBOOK = [("F", "y", 12), ("F", "n", 28), ("M", "y", 48), ("M", "n", 32)]


def test_the_summary_gives_both_rates_and_the_ratio():
    lead, test = RATES.summary(hiring(TEXTBOOK))
    assert "Women were hired 0.50 times as often as men: 30.0% against 60.0%" in lead.text
    assert "strong evidence" in lead.text
    assert "men, at 60.0%" in test.text and "0.50, below the four-fifths mark" in test.text
    assert fewest(lead.text) == fewest(test.text) == 40


def test_a_flagged_ratio_is_never_rounded_up_to_the_mark():
    result = hiring([("F", "y", 399), ("F", "n", 601), ("M", "y", 500), ("M", "n", 500)])
    lead, test = RATES.summary(result)
    assert "0.798 times" in lead.text and "0.798, below" in test.text


def test_the_us_layout_gives_the_rule_the_tests_and_the_shortfall():
    text = text_of(US.build(hiring(TEXTBOOK)))
    assert "F | 40 | 28 | 12 | 30.0% | 0.50 | below | −3.10 | 0.003 | 8" in text
    assert "women is below four-fifths, and the difference is statistically significant" in text
    assert "not a legal opinion" in text


def test_a_layout_names_the_choice_that_it_lacks():
    result = hiring([*TEXTBOOK, ("", "y", 9)])
    new_york = text_of(NYC.build(result))
    assert '"Race or ethnicity column"' in new_york
    assert "Unknown category | 9" in new_york
    assert '"Basic pay"' in text_of(EU.build(result))
    assert not any(section.by_default for section in layouts.SECTIONS)


def test_the_eu_layout_has_every_point_of_article_9():
    frame = pd.DataFrame({"sex": list("FM") * 20, "job": list("aabb") * 10})
    frame["pay"] = 100 + np.arange(40) + 20 * (frame.sex == "M") * (frame.job == "a")
    frame["bonus"] = np.arange(40) % 5
    choices = {"decision": "pay", "better": "higher", "protected": ["sex"], "justified": ["job"]}
    settings = {"layouts.variable_pay": "bonus", "layouts.category": "job"}
    blocks = EU.build(fairdesk.audit(frame, only=STAGES, settings=settings, **choices))
    text = text_of(blocks) + " ".join(each.title for each in blocks if isinstance(each, Table))
    assert all(f"({point}) " in text for point in "abcdefg")
    assert "in 1 of the 2 categories" in text
    assert "Among people alike in job, the gap is" in text
    assert not any(getattr(each, "tone", "") == "warning" for each in blocks)


@pytest.mark.parametrize("seed", range(30))
def test_every_section_builds_on_small_awkward_tables(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.choice([4, 7, 25, 120]))
    frame = pd.DataFrame(
        {
            "sex": ["F", "M", *rng.choice(["F", "M", ""], size - 2)],
            "race": ["x", "y", *rng.choice(["x", "x", "z", ""], size - 2)],
            "unit": rng.choice(["a", "b", "c", ""], size),
            "extra": rng.choice([0, 0, 5.5, np.nan], size),
            "later": ["ok", *rng.choice(["ok", "bad", ""], size - 1)],
            "level": [0, 3, *rng.choice([-2, 0, 0, 3, 3, 3], size - 2)],
        }
    )
    good = {"better": ["higher", "lower"][seed % 3]} if seed % 3 < 2 else {"favourable": ["3"]}
    result = fairdesk.audit(
        frame,
        decision="level",
        protected=["sex", "race"],
        justified=["unit"],
        actual={"later": "ok"},
        only=STAGES,
        settings={"layouts.variable_pay": "extra", "layouts.category": "unit"},
        **good,
    )
    for section in (RATES, *layouts.SECTIONS, *individuals.SECTIONS):
        text = text_of([*section.build(result), *section.summary(result)])
        assert text
        assert not {"nan", "None", "inf"} & set(text.replace("|", " ").split())


def test_only_personal_tables_name_a_row():
    rows = [("F", "y", 30), ("F", "n", 70), ("M", "y", 80), ("M", "n", 20)]
    blocks = individuals.SECTIONS[0].build(hiring(rows, ["individuals"]))
    tables = [each for each in blocks if isinstance(each, Table)]
    assert [(each.personal, "Row" in each.header) for each in tables] == [
        (False, False),
        (True, True),
        (True, True),
    ]
    assert "70 people are flagged as treated worse" in text_of(blocks)


def amounts(values, column="pay"):
    frame = pd.DataFrame({"sex": list("FM") * (len(values) // 2), column: values})
    choices = {"protected": ["sex"], "reference": {"sex": "M"}, "only": ["rates"]}
    return fairdesk.audit(frame, decision=column, better="higher", **choices)


def test_the_rarer_outcome_is_the_one_spoken_of():
    rows = [("F", "no", 20), ("F", "yes", 80), ("M", "no", 8), ("M", "yes", 92)]
    frame = pd.DataFrame(rows, columns=["sex", "hired", "n"])
    choices = {"decision": "hired", "favourable": ["yes"], "protected": ["sex"], "count": "n"}
    text = text_of(RATES.build(fairdesk.audit(frame, only=["rates"], **choices)))
    assert "Women were not hired 2.5 times as often as men: 20.0% against 8.0%" in text


@pytest.mark.parametrize(("people", "published"), [(12, False), (40, True)])
def test_a_report_gives_quarters_only_where_each_holds_enough_people(people, published):
    document = assemble(amounts(30_000 + 137 * np.arange(people)), Progress())
    tables = [b for part in document.parts for b in part.blocks if isinstance(b, Table)]
    assert any("Lowest quarter" in table.header for table in tables) == published


def test_grades_are_compared_as_grades():
    text = text_of(RATES.build(amounts([1, 3, 3, 3, 3, 3, 3, 5] * 20, "rating")))
    assert "rating is 1.00 lower for women than for men" in text
    assert "Women | 25.0% | 75.0% | 0.0%" in text
    assert "median" not in text


def test_amounts_around_zero_are_given_as_amounts():
    result = amounts([-3000, -2000, 1000, 2002] * 20)
    assert "pay is 1,001 lower for women than for men" in text_of(RATES.build(result))
    assert result.to_dict()["pay"][0]["mean_gap"]["value"] is None
