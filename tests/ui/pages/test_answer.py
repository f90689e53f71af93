import threading

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QPlainTextEdit, QScrollArea, QTabWidget

from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.jobs import job_named
from fairdesk.report.sections.answer import story
from fairdesk.report.sections.answer.headline import headline
from fairdesk.ui.pages.answer import PassageView
from fairdesk.ui.session import Focus
from fairdesk.ui.widgets.basics import Choice
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.quote_view import QuoteView
from tests.report.sections.test_answer_cautions import CHOICES, SETTLES, exam_in_parts
from tests.tables import HIRING, applicants, write_csv

STEPS = ["firmness", "rates", "findings"]


def opened(app, folder, **choices):
    app.open(write_csv(applicants(2000), folder), **HIRING, only=STEPS, **choices)
    return app.go("answer")


def test_a_run_lands_on_the_answer_before_the_search_ends(app, tmp_path, monkeypatch):
    go_on, search = threading.Event(), FINDINGS.run
    # The page knows a stage by its identity, so a copy would not be waited for.
    monkeypatch.setitem(vars(FINDINGS), "run", lambda inputs: go_on.wait(60) and search(inputs))
    app.open(write_csv(applicants(), tmp_path), run=False, **HIRING, only=STEPS)
    try:
        app.click("Run", wait=False)
        app.qtbot.waitUntil(lambda: "Women were not hired" in app.text(), timeout=50_000)
        app.qtbot.waitUntil(lambda: "Not worked out yet" in app.text(), timeout=20_000)
        assert app.window.current_key == "answer"
    finally:
        go_on.set()
    app.wait()
    assert "Not worked out yet" not in app.text()
    assert headline(story(app.session.result).lead) in app.text()


def test_another_group_can_lead_and_links_carry_it(app, tmp_path):
    opened(app, tmp_path, justified=["grade"])
    app.pick("Group to lead with", "race: B")
    assert "For people whose race is B, an audit of this size" in app.text()
    app.click("The columns that it runs through")
    assert app.window.current_key == "findings"
    assert "race: B" in app.window.page("findings").list.currentItem().text()


def test_with_nothing_accepted_it_offers_the_way_to_set_up(app, tmp_path):
    opened(app, tmp_path)
    assert "No column has yet been accepted" in app.text()
    app.click("Choose the fair columns in Set-up")
    assert app.window.current_key == "setup"


def test_a_new_file_starts_at_the_top(app, tmp_path):
    bar = opened(app, tmp_path).findChild(QScrollArea).verticalScrollBar()
    bar.setValue(bar.maximum())
    assert bar.value() > 0
    opened(app, tmp_path, justified=["grade"])
    assert bar.value() == 0


def test_a_new_answer_starts_at_the_top(app, tmp_path):
    bar = opened(app, tmp_path).findChild(QScrollArea).verticalScrollBar()
    bar.setValue(bar.maximum())
    app.click("Choose the fair columns in Set-up")
    app.session.change(app.session.plan.with_role("grade", "justified"), "")
    app.wait()
    app.go("answer")
    assert bar.maximum() > 0 and bar.value() == 0


def test_the_brief_takes_a_summary_a_logo_and_its_appendix(app, tmp_path):
    opened(app, tmp_path, job="hiring")
    page = app.go("report")
    brief = len(page.preview.pages)
    picture = QImage(60, 20, QImage.Format.Format_RGB32)
    picture.fill(0xFF0000)
    picture.save(str(tmp_path / "logo.jpg"))
    app.answers.append(tmp_path / "logo.jpg")
    app.click("Choose a logo…")
    app.qtbot.keyClicks(app.named("Your summary", QPlainTextEdit), "Ask 3 managers.")
    app.answers.append(tmp_path / "brief.html")
    app.click("Save as Web page…")
    text = (tmp_path / "brief.html").read_text("utf-8")
    assert "Ask 3 managers." in text and 'alt="Logo"' in text and 'id="rates"' not in text
    app.click("Add the technical appendix")
    assert 2 <= brief <= 4 < len(page.preview.pages)


def test_the_sentence_takes_what_is_typed_and_is_copied_and_saved(app, tmp_path, qapp):
    opened(app, tmp_path, justified=["grade"])
    app.type("The records are from", "Acme Ltd")
    app.type("Years covered", "2025")
    app.type("Source to credit", "Acme's HR office")
    app.pick("Group to lead with", "race: B")
    top = app.named("Years covered").y()
    app.click("Copy the sentence")
    assert app.named("Years covered").y() == top
    text = qapp.clipboard().text()
    assert text.startswith("In records from Acme Ltd for 2025, ") and "race is B" in text
    assert text in app.text()
    app.answers.append(tmp_path / "answer.svg")
    app.click("Save as a picture…")
    picture = (tmp_path / "answer.svg").read_text("utf-8")
    assert "In records from Acme Ltd" in picture and "office, analysed with fairdesk" in picture
    for _ in range(4):
        app.session.undo_stack.undo()
    assert "In the records analysed" in app.text() and not app.named("Years covered").text()


def test_a_wide_window_leaves_the_answer_all_the_height_that_it_needs(app, tmp_path):
    page = opened(app, tmp_path)
    app.window.resize(1920, 720)
    app.wait()
    app.qtbot.wait(50)
    content = page.findChild(QuoteView).parentWidget()
    assert content.width() == content.maximumWidth()
    assert content.height() >= content.heightForWidth(content.width())


def test_the_link_to_rename_the_groups_scrolls_to_their_names(app, tmp_path):
    opened(app, tmp_path)
    app.click("Rename groups and outcomes in Set-up")
    app.qtbot.waitUntil(
        lambda: not app.window.page("setup").part("words.Wording").visibleRegion().isEmpty()
    )
    assert app.window.page("setup").findChild(QScrollArea).verticalScrollBar().value() > 0


def test_one_groups_passages_do_not_stand_under_anothers_sentence(app, tmp_path):
    opened(app, tmp_path)

    def passages():
        return [view.findChild(BlocksView).blocks for view in app.visible(PassageView)]

    before = passages()
    app.session.navigate("answer", Focus((("race", "B"),)))
    assert "race is B" in app.text()
    meanwhile = passages()
    app.wait()
    assert any(each not in passages() for each in before)
    assert meanwhile and all(each in passages() for each in meanwhile)


def test_the_link_to_the_mistakes_opens_the_error_rates_of_that_column(app):
    app.open(job_named("scores").examples[0])
    app.go("answer")
    assert "What follows is not about mistakes" in app.text()
    app.click("See the mistakes, group by group")
    tabs = app.named("Kinds of rate", QTabWidget)
    assert tabs.tabText(tabs.currentIndex()) == "Error rates"
    assert app.named("Groups by", Choice).value == ("Race",)


def test_leaving_the_score_in_does_not_silence_the_warning_about_its_parts(app, tmp_path):
    file = write_csv(exam_in_parts(), tmp_path)
    app.open(file, run=False, **CHOICES, justified=["Oral", "Written"], only=["answer"])
    app.click("Leave it in")
    app.click("Run")
    assert app.window.current_key == "answer"
    assert SETTLES in app.text() and "clears nobody" in app.text()
