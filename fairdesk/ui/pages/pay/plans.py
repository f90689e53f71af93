"""The plans side by side, the terms that shape them, and the list of raises."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from fairdesk.engine.methods.pay import EXPECTED_PAY, LOGIB, PAY_PLANS
from fairdesk.engine.methods.pay.plan_model import (
    BUDGET,
    CAP,
    CATEGORY_GAP,
    CHOSEN,
    MODEL,
    PayPlans,
)
from fairdesk.engine.methods.rates.pay_transparency import CATEGORY
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph
from fairdesk.report.messages import Vocabulary
from fairdesk.report.numbers import percent
from fairdesk.report.raises import save_raises
from fairdesk.report.sections.pay import people, plans
from fairdesk.ui.pages.base import ResultPage, failure_text
from fairdesk.ui.session import Session
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.basics import (
    Banner,
    Choice,
    button,
    column,
    holder,
    label,
    named,
    row,
    scrolling,
)
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.folded import Folded
from fairdesk.ui.widgets.saving import save_in_worker
from fairdesk.ui.widgets.setting_editor import SettingEditor, settings_form

STEPS = 200
MOST_LISTED = 500


class Plans(ResultPage):
    # The plans are no stage of the page, so that it stays put while the budget is changed.
    stages = (EXPECTED_PAY,)
    extras = (PAY_PLANS, LOGIB)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._found: PayPlans | None = None
        self._basis: object = None
        self._top, self._rest, self._problem = BlocksView(), BlocksView(), Banner(tone="error")
        self._slider = named(QSlider(Qt.Orientation.Horizontal), "Drag the budget")
        self._slider.setMaximum(STEPS)
        self._slider.setPageStep(STEPS // 10)
        self._slider.valueChanged.connect(self._move)
        self._slider.sliderReleased.connect(self._settle)
        self._live, self._saved = label(), Banner()
        self._chosen = Choice(CHOSEN.label, self._choose)
        self._export = button("Export the raises to Excel…", self._save, "primary")
        budget = row(SettingEditor(session, BUDGET))
        budget.addWidget(self._slider, 1)
        more = settings_form(session, (CAP, MODEL, CATEGORY, CATEGORY_GAP))
        self._more = Folded("Cap raises, use Logib, or aim at categories of worker", more)
        export = row(label(CHOSEN.label, wrap=False), self._chosen, self._export, None)
        self._controls = holder(column(export, self._saved, budget, self._live))
        whole = column(self._problem, self._top, self._controls, self._more, self._rest, None)
        self.body.addWidget(scrolling(whole))

    def show_result(self, result: Result) -> None:
        failure, found = result.failures.get(PAY_PLANS.name), result.get(PAY_PLANS)
        self._problem.show_text(failure_text(failure) if failure else "")
        self._export.setEnabled(found is not None)
        self._top.setEnabled(found is not None)
        self._rest.setEnabled(found is not None)
        before, self._basis = self._basis, (result.study, result.plan.narrowed(EXPECTED_PAY.reads))
        if PAY_PLANS not in result.stages:
            ask = ("Work them out", lambda: self.session.request(PAY_PLANS.name))
            self._problem.show_text("The plans were not asked for.", [ask])
        elif found is None and not failure and before == self._basis:
            return
        self._found = found if found and found.plans else None
        self._controls.setVisible(self._found is not None)
        if not (found := self._found):
            self._top.show_blocks(plans.cautions(result))
            self._rest.show_blocks(())
            return
        lead = Paragraph(plans.headline(found, Vocabulary.of(result)), "lead")
        self._top.show_blocks([lead, plans.comparison(found, result)])
        rest: list[Block] = [Paragraph(plans.terms(found, result)), *plans.cautions(result)]
        if found.listed.raised:
            rest.append(people.raises_table(result, MOST_LISTED))
        self._rest.show_blocks(rest)
        self._chosen.offer([(p.name, plans.TITLES[p.name]) for p in found.plans], found.listed.name)
        if not self._slider.isSliderDown():
            with QSignalBlocker(self._slider):
                self._slider.setValue(round(STEPS * min(found.budget / (self._most() or 1), 1)))
            own = found.plans[2]
            self._tell(own.raised, own.cost, own.after[0].gap.value, "")

    def _most(self) -> float:
        return self._found.plans[1].cost if self._found else 0.0

    def _budget(self) -> float:
        """A round sum, but for the end of the slider, which must pay for everything."""
        if self._slider.value() == STEPS:
            return round(self._most() + 0.005, 2)
        return float(f"{self._most() * self._slider.value() / STEPS:.3g}")

    def _move(self) -> None:
        if self._found and self._found.curve:
            self._tell(*self._found.curve.at(self._budget()), "about ")
        if not self._slider.isSliderDown():
            self._settle()

    def _tell(self, raised: int, cost: float, gap: float | None, about: str) -> None:
        if not (self._found and (result := self.session.result)):
            return
        words, before = Vocabulary.of(result), self._found.before[0]
        share = gap and before.gap.value and gap * (before.share.value or 0) / before.gap.value
        self._live.setText(
            f"{words.amount(cost).in_sentence()} raises {words.counted(raised).in_sentence()}, and "
            f"takes the unexplained gap from {percent(before.share.value)} to "
            f"{about}{percent(share)}."
        )

    def _settle(self) -> None:
        plan = self.session.plan.with_setting(BUDGET.name, self._budget())
        self.session.change(plan.with_setting(CHOSEN.name, "budget"), "change the budget", run=True)

    def _choose(self, name: str) -> None:
        plan = self.session.plan.with_setting(CHOSEN.name, name)
        self.session.change(plan, "choose the plan", run=True)

    def _save(self) -> None:
        result = self.session.result
        path = dialogs.ask_save_path(self, "Export the raises", "Raises", [("Excel", ".xlsx")])
        if result and path:
            save_in_worker(self.session, path, partial(save_raises, result), self._saved.show_text)
