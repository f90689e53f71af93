"""Two people side by side, column by column, for a file review."""

from PySide6.QtWidgets import QLineEdit, QWidget

from fairdesk.engine.methods.individuals import SituationTest
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.individuals import people
from fairdesk.ui.widgets.basics import column, holder, label, row
from fairdesk.ui.widgets.exporting import with_export_links
from fairdesk.ui.widgets.table_view import TableView


def how_to_look_up(words: Vocabulary) -> str:
    rows = f"a row number from 1 to {words.study.table.rows:,}"
    if words.identifier is None:
        return f"Type {rows}."
    return f'Type a value of {words.identifier.name}, or {rows}, such as "row 1".'


class PairView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Vocabulary, SituationTest] | None = None
        self._rows: list[int | None] = [None, None]
        self._fields = [QLineEdit(placeholderText="identifier or row") for _ in self._rows]
        for field, title in zip(self._fields, ("First person", "Second person"), strict=True):
            field.setAccessibleName(title)
            field.setFixedWidth(160)
            field.editingFinished.connect(self._read)
        self._hint, self._note = label(), label(tone="note")
        self._table = TableView("Two people side by side")
        self._result = holder(column(self._table, with_export_links(self._note, self._table)))
        first, second = self._fields
        layout = column(
            row(label("Compare", wrap=False), first, label("with", wrap=False), second, None)
        )
        layout.addWidget(self._hint)
        layout.addWidget(self._result, 1)
        layout.addStretch()
        self.setLayout(layout)

    def show_pair(
        self, words: Vocabulary, test: SituationTest, first: int | None, second: int | None
    ) -> None:
        self._shown, self._rows = (words, test), [first, second]
        for field, each in zip(self._fields, self._rows, strict=True):
            field.setText("" if each is None else words.individual(each))
        self._draw()

    def _read(self) -> None:
        # An identifier may stand for several rows, so a field that was not edited keeps its own.
        for place, field in enumerate(self._fields):
            if self._shown and field.isModified():
                self._rows[place] = people.find_row(self._shown[0], field.text())
        self._draw()

    def _draw(self) -> None:
        if self._shown is None:
            return
        (words, test), (first, second) = self._shown, self._rows
        missing = first is None or second is None
        self._hint.setText(f"Name two people. {how_to_look_up(words)}")
        self._hint.setVisible(missing)
        self._result.setVisible(not missing)
        if first is not None and second is not None:
            table = people.pair_table(words, test, first, second)
            self._table.show_table(table)
            self._note.setText(table.note)
