"""The canvas with its key, laid out off the GUI thread."""

from PySide6.QtWidgets import QCheckBox

from fairdesk.engine.methods.graph import GRAPH, Graph
from fairdesk.engine.result import Result
from fairdesk.report.sections.graph import MANY_NODES
from fairdesk.report.sections.graph.export import FORMATS, export_graph
from fairdesk.report.sections.graph.layout import Layout, lay_out
from fairdesk.report.sections.graph.picture import Highlight, key_text, outline
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.pages.graph.canvas import ZOOM_STEP, GraphCanvas
from fairdesk.ui.session import Session
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.basics import button, label, row, tooltip
from fairdesk.ui.widgets.saving import save_in_worker
from fairdesk.ui.workers import Job


class GraphViewer(ResultPage):
    stages = (GRAPH,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = GraphCanvas()
        self.only_between = QCheckBox("Only what lies between")
        self.only_between.setToolTip(
            tooltip("Hide the columns that are on no path from the protected one to the decision.")
        )
        self.only_between.clicked.connect(self._narrow)
        self.whole = QCheckBox("Show the whole graph")
        self.whole.clicked.connect(self._narrow)
        self._brief = False
        self._key = label(tone="note")
        self._had_focus = False
        self._cause = ""
        self._highlight = Highlight()
        self._nodes: tuple[str, ...] = ()
        self._wanted: Graph | None = None
        self._layout: Layout | None = None
        self._job: Job | None = None
        closer = button("+", lambda: self.canvas.zoom(ZOOM_STEP))
        further = button("−", lambda: self.canvas.zoom(1 / ZOOM_STEP))
        for each, name in ((closer, "Zoom in"), (further, "Zoom out")):
            each.setAccessibleName(name)
            each.setToolTip(name)
            each.setFixedWidth(2 * self.fontMetrics().height())
        tools = (further, closer, button("Fit", self.canvas.fit), button("Export…", self._export))
        self.body.addLayout(row(self.only_between, self.whole, None, *tools, spacing=4))
        self.body.addWidget(self.canvas, 1)
        self.body.addWidget(self._key)
        self.body.setSpacing(4)

    def light(self, cause: str, highlight: Highlight, brief: bool = False) -> None:
        """With `brief`, only what is lit is drawn until the analyst asks for the rest."""
        if brief != self._brief:
            self.canvas.fit()
        self._cause, self._highlight, self._brief = cause, highlight, brief
        self.only_between.setVisible(not brief)
        self.whole.setVisible(brief)
        self._update()

    def refresh(self) -> None:
        """An edit hides the canvas for a moment, which must not cost the keyboard its place."""
        self._had_focus |= self.canvas.hasFocus()
        super().refresh()
        if self._had_focus and self.is_showing_result:
            self._had_focus = False
            self.canvas.setFocus()

    def show_result(self, result: Result) -> None:
        if (nodes := result[GRAPH].nodes) != self._nodes:
            self._nodes = nodes
            self.only_between.setChecked(False)
            self.canvas.fit()
        self._update()

    def _narrow(self) -> None:
        self.canvas.fit()
        self._update()

    def _update(self) -> None:
        graph = self.session.result.get(GRAPH) if self.session.result else None
        if graph is None:
            return
        shown, lit = graph, self._highlight
        if self._brief and self._cause in graph.nodes:
            shown = graph if self.whole.isChecked() else outline(graph, self._cause, lit)
        elif self.only_between.isChecked() and self._cause in graph.nodes:
            alone = lit.paths[0] if len(lit.paths) == 1 else ()
            between = graph.between(self._cause).nodes
            shown = graph.among({*between, *lit.columns, *lit.compared, *alone})
        if _shape(shown) != _shape(self._wanted):
            self._wanted, self._layout = shown, None
            workers = self.session.workers
            workers.cancel(self._job)
            self._job = workers.submit("", lambda progress: lay_out(shown), self._laid_out)
        key: str = key_text(shown, self.session.plan, lit)
        if self._brief and shown != graph:
            key = f"Only the shortest paths are drawn. {key}"
        elif shown.nodes != graph.nodes:
            key = f"{len(shown.nodes)} of {len(graph.nodes)} columns are shown. {key}"
        elif len(graph.nodes) > MANY_NODES:
            key += " Scroll to zoom, and drag to move."
        self._key.setText(key)
        self.canvas.setAccessibleDescription(key)
        self.canvas.show_graph(self._layout, self.session.plan, lit)

    def _laid_out(self, layout: Layout) -> None:
        self._layout = layout
        self._update()

    def _export(self) -> None:
        graph, plan, lit = self._wanted, self.session.plan, self._highlight
        if graph and (path := dialogs.ask_save_path(self, "Export the graph", "graph", FORMATS)):
            save_in_worker(
                self.session,
                path,
                lambda path, _: export_graph(graph, plan, path, lit),
                lambda _: self.session.said.emit(f"The graph was saved as {path.name}."),
                label="Exporting the graph",
            )


def _shape(graph: Graph | None) -> object:
    return graph and (
        graph.nodes,
        graph.arcs,
        graph.undirected,
        graph.background,
        graph.decision,
        graph.protected,
    )
