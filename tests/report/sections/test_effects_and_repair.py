import fairdesk
from fairdesk.report.blocks import BarChart, Paragraph, Table
from fairdesk.report.sections import effects, repair
from tests.engine.methods.effects.audits import admissions, audited, counts
from tests.tables import HIRING, PAY, applicants

[EFFECTS], [REPAIR] = effects.SECTIONS, repair.SECTIONS


def words(blocks):
    return " ".join(block.text for block in blocks if isinstance(block, Paragraph))


def test_the_summary_gives_the_direct_gap_with_both_rates():
    text = words(EFFECTS.summary(audited(admissions("II"))))
    assert "alike in dept" in text and "worse off than men by 10.0 points (95% interval" in text
    assert "25.0% were" in text and "against 35.0%" in text


def test_the_summary_finds_nothing_once_decisions_are_shuffled():
    frame = applicants(2000)
    frame["hired"] = frame.hired.sample(frac=1, random_state=0).to_numpy()
    result = fairdesk.audit(frame, **HIRING, only=["effects"])
    assert "singles out no path" in words(EFFECTS.summary(result))


def test_an_unreviewed_column_is_a_question_and_a_suspect_one_is_not():
    question = "Is dept a fair basis"
    assert question in words(EFFECTS.build(audited(admissions("I"))))
    assert question not in words(EFFECTS.build(audited(admissions("I"), suspect=["dept"])))


def test_no_overlap_does_not_read_as_no_discrimination():
    frame = counts([("a", "f", 100, 0.2), ("b", "m", 100, 0.8)])
    text = words(EFFECTS.build(audited(frame, partition=["dept"])))
    assert '"dept" separates' in text and "not the same as no discrimination" in text


def test_matching_that_reaches_few_gives_no_figure():
    cells = [("a", "f", 9, 0.1), ("a", "m", 90, 0.9), ("b", "f", 182, 0.5), ("c", "m", 500, 0.5)]
    blocks = EFFECTS.build(audited(counts(cells), partition=["dept"]))
    assert "no figure is given" in words(blocks) and "9 of the 191 women" in words(blocks)
    assert "78.9" not in str([block for block in blocks if not block.detail])


def test_a_small_subpopulation_says_how_few_it_holds():
    frame = counts([("a", "f", 90, 0.2), ("a", "m", 90, 0.8), ("b", "f", 2, 0.5), ("b", "m", 9, 1)])
    blocks = EFFECTS.build(audited(frame, partition=["dept"]))
    [chart] = [block for block in blocks if isinstance(block, BarChart)]
    [table] = [b for b in blocks if isinstance(b, Table) and b.title.startswith("Subpopulations")]
    assert [bar.people for bar in chart.bars] == [row.people for row in table.rows] == [90, 2]


def test_a_numeric_decision_is_worded_in_its_own_units():
    result = fairdesk.audit(applicants(decision="pay"), **PAY, only=["repair"])
    text = words([*EFFECTS.build(result), *REPAIR.build(result)])
    assert "average pay is" in text and "points" not in text


def test_a_repair_is_called_a_what_if_and_absent_unless_asked_for():
    assert not REPAIR.build(audited(admissions("II")))
    text = words(REPAIR.summary(audited(admissions("II"), "repair")))
    assert text.startswith("A what-if. Changing 40 decisions of 2,000 (2.0%)")
