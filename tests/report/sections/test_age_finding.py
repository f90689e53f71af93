"""A gap that shows from an age at which the answer's own bands do not divide."""

import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.progress import Progress
from fairdesk.report.blocks import Paragraph
from fairdesk.report.document import assemble
from fairdesk.report.sections.answer import story


def layoffs(from_age, **choices):
    """Of 16 people at each age, eight go from that age on, and otherwise two."""
    rows = [
        (
            age,
            "FM"[place % 2],
            place // 2 % 2,
            "yes" if place < (8 if age >= from_age else 2) else "no",
        )
        for age in range(25, 65)
        for place in range(16)
    ]
    frame = pd.DataFrame(rows, columns=["age", "sex", "rating", "laid off"])
    choices |= {"decision": "laid off", "favourable": "no", "protected": ["age", "sex"]}
    return fairdesk.audit(frame, **choices, job="layoffs", only=["answer", "age_cuts", "breakdown"])


def said(result):
    blocks = (block for passage in story(result).top for block in passage.blocks)
    return " ".join(each.text for each in blocks if isinstance(each, Paragraph))


def test_the_table_of_groups_opens_with_the_age_that_was_found():
    result = layoffs(55, justified=["rating"])
    table = story(result).everyone.blocks[0]
    first = [str(cell) for cell in table.rows[0].cells]
    assert first[:3] == ["Aged 55 and over, against everyone younger", "160", "50.0%"]
    assert first[-1] == "Strong evidence: worse off" and len(first) == len(table.header)
    assert "The first row is an exception" in table.note
    assert "do not divide people at 55" in said(result)
    assert "It does not allow for rating" in said(result)


def test_an_age_at_which_the_bands_divide_gets_no_second_row():
    table = story(layoffs(40)).everyone.blocks[0]
    assert not any("everyone younger" in str(row.cells[0]) for row in table.rows)


def test_a_column_with_no_gap_is_named_and_not_cleared():
    text = said(layoffs(55))
    assert "any gap by sex could be chance. A real one is neither shown nor ruled out" in text
    assert "any gap by age" not in text


@pytest.mark.parametrize(("from_age", "held"), [(55, True), (99, False)])
def test_the_report_says_to_hold_the_list_only_where_a_gap_is_shown(from_age, held):
    [part] = (each for each in assemble(layoffs(from_age), Progress()).parts if each.key == "next")
    assert any("hold it" in each for each in part.blocks[0].items) == held


def test_a_breakdown_in_which_nothing_stands_out_is_still_answered():
    [even] = story(layoffs(55, by=["rating"])).worst.blocks
    assert "is not shown to differ by rating" in even.text
