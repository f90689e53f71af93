import io
import re
from dataclasses import replace

import docx
import numpy as np
import pandas as pd
import pypdf
import pytest

import fairdesk
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.rates import RATES
from fairdesk.engine.progress import Progress
from fairdesk.report.blocks import BarChart, Paragraph, Table, Waterfall
from fairdesk.report.document import assemble
from fairdesk.report.export import FORMATS, summary_text
from fairdesk.report.sections import SECTIONS, answer
from fairdesk.report.sections.answer import Passage, Quote, story
from fairdesk.report.sections.answer.headline import headline
from fairdesk.report.sections.answer.subject import subjects
from tests.tables import HIRING, applicants

QUICK = ["answer", "rates"]
SAID = {
    "strong": "The evidence is strong",
    "some": "There is some evidence",
    "not shown": "is not shown",
    "cannot tell": "We cannot tell",
}


def figures(text):
    found = re.findall(r"[−+]?\d[\d,]*\.?\d*", str(text))
    return [float(each.replace("−", "-").replace(",", "")) for each in found]


def prose(passages):
    blocks = (block for each in passages for block in each.blocks)
    return " ".join(block.text for block in blocks if isinstance(block, Paragraph))


def counted(**groups):
    """Each group's good outcomes and size."""
    rows = [(g, "yes" if n < good else "no") for g, (good, of) in groups.items() for n in range(of)]
    frame = pd.DataFrame(rows, columns=["race", "hired"])
    choices = {"decision": "hired", "favourable": "yes", "protected": "race"}
    return fairdesk.audit(frame, **choices, reference={"race": "White"}, only=QUICK)


def random_audit(seed, only=QUICK):
    rng = np.random.default_rng(seed)
    size = int(rng.choice([14, 40, 150, 500]))
    race = rng.choice(["White", "Black", "Asian"], size, p=[0.55, 0.35, 0.1])
    frame = pd.DataFrame({"race": race, "sex": rng.choice(["female", "male"], size)})
    merit = rng.normal(0, 0.6) * (race == "Black") + rng.normal(0, 0.4) * (frame.sex == "female")
    columns = ["grade", "years", "band"][: rng.integers(0, 4)]
    for name in columns:
        frame[name] = rng.integers(1, 6, size) + (race == "White") * rng.integers(-1, 2)
        merit += rng.normal(0, 0.3) * (frame[name] - 3)
    merit += rng.normal(0, 1, size)
    if seed % 2:
        frame["pay"] = (rng.choice([0.9, 25, 40_000]) * np.exp(merit / 6)).round(3)
        choices = {"decision": "pay", "better": rng.choice(["higher", "lower"]).item()}
    else:
        frame["hired"] = np.where(merit > merit.quantile(rng.uniform(0.2, 0.8)), "yes", "no")
        choices = {"decision": "hired", "favourable": "yes"}
    protected = ["race", "sex"][: rng.integers(1, 3)]
    return fairdesk.audit(frame, **choices, protected=protected, justified=columns, only=only)


@pytest.fixture(scope="module", params=range(20))
def result(request):
    return random_audit(request.param)


def test_the_parts_add_up_as_printed(result):
    for each in result[ANSWER].groups:
        blocks = [block for own in story(result, each.group).passages for block in own.blocks]
        charts = [block for block in blocks if isinstance(block, Waterfall)]
        assert len(charts) == bool(each.parts)
        for chart in charts:
            *steps, left = (figures(bar.text)[0] for bar in chart.bars)
            assert sum(steps) == pytest.approx(left, abs=1e-6)


def test_a_grade_agrees_with_its_interval_and_its_sentence(result):
    table = story(result).everyone.blocks[0]
    for subject in subjects(result):
        own, said = subject.answer, headline(subject)
        assert [grade for grade, words in SAID.items() if words in said] == [own.evidence]
        [row] = (row for row in table.rows if row.cells[0] == subject.words.label(own.group))
        assert str(row.cells[-1]).lower().startswith(own.evidence)
        ranges = [figures(cell)[1:] for cell in row.cells[3:] if cell.interval]
        if own.evidence == "cannot tell":
            assert not ranges
            continue
        [(low, high)] = ranges
        assert (low > 0 or high < 0) == (own.evidence != "not shown")
        assert ("worse off" in str(row.cells[-1])) == (low > 0)
        assert ("better off" in str(row.cells[-1])) == (high < 0)


def test_every_group_with_evidence_or_under_four_fifths_is_named_at_the_top(result):
    told = story(result)
    tables = (table for table in result[RATES].tables if len(table.columns) == 1)
    wanted = {each.group for table in tables for each in table.groups if each.below_four_fifths}
    wanted |= {each.answer.group for each in subjects(result) if each.has_evidence}
    text = prose(told.top).lower()
    assert all(told.lead.words.group(group).lower() in text for group in wanted)
    assert "nothing found" not in prose(told.passages).lower()


def test_rates_gives_the_answers_own_gap(result):
    [rates] = (section for section in SECTIONS if section.key == "rates")
    tables = [block for block in rates.build(result) if isinstance(block, Table)]
    for subject in subjects(result):
        label, gap = subject.words.label(subject.answer.group), subject.answer.raw.value
        rows = (row for table in tables for row in table.rows if row.cells[0] == label)
        shown = [figures(cell)[:1] for row in rows for cell in row.cells[1:]]
        share = subject.answer.raw_share
        wanted = round(100 * share.value, 1) if share else figures(subject.words.gap(gap))[0]
        assert [wanted] in shown


@pytest.mark.parametrize("seed", [2, 3, 5, 8])
def test_every_format_gives_the_same_sentence(seed):
    result = random_audit(seed)
    reporting = replace(result.plan.reporting, smallest_cell=1)
    result = replace(result, plan=replace(result.plan, reporting=reporting, job="other"))
    document = assemble(result, Progress())
    made = {suffix: write(document, Progress()) for suffix, (_, write) in FORMATS.items()}
    texts = (
        summary_text(result),
        pypdf.PdfReader(io.BytesIO(made[".pdf"])).pages[0].extract_text(),
        made[".html"].decode(),
        " ".join(each.text for each in docx.Document(io.BytesIO(made[".docx"])).paragraphs),
        pd.read_excel(io.BytesIO(made[".xlsx"]), engine="openpyxl").to_csv(),
    )
    lead = "".join(headline(story(result).lead).split())
    assert all(lead in "".join(text.split()) for text in texts)


def test_both_minorities_are_told_with_how_often_chance_would_do_it():
    text = prose(story(counted(White=(41, 68), Black=(9, 27), Hispanic=(6, 23))).top)
    assert "26.1% (6 of 23), against 60.3% (41 of 68)" in text and "33.3% (9 of 27)" in text
    assert text.count(SAID["some"]) == 2 and "about a 10% chance" in text
    assert "Black people (0.55 times) and Hispanic people (0.43 times)" in text


def test_the_rarer_outcome_is_spoken_of_and_a_gap_that_is_not_shown_is_still_given():
    text = prose(story(counted(White=(63, 68), Black=(92, 112))).top)
    assert text.startswith("In the records analysed, 17.9% of Black people were not hired")
    assert "Black people were not hired 2.4 times as often as White people: 17.9%" in text
    assert "Nor is one ruled out" in text


def test_a_group_that_is_better_off_is_said_to_be():
    text = prose(story(counted(White=(20, 200), Asian=(60, 200))).top)
    assert "Asian people 20.0 points better off, so it is White people who fared worse" in text
    assert "The rate is under four-fifths of theirs for White people" in text


def test_four_fifths_is_said_not_to_cover_age():
    rows = [(30, "yes", 80), (30, "no", 20), (50, "yes", 40), (50, "no", 60)]
    table = pd.DataFrame(rows, columns=["age", "hired", "n"])
    choices = {"decision": "hired", "favourable": ["yes"], "count": "n", "only": QUICK}
    text = prose(story(fairdesk.audit(table, protected=["age"], **choices)).top)
    assert "under four-fifths" in text and "do not cover age" in text
    assert "cover age" not in prose(story(counted(White=(80, 100), Black=(40, 100))).top)


def test_the_unknown_are_counted_with_their_rate():
    told = story(counted(White=(40, 100), Black=(30, 100), **{"": (5, 20)}))
    assert "for 20 people" in prose([told.everyone]) and "25.0% were hired" in prose(told.passages)


def test_it_says_what_was_allowed_for_and_what_was_not():
    choices = {"justified": ["grade"], "ignore": ["shift"], "only": ["firmness"]}
    told = story(fairdesk.audit(applicants(), **HIRING, **choices))
    text = prose(told.passages)
    assert "alike in grade and race" in text and "district, which has not been reviewed" in text
    assert "shift, was left out" in text and "If district were accepted" in text


def test_a_gap_that_only_the_search_finds_is_at_the_top():
    frame = applicants(3000)
    flipped = (frame.sex == "female") == (frame["shift"] == "night")
    frame["hired"] = np.where(
        np.random.default_rng(1).random(3000) < 0.6 - 0.3 * flipped, "yes", "no"
    )
    told = story(fairdesk.audit(frame, **HIRING, only=["answer", "findings"]))
    assert "totals hide. Where shift is" in prose(told.top)


def test_a_jobs_own_opening_comes_first_everywhere(monkeypatch):
    opening = Quote("Most are lost at the interview.", BarChart("Steps", "", "", "percent", ()))
    monkeypatch.setattr(answer, "OPENINGS", (lambda result: Passage([], quote=opening),))
    result = counted(White=(40, 100), Black=(20, 100))
    said = (summary_text(result), str(assemble(result, Progress()).summary))
    assert all(text.index(opening.text) < text.index("Black people were") for text in said)


def test_twelve_people_get_one_verdict():
    pay = [30, 33, 35, 35, 37, 39, 36, 37, 39, 39, 41, 42]
    frame = pd.DataFrame({"sex": np.repeat(["female", "male"], 6), "pay": np.multiply(pay, 1000)})
    result = fairdesk.audit(frame, decision="pay", better="higher", protected="sex")
    text = str(assemble(result, Progress(), in_full=True))
    assert SAID["some"] in text and "nothing found" not in text.lower()
    assert SAID["strong"] not in text and "and men could be chance" not in text


def test_a_group_of_one_is_not_told_and_the_rest_still_are():
    frame = applicants(400, decision="pay")
    frame.loc[0, ["sex", "pay"]] = "nonbinary", "77777"
    choices = {"decision": "pay", "better": "higher", "protected": "sex", "justified": "grade"}
    result = fairdesk.audit(frame, **choices, reference={"sex": "male"}, only=QUICK)
    assert "77,777" in summary_text(result)
    page_one = assemble(result, Progress()).summary
    assert "77,777" not in str(page_one) and "77777" not in str(page_one)
    [lead] = (each.text for each in page_one if getattr(each, "tone", "") == "lead")
    assert "lower for women than for men" in lead and "withheld" not in lead
    assert "between about" not in lead


def test_a_gap_in_grades_is_no_percentage():
    frame = applicants(400).assign(rating=lambda each: 2 + (each.hired == "yes") + each.index % 3)
    choices = {"decision": "rating", "better": "higher", "protected": "sex", "ignore": "hired"}
    result = fairdesk.audit(frame, **choices, only=["answer"])
    assert "raw_share" not in result.to_dict()["answer"][0]
    assert "% lower" not in summary_text(result) and "lower for women" in summary_text(result)
