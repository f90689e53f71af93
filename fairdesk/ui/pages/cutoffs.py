"""The Cut-offs page: drag the cut-off, and see each group's rates move."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from fairdesk.engine.methods.cutoffs import CUTOFFS
from fairdesk.engine.methods.cutoffs.model import Cutoffs
from fairdesk.engine.methods.cutoffs.settings import CUT, TOP
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Paragraph
from fairdesk.report.messages import Vocabulary, sentences
from fairdesk.report.sections.cutoffs import alternatives, curves, prediction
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
    row,
    scrolling,
)
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.chart_view import ChartView
from fairdesk.ui.widgets.setting_editor import settings_form

NO_SCORE = "Cut-offs need a column with the score itself, as a number. Choose it in Set-up."
NO_OUTCOME = (
    "This needs a column that says what really happened later, for people on both sides of the "
    "cut-off. Choose it in Set-up."
)
# Smaller groups' lines would hide the others, so they are left to the tables.
_WORTH_A_LINE = 100


class CutoffsPage(ResultPage):
    stages = (CUTOFFS,)
    offer = "Cut-offs were not among the steps that this project asks for."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        # The cut-off on trial, which is no part of the plan.
        self._tried: float | None = None
        self._no_score = Banner()
        self._column = Choice("Groups by", lambda _: self.redraw())
        self._rate = Choice("The chart shows", lambda _: self.redraw())
        self._sentence = label(tone="strong")
        self.chart = ChartView()
        self.chart.marker_moved.connect(self._try)
        self._table, self._prediction, self._alternatives = (BlocksView() for _ in range(3))
        self._adopt = button("Make this the cut-off in use", self._use)
        self._back = button("Back to the one in use", self._forget, "link")
        hint = label("Drag the cut-off in the chart, or use the arrow keys.", "note", wrap=False)
        shown = row(label("Chart", wrap=False), self._rate, hint, None, self._back, self._adopt)
        self._tabs = QTabWidget()
        for title, content in (
            ("Move the cut-off", column(shown, self._sentence, self.chart, self._table, None)),
            ("How well it predicts", column(self._prediction)),
            ("Alternatives", column(self._alternatives)),
        ):
            add_tab(self._tabs, title, scrolling(content))
        self._settings = settings_form(session, (CUT, TOP))
        self.header.addWidget(self._no_score, alignment=Qt.AlignmentFlag.AlignTop)
        self._tabs.setCornerWidget(holder(row(label("Groups by", wrap=False), self._column)))
        self._tabs.currentChanged.connect(self._offer_settings)
        self.body.addWidget(self._tabs, 1)
        self.layout().addWidget(self._settings)  # type: ignore[union-attr]
        session.opened.connect(self._forget)

    def refresh(self) -> None:
        lacking = self.session.plan.score is None
        to_setup = ("Go to Set-up", partial(self.session.navigate, "setup"))
        self._no_score.show_text(NO_SCORE if lacking else "", [to_setup])
        self._stack.setVisible(not lacking)
        super().refresh()
        self._offer_settings()

    def _offer_settings(self) -> None:
        """Beside the alternatives, and wherever a setting may be why there is no result."""
        wanted = self._tabs.currentIndex() == self._tabs.count() - 1 or not self.is_showing_result
        self._settings.setVisible(wanted and self.session.plan.score is not None)

    def show_result(self, result: Result) -> None:
        found, words = result[CUTOFFS], Vocabulary.of(result)
        self._tabs.setVisible(bool(lead := curves.leading(found)))
        if lead is None:
            return
        columns = [name for name in result.study.protected if curves.leading(found, name)]
        chosen = self._column.value if self._column.value in columns else lead.group[0][0]
        self._column.offer(((name, words.column(name)) for name in columns), chosen)
        self._rate.offer(curves.titles(found, words).items())
        own = curves.leading(found, chosen) or lead
        rest = (each for each in curves.of_column(found, chosen) if each.people >= _WORTH_A_LINE)
        drawn = list({g.group: g for g in (found.of(own.reference), own, *rest)}.values())
        every, place = range(len(found.cuts)), self._place(found)
        self.chart.show_chart(curves.chart(found, drawn, self._rate.value, words, every, place))
        self._prediction.show_blocks(
            prediction.blocks(found, drawn[:3], words)
            if found.has_outcome
            else [Paragraph(NO_OUTCOME)]
        )
        in_use = Paragraph(curves.in_use(found, words))
        self._alternatives.show_blocks([in_use, *alternatives.blocks(found, words, chosen)])
        self._show_figures(result)

    def show_focus(self, result: Result, focus: Focus) -> None:
        if focus.group and focus.group[0][0] in result.study.protected:
            self._column.offer_texts(result.study.protected, focus.group[0][0])
            self.redraw()

    def _place(self, found: Cutoffs) -> int:
        return found.cuts.index(self._tried) if self._tried in found.cuts else found.current

    def _show_figures(self, result: Result) -> None:
        found, words = result[CUTOFFS], Vocabulary.of(result)
        place, own = self._place(found), curves.leading(found, self._column.value)
        rule = curves.rule(found, found.cuts[place], words)
        at_cut = curves.at_cut(found, own, place, words) if own else None
        self._sentence.setText(sentences(rule, at_cut))
        groups = curves.of_column(found, self._column.value)
        self._table.show_blocks([curves.table(found, groups, place, words)])
        for control in (self._adopt, self._back):
            control.setEnabled(place != found.current)

    def _try(self, cut: float) -> None:
        self._tried = cut
        if (result := self.session.result) and result.get(CUTOFFS):
            self._show_figures(result)

    def _use(self) -> None:
        plan = self.session.plan.with_setting(CUT.name, self._tried).with_setting(TOP.name, None)
        self._tried = None
        self.session.change(plan, "change the cut-off in use", run=True)

    def _forget(self) -> None:
        self._tried = None
        self.redraw()
