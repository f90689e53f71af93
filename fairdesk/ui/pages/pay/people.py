"""Everyone's pay beside their expected pay, and one person beside their peers."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QLineEdit

from fairdesk.engine.arrays import Ints
from fairdesk.engine.methods.pay import EXPECTED_PAY, PAY_PLANS
from fairdesk.engine.methods.pay.peers import peers_of
from fairdesk.engine.methods.rates import PAY_TRANSPARENCY
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.pay import people, plans
from fairdesk.report.sections.pay.notice import notice_for
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import (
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
from fairdesk.ui.widgets.chart_view import ChartView
from fairdesk.ui.widgets.exporting import with_export_links
from fairdesk.ui.widgets.pause import TypingPause
from fairdesk.ui.widgets.table_view import TableView

MOST_LISTED = 3000


class People(ResultPage):
    stages = (EXPECTED_PAY,)
    extras = (PAY_TRANSPARENCY, PAY_PLANS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._drawn: object = None
        self._places: Ints = np.empty(0, dtype=np.int64)
        self._clouds: list[Ints] = []
        self._place: int | None = None
        self._lead, self._note, self._state = label(), label(tone="note"), label()
        self._find = named(QLineEdit(placeholderText="Find by identifier"), "Find a person")
        self._pause = TypingPause(self, self._list)
        self._find.textEdited.connect(lambda: self._pause.start())
        self._table, self._chart, self._detail = TableView("People"), ChartView(), BlocksView()
        self._table.setFixedHeight(300)
        self._table.row_selected.connect(self._select_row)
        self._chart.point_clicked.connect(self._select_point)
        self._reason = named(QLineEdit(placeholderText="Why not? Such as: leaves in May"), "Reason")
        self._reason.textChanged.connect(self._offer_leaving_out)
        self._spare = button("Leave out of the plans", self._toggle)
        self._person = holder(column(row(self._state, self._reason, self._spare), self._detail))
        left = holder(
            column(with_export_links(self._find, self._table), self._table, self._note, None)
        )
        both = side_by_side("pay people", left, self._chart, 60)
        self.body.addWidget(scrolling(column(self._lead, both, self._person, None)))

    def show_result(self, result: Result) -> None:
        found = result[EXPECTED_PAY]
        state = (Vocabulary.of(result), result.plan.narrowed(EXPECTED_PAY.reads))
        if is_new := state != self._drawn:
            self._drawn, self._place = state, None
            self._list()
        self._chart.setVisible(bool(len(found.rows)))
        if not len(found.rows):
            self._lead.setText(" ".join(each.text for each in plans.cautions(result)))
        elif is_new or PAY_PLANS.name in result.finished:
            # The plans say which group is owed most, and so which one is counted and coloured.
            self._lead.setText(f"{people.below_range(result)} Select someone to see their peers.")
            chart, self._clouds = people.scatter(result)
            self._chart.show_chart(chart)
        self._show_person()

    def _current(self) -> Result | None:
        result = self.session.result
        return result if result and result.get(EXPECTED_PAY) else None

    def _list(self) -> None:
        if not (result := self._current()):
            return
        found, words = result[EXPECTED_PAY], Vocabulary.of(result)
        places = people.by_shortfall(found)
        if wanted := self._find.text().strip().casefold():
            called = (words.individual(row).casefold() for row in found.rows[places].tolist())
            places = places[np.fromiter((wanted in each for each in called), bool)]
        self._places = places[:MOST_LISTED]
        table = people.people_table(result, self._places, "Pay and expected pay")
        self._table.show_table(table)
        more = f" The {MOST_LISTED:,} largest shortfalls are listed; find or export the others."
        self._note.setText(table.note + more * (len(places) > MOST_LISTED))

    def _select_row(self, line: int) -> None:
        if line >= 0:
            self._place = int(self._places[line])
            for cloud, places in enumerate(self._clouds):
                for index in np.flatnonzero(places == self._place):
                    self._chart.select_point(cloud, int(index))
            self._show_person()

    def _select_point(self, cloud: int, index: int) -> None:
        self._place = int(self._clouds[cloud][index])
        for line in np.flatnonzero(self._places == self._place):
            self._table.select(int(line))
        self._show_person()

    def _show_person(self) -> None:
        result, place = self._current(), self._place
        self._person.setVisible(place is not None)
        if result is None or place is None:
            return
        found = result[EXPECTED_PAY]
        at = int(found.rows[place])
        who, why = Vocabulary.of(result).individual(at), dict(result.plan.not_raised).get(at + 1)
        places = np.append(place, peers_of(result.study, found, place))
        table = people.people_table(result, places, f"Person {who}, then those most alike", True)
        rows = (replace(table.rows[0], emphasised=True), *table.rows[1:])
        blocks: list[Block] = [replace(table, rows=rows, note="")]
        self._detail.show_blocks([*blocks, *filter(None, [notice_for(result, at)])])
        self._state.setText(f"No plan raises this person: {why}" if why else "To give no raise:")
        self._reason.setVisible(not why)
        self._spare.setText("Put back in the plans" if why else "Leave out of the plans")
        self._offer_leaving_out()

    def _offer_leaving_out(self) -> None:
        self._spare.setEnabled(self._reason.isHidden() or bool(self._reason.text().strip()))

    def _toggle(self) -> None:
        if not (result := self._current()) or self._place is None:
            return
        number = int(result[EXPECTED_PAY].rows[self._place]) + 1
        spared = dict(result.plan.not_raised)
        if not spared.pop(number, None):
            spared[number] = self._reason.text().strip()
        self._reason.clear()
        plan = replace(self.session.plan, not_raised=tuple(sorted(spared.items())))
        self.session.change(plan, "change who is raised", run=True)
