"""The Individuals page: who was treated unlike similar people, beside those people."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QTabWidget, QWidget

from fairdesk.engine.methods.individuals import (
    DISTANCE,
    INDIVIDUALS,
    MOST,
    SIDES,
    THRESHOLD,
    CaseDetail,
    K,
    Side,
    SituationTest,
    case_detail,
)
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.individuals import overview, people
from fairdesk.report.writers.csv import save_columns
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import (
    Banner,
    Choice,
    add_tab,
    button,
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
from fairdesk.ui.widgets.pair_view import PairView, how_to_look_up
from fairdesk.ui.widgets.saving import save_as_csv
from fairdesk.ui.widgets.setting_editor import SettingEditor
from fairdesk.ui.widgets.table_view import TableView
from fairdesk.ui.workers import Job

MOST_LISTED = 2_000


class _PersonView(QWidget):
    """A sentence over the neighbours from both groups, which stay in view together."""

    # The person's row, and that of the neighbour picked: at first the nearest in the other group.
    pair_picked = Signal(int, int)

    def __init__(self, side_by_side_link: QWidget) -> None:
        super().__init__()
        self._person: CaseDetail | None = None
        self._sentence = label()
        self._sides = [
            (label(tone="strong"), TableView(name))
            for name in ("Neighbours in the other group", "Neighbours in the own group")
        ]
        self._note = label(tone="note")
        sides = (
            column(with_export_links(title, view), view, spacing=2) for title, view in self._sides
        )
        self._tables = holder(column(*sides, row(self._note, side_by_side_link), spacing=2))
        for side, (_, view) in enumerate(self._sides):
            view.row_selected.connect(partial(self._pick, side))
        layout = column(self._sentence)
        layout.addWidget(self._tables, 1)
        layout.addStretch()
        self.setLayout(layout)

    def say(self, text: str) -> None:
        self._sentence.setText(text)
        self._tables.hide()

    def show_person(self, person: CaseDetail, blocks: people.PersonBlocks) -> None:
        self._person = person
        sentence, *tables = blocks
        self._sentence.setText(sentence.text)
        self._note.setText(max((table.note for table in tables), key=len))
        self._tables.show()
        for (title, view), table in zip(self._sides, tables, strict=True):
            title.setText(table.title)
            view.show_table(table)
        self._pick(0, 1)

    def _pick(self, side: int, place: int) -> None:
        """A table's first line is the person."""
        if self._person and place > 0:
            near = (self._person.other, self._person.own)[side]
            self.pair_picked.emit(self._person.row, int(near.rows[place - 1]))


class IndividualsPage(ResultPage):
    stages = (INDIVIDUALS,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._job: Job | None = None
        self._by = Choice("Groups by", lambda _: self.redraw())
        editors = (SettingEditor(session, each) for each in (DISTANCE, K, THRESHOLD))
        self.header.addLayout(row(label("Groups by", wrap=False), self._by, *editors, None))

        self._headline, self._sampled = label(tone="lead"), Banner()
        self._side = Choice("Who is listed", lambda _: self.redraw())
        self._export = button("Export the list…", self._save)
        self._list = TableView("People flagged")
        self._list.row_selected.connect(self._select)
        self._note = label(tone="note")
        self._row = QLineEdit(placeholderText="identifier or row")
        self._row.setAccessibleName("Look up anyone")
        self._row.setFixedWidth(130)
        self._row.returnPressed.connect(self._look_up)
        tabs = named(QTabWidget(), "Views of individuals")
        compare = button("Compare two side by side", lambda: tabs.setCurrentIndex(1), "link")
        self._person, self._pair, self._counts = _PersonView(compare), PairView(), BlocksView()
        self._person.pair_picked.connect(self._show_pair)

        tools = row(self._side, None, label("Look up anyone", wrap=False), self._row, self._export)
        flagged = holder(column(self._list, with_export_links(self._note, self._list), spacing=4))
        halves = side_by_side("individuals", flagged, self._person, 50)
        listing = column(tools)
        listing.addWidget(halves, 1)
        add_tab(tabs, "People", listing)
        add_tab(tabs, "Side by side", self._pair)
        add_tab(tabs, "Against chance", scrolling(self._counts))
        self.body.addLayout(column(self._headline, self._sampled))
        self.body.addWidget(tabs, 1)

    def show_result(self, result: Result) -> None:
        words = Vocabulary.of(result)
        self._by.offer_texts(result.study.protected)
        test = self._test(result)
        counts = {"harmed": test.all_harmed, "favoured": test.all_favoured}
        self._side.offer(
            (side, f"{people.TREATED[side].capitalize()} ({counts[side].people:,})")
            for side in SIDES
        )
        self._headline.setText(overview.headline(test, words).text)
        notices = (each for each in result.notices_of(INDIVIDUALS) if each.column == test.column)
        everyone = [("Test everyone", self._test_everyone)] if test.sample is not None else []
        self._sampled.show_text(" ".join(each.message for each in notices), everyone)
        self._counts.show_blocks([overview.basis(test, words), overview.counts_table(test, words)])
        table = people.list_table(words, test, self._side.value, MOST_LISTED)
        self._list.show_table(table)
        self._note.setText(table.note)
        self._export.setEnabled(bool(table.rows))
        self._say("Nobody is listed. Lower the threshold, or look anyone up.")
        self._pair.show_pair(words, test, None, None)
        self._list.select(0)

    def show_focus(self, result: Result, focus: Focus) -> None:
        if focus.group:
            self._by.offer_texts(result.study.protected, focus.group[0][0])
            self.show_result(result)

    def _current(self) -> Result | None:
        return self.session.result if self.is_showing_result else None

    def _test(self, result: Result) -> SituationTest:
        return next(test for test in result[INDIVIDUALS].tests if test.column == self._by.value)

    def _test_everyone(self) -> None:
        if result := self._current():
            plan = result.plan.with_setting(MOST.name, max(len(result.study.counts), int(MOST.low)))
            self.session.change(plan, "test every individual", run=True)

    def _say(self, text: str) -> None:
        self.session.workers.cancel(self._job)
        self._person.say(text)

    def _select(self, place: int) -> None:
        if place >= 0 and (result := self._current()):
            self._show_person(result, int(self._test(result).flagged(self._side.value).rows[place]))

    def _look_up(self) -> None:
        if result := self._current():
            words = Vocabulary.of(result)
            self._list.clearSelection()
            if (found := people.find_row(words, self._row.text())) is None:
                self._say(how_to_look_up(words))
            else:
                self._show_person(result, found)

    def _show_pair(self, first: int, second: int) -> None:
        if result := self._current():
            self._pair.show_pair(Vocabulary.of(result), self._test(result), first, second)

    def _show_person(self, result: Result, table_row: int) -> None:
        words, test = Vocabulary.of(result), self._test(result)

        def compare(progress: Progress) -> tuple[CaseDetail, people.PersonBlocks] | None:
            person = case_detail(result.study, test, table_row)
            return (person, people.person_blocks(words, test, person)) if person else None

        def show(found: tuple[CaseDetail, people.PersonBlocks] | None) -> None:
            if (current := self._current()) is None or current.study is not result.study:
                return
            if found:
                self._person.show_person(*found)
            else:
                self._person.say(
                    f"Row {table_row + 1} was not tested. It is left out of the audit or the "
                    "sample, or its group is unknown or too small."
                )

        self._say("Finding the neighbours…")
        self._job = self.session.workers.submit("Finding the neighbours", compare, show)

    def _save(self) -> None:
        result = self._current()
        if result is None:
            return
        side: Side = self._side.value
        study, test = result.study, self._test(result)

        def write(path: Path, progress: Progress) -> str:
            return save_columns(people.list_columns(study, test, side), path, progress)

        save_as_csv(self, self.session, "Export the list", f"people {people.TREATED[side]}", write)
