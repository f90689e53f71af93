"""The Proxies page: stand-ins, influence, and the obscured table."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QTabWidget, QWidget

from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.methods.proxies import INFLUENCE, LEVELS, OBSCURED, PROXIES
from fairdesk.engine.methods.proxies.auditing import MODEL
from fairdesk.engine.methods.proxies.export import LEVEL
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.proxies import distributions, influence, stand_ins
from fairdesk.report.sections.proxies.leakage import leakage_blocks
from fairdesk.report.sections.proxies.saving import WHAT_STAYS, save_obscured
from fairdesk.report.words import listing
from fairdesk.ui.pages.base import ResultPage, failure_text
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import (
    Banner,
    Choice,
    button,
    card,
    column,
    holder,
    label,
    named,
    row,
    scrolling,
)
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.chart_view import ChartView
from fairdesk.ui.widgets.exporting import with_export_links
from fairdesk.ui.widgets.notices import notice_blocks
from fairdesk.ui.widgets.obscured_choice import ObscuredChoice
from fairdesk.ui.widgets.saving import save_as_csv
from fairdesk.ui.widgets.setting_editor import SettingEditor
from fairdesk.ui.widgets.table_view import TableView

MOST_BARS, ROWS_ON_SHOW = 20, 6


class ProxiesPage(ResultPage):
    stages = (PROXIES,)
    extras = (INFLUENCE, ANSWER, FINDINGS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._result: Result | None = None
        self.protected = Choice("Protected column", lambda _: self._show_stand_ins())
        self.obscured = ObscuredChoice(session, "Columns to obscure")
        self._stale = Banner(tone="caution")
        self._protected_label = label("Stand-ins for", wrap=False)
        chooser = (self._protected_label, self.protected)
        self.header.addLayout(row(*chooser, None))
        self.header.addWidget(self._stale)
        self.tabs = named(QTabWidget(), "Views of proxies")
        self._add_stand_ins_tab()
        self._add_influence_tab()
        self._add_obscuring_tab()
        self.body.addWidget(self.tabs)
        session.plan_changed.connect(self._follow_plan)
        self._follow_plan()

    def _add_stand_ins_tab(self) -> None:
        self._question = label(tone="heading")
        self._answer, self._distribution = BlocksView(), BlocksView()
        self.columns = TableView("What each column reveals", most_rows=ROWS_ON_SHOW)
        self.columns.row_selected.connect(self._show_distribution)
        self._columns_note = label(tone="note")
        note = with_export_links(self._columns_note, self.columns)
        self._listed = holder(column(self.columns, note, spacing=4))
        parts = (self._question, self._answer, self._listed, self._distribution)
        self._add_tab("Stand-ins", *parts)

    def _add_influence_tab(self) -> None:
        self._model, self._figures = BlocksView(), BlocksView()
        self.chart, self.curve = ChartView(), ChartView()
        self.curve_for = Choice("Column whose curve is shown", lambda _: self._show_curve())
        self.chart.bar_clicked.connect(self._pick_bar)
        picker = row(label("Show the curve for", wrap=False), self.curve_for, None)
        charts = row(column(self.chart, None), column(picker, self.curve, None), spacing=20)
        charts.setStretch(0, 1)
        charts.setStretch(1, 1)
        self._charts = holder(charts)
        self._add_tab(
            "Influence",
            holder(row(SettingEditor(self.session, MODEL), None)),
            self._model,
            self._charts,
            self._figures,
        )

    def _add_obscuring_tab(self) -> None:
        self._leakage, self._saved, self._unsaved = BlocksView(), Banner(), Banner(tone="error")
        self.level = Choice("How far to obscure")
        self.level.offer((level, f"{level:.0%}") for level in reversed(LEVELS[1:]))
        controls = row(
            *(label("Obscure", wrap=False), self.obscured, label("by", wrap=False), self.level),
            *(button("Save the obscured table…", self._save), None),
        )
        about = label(
            "Obscuring gives every group the same spread of values in each of the other columns, "
            f"changing as little as it can. {WHAT_STAYS} The Rules page scores rules against the "
            "same columns."
        )
        saving = card(column(controls, about, self._saved, self._unsaved))
        self._add_tab("Obscuring", saving, self._leakage)

    def _add_tab(self, title: str, *parts: QWidget) -> None:
        content = column(*parts, None, spacing=10)
        content.setContentsMargins(10, 10, 2, 10)
        self.tabs.addTab(scrolling(content), title)

    def _follow_plan(self) -> None:
        plan = self.session.plan
        names, chosen = plan.protected, OBSCURED.of(plan)
        self.protected.offer_texts(names)
        for widget in (self._protected_label, self.protected):
            widget.setVisible(len(names) > 1)
        stale = [name for name in chosen if name not in names]
        reset = [("Obscure every protected column", partial(self.obscured.choose, ()))]
        text = f"You chose to obscure {listing(stale)}, which is no longer protected."
        self._stale.show_text(text if stale else "", reset)
        self._saved.show_text("")

    def show_result(self, result: Result) -> None:
        self._result = result
        self._follow_plan()
        self._show_stand_ins()
        self._show_influence(result)
        notes = notice_blocks(result, PROXIES)
        self._leakage.show_blocks([*leakage_blocks(Vocabulary.of(result), result[PROXIES]), *notes])

    def show_focus(self, result: Result, focus: Focus) -> None:
        for name, _ in focus.group[:1]:
            self.protected.offer_texts(result.study.protected, name)
            self._show_stand_ins()
        names = [each.column for each in result[PROXIES].of(self.protected.value)]
        for name in [each for each in focus.columns if each in names][:1]:
            self.columns.select(names.index(name))
        self.tabs.setCurrentIndex(0)

    def _show_stand_ins(self) -> None:
        result, name = self._result, self.protected.value
        if result is None or not self.is_showing_result:
            return
        self._question.setText(stand_ins.question(Vocabulary.of(result), name))
        second = (
            influence.hiding_paragraph(result, name) if result.get(INFLUENCE) else _pending(result)
        )
        self._answer.show_blocks([stand_ins.answer(result, name), second])
        table = stand_ins.stand_in_table(result, name)
        self.columns.show_table(table)
        self._columns_note.setText(f"{table.note} Select a column to see its values by group.")
        self._listed.setVisible(bool(table.rows))
        self.columns.select(max(self.columns.selected, 0))
        self._show_distribution(self.columns.selected)

    def _show_distribution(self, place: int) -> None:
        blocks: list[Block] = []
        if self._result and place >= 0:
            words, proxies = Vocabulary.of(self._result), self._result[PROXIES]
            for each in proxies.of(self.protected.value)[place : place + 1]:
                blocks.append(distributions.distribution_chart(words, proxies, each))
                blocks.append(distributions.distribution_table(words, proxies, each))
        self._distribution.show_blocks(blocks)

    def _show_influence(self, result: Result) -> None:
        influences = result.get(INFLUENCE)
        self._charts.setVisible(influences is not None)
        if influences is None:
            self._model.show_blocks([_pending(result)])
            self._figures.show_blocks([])
            return
        words = Vocabulary.of(result)
        notes = notice_blocks(result, INFLUENCE)
        self._model.show_blocks(influence.model_paragraphs(result))
        self.chart.show_chart(influence.influence_chart(words, influences, MOST_BARS))
        self._figures.show_blocks([influence.influence_table(words, influences), *notes])
        self.curve_for.offer(
            (entry.columns, influence.bar_label(words, entry)) for entry in influences.entries
        )
        self._show_curve()

    def _pick_bar(self, text: str) -> None:
        self.curve_for.setCurrentIndex(max(self.curve_for.findText(text), 0))
        self._show_curve()

    def _show_curve(self) -> None:
        if self._result and (influences := self._result.get(INFLUENCE)):
            entry = influences.entry(*self.curve_for.value)
            self.curve.show_chart(influence.curve_chart(Vocabulary.of(self._result), [entry]))

    def _save(self) -> None:
        if result := self._result:
            title = "Save the obscured table"
            name = f"{Path(result.study.table.name).stem} obscured"
            plan = result.plan.with_setting(LEVEL.name, self.level.value)
            write = partial(save_obscured, result.study, plan)
            save_as_csv(self, self.session, title, name, write, self._saved, self._unsaved)


def _pending(result: Result) -> Paragraph:
    if error := result.failures.get(INFLUENCE.name):
        return Paragraph(f"Influence could not be measured. {failure_text(error)}", "warning")
    return Paragraph("Influence has not been measured yet for the current choices.", "note")
