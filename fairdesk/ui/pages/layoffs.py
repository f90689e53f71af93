"""The page of the list: expected against observed, and what a change to the list would do."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit

from fairdesk.engine.methods.pools import AGE_CUTS, POOLS
from fairdesk.engine.methods.pools.what_if import with_reversed
from fairdesk.engine.result import Result
from fairdesk.engine.study import Study
from fairdesk.report.blocks import Cell, Paragraph, Row, Table
from fairdesk.report.numbers import Number
from fairdesk.report.sections import pools as section
from fairdesk.report.sections.pools.telling import Telling
from fairdesk.report.sections.pools.what_if import WARNING, Figures, comparison
from fairdesk.ui.pages.base import Page, ResultPage
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import (
    Banner,
    button,
    column,
    label,
    named,
    row,
    scrolling,
    tabbed,
)
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.exporting import with_export_links
from fairdesk.ui.widgets.notices import notice_blocks
from fairdesk.ui.widgets.slice_choices import PoolChoice
from fairdesk.ui.widgets.table_view import TableView
from fairdesk.ui.workers import Job

MOST_PEOPLE = 20_000
MOST_COLUMNS = 6
_BASIS = ("decision", "favourable", "where", "leave_out")
NO_LIST = (
    f"A what-if needs a yes or no, a row for each person, and at most {MOST_PEOPLE:,} of them. "
    "Filter the rows to one unit on the Data page."
)


class _Expected(ResultPage):
    stages = (POOLS, AGE_CUTS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        choice = label("The choice was made within each", wrap=False), PoolChoice(session)
        self.header.addLayout(row(*choice, None))
        self._view = BlocksView()
        self.body.addWidget(scrolling(self._view))

    def show_result(self, result: Result) -> None:
        notices = notice_blocks(result, *self.stages)
        self._view.show_blocks([*section.blocks(result), *notices])


class _WhatIf(ResultPage):
    stages = (POOLS, AGE_CUTS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._study: Study | None = None
        self._rows: list[int] = []
        self._listed: list[Row] = []
        self._moved: set[int] = set()
        self._work: Job | None = None
        self._figures, self._count = BlocksView(), label(tone="note")
        self._people = TableView("Everyone who was considered", most_rows=8)
        self._search = named(QLineEdit(placeholderText="Search"), "Search the people")
        self._move = button("Take on or off the list", self._move_selected)
        self._reset = button("Back to the real list", self._start_again)
        tools = row(self._search, self._move, self._reset)
        tools.addWidget(self._count, 1)
        title = with_export_links(label("Everyone who was considered", "strong"), self._people)
        self.body.addWidget(Banner(WARNING, "caution"))
        self.body.addWidget(scrolling(column(self._figures, title, self._people, None)), 1)
        self.body.addLayout(tools)
        self._search.textChanged.connect(self._people.search)
        self._people.row_selected.connect(lambda place: self._move.setEnabled(place >= 0))
        self._people.doubleClicked.connect(lambda _: self._move_selected())

    def show_result(self, result: Result) -> None:
        study = result.study
        if self._study is None or (study.table, study.basis.narrowed(_BASIS)) != (
            self._study.table,
            self._study.basis.narrowed(_BASIS),
        ):
            self._moved = set()
        self._study = study
        fits = not study.outcome.numeric and study.people == study.ledger.used <= MOST_PEOPLE
        used = np.flatnonzero(study.row_of >= 0) if fits else np.empty(0, dtype=int)
        kept = study.outcome.favourable[study.row_of[used]]
        self._rows = used[np.argsort(kept, kind="stable")].tolist()
        self._listed = [Row(tuple(cells)) for cells in self._cells(result)]
        self._update(result)

    def _columns(self, result: Result) -> list[str]:
        """What may fairly bear on the choice. Protected columns are left out on purpose."""
        ordinary = (each.name for each in result.study.ordinary)
        names = dict.fromkeys([*result.plan.pools, *result.plan.justified, *ordinary])
        return [name for name in names if name not in result.study.protected][:MOST_COLUMNS]

    def _cells(self, result: Result) -> Iterator[list[Cell]]:
        words = Telling.of(result).words
        columns = [result.study.table.column(name) for name in self._columns(result)]
        for place in self._rows:
            cells: list[Cell] = [words.individual(place)]
            for each in columns:
                value = each.value(code := int(each.codes[place]))
                is_number = each.kind == "number" and isinstance(value, float)
                cells.append(Number(float(value or 0), "amount") if is_number else each.text(code))
            yield cells

    def _update(self, result: Result) -> None:
        study, tell, selected = result.study, Telling.of(result), self._people.selected
        rows = []
        for place, listed in zip(self._rows, self._listed, strict=True):
            moved = place in self._moved
            stays = bool(study.outcome.favourable[study.row_of[place]]) != moved
            change = ("Taken off" if stays else "Put on") if moved else ""
            rows.append(Row((*listed.cells, "No" if stays else "Yes", change), emphasised=moved))
        header = ("Person", *self._columns(result), "On the list", "Change")
        self._people.show_table(Table("What-if list", header, tuple(rows), personal=True))
        self._people.select(selected)
        self._move.setEnabled(self._people.selected >= 0)
        self._reset.setEnabled(bool(self._moved))
        self._count.setText(
            f"Changed: {len(self._moved)}." if self._moved else "Select someone to move them."
        )
        self.session.workers.cancel(self._work)
        now = result[POOLS], result[AGE_CUTS]

        def show(then: Figures) -> None:
            self._figures.setEnabled(True)
            self._figures.show_blocks([comparison(now, then, tell)])

        self._figures.setEnabled(not self._moved)
        if not rows:
            self._figures.show_blocks([Paragraph(NO_LIST, "lead")])
        elif self._moved:
            work = partial(with_reversed, study, result.plan, tuple(self._moved))
            blank = partial(self._figures.show_blocks, ())
            self._work = self.session.workers.submit(
                "Trying the changed list", work, show, on_cancel=blank
            )
        else:
            show(now)

    def _move_selected(self) -> None:
        if (result := self.session.result) and self._people.selected >= 0:
            self._moved ^= {self._rows[self._people.selected]}
            self._update(result)

    def _start_again(self) -> None:
        self._moved = set()
        self.redraw()


class LayoffsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        panels = {"Expected against observed": _Expected(session), "What if": _WhatIf(session)}
        self.setLayout(column(tabbed("Views of the list", panels)))
