"""The indirect effect with its paths, and the analyst's verdict on each column."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from fairdesk.engine.methods.effects import EFFECTS, Comparison
from fairdesk.engine.methods.effects.redlining import MOST_LISTED_PATHS
from fairdesk.engine.methods.graph import GRAPH, Path
from fairdesk.engine.plan import Role
from fairdesk.engine.result import Result
from fairdesk.report.sections.effects.indirect import (
    PATHS_TITLE,
    indirect_blocks,
    path_table,
    three_step_blocks,
)
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Choice, clear, column, holder, label, row
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.exporting import with_export_links
from fairdesk.ui.widgets.table_view import TableView

MOST_COLUMNS = 20
_ROLES = (("unreviewed", "not reviewed"), ("justified", "justified"), ("suspect", "suspect"))


class RedliningView(QWidget):
    path_picked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._comparison: Comparison | None = None
        self._text, self._steps = BlocksView(), BlocksView()
        self.paths = TableView(PATHS_TITLE, most_rows=6)
        self.paths.horizontalHeader().hide()
        self.paths.row_selected.connect(self.path_picked)
        self._paths_note = label(tone="note")
        title = with_export_links(label(PATHS_TITLE, "strong"), self.paths)
        self._paths_box = holder(column(title, self.paths, self._paths_note))
        self._columns = column(spacing=4)
        parts = (self._text, self._paths_box, self._columns, self._steps)
        self.setLayout(column(*parts, None, spacing=12))

    @property
    def lit(self) -> tuple[Path, ...]:
        if self._comparison is None:
            return ()
        indirect = self._comparison.indirect
        if self.paths.selected >= 0:
            return (indirect.paths[self.paths.selected],)
        recanting = (p for w in indirect.witnesses for p in (w.redlined_path, w.other_path))
        return tuple(dict.fromkeys(recanting)) or indirect.paths

    def show_comparison(self, result: Result, comparison: Comparison) -> None:
        outcome, table = result.study.outcome, path_table(comparison, MOST_LISTED_PATHS)
        self._comparison = None
        self.paths.clearSelection()
        self.paths.show_table(table)
        self._comparison = comparison
        self._text.show_blocks(indirect_blocks(comparison, result[EFFECTS].redlining, outcome))
        self._paths_note.setText(f"Pick a path to light it alone. {table.note}")
        self._paths_box.setVisible(bool(table.rows))
        self._steps.show_blocks(three_step_blocks(comparison, outcome))
        self._offer_columns(result, comparison)

    def _offer_columns(self, result: Result, comparison: Comparison) -> None:
        between = {*result[GRAPH].between(comparison.column).nodes, *comparison.indirect.through}
        names = [each.name for each in result.study.ordinary if each.name in between]
        clear(self._columns)
        if not names:
            return
        self._columns.addWidget(label("Is each column a fair basis for the decision?", "strong"))
        note = (
            "A path counts if it passes a suspect column or, while there is none, an unreviewed "
            "one. To judge a single arc instead, click it in the graph."
        )
        if len(names) > MOST_COLUMNS:
            note += f" Set-up has all {len(names)}."
        self._columns.addWidget(label(note, "note"))
        for name in names[:MOST_COLUMNS]:
            choice = Choice(f"Role of {name}", partial(self._give_role, name))
            choice.offer(_ROLES, result.plan.role(name))
            line = row(label(name), choice)
            line.setStretch(0, 1)
            self._columns.addLayout(line)

    def _give_role(self, name: str, role: Role) -> None:
        plan = self._session.plan.with_role(name, role)
        self._session.change(plan, f"mark {name} as {role}", run=True)
