"""The Causal graph page: the paths to the decision first, and the whole graph a click away."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QTabBar

from fairdesk.engine.methods.effects import EFFECTS
from fairdesk.engine.methods.graph import GRAPH, Graph, Path
from fairdesk.engine.plan import Arc
from fairdesk.engine.result import Result
from fairdesk.report.sections.graph.picture import Highlight
from fairdesk.ui.pages.base import Page
from fairdesk.ui.pages.effects import PathsPanel, WithinPanel
from fairdesk.ui.pages.graph.arcs import ArcsPanel
from fairdesk.ui.pages.graph.block_sets import BlockSetsPanel
from fairdesk.ui.pages.graph.editing import Editor
from fairdesk.ui.pages.graph.tiers import TiersPanel
from fairdesk.ui.pages.graph.viewer import GraphViewer
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import (
    Banner,
    Choice,
    column,
    holder,
    label,
    named,
    row,
    scrolling,
    side_by_side,
)

_TITLES = ("Paths", "Block sets", "In this context", "Whole graph", "Order")
PATHS, ALIKE, WITHIN, WHOLE, ORDER = range(len(_TITLES))


class GraphPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editor = Editor(session, self)
        self.viewer = GraphViewer(session)
        self.canvas = self.viewer.canvas
        self.paths = PathsPanel(session)
        self.block_sets = BlockSetsPanel(session)
        self.within = WithinPanel(session)
        self.arcs = ArcsPanel(session, self.editor)
        self.tiers = TiersPanel(session, self.editor)
        self.comparison = Choice("Group compared", self._on_comparison)
        self.refusal = Banner(tone="error")
        self._tabs = named(QTabBar(), "Views of the causal graph")
        self._compared: tuple[str, str] | None = None
        self._offered: object = None
        # Until the analyst or a link picks a group, the page opens on the strongest.
        self._chosen = False
        self._lit: tuple[Path, ...] = ()
        self._lay_out()
        self._connect()
        self._follow()
        self.arcs.refresh()
        self.tiers.refresh()

    def focus_on(self, focus: Focus) -> None:
        result = self.session.result
        options = _comparisons(result) if result else []
        if group := _nearest(focus, [group for group, _ in options]):
            self.comparison.offer(options, group)
            self._on_comparison(group)
        in_context = bool(focus.conditions) and focus.conditions == self.session.plan.within
        self._tabs.setCurrentIndex(WITHIN if in_context else PATHS)
        self.paths.ask_about(focus.columns)

    def _lay_out(self) -> None:
        self._tabs.setDrawBase(False)
        self._tabs.setExpanding(False)
        self._tabs.setUsesScrollButtons(False)
        for title in _TITLES:
            self._tabs.addTab(title)
        self._beside = QStackedWidget()
        self._panels = {ALIKE: self.block_sets, WHOLE: scrolling(self.arcs), ORDER: self.tiers}
        for panel in self._panels.values():
            self._beside.addWidget(panel)
        picture = holder(column(self.refusal, self.viewer))
        self._with_graph = side_by_side("graph", picture, self._beside, 50)
        self._views = QStackedWidget()
        for view in (self.paths, self.within, self._with_graph):
            self._views.addWidget(view)
        self.comparison.setMaximumWidth(800)
        self.comparison.setMinimumWidth(160)
        top = row(self._tabs, label("Group compared", wrap=False), self.comparison)
        top.setStretch(2, 1)
        self._top = holder(top)
        whole = column(self._top)
        whole.addWidget(self._views, 1)
        self.setLayout(whole)

    def _connect(self) -> None:
        self.session.result_changed.connect(self._follow)
        self.session.plan_changed.connect(self._dismiss_refusal)
        self.session.opened.connect(self._start_again)
        self._tabs.currentChanged.connect(self._turn_to)
        self.editor.refused.connect(self._refuse)
        self.paths.graph_wanted.connect(self._show_paths)
        self.paths.alike_wanted.connect(lambda: self._tabs.setCurrentIndex(ALIKE))
        self.block_sets.lit.connect(self._light)
        self.arcs.pair_changed.connect(self._drop_paths)
        self.canvas.arc_picked.connect(self._show_arc)
        self.canvas.arc_drawn.connect(self._draw_arc)
        self.canvas.removal_wanted.connect(partial(self.editor.do, "remove"))
        self.canvas.menu_wanted.connect(partial(self.editor.show_menu, self.canvas))

    def _graph(self) -> Graph | None:
        return self.session.result.get(GRAPH) if self.session.result else None

    def _start_again(self) -> None:
        self._chosen, self._offered = False, None
        self._tabs.setCurrentIndex(PATHS)
        self.paths.ask_about(None)

    def _follow(self) -> None:
        result = self.session.result
        # A finding's context opens it. To compare the parts of a table there is the Breakdown.
        if self._tabs.isTabVisible(WITHIN) != bool(self.session.plan.within):
            self._tabs.setTabVisible(WITHIN, bool(self.session.plan.within))
            self._tabs.updateGeometry()
        self._top.setVisible(result is not None and (self.session.live or bool(self._graph())))
        if result and (result.study, result.plan.reference) != self._offered:
            self._offered = (result.study, result.plan.reference)
            self.comparison.offer(_comparisons(result), self.comparison.value)
        if result and not self._chosen and (effects := result.get(EFFECTS)):
            self._chosen = True
            for strongest in effects.strongest_first()[:1]:
                self.comparison.offer(_comparisons(result), strongest.group[0])
        self._pass_comparison_on()

    def _on_comparison(self, group: tuple[str, str]) -> None:
        self._chosen = True
        self._pass_comparison_on()

    def _pass_comparison_on(self) -> None:
        if (group := self.comparison.value) and group != self._compared:
            self._compared, self._lit = group, ()
            for panel in (self.paths, self.block_sets, self.within):
                panel.set_comparison(*group)
        self._light()

    def _turn_to(self, tab: int) -> None:
        self._dismiss_refusal()
        self.canvas.select()
        self._drop_paths()
        if tab in self._panels:
            self._beside.setCurrentWidget(self._panels[tab])
        views = {PATHS: self.paths, WITHIN: self.within}
        self._views.setCurrentWidget(views.get(tab, self._with_graph))

    def _show_paths(self, paths: tuple[Path, ...]) -> None:
        self._tabs.setCurrentIndex(WHOLE)
        self.arcs.show_pair((paths[0][0], paths[0][1]))
        self._lit = paths
        self.canvas.select()
        self._light()

    def _drop_paths(self) -> None:
        self._lit = ()
        self._light()

    def _light(self) -> None:
        graph, cause = self._graph(), self._compared[0] if self._compared else ""
        if graph is None:
            return
        tab, highlight = self._tabs.currentIndex(), Highlight()
        if tab == ALIKE:
            highlight = self.block_sets.highlight
        elif paths := tuple(filter(graph.has_path, self._lit)):
            highlight = Highlight(paths=paths, caption="Purple: the paths that you picked.")
        elif tab == WHOLE:
            self.canvas.select(*filter(None, [graph.arc_between(*self.arcs.pair)]))
        self.viewer.light(cause, highlight, brief=tab == ALIKE)

    def _show_arc(self, arc: Arc) -> None:
        self._tabs.setCurrentIndex(WHOLE)
        self.arcs.show_pair(arc)

    def _draw_arc(self, arc: Arc) -> None:
        self._show_arc(arc)
        self.editor.do("require", arc)

    def _refuse(self, reason: str) -> None:
        self.refusal.show_text(reason, [("Dismiss", self._dismiss_refusal)])

    def _dismiss_refusal(self) -> None:
        self.refusal.show_text("")


def _comparisons(result: Result) -> list[tuple[tuple[str, str], str]]:
    """Every known group but the references, the largest of each column first."""
    options = []
    for grouping in result.study.groupings:
        name, labels, reference = grouping.name, grouping.labels, grouping.reference(result.plan)
        compared = grouping.compared(result.plan)
        options += [
            ((name, labels[code]), f"{name}: {labels[code]} against {labels[reference]}")
            for code in (-grouping.people).argsort(kind="stable")
            if code in compared
        ]
    return options


def _nearest(focus: Focus, groups: list[tuple[str, str]]) -> tuple[str, str] | None:
    """The link's own group or, where that is a reference, another of the same column."""
    named = focus.group
    same_column = [group for group in groups if group[0] in dict(named)]
    return next((group for group in (*named, *same_column) if group in groups), None)
