"""The Block sets tab: pick a block set or make one, see what it closes, and compare two."""

from dataclasses import replace

from PySide6.QtCore import Signal

from fairdesk.engine.methods.effects import PARTITION, direct_within
from fairdesk.engine.methods.graph import GRAPH, BlockSets, Graph, block_sets, check_block_set
from fairdesk.engine.methods.graph.blocking import MOST_PATHS
from fairdesk.engine.methods.graph.independence import Columns
from fairdesk.engine.plan.reporting import Picked
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block
from fairdesk.report.sections.graph import sentences
from fairdesk.report.sections.graph.comparison import comparison_table
from fairdesk.report.sections.graph.picture import Highlight, block_set_highlight
from fairdesk.report.words import counted
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.pages.effects import Subpopulations
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Choice, column, holder, label, row, scrolling
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.check_list import CheckList
from fairdesk.ui.widgets.folded import Folded
from fairdesk.ui.workers import Job


class BlockSetsPanel(ResultPage):
    stages = (GRAPH,)
    lit = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.highlight = self._whole = Highlight()
        self._group = ("", "")
        self._found: tuple[Graph, str, BlockSets] | None = None
        self._job: Job | None = None
        self._sets = Choice("Block set", self._pick)
        self._own = CheckList("Test any set", self._pick, "no columns")
        self._paths = Choice("Paths", lambda path: self._light())
        self._compared = Choice("Compare with", self._compare)
        self._verdict, self._note = label(tone="strong"), label(tone="note")
        self._side_by_side = BlocksView()
        self._comparing: Job | None = None
        self._purpose, self._kind = label(), label(tone="note")
        self.subpopulations = Subpopulations(session)
        self._lines = {}
        for control in (self._own, self._paths, self._compared):
            name = label(control.accessibleName(), wrap=False)
            name.setMinimumWidth(self.fontMetrics().horizontalAdvance("Compare with "))
            line = row(name, control)
            line.setStretch(1, 1)
            self._lines[control] = holder(line)
        for control in (self._sets, *self._lines):
            control.setMinimumWidth(140)
            control.setMaximumWidth(800)
        self._more = Folded(
            "Try your own set, or compare two",
            self._note,
            *self._lines.values(),
            self._side_by_side,
        )
        parts = (
            self._purpose,
            self._sets,
            self._kind,
            self._verdict,
            self._more,
            self.subpopulations,
        )
        self._details = holder(column(*parts))
        title = label("Compare people who are alike in these columns", "heading")
        self.body.addWidget(scrolling(column(title, self._details, None)))

    def set_comparison(self, name: str, group: str) -> None:
        self._group = (name, group)
        self.redraw()

    def show_result(self, result: Result) -> None:
        graph, cause = result[GRAPH], self._group[0]
        self.session.workers.cancel(self._job)
        if self._found and self._found[0] is graph and self._found[1] == cause:
            self._show()
            return
        self._found, self.highlight = None, Highlight()
        self._details.hide()
        self.lit.emit()
        if cause in graph.protected:
            self._job = self.session.workers.submit(
                "", lambda progress: (graph, cause, block_sets(graph, cause)), self._arrive
            )

    @property
    def _picked(self) -> tuple[Picked, Picked]:
        """With no first pick, the set that the effects are measured in is shown."""
        return self.session.plan.reporting.block_sets_of(self._group[0])

    def _arrive(self, found: tuple[Graph, str, BlockSets]) -> None:
        self._found = found
        self._show()

    def _held(self) -> Columns:
        assert self._found
        graph, cause, sets = self._found
        first = self._picked[0]
        chosen = PARTITION.of(self.session.plan) if first is None else first
        usable = set(graph.nodes) - {cause, graph.decision}
        return sets.q if chosen is None else tuple(sorted(usable.intersection(chosen)))

    def _show(self) -> None:
        result = self.session.result
        if not self._found or not result or result.get(GRAPH) is not self._found[0]:
            return
        (graph, cause, sets), held = self._found, self._held()
        listed = [(each, str(sentences.set_text(each))) for each in sets.sets]
        own = [] if held in sets.sets else [(held, "Your own set")]
        self._sets.offer([*listed, *own], held)
        self._own.offer((n for n in graph.nodes if n not in (cause, graph.decision)), held)
        verdict = check_block_set(graph, cause, held)
        self._verdict.setText(sentences.verdict_text(graph, cause, verdict))
        self._verdict.setVisible(bool(own))
        self._kind.setText(f"{sentences.set_kind(sets, held)}: {sentences.set_text(held)}")
        self._kind.setVisible(not own)
        self._purpose.setText(sentences.block_set_text(cause, graph.decision))
        if own or self._picked[1] is not None:
            self._more.set_open(True)
        self._note.setText(sentences.sets_note(sets, cause, len(sets.sets)))
        self._whole = block_set_highlight(graph, cause, held)
        paths = self._whole.paths
        every = counted(len(paths), "path", "paths")
        every = f"the shortest {every} closed" if len(paths) >= MOST_PATHS else f"{every} closed"
        self._paths.offer([(None, every), *((p, sentences.path_text(graph, p)) for p in paths)])
        self._lines[self._paths].setVisible(verdict.is_block_set and bool(paths))
        self._compared.offer(
            [(None, "no other set"), *(e for e in listed if e[0] != held)], self._picked[1]
        )
        self.subpopulations.show_block_set(*self._group, held)
        self._set_side_by_side(result, held, self._compared.value)
        self._details.show()
        self._light()

    def _set_side_by_side(self, result: Result, first: Columns, second: Columns | None) -> None:
        self.session.workers.cancel(self._comparing)
        self._side_by_side.show_blocks([])
        self._side_by_side.setVisible(second is not None)
        if second is None:
            return
        study, plan, group = result.study, result.plan, self._group

        def measure(progress: Progress) -> list[Block]:
            one, other = (direct_within(study, plan, *group, s, progress) for s in (first, second))
            return [comparison_table(one, other, study.outcome)]

        self._comparing = self.session.workers.submit(
            "Comparing the block sets", measure, self._side_by_side.show_blocks
        )

    def _light(self) -> None:
        self.highlight = replace(self._whole, compared=self._compared.value or ())
        if self._paths.value:
            self.highlight = replace(self.highlight, paths=(self._paths.value,))
        self.lit.emit()

    def _pick(self, columns: Columns) -> None:
        self._keep(columns, self._picked[1])

    def _compare(self, columns: Columns | None) -> None:
        self._keep(self._picked[0], columns)

    def _keep(self, first: Picked, second: Picked) -> None:
        plan = self.session.plan
        reporting = plan.reporting.with_block_sets(self._group[0], first, second)
        self.session.change(replace(plan, reporting=reporting), "pick a block set")
