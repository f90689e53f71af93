"""The Rates page: groups and their intersections, error rates and pay."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from fairdesk.engine.methods.rates import RATES, STRATA, Rates
from fairdesk.engine.methods.rates.stage import MOST_INTERSECTION_GROUPS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.answer.passage import ERROR_RATES
from fairdesk.report.sections.rates import errors, of_column, pay, selection, stratified
from fairdesk.report.words import listing
from fairdesk.ui.pages.base import Page, ResultPage
from fairdesk.ui.pages.setup.roles import MOST_ACTUAL_VALUES
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import (
    Choice,
    column,
    label,
    row,
    scrolling,
    tabbed,
)
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.check_list import CheckList
from fairdesk.ui.widgets.notices import notice_blocks


class _Panel(ResultPage):
    """One tab: controls that stay put while the rates are worked out again, then blocks."""

    stages = (RATES,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.by = Choice("Groups by", lambda _: self.redraw())
        self.controls = row(label("Groups by", wrap=False), self.by)
        self.header.addLayout(row(self.controls, None))
        self.view = BlocksView()
        self.body.addWidget(scrolling(self.view))

    def add_controls(self, text: str, *controls: QWidget) -> None:
        self.controls.addSpacing(12)
        for each in (label(text, wrap=False), *controls):
            self.controls.addWidget(each)

    def offered(self, result: Result) -> Iterable[tuple[tuple[str, ...], str]]:
        return (((name,), name) for name in result.study.protected)

    def blocks(self, result: Result, rates: Rates, columns: tuple[str, ...]) -> Iterable[Block]:
        raise NotImplementedError

    def show_result(self, result: Result) -> None:
        self.by.offer(self.offered(result))
        notices = notice_blocks(result, RATES)
        self.view.show_blocks([*self.blocks(result, result[RATES], self.by.value), *notices])

    def show_focus(self, result: Result, focus: Focus) -> None:
        options = list(self.offered(result))
        wanted = {name for name, _ in focus.group}
        self.by.offer(options, next((c for c, _ in options if set(c) == wanted), self.by.value))
        self.show_result(result)


class _Selection(_Panel):
    def offered(self, result: Result) -> Iterable[tuple[tuple[str, ...], str]]:
        return ((table.columns, listing(table.columns)) for table in result[RATES].tables)

    def blocks(self, result: Result, rates: Rates, columns: tuple[str, ...]) -> Iterable[Block]:
        table = next(table for table in rates.tables if table.columns == columns)
        return selection.blocks(
            table, Vocabulary.of(result), rates.bad_is_rarer, MOST_INTERSECTION_GROUPS
        )


class _Errors(_Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._column = Choice("What really happened", self._pick_column)
        self._value = Choice("Value that merited a good outcome", self._pick_value)
        self.add_controls("A good outcome was merited when", self._column, label("is"), self._value)
        self._alike = CheckList("Among people alike in", self._choose_alike, "nothing")
        self.header.addLayout(row(label("Among people alike in", wrap=False), self._alike, None))

    def show_result(self, result: Result) -> None:
        used = next((each.columns for each in result[RATES].stratified), ())
        names = [each.name for each in result.study.ordinary]
        self._alike.offer(names, STRATA.of(result.plan) or used)
        super().show_result(result)

    def _choose_alike(self, names: tuple[str, ...]) -> None:
        plan = self.session.plan.with_setting(STRATA.name, names)
        self.session.change(plan, "change who counts as alike", run=True)

    def _pick_column(self, name: str | None) -> None:
        plan = self.session.plan
        if name is None and plan.actual:
            self.session.change(plan.with_role(plan.actual[0], None), "drop what really happened")
        self._offer_values(name, None)

    def _pick_value(self, value: str | None) -> None:
        if value is not None:
            plan = self.session.plan.with_role(self._column.value, "actual", value)
            self.session.change(plan, "choose what really happened", run=True)

    def _offer_values(self, name: str | None, current: str | None) -> None:
        table = self.session.table
        levels = table.column(name).as_categories().labels if table and name else ()
        self._value.offer([(None, "choose…"), *((level, level) for level in levels)], current)
        self._value.setEnabled(bool(levels))

    def blocks(self, result: Result, rates: Rates, columns: tuple[str, ...]) -> Iterable[Block]:
        plan, table = result.plan, result.study.table
        name, value = plan.actual or (None, None)
        candidates = [
            (each.name, each.name)
            for each in table.columns
            if each.name == name or 1 < each.missing_code <= MOST_ACTUAL_VALUES
            if plan.role(each.name) not in ("decision", "protected", "count")
        ]
        self._column.offer([(None, "choose…"), *candidates], name)
        actual = table.column(name) if name else None
        self._offer_values(
            name, actual.text(actual.code_of_typed(value)) if actual and value else None
        )
        if rates.errors:
            words = Vocabulary.of(result)
            first, *rest = errors.blocks(of_column(rates.errors, columns[0]), words)
            return [first, _errors_among_alike(rates, columns[0], words), *rest]
        text = (
            "Is one group wrongly judged more often? Choose the column that says what really "
            "happened later, such as whether a loan was repaid, and its value that merited a good "
            "outcome."
        )
        return [Paragraph(text, "lead")]


def _errors_among_alike(rates: Rates, name: str, words: Vocabulary) -> Paragraph:
    groups = of_column(rates.errors, name)
    wronged = errors.leading(groups)
    for each in rates.stratified:
        if each.among_merited and wronged and each.group == wronged.group:
            return replace(stratified.headline(each, words), tone="plain")
    hint = "To see whether a gap remains among people who are alike, tick what they should share."
    return Paragraph(hint, "note")


class _Pay(_Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._justified = CheckList("Adjust for", self._choose)
        self.add_controls("Adjust for these justified columns", self._justified)

    def _choose(self, names: tuple[str, ...]) -> None:
        plan = self.session.plan
        for name in sorted(set(names).symmetric_difference(plan.justified)):
            plan = plan.with_role(name, "justified" if name in names else None)
        self.session.change(plan, "change the justified columns", run=True)

    def blocks(self, result: Result, rates: Rates, columns: tuple[str, ...]) -> Iterable[Block]:
        study = result.study
        ordinary = {each.name for each in study.ordinary}
        names = [name for name in study.table.names if name in ordinary]
        self._justified.offer(names, result.plan.justified)
        groups = of_column(rates.pay, columns[0])
        adjusted_for = {name for each in groups for way in each.adjusted for name in way.columns}
        warnings = (
            Paragraph(each.message, "warning")
            for each in result.notices
            if each.warning and (each.offer != "ignore" or each.column in adjusted_for)
        )
        return [*warnings, *pay.blocks(groups, Vocabulary.of(result))] if groups else []


class RatesPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._panels = _Pay(session), _Selection(session), _Errors(session)
        titles = ("Pay gap", "Selection rates", "Error rates")
        self._tabs = tabbed("Kinds of rate", dict(zip(titles, self._panels, strict=True)))
        self.setLayout(column(self._tabs))
        self._numeric: bool | None = None
        session.plan_changed.connect(self._follow)
        self._follow()

    def focus_on(self, focus: Focus) -> None:
        by_amount = self._numeric and len(focus.group) < 2
        self._tabs.setCurrentIndex(2 if focus.part == ERROR_RATES else 0 if by_amount else 1)
        for panel in self._panels:
            panel.focus_on(focus)

    def _follow(self) -> None:
        numeric = self.session.plan.better is not None
        if numeric != self._numeric:
            self._numeric = numeric
            self._tabs.setTabVisible(0, numeric)
            self._tabs.setCurrentIndex(0 if numeric else 1)
