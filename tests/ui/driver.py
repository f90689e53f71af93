"""Works the window as an analyst would."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QTabBar, QTableView, QWidget

from fairdesk.choices import plan_from
from fairdesk.engine.plan import Plan
from fairdesk.ui.deferred import all_taken
from fairdesk.ui.pages import PAGES

PATIENCE = 300_000


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session
        # What the next questions and file dialogs get: button captions and paths.
        self.answers = []
        self.questions = []
        self.faults = []
        self.session.workers.crashed.connect(self.faults.append)
        window.resize(1280, 720)
        window.show()

    def asked(self, dialog, arguments):
        self.questions.append(arguments[1])
        assert self.answers, f"{dialog} asked without an answer ready: {arguments[1]}"
        return self.answers.pop(0)

    def wait(self):
        """Until no worker has anything left to do."""
        self.qtbot.wait(1)
        self.qtbot.waitUntil(lambda: self.session.workers.idle and all_taken(), timeout=PATIENCE)
        self.qtbot.wait(1)

    def open(self, origin, run=True, **choices):
        """Open a path or an Example with choices as `fairdesk.audit` takes them, and run."""
        self.session.open(origin, plan_from(choices, Plan()), run=run)
        self.wait()
        assert self.session.table is not None, self.window.problem.text

    def go(self, key):
        pages = self.window.page_list
        self.click_item(pages, pages.model().index([entry.key for entry in PAGES].index(key), 0))
        return self.window.page(key)

    def withhold(self, *stages):
        """As if these stages were still at work. Returns what lets them finish."""
        whole, names = self.session.result, {stage.name for stage in stages}

        def publish(result):
            self.session.result = result
            self.session.result_changed.emit()
            self.wait()

        publish(
            replace(whole, finished={n: f for n, f in whole.finished.items() if n not in names})
        )
        return lambda: publish(whole)

    def visible(self, kind, within=None):
        return [each for each in (within or self.window).findChildren(kind) if each.isVisible()]

    def named(self, name, kind=QWidget, within=None):
        """The visible control with this accessible name."""
        found = [each for each in self.visible(kind, within) if each.accessibleName() == name]
        assert found, f"nothing on show is named {name!r}"
        return found[0]

    def click(self, text, within=None, wait=True):
        buttons = [b for b in self.visible(QAbstractButton, within) if b.isEnabled()]
        found = [b for b in buttons if text in (b.text().strip(), b.accessibleName())]
        assert found, f"no button {text!r} among {[b.text() for b in buttons]}"
        self.qtbot.mouseClick(found[0], Qt.MouseButton.LeftButton)
        if wait:
            self.wait()

    def click_item(self, view, index, modifier=Qt.KeyboardModifier.NoModifier):
        view.scrollTo(index)
        spot = view.visualRect(index).center()
        self.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, spot)
        self.wait()

    def select(self, name, *texts, modifier=Qt.KeyboardModifier.NoModifier):
        """Click the first of these lines of a list or table, and Ctrl+click the rest."""
        view = self.named(name)
        lines = [view.model().index(row, 0) for row in range(view.model().rowCount())]
        for place, text in enumerate(texts):
            line = next(each for each in lines if each.data().strip().startswith(text))
            self.click_item(view, line, Qt.KeyboardModifier.ControlModifier if place else modifier)

    def press(self, keys):
        """Such as "Ctrl+S", to whatever has the focus."""
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))
        self.wait()

    def pick(self, choice, text):
        """Pick from a drop-down list, given itself or its accessible name."""
        choice = self.named(choice) if isinstance(choice, str) else choice
        place = choice.findText(text)
        assert place >= 0, f"{text!r} is not offered"
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(place, 0))
        self.qtbot.keyClick(choice.view(), Qt.Key.Key_Return)
        self.wait()

    def tick(self, check_list, *texts):
        check_list = self.named(check_list) if isinstance(check_list, str) else check_list
        for text in texts:
            [item] = check_list.list.findItems(text, Qt.MatchFlag.MatchCaseSensitive)
            check_list.list.setCurrentItem(item)
            self.qtbot.keyClick(check_list.list, Qt.Key.Key_Space)
        self.wait()

    def type(self, field, text):
        field = self.named(field) if isinstance(field, str) else field
        field.selectAll()
        self.qtbot.keyClicks(field, text)
        self.qtbot.keyClick(field, Qt.Key.Key_Return)
        self.wait()

    def tab(self, title):
        for bar in self.visible(QTabBar):
            for place in range(bar.count()):
                if bar.tabText(place) == title:
                    spot = bar.tabRect(place).center()
                    self.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=spot)
                    return self.wait()
        raise AssertionError(f"no tab {title!r}")

    def tour(self):
        """Turn to every page and tab, and yield a name for each."""
        for place, entry in enumerate(PAGES):
            if not self.window.page_list.isRowHidden(place):
                yield from self._tour_tabs(self.go(entry.key), entry.key, [])

    def _tour_tabs(self, page, name, outer):
        bars = (each for each in self.visible(QTabBar, page) if each not in outer)
        bar = min(bars, key=lambda each: each.mapTo(page, each.rect().topLeft()).y(), default=None)
        if bar is None:
            yield name
            return
        for place in filter(bar.isTabVisible, range(bar.count())):
            bar.setCurrentIndex(place)
            self.wait()
            yield from self._tour_tabs(page, f"{name}, {bar.tabText(place)}", [*outer, bar])

    def text(self, within=None):
        """Every label and table cell on show."""
        texts = [each.text() for each in self.visible(QLabel, within)]
        for view in self.visible(QTableView, within):
            model = view.model()
            for row in range(min(model.rowCount(), 200)):
                cells = (model.index(row, place).data() for place in range(model.columnCount()))
                texts.append(" | ".join(str(cell or "") for cell in cells))
        return "\n".join(texts)

    def picture(self, path):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        self.qtbot.waitUntil(all_taken)
        self.qtbot.wait(50)
        self.window.grab().save(str(path))
