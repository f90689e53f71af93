import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from fairdesk.engine.methods.effects import EFFECTS
from fairdesk.engine.methods.graph import GRAPH
from fairdesk.ui.session import Focus
from tests.engine.methods.graph.networks import CHOICES, FREE_AGE, HIRING_ARCS, hiring

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def page(app, tmp_path):
    hiring().to_csv(tmp_path / "hiring.csv", index=False)
    app.open(tmp_path / "hiring.csv", **CHOICES, fixed=FREE_AGE, only=["effects"])
    page = app.go("graph")
    app.tab("Whole graph")
    return page


def on_node(canvas, name):
    node = canvas.laid_out.nodes[name]
    return canvas.view.map(QPointF(node.x + node.width / 2, node.y + node.height / 2)).toPoint()


def on_arc(canvas, *arc):
    x, y = canvas.laid_out.routes[arc][-1]
    return canvas.view.map(QPointF(x, y - 4)).toPoint()


def drag(app, widget, start, end):
    app.qtbot.mousePress(widget, LEFT, pos=start)
    app.qtbot.mouseMove(widget, (start + end) / 2)
    app.qtbot.mouseMove(widget, end)
    app.qtbot.mouseRelease(widget, LEFT, pos=end)
    app.wait()


def drag_to_tier(app, page, name, place):
    tiers = page.tiers.list
    rows = ([column for _, column in tiers.lines].index(name), tiers.lines.index((place, None)))
    drag(app, tiers.viewport(), *(tiers.visualItemRect(tiers.item(row)).center() for row in rows))


def drawn(page):
    return set(page.canvas.laid_out.graph.arcs)


def test_a_clicked_arc_is_explained_resampled_removed_and_brought_back(app, page):
    app.qtbot.mouseClick(page.canvas, LEFT, pos=on_arc(page.canvas, "age", "grade"))
    assert "become linked when grade is held fixed" in app.text()
    app.click("How often does it survive resampling?")
    assert "joined these columns in 20" in app.text()
    app.click("Remove")
    assert drawn(page) == HIRING_ARCS - {("age", "grade")}
    app.session.undo_stack.undo()
    app.wait()
    assert drawn(page) == HIRING_ARCS


def test_an_arc_drawn_between_columns_is_required_and_the_effects_follow(app, page):
    drag(app, page.canvas, on_node(page.canvas, "hobby"), on_node(page.canvas, "hired"))
    assert ("hobby", "hired") in drawn(page)
    assert app.session.result[EFFECTS].comparisons[0].direct.partition.columns == ("grade", "hobby")
    app.click("Take back Required: hobby → hired")
    assert drawn(page) == HIRING_ARCS


def test_a_cycle_is_refused_with_the_reason(app, page):
    before = app.session.plan
    drag(app, page.canvas, on_node(page.canvas, "hired"), on_node(page.canvas, "field"))
    assert "cycle: hired → field → grade → hired" in page.refusal.text
    assert app.session.plan == before


def test_an_arc_is_marked_from_its_menu(app, page):
    point = on_arc(page.canvas, "sex", "field")
    click = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, page.canvas.mapToGlobal(point))
    QApplication.sendEvent(page.canvas, click)
    menu = page.canvas.findChild(QMenu)
    {action.text(): action for action in menu.actions()}["Mark sex → field as justified"].trigger()
    menu.close()
    app.wait()
    assert app.session.plan.justified_arcs == (("sex", "field"),)
    assert "J: justified" in app.text()


def test_the_graph_is_moved_and_edited_from_the_keyboard(app, page):
    canvas, fitted = page.canvas, page.canvas.view
    app.qtbot.keyClick(canvas, Qt.Key.Key_Plus)
    assert canvas.view.m11() > fitted.m11()
    before = canvas.view.dx()
    drag(app, canvas, QPoint(3, 3), QPoint(43, 3))
    assert canvas.view.dx() == pytest.approx(before + 40)
    app.qtbot.keyClick(canvas, Qt.Key.Key_0)
    assert canvas.view == fitted
    app.qtbot.keyClick(canvas, Qt.Key.Key_PageDown)
    app.qtbot.keyClick(canvas, Qt.Key.Key_Delete)
    app.wait()
    assert drawn(page) == HIRING_ARCS - {("age", "grade")}


def test_columns_are_ordered_by_dragging_and_by_keyboard(app, page):
    app.tab("Order")
    drag_to_tier(app, page, "grade", 2)
    assert app.session.plan.order == (("grade",),)
    assert ("grade", "age") in drawn(page)
    app.qtbot.keyClick(page.tiers.list, Qt.Key.Key_Up, Qt.KeyboardModifier.AltModifier)
    app.wait()
    assert app.session.result[GRAPH].tiers[0] == ("grade", "sex")
    app.click("Default order")
    assert drawn(page) == HIRING_ARCS


def test_block_sets_light_up_and_are_compared_and_tested(app, page):
    app.tab("Block sets")
    assert page.canvas.highlight.columns == ("grade",)
    assert page.canvas.highlight.paths == (("sex", "field", "grade", "hired"),)
    assert set(page.canvas.laid_out.nodes) == {"sex", "field", "grade", "hired"}
    assert "Compare people who are alike in these columns" in app.text()
    app.click("Every subpopulation, and the formal tests")
    assert "grade: senior" in app.text()
    app.click("Try your own set, or compare two")
    app.pick("Compare with", "field")
    assert page.canvas.highlight.compared == ("field",)
    assert "Columns of its own | grade | field" in app.text()
    app.pick("Block set", "field")
    assert "technical" in app.text()
    app.tick("Test any set", "field", "hobby")
    assert "This path stays open: sex → field → grade → hired" in app.text()


def test_a_findings_link_lights_its_path_or_says_that_there_is_none(app, page):
    app.session.navigate("graph", Focus((("sex", "woman"),), columns=("field",)))
    app.wait()
    assert "► Not reviewed · Through field → grade" in app.text()
    app.click("See it in the graph")
    assert page.canvas.highlight.paths == (("sex", "field", "grade", "hired"),)
    app.session.navigate("graph", Focus((("sex", "woman"),), columns=("hobby",)))
    app.wait()
    assert "no path from sex to hired through hobby" in app.text()


def test_the_view_narrows_to_what_lies_between_and_is_exported(app, page, tmp_path):
    page.viewer.only_between.click()
    app.wait()
    assert set(page.canvas.laid_out.nodes) == {"sex", "field", "grade", "hired"}
    app.answers.append(tmp_path / "graph.dot")
    app.click("Export…")
    assert '"field" -> "grade"' in (tmp_path / "graph.dot").read_text("utf-8")


def test_the_dutch_census_is_ordered_corrected_compared_saved_and_reopened(
    make_app, data, tmp_path
):
    app, path = make_app(), tmp_path / "dutch.fairdesk"
    choices = {"decision": "occupation", "favourable": "1", "protected": "sex"}
    app.open(data / "dutch.csv", **choices, only=["effects"])
    page = app.go("graph")
    app.tab("Order")
    drag_to_tier(app, page, "edu_level", 2)
    assert app.session.result[GRAPH].tiers[:2] == (("age", "country_birth", "sex"), ("edu_level",))

    arc = ("country_birth", "citizenship")
    app.qtbot.mouseClick(page.canvas, LEFT, pos=on_arc(page.canvas, *arc))
    app.click("Remove")
    assert arc not in drawn(page)

    app.tab("Block sets")
    app.click("Try your own set, or compare two")
    second = app.named("Compare with").itemText(1)
    app.pick("Compare with", second)
    assert "Direct gap |" in app.text()
    app.pick("Block set", second)
    app.click("Use this set for the direct gap and the repair")
    before = (app.session.plan, app.session.result.to_json(), drawn(page), page.canvas.highlight)
    app.answers = ["Save", path]
    app.window.close()
    app.qtbot.waitUntil(app.window.isHidden, timeout=60_000)

    app = make_app()
    app.window.documents.open(path)
    app.wait()
    page = app.go("graph")
    app.tab("Block sets")
    after = (app.session.plan, app.session.result.to_json(), drawn(page), page.canvas.highlight)
    assert after == before
