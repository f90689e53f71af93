"""The Causal graph page: the graph, and beside it the tabs that light it up and correct it."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QTabWidget, QWidget

from fairdesk.engine.methods.graph import GRAPH, Graph, Path, directed_paths
from fairdesk.engine.plan import Arc
from fairdesk.engine.result import Result
from fairdesk.report.sections.graph.picture import Highlight
from fairdesk.report.sections.graph.sentences import finding_text
from fairdesk.ui.pages.base import Page
from fairdesk.ui.pages.effects import EffectsPanel
from fairdesk.ui.pages.graph.arcs import ArcsPanel
from fairdesk.ui.pages.graph.block_sets import BlockSetsPanel
from fairdesk.ui.pages.graph.editing import Editor
from fairdesk.ui.pages.graph.tiers import TiersPanel
from fairdesk.ui.pages.graph.viewer import GraphViewer
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import (
    Banner,
    Choice,
    add_tab,
    column,
    holder,
    label,
    named,
    row,
    scrolling,
    side_by_side,
)


class GraphPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editor = Editor(session, self)
        self.viewer = GraphViewer(session)
        self.canvas = self.viewer.canvas
        self.effects = EffectsPanel(session)
        self.block_sets = BlockSetsPanel(session)
        self.arcs = ArcsPanel(session, self.editor)
        self.tiers = TiersPanel(session, self.editor)
        self.comparison = Choice("Group compared", self._on_comparison)
        self.refusal, self._link = Banner(tone="error"), Banner()
        self._tabs = named(QTabWidget(), "Beside the graph")
        self._compared: tuple[str, str] | None = None
        self._offered: object = None
        self._effect_paths: tuple[Path, ...] = ()
        # What a finding's link asked for, until the analyst turns to something else.
        self._focus: Focus | None = None
        self._lay_out()
        self._connect()
        self._follow()
        self.arcs.refresh()
        self.tiers.refresh()

    def focus_on(self, focus: Focus) -> None:
        self._tabs.setCurrentIndex(0)
        self._focus, self._offered = focus, None
        self._follow()

    def _lay_out(self) -> None:
        self._tab_of: dict[QWidget, QWidget] = {}
        for title, panel in (
            ("Effects", self.effects),
            ("Block sets", self.block_sets),
            ("Arcs", self.arcs),
            ("Order", self.tiers),
        ):
            content = scrolling(panel) if panel is self.arcs else panel
            self._tab_of[panel] = add_tab(self._tabs, title, content, margin=8)
        self.comparison.setMaximumWidth(800)
        self.comparison.setMinimumWidth(200)
        chooser = row(label("Group compared", wrap=False), self.comparison)
        chooser.setStretch(1, 1)
        self._side = holder(column(chooser, self._tabs, spacing=4))
        picture = holder(column(self.refusal, self._link, self.viewer))
        self.setLayout(column(side_by_side("graph", picture, self._side, 54)))

    def _connect(self) -> None:
        self.session.result_changed.connect(self._follow)
        self.session.plan_changed.connect(self._dismiss_refusal)
        self.session.opened.connect(self._drop_focus)
        self._tabs.currentChanged.connect(self._drop_focus)
        self._tabs.currentChanged.connect(self._dismiss_refusal)
        self.editor.refused.connect(self._refuse)
        self.effects.paths_lit.connect(self._on_effect_paths)
        self.block_sets.lit.connect(self._light)
        self.arcs.pair_changed.connect(self._light)
        self.canvas.arc_picked.connect(self._show_arc)
        self.canvas.arc_drawn.connect(self._draw_arc)
        self.canvas.removal_wanted.connect(self._remove_arc)
        self.canvas.menu_wanted.connect(self._show_menu)

    def _graph(self) -> Graph | None:
        return self.session.result.get(GRAPH) if self.session.result else None

    def _follow(self) -> None:
        result = self.session.result
        begun = self.session.live or self._graph() is not None
        self._side.setVisible(result is not None and begun)
        if result and (result.study, result.plan.reference) != self._offered:
            self._offered = (result.study, result.plan.reference)
            options = _comparisons(result)
            wanted = _nearest(self._focus, [group for group, _ in options]) or self.comparison.value
            self.comparison.offer(options, wanted)
        self._pass_comparison_on()

    def _on_comparison(self, group: tuple[str, str]) -> None:
        self._focus = None
        self._pass_comparison_on()

    def _pass_comparison_on(self) -> None:
        if (group := self.comparison.value) and group != self._compared:
            self._compared, self._effect_paths = group, ()
            self.effects.set_comparison(*group)
            self.block_sets.set_comparison(*group)
        self._light()

    def _on_effect_paths(self, paths: tuple[Path, ...]) -> None:
        self._effect_paths = paths
        self._light()

    def _drop_focus(self) -> None:
        self._focus = None
        self.canvas.select()
        self._light()

    def _light(self) -> None:
        graph, cause = self._graph(), self._compared[0] if self._compared else ""
        if graph is None or cause not in graph.nodes:
            self._link.show_text("")
            return
        tab, highlight, remark = self._tabs.currentWidget(), Highlight(), ""
        if self._focus:
            through = self._focus.columns
            direct = tuple(arc for arc in graph.arcs if arc == (cause, graph.decision))
            paths = directed_paths(graph, cause, through) if through else direct
            highlight = Highlight(paths=paths, caption="the finding's paths")
            remark = finding_text(graph, cause, through, bool(paths))
        elif tab is self._tab_of[self.effects]:
            paths = tuple(path for path in self._effect_paths if graph.has_path(path))
            highlight = Highlight(paths=paths, caption="the paths of the indirect effect")
            if paths == ((cause, graph.decision),):
                highlight = Highlight(direct=(cause, graph.decision))
        elif tab is self._tab_of[self.block_sets]:
            highlight = self.block_sets.highlight
        elif tab is self._tab_of[self.arcs]:
            self.canvas.select(*filter(None, [graph.arc_between(*self.arcs.pair)]))
        if remark != self._link.text:
            self._link.show_text(remark, [("Dismiss", self._drop_focus)])
        self.viewer.light(cause, highlight)

    def _show_arc(self, arc: Arc) -> None:
        self._tabs.setCurrentWidget(self._tab_of[self.arcs])
        self.arcs.show_pair(arc)

    def _draw_arc(self, arc: Arc) -> None:
        self._show_arc(arc)
        self.editor.do("require", arc)

    def _remove_arc(self, arc: Arc) -> None:
        self.editor.do("remove", arc)

    def _show_menu(self, arc: Arc, position: QPoint) -> None:
        self.editor.show_menu(self.canvas, arc, position)

    def _refuse(self, reason: str) -> None:
        self.refusal.show_text(reason, [("Dismiss", self._dismiss_refusal)])

    def _dismiss_refusal(self) -> None:
        self.refusal.show_text("")


def _comparisons(result: Result) -> list[tuple[tuple[str, str], str]]:
    """Every group but the references, the largest of each column first."""
    options = []
    for grouping in result.study.groupings:
        name, labels, reference = grouping.name, grouping.labels, grouping.reference(result.plan)
        options += [
            ((name, labels[code]), f"{name}: {labels[code]} against {labels[reference]}")
            for code in (-grouping.people).argsort(kind="stable")
            if code != reference
        ]
    return options


def _nearest(focus: Focus | None, groups: list[tuple[str, str]]) -> tuple[str, str] | None:
    """The link's own group or, where that is a reference, another of the same column."""
    named = focus.group if focus else ()
    same_column = [group for group in groups if group[0] in dict(named)]
    return next((group for group in (*named, *same_column) if group in groups), None)
