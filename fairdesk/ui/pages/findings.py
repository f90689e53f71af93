"""The Hidden gaps page: what the search adds to the answer, and each finding in full."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLayout, QListWidget, QTabWidget, QWidget

from fairdesk.engine.arrays import Ints
from fairdesk.engine.methods.findings import FINDINGS, Finding
from fairdesk.engine.methods.findings.relevance import finding_about
from fairdesk.engine.plan import Role
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Paragraph
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.findings import detail, overview
from fairdesk.report.sections.findings.sentences import finding_key, finding_title, list_entry
from fairdesk.report.words import listing
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import (
    Banner,
    add_tab,
    button,
    card,
    clear,
    column,
    label,
    named,
    row,
    scrolling,
    side_by_side,
)
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.notices import notice_blocks
from fairdesk.ui.widgets.rows_view import show_rows

# Further warnings would push the findings off a small screen, so they go on a tab.
WARNINGS_ON_TOP = 2


class FindingsPage(ResultPage):
    stages = (FINDINGS,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._result: Result | None = None
        self._chosen: Finding | None = None
        self._summary, self._split, self._limits = BlocksView(), BlocksView(), BlocksView()
        self.list = named(QListWidget(), "Findings, strongest evidence first")
        self.list.setWordWrap(True)
        self.list.setAlternatingRowColors(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setStyleSheet("QListWidget::item { padding: 6px 4px; }")
        self.list.currentRowChanged.connect(self._show_finding)
        self.detail = FindingView(session)
        self._scroller = scrolling(self.detail)
        splitter = side_by_side("findings", self.list, self._scroller, 27)
        self.tabs = named(QTabWidget(), "Views of the findings")
        add_tab(self.tabs, "Findings", splitter)
        add_tab(self.tabs, "Where each gap comes from", scrolling(self._split))
        add_tab(self.tabs, "What could have been missed", scrolling(self._limits))
        self._giveaway = Banner(tone="caution")
        self.body.addWidget(self._giveaway)
        self.body.addWidget(self._summary)
        self.body.addWidget(self.tabs, 1)

    def show_result(self, result: Result) -> None:
        self._result, findings = result, result[FINDINGS].findings
        words, warnings = Vocabulary.of(result), overview.warnings(result)
        top, more = warnings[:WARNINGS_ON_TOP], warnings[WARNINGS_ON_TOP:]
        pointer = Paragraph("More warnings are under “What could have been missed”.", "note")
        self._summary.show_blocks([overview.addition(result), *top, *([pointer] if more else [])])
        self._warn_of_giveaway(result)
        self._split.show_blocks(overview.decomposition_blocks(result))
        notices = notice_blocks(result, FINDINGS)
        self._limits.show_blocks([*more, *overview.detectable_blocks(result), *notices])
        if self.tabs.isTabVisible(0) != bool(findings):
            self.tabs.setTabVisible(0, bool(findings))
            self.tabs.setCurrentIndex(0 if findings else 2)
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems([list_entry(n, f, words) for n, f in enumerate(findings, 1)])
        if findings:
            self.list.setCurrentRow(self._likest(findings))

    def _warn_of_giveaway(self, result: Result) -> None:
        notices = [e for e in overview.giveaways(result) if not result.plan.role(e.column or "")]
        names = [notice.column for notice in notices if notice.column]
        text = notices[0].message if notices else ""
        if others := [f'"{name}"' for name in names[1:]]:
            text += f" The same goes for {listing(others)}."
        ignore = partial(self.session.give_role, names, "ignored", run=True)
        self._giveaway.show_text(text, [("Ignore them" if others else "Ignore it", ignore)])

    def show_focus(self, result: Result, focus: Focus) -> None:
        findings = result[FINDINGS].findings
        place = finding_about(findings, focus.group, focus.conditions, focus.columns)
        if place is None:
            self.session.said.emit("No finding here concerns those people. See the Answer.")
            return
        self.tabs.setCurrentIndex(0)
        self.list.setCurrentRow(place)

    def _likest(self, findings: tuple[Finding, ...]) -> int:
        """The finding that was on show or, where a change of role replaced it, its successor."""
        chosen = self._chosen
        if chosen is None:
            return 0
        likeness = [
            (finding_key(f) == finding_key(chosen), (f.group, f.context) == (chosen.group, ()))
            for f in findings
        ]
        return likeness.index(max(likeness))

    def _show_finding(self, place: int) -> None:
        if self._result and place >= 0:
            self._chosen = self._result[FINDINGS].findings[place]
            self.detail.show_finding(self._chosen, self._result)
            self._scroller.verticalScrollBar().setValue(0)


class FindingView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._opening, self._evidence = BlocksView(), BlocksView()
        self._actions = column()
        self.setLayout(column(self._opening, self._actions, self._evidence, None, spacing=10))

    def show_finding(self, finding: Finding, result: Result) -> None:
        self._opening.show_blocks([*detail.opening(finding, result), *detail.note(finding, result)])
        self._evidence.show_blocks(detail.evidence(finding, result))
        clear(self._actions)
        self._actions.addLayout(self._links(finding, result))
        if finding.through:
            questions = (self._question(name, result) for name in finding.through)
            self._actions.addWidget(card(column(*questions, spacing=4)))

    def _links(self, finding: Finding, result: Result) -> QLayout:
        focus = Focus(finding.group, finding.context, finding.through)
        links = {
            "Show the rows": partial(self._show_rows, finding, result),
            "Related rules": partial(self._session.navigate, "rules", focus),
            "Path in the graph": partial(self._session.navigate, "graph", focus),
        }
        if finding.context:
            links["Effects in this context"] = partial(self._look_within, finding, focus)
        return row(*(button(text, act, "link") for text, act in links.items()), None, spacing=14)

    def _question(self, name: str, result: Result) -> QLayout:
        answers: dict[str, Role]
        if detail.is_unreviewed(name, result):
            text, answers = f"Is {name} a fair basis?", {"Yes": "justified", "No": "suspect"}
        else:
            verdict = "a fair basis" if name in result.plan.justified else "no fair basis"
            text, answers = f"You marked {name} as {verdict}.", {"Reconsider": "unreviewed"}
        line = row()
        line.addWidget(label(text), 1)
        for answer, role in answers.items():
            control = button(answer, partial(self._session.give_role, [name], role, run=True))
            line.addWidget(named(control, f"{text} {answer}"))
        return line

    def _show_rows(self, finding: Finding, result: Result) -> None:
        study, session = result.study, self._session

        def show(rows: Ints) -> None:
            if session.result and session.result.study is study:
                show_rows(self, session, finding_title(finding, Vocabulary.of(result)), rows)

        session.workers.submit(
            "Finding the rows",
            lambda _: study.table_rows(study.mask(finding.context, finding.group)),
            show,
        )

    def _look_within(self, finding: Finding, focus: Focus) -> None:
        plan = replace(self._session.plan, within=finding.context)
        self._session.change(plan, "look within a context", run=True)
        self._session.navigate("graph", focus)
