"""Beside the whole graph: why two columns are joined or not, and the analyst's corrections."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from fairdesk.engine.methods.graph import GRAPH, STABILITY, Graph
from fairdesk.engine.plan import Arc
from fairdesk.engine.result import Result
from fairdesk.report.sections.graph import sentences
from fairdesk.ui.pages.base import failure_text
from fairdesk.ui.pages.graph.editing import Editor
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Choice, button, clear, column, label, row, tooltip

_BUTTONS = {
    "require": ("Require", "Add or keep the arrow, pointing from the first column to the second."),
    "reverse": ("Reverse", "Require the opposite direction."),
    "remove": ("Remove", "Rule out both directions."),
    "forbid": ("Forbid", "Rule out only the direction from the first column to the second."),
}
_MARKS = (
    ("unmarked", "as the columns' roles say"),
    ("justified", "justified"),
    ("suspect", "not justified"),
)


class ArcsPanel(QWidget):
    """Its controls stay while the graph is learned again, so the keyboard keeps its place."""

    pair_changed = Signal()

    def __init__(self, session: Session, editor: Editor) -> None:
        super().__init__()
        self._session, self._editor = session, editor
        self._tail, self._head = Choice("From", self._picked), Choice("To", self._picked)
        self._mark = Choice("This arrow is", self._do)
        self._mark.offer(_MARKS)
        self._title, self._link, self._direction = label(tone="strong"), label(), label()
        self._survival = label()
        self._resample = button(
            "How often does it survive resampling?", lambda: session.request(STABILITY.name), "link"
        )
        self._buttons = {}
        for name, (text, tip) in _BUTTONS.items():
            self._buttons[name] = button(text, partial(self._do, name))
            self._buttons[name].setToolTip(tooltip(tip))
        self._changes = column(spacing=2)
        self._listed: list[str] = []
        self._notes = label(tone="note")
        ends = QGridLayout()
        for line, choice in enumerate((self._tail, self._head)):
            ends.addWidget(label(choice.accessibleName(), wrap=False), line, 0)
            ends.addWidget(choice, line, 1)
        ends.addWidget(button("Swap", lambda: self.show_pair(self.pair[::-1])), 0, 2, 2, 1)
        ends.setColumnStretch(3, 1)
        hint = "Click an arrow in the graph, drag from one column to another to add one, or choose:"
        self.setLayout(
            column(
                *(label(hint, "note"), ends, self._title, self._link, self._direction),
                *(self._survival, row(self._resample, None), row(*self._buttons.values(), None)),
                row(label("This arrow is", wrap=False), self._mark, None),
                *(self._changes, self._notes, None),
            )
        )
        session.result_changed.connect(self.refresh)

    @property
    def pair(self) -> Arc:
        return (self._tail.value or "", self._head.value or "")

    def show_pair(self, pair: Arc) -> None:
        result = self._session.result
        if graph := result.get(GRAPH) if result else None:
            for choice, node in zip((self._tail, self._head), pair, strict=True):
                choice.offer_texts(graph.nodes, node)
        self._picked()

    def refresh(self) -> None:
        self._list_changes()
        for each in (self._title, self._link, self._direction, self._survival, self._notes):
            each.clear()
        result = self._session.result
        if result is None or (graph := result.get(GRAPH)) is None:
            return
        known = set(graph.nodes).issuperset(self.pair)
        pair = self.pair if known else (graph.protected[0], graph.decision)
        for choice, node in zip((self._tail, self._head), pair, strict=True):
            choice.offer_texts(graph.nodes, node)
        self._explain(result, graph, pair)
        commands = self._editor.commands(pair)
        for name, control in self._buttons.items():
            control.setEnabled(name in commands)
        self._mark.setEnabled("reverse" in commands)
        self._mark.offer(_MARKS, next(name for name, _ in _MARKS if name not in commands))
        self._notes.setText("\n\n".join(notice.message for notice in result.notices_of(GRAPH)))

    def _explain(self, result: Result, graph: Graph, pair: Arc) -> None:
        arc, reason = graph.arc_between(*pair), graph.reason_for(*pair)
        title = (
            sentences.path_text(graph, arc) if arc else f"No arrow joins {pair[0]} and {pair[1]}"
        )
        self._title.setText(title if pair[0] != pair[1] else "Choose two different columns")
        self._link.setText(sentences.link_text(graph, result.plan, pair))
        if reason:
            self._direction.setText(f"Direction: {sentences.direction_text(graph, reason)}")
        under_way = STABILITY in result.stages and self._session.running
        if stability := result.get(STABILITY):
            self._survival.setText(sentences.stability_text(graph, stability, arc or pair))
        elif STABILITY.name in result.failures:
            self._survival.setText(failure_text(result.failures[STABILITY.name]))
        elif under_way:
            self._survival.setText(f"{STABILITY.title}…")
        self._resample.setVisible(not self._survival.text())
        for each in (self._direction, self._survival):
            each.setVisible(bool(each.text()))

    def _list_changes(self) -> None:
        changes = list(sentences.edit_texts(self._session.plan))
        if changes == self._listed:
            return
        self._listed = changes
        clear(self._changes)
        if changes:
            self._changes.addSpacing(8)
            self._changes.addWidget(label("Your changes", "strong"))
        for text in changes:
            take_back = button("Take back", partial(self._take_back, text), "link")
            take_back.setAccessibleName(f"Take back {text}")
            line = row(label(text), take_back)
            line.setStretch(0, 1)
            self._changes.addLayout(line)

    def _take_back(self, change: str) -> None:
        if plan := sentences.edit_texts(self._session.plan).get(change):
            self._session.change(plan, "take back a change to an arrow", run=True)

    def _picked(self, value: object = None) -> None:
        self.refresh()
        self.pair_changed.emit()

    def _do(self, name: str) -> None:
        self._editor.do(name, self.pair)
