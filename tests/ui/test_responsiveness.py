"""What keeps the GUI thread's turns short. How short they are is for the benchmarks."""

import threading
import time

import pytest
from PySide6.QtCore import QEvent, QObject, Qt

from fairdesk.report.blocks import Bar, BarChart, Paragraph
from fairdesk.ui import workers
from fairdesk.ui.deferred import all_taken, in_turn
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.chart_view import ChartView


def chart(*labels):
    return BarChart("Rates", "", "Rate", "percent", tuple(Bar(label, 0.5) for label in labels))


def test_jobs_take_turns_and_only_an_owners_latest_is_done(qtbot, qapp):
    done, (first, second, gone) = [], (QObject(), QObject(), QObject())
    for owner, name in ((first, "replaced"), (gone, "deleted"), (second, "b"), (first, "a")):
        in_turn(owner, lambda name=name: done.append(name))
    gone.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not done
    qtbot.waitUntil(all_taken)
    assert done == ["a", "b"]


def test_a_chart_is_drawn_once_shown_and_never_under_anothers_title(qtbot):
    view = ChartView(chart("a", "b"))
    qtbot.addWidget(view)
    assert all_taken() and view.plot is None
    view.show()
    qtbot.waitUntil(all_taken)
    assert view.plot.isVisible() and 0 < view.plot.width() <= view.width()
    view.show_chart(chart("c", "d", "e"))
    assert not view.plot.isVisible()
    qtbot.waitUntil(all_taken)
    with qtbot.waitSignal(view.bar_clicked) as click:
        middle = view.plot.on_screen((100, view.plot.drawing.bands[1][1] + 5))
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=view.plot.mapTo(view, middle))
    assert click.args == ["d"]


def test_figures_on_screen_come_one_in_a_turn_and_none_outlasts_its_blocks(qtbot):
    view = BlocksView()
    qtbot.addWidget(view)
    view.show()

    def charts():
        return [each.chart for each in view.findChildren(ChartView) if each.isVisible()]

    view.show_blocks([chart("a"), Paragraph("Between"), chart("b"), chart("c")])
    assert len(view.findChildren(ChartView)) == 1
    view.show_blocks([chart("d"), chart("e")])
    qtbot.waitUntil(lambda: all_taken() and charts() == [chart("d"), chart("e")])


def test_a_worker_waits_while_the_gui_thread_is_busy_and_still_hears_cancel(qtbot, monkeypatch):
    monkeypatch.setattr(workers, "_LONGEST_GIVEN_WAY", 600)
    pool, go, passed = workers.Workers(), threading.Event(), threading.Event()

    def work(progress):
        while go.wait():
            go.clear()
            progress.check()
            passed.set()

    def hold_up_the_gui_thread():
        passed.clear()
        time.sleep(2 * workers._LATE)
        go.set()
        assert not passed.wait(0.1)

    pool.submit("Working", work, pytest.fail)
    hold_up_the_gui_thread()
    qtbot.waitUntil(passed.is_set)
    hold_up_the_gui_thread()
    pool.shut_down()
    assert not passed.is_set()
