"""A searchable ranked list beside the details and rows of its selected line."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from fairdesk.engine.arrays import Ints, Mask
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.rules.relevance import bearing_on
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph, Table
from fairdesk.report.messages import Vocabulary
from fairdesk.report.words import counted
from fairdesk.ui.deferred import in_turn
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import (
    Action,
    Banner,
    button,
    clear,
    column,
    holder,
    label,
    named,
    row,
    scrolling,
    side_by_side,
)
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.exporting import with_export_links
from fairdesk.ui.widgets.folded import Folded
from fairdesk.ui.widgets.rows_view import RowsView
from fairdesk.ui.widgets.table_view import TableView
from fairdesk.ui.workers import Job

ROWS_HEIGHT = 230


class Browser(ResultPage):
    """A `place` is a line's place in the whole table, whatever is sorted, searched or hidden."""

    # What the lines are, such as "rules".
    lines = ""
    # The list's share of the width.
    left_percent = 50
    # A link asks for a rule by its rank, or for a context by its place.
    rule_wanted = Signal(int)
    context_wanted = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._result: Result | None = None
        self._linked: Focus | None = None
        self._places: list[int] = []
        self._job: Job | None = None
        self._introduction = BlocksView()
        self._narrowed = Banner()
        self._search = named(QLineEdit(clearButtonEnabled=True), f"Search the {self.lines}")
        self._search.setPlaceholderText(f"Search the {self.lines}")
        self.table = TableView(self.lines.capitalize())
        self._note = label(tone="note")
        self.details, self.workings = BlocksView(), BlocksView()
        self.versions = BlocksView()
        self._folded = Folded("Every version of the rule, and its counts", self.versions)
        self._links = row(spacing=14)
        self._wanted: int | None = None
        self.rows = RowsView(session, "Rows covered")
        self.rows.setFixedHeight(ROWS_HEIGHT)
        self._row_count = label(tone="strong", wrap=False)
        count = with_export_links(self._row_count, self.rows)
        self._covered = holder(column(count, self.rows, spacing=2))
        search = with_export_links(self._search, self.table)
        self._scroller = scrolling(
            column(self.details, self._links, self.workings, self._folded, self._covered, None)
        )
        self._split = side_by_side(
            self.lines,
            holder(column(search, self.table, self._note, spacing=6)),
            self._scroller,
            self.left_percent,
        )
        self.body.addWidget(self._introduction)
        self.body.addWidget(self._narrowed)
        self.body.addWidget(self._split, 1)
        self.body.addStretch()
        self._search.textChanged.connect(self._search_for)
        self.table.row_selected.connect(self._follow_selection)
        session.opened.connect(self._forget)

    def introduction(self, result: Result) -> Sequence[Block]:
        raise NotImplementedError

    def whole_table(self, result: Result) -> Table:
        raise NotImplementedError

    def conditions(self, result: Result) -> Sequence[tuple[Condition, ...]]:
        """Each line's conditions."""
        raise NotImplementedError

    def describe(self, result: Result, place: int) -> Sequence[Block]:
        raise NotImplementedError

    def explain(self, result: Result, place: int) -> Sequence[Block]:
        """What follows the links. Detail is folded away."""
        return ()

    def links(self, result: Result, place: int) -> Iterable[Action]:
        return ()

    def reveal(self, place: int) -> None:
        """Select this line, whatever is searched for or narrowed."""
        self._wanted = place
        self.focus_on(Focus())

    def covered(self, result: Result, place: int) -> Mask:
        """Runs in a worker, so it touches no widget."""
        return result.study.mask(self.conditions(result)[place])

    def show_result(self, result: Result) -> None:
        if self._result and self._result.study is not result.study:
            self._linked = None
        if self._result and self._result.plan != result.plan:
            # They follow a turn later, and must not stand beside another list meanwhile.
            self.details.show_blocks(())
            self.workings.show_blocks(())
        self._result = result
        self._introduction.show_blocks(self.introduction(result))
        table, selected = self.whole_table(result), self._selected()
        self._places = self._narrow(result, len(table.rows))
        self.table.show_table(replace(table, rows=tuple(table.rows[p] for p in self._places)))
        self._note.setText(table.note)
        self._split.setVisible(bool(table.rows))
        self.table.select(self._places.index(selected) if selected in self._places else 0)
        self._search_for(self._search.text())
        self._follow_selection()

    def show_focus(self, result: Result, focus: Focus) -> None:
        self._linked = focus if focus != Focus() else None
        self._search.clear()
        self.table.clearSelection()
        self.show_result(result)
        if self._wanted is not None:
            self.table.select(self._wanted)
            self._wanted = None

    def _narrow(self, result: Result, count: int) -> list[int]:
        focus = self._linked
        if focus is None:
            self._narrowed.show_text("")
            return list(range(count))
        bears = bearing_on(result.study, focus.group, focus.conditions, focus.columns)
        places = [place for place, each in enumerate(self.conditions(result)) if bears(each)]
        if places:
            text = f"Showing the {len(places):,} of {count:,} {self.lines} that bear on"
        else:
            text = f"Showing all {self.lines}, since none bears on"
        undo = [("Show all" if places else "Dismiss", lambda: self.focus_on(Focus()))]
        self._narrowed.show_text(f"{text} {_focus_text(Vocabulary.of(result), focus)}.", undo)
        return places or list(range(count))

    def _forget(self) -> None:
        self._result, self._linked = None, None
        self._search.clear()
        self.table.clearSelection()

    def _search_for(self, text: str) -> None:
        self.table.search(text)
        if self.table.selected < 0:
            self.table.selectRow(0)
        if self.table.selected < 0:
            self._follow_selection()

    def _selected(self) -> int | None:
        line = self.table.selected
        return self._places[line] if 0 <= line < len(self._places) else None

    def _follow_selection(self) -> None:
        self.session.workers.cancel(self._job)
        self._covered.hide()
        self._folded.hide()
        clear(self._links)
        in_turn(self, self._show_selected)

    def _show_selected(self) -> None:
        result, place = self._result, self._selected()
        if result is None or place is None:
            hint = "Select a line." if self.table.model().rowCount() else "Nothing has those words."
            self.details.show_blocks([Paragraph(hint, "note")])
            self.workings.show_blocks(())
            return
        shown = self.details.blocks
        self.details.show_blocks(self.describe(result, place))
        blocks = self.explain(result, place)
        self.workings.show_blocks([each for each in blocks if not each.detail])
        self.versions.show_blocks([each for each in blocks if each.detail])
        self._folded.setVisible(bool(self.versions.blocks))
        for text, act in self.links(result, place):
            self._links.addWidget(button(text, act, "link"))
        self._links.addStretch()
        if self.details.blocks != shown:
            self._scroller.verticalScrollBar().setValue(0)

        def show(rows: Ints) -> None:
            self.rows.show_rows(result.study.table, rows)
            self._row_count.setText(f"{counted(len(rows), 'row', 'rows')} covered")
            self._covered.show()

        self._job = self.session.workers.submit(
            "Finding the rows", lambda _: result.study.table_rows(self.covered(result, place)), show
        )


def _focus_text(words: Vocabulary, focus: Focus) -> str:
    parts: list[str] = [words.group(focus.group) if focus.group else words.people]
    if focus.conditions:
        parts.append(f"where {words.where(focus.conditions)}")
    if focus.columns:
        parts.append(f"through {words.columns(focus.columns)}")
    return ", ".join(parts)
