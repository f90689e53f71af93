"""Each filing as a report would print it, with the choices that shape it."""

from PySide6.QtWidgets import QCheckBox, QWidget

from fairdesk.engine.methods.pay import LOGIB, UK_PAY_GAP
from fairdesk.engine.methods.rates import PAY_TRANSPARENCY, RATES
from fairdesk.engine.result import Result
from fairdesk.report.document import with_section
from fairdesk.report.sections.layouts.pay_transparency import EU_PAY_TRANSPARENCY
from fairdesk.report.sections.pay import LOGIB_ANALYSIS, UK_FIGURES, WORKERS_NOTICE
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Choice, column, row, scrolling
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.folded import Folded
from fairdesk.ui.widgets.setting_editor import settings_form

FILINGS = (EU_PAY_TRANSPARENCY, WORKERS_NOTICE, LOGIB_ANALYSIS, UK_FIGURES)


class Filings(ResultPage):
    extras = (PAY_TRANSPARENCY, LOGIB, UK_PAY_GAP, RATES)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._filing = Choice("Filing", lambda _: self.redraw())
        self._included = QCheckBox("Add to the report")
        self._included.clicked.connect(self._include)
        self._choices: dict[str, QWidget] = {}
        self._folds, self._view = column(), BlocksView()
        self.body.addLayout(row(self._filing, self._included, None))
        self.body.addWidget(scrolling(column(self._folds, self._view, None)), 1)

    def show_result(self, result: Result) -> None:
        first = LOGIB_ANALYSIS if LOGIB in result.stages else FILINGS[0]
        self._filing.offer([(each, each.title) for each in FILINGS], self._filing.value or first)
        section = self._filing.value
        if section.key not in self._choices:
            form = settings_form(self.session, section.settings)
            self._choices[section.key] = Folded("Choose its columns", form)
            self._folds.addWidget(self._choices[section.key])
        for key, fold in self._choices.items():
            fold.setVisible(key == section.key)
        self._included.setChecked(result.plan.reporting.includes(section.key, False))
        done = (*result.finished, *result.failures)
        waiting = any(each in result.stages and each.name not in done for each in self.extras)
        self._view.show_blocks(() if waiting else section.build(result))

    def _include(self, ticked: bool) -> None:
        plan = with_section(self.session.plan, self._filing.value.key, ticked)
        self.session.change(plan, "change the report's sections")
