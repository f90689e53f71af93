"""The selected column's values, and what can be done to it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from fairdesk.engine.audit.editing import is_named_in, with_edits
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan.edits import Edit, MarkMissing, MergeValues, RenameColumn, SetType
from fairdesk.engine.table.model import Kind
from fairdesk.engine.table.summary import Summary
from fairdesk.engine.wording import quoted
from fairdesk.ui.pages.data.columns import KINDS
from fairdesk.ui.pages.data.form import FormDialog
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Choice, button, column, label, named, row


class ColumnDetails(QWidget):
    def __init__(self, session: Session, add_column: Callable[[str, str], None]) -> None:
        """`add_column` opens the form for a recipe and a column."""
        super().__init__()
        self._session = session
        self._chosen: Sequence[Summary] = ()
        self._title = label(tone="strong")
        self._note = label(tone="note")
        self._kind = Choice("Type", self._set_type)
        self._categories = button("Make categories", lambda: self._set_type("category"))
        self._bands = button("Make bands…", lambda: add_column("bands", self._name))
        self._dated = button("Age, year or month…", lambda: add_column("age", self._name))
        self._rename = button("Rename column…", self._rename_column, "link")
        self.values = named(QTreeWidget(), "Values")
        self.values.setRootIsDecorated(False)
        self.values.setUniformRowHeights(True)
        self.values.setHeaderLabels(["Value", "Rows"])
        self.values.setSelectionMode(QAbstractItemView.SelectionMode.MultiSelection)
        self.values.header().setStretchLastSection(False)
        self.values.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.values.setColumnWidth(1, 80)
        self.values.itemSelectionChanged.connect(self._enable)
        self._merge = button("Merge or rename…", self._merge_values)
        self._missing = button("Treat as missing", self._mark_missing)
        self.setLayout(
            column(
                self._title,
                self._note,
                row(self._kind, None, self._rename),
                row(self._categories, self._bands, self._dated, None),
                self.values,
                row(self._merge, self._missing, None),
                spacing=6,
            )
        )

    @property
    def _name(self) -> str:
        return self._chosen[0].column.name

    @property
    def _picked(self) -> tuple[str, ...]:
        return tuple(item.text(0) for item in self.values.selectedItems())

    def show_columns(self, chosen: Sequence[Summary]) -> None:
        self._chosen = chosen
        self.setEnabled(bool(chosen))
        self.values.clear()
        kinds = {each.column.kind for each in chosen}
        alone = chosen[0] if len(chosen) == 1 else None
        self._title.setText(self._name if alone else f"{len(chosen)} columns selected")
        mixed = [] if len(kinds) == 1 else [(None, "Mixed types")]
        self._kind.offer([*mixed, *KINDS.items()], None if mixed else next(iter(kinds)))
        self._categories.setVisible("number" in kinds)
        self._bands.setVisible(bool(alone) and kinds == {"number"})
        self._dated.setVisible(bool(alone) and kinds == {"date"})
        self._rename.setVisible(bool(alone))
        self._note.setText(_note(alone) if alone else "A change of type applies to all of them.")
        if alone:
            for code, rows in zip(alone.listed.tolist(), alone.rows.tolist(), strict=True):
                item = QTreeWidgetItem(self.values, [alone.column.text(code), f"{rows:,}"])
                item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight)
        self._enable()

    def _enable(self) -> None:
        dates = any(each.column.kind == "date" for each in self._chosen)
        for action in (self._merge, self._missing):
            action.setEnabled(bool(self._picked) and not dates)

    def _change(self, what: str, *edits: Edit) -> None:
        self._session.change(with_edits(self._session.plan, *edits), what)

    def _set_type(self, kind: Kind | None) -> None:
        if kind:
            others = (each.column for each in self._chosen if each.column.kind != kind)
            self._change("change the type", *(SetType(each.name, kind) for each in others))

    def _mark_missing(self) -> None:
        self._change("treat values as missing", MarkMissing(self._name, self._picked))

    def _merge_values(self) -> None:
        name, values = self._name, self._picked

        def merge(into: str) -> None:
            self._change("merge or rename values", MergeValues(name, values, into))

        self._ask_name("Merge or rename", f"This replaces {quoted(values)}.", values[0], merge)

    def _rename_column(self) -> None:
        name, session = self._name, self._session

        def rename(new: str) -> None:
            if session.table and new in session.table.names:
                raise InputError(f'There is a column "{new}" already.')
            if is_named_in(session.plan, name):
                raise InputError(
                    f'Other choices refer to "{name}". Rename a column before you give it a role '
                    "or change it, or remove those choices first."
                )
            self._change("rename a column", RenameColumn(name, new))

        self._ask_name("Rename the column", "The file itself is not changed.", name, rename)

    def _ask_name(self, title: str, hint: str, text: str, use: Callable[[str], None]) -> None:
        def apply() -> None:
            if not field.text().strip():
                raise InputError("Type a name.")
            use(" ".join(field.text().split()))

        dialog = FormDialog(self, title, "Apply", apply)
        field = named(QLineEdit(text), "New name")
        field.selectAll()
        dialog.form.addRow("New name", field)
        dialog.hint.setText(hint)
        self._session.table_changed.connect(dialog.reject)
        dialog.open()
        field.setFocus()


def _note(summary: Summary) -> str:
    each, shown = summary.column, len(summary.listed)
    notes = [f"Ignored unless you give it a role: {each.set_aside}."] if each.set_aside else []
    if shown < each.missing_code:
        which = "lowest and highest" if each.ordered else "most common"
        notes.append(f"The {shown:,} {which} of {each.missing_code:,} values are listed.")
    return " ".join(notes) or "Click values to merge, rename or mark them as missing."
