"""The Rules page: the rules that lean most, their contexts, subgroups and scores."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from fairdesk.engine.methods.proxies import OBSCURED
from fairdesk.ui.pages.base import Page
from fairdesk.ui.pages.rules.browser import Browser
from fairdesk.ui.pages.rules.classic_measures import ClassicMeasuresPanel
from fairdesk.ui.pages.rules.tabs import (
    ContextsTab,
    LeaningTab,
    RuleListTab,
    ScoresTab,
    SubgroupsTab,
)
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import column, holder, label, named, row
from fairdesk.ui.widgets.obscured_choice import ObscuredChoice


class RulesPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        leaning, contexts = LeaningTab(session), ContextsTab(session)
        self._lists = {
            "Rules that lean": leaning,
            "Rule list": RuleListTab(session),
            "Contexts": contexts,
            "Subgroups": SubgroupsTab(session),
            "Three scores": ScoresTab(session),
        }
        self.tabs = named(QTabWidget(), "Kinds of rule")
        self._classic = ClassicMeasuresPanel(session)
        for title, tab in {**self._lists, "Classic measures": self._classic}.items():
            tab.setContentsMargins(10, 10, 4, 8)
            self.tabs.addTab(tab, title)
        for each in self._lists.values():
            each.rule_wanted.connect(partial(self._reveal, leaning))
            each.context_wanted.connect(partial(self._reveal, contexts))
        self._obscured = ObscuredChoice(session, "Score against")
        self._corner = holder(row(label("Score against", wrap=False), self._obscured))
        self.tabs.setCornerWidget(self._corner)
        self.setLayout(column(self.tabs))
        session.plan_changed.connect(self._follow)
        self.tabs.currentChanged.connect(self._follow)
        if not session.plan.protected and session.plan.background:
            self.tabs.setCurrentWidget(self._classic)
        elif not session.plan.protected:
            self.tabs.setCurrentWidget(self._lists["Rule list"])
        self._follow()

    def focus_on(self, focus: Focus) -> None:
        self.tabs.setCurrentIndex(0)
        for tab in self._lists.values():
            tab.focus_on(focus)

    def _reveal(self, tab: Browser, place: int) -> None:
        self.tabs.setCurrentWidget(tab)
        tab.reveal(place)

    def _follow(self) -> None:
        plan = self.session.plan
        chosen = OBSCURED.of(plan)
        scored = isinstance(
            self.tabs.currentWidget(), LeaningTab | RuleListTab | ContextsTab | ScoresTab
        )
        self._corner.setVisible(scored and (len(plan.protected) > 1 or bool(chosen)))
