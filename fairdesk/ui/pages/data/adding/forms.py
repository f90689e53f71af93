"""The questions for each thing that an added file can be."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QWidget
from shiboken6 import isValid

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.rule_measures import shares
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.additions import AppendRows, JoinColumns, Repeats
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import Table
from fairdesk.report.sections.rule_measures import UNITS, background_text
from fairdesk.ui.pages.data.adding.offer import Offer, Trial, try_addition
from fairdesk.ui.widgets.basics import Choice, button, column, holder, label, row
from fairdesk.ui.widgets.check_list import CheckList
from fairdesk.ui.workers import Workers

_words = partial(label, wrap=False)


class Form(QWidget):
    # The caption of the button that adds the file.
    action = ""

    def __init__(self, offer: Offer, table: Table, changed: Callable[[], None]) -> None:
        super().__init__()
        self._offer, self._table, self._changed = offer, table, changed

    def trial(self) -> Callable[[Progress], Trial]:
        """The work, for a worker, that tries the answers out. Raises where one is missing."""
        raise NotImplementedError


def _choice(name: str, options: tuple[str, ...], current: str | None, blank: str) -> Choice:
    choice = Choice(name)
    choice.offer([(None, blank), *((each, each) for each in options)], current)
    return choice


class ColumnsForm(Form):
    action = "Add the columns"

    def __init__(self, offer: Offer, table: Table, changed: Callable[[], None]) -> None:
        super().__init__(offer, table, changed)
        self._repeats: Repeats | None = None
        self._keys: list[tuple[Choice, Choice]] = []
        first = self._key_line("Match your column", "Column", offer.key or (None, None))
        second = holder(self._key_line("and also your column", "Further column", (None, None)))
        more = button("Match by a second column too", second.show, "link")
        more.clicked.connect(more.hide)
        self.setLayout(column(first, second, row(more, None)))
        second.hide()

    def _key_line(self, lead: str, name: str, key: tuple[str | None, str | None]) -> QHBoxLayout:
        names = tuple(cells.name for cells in self._offer.other.columns)
        own = _choice(f"{name} of your table", self._offer.columns, key[0], "choose…")
        theirs = _choice(f"{name} of the second table", names, key[1], "choose…")
        for choice in (own, theirs):
            choice.activated.connect(lambda: self.settle_repeats(None))
        self._keys.append((own, theirs))
        return row(_words(lead), own, _words("with its column"), theirs, None)

    def settle_repeats(self, repeats: Repeats | None) -> None:
        self._repeats = repeats
        self._changed()

    def trial(self) -> Callable[[Progress], Trial]:
        on = tuple((a.value, b.value) for a, b in self._keys if a.value or b.value)
        if not on or not all(map(all, on)):
            raise InputError("Choose the column that says who a row is about, in each table.")
        edit = JoinColumns(self._offer.file, on, self._repeats)
        return partial(try_addition, self._offer, edit, self._table)


class RowsForm(Form):
    action = "Add the rows"

    def __init__(self, offer: Offer, table: Table, changed: Callable[[], None]) -> None:
        super().__init__(offer, table, changed)
        lacking = tuple(name for name in offer.stacked if name not in offer.continuing.values())
        self._pairs = {
            cells.name: _choice(f"What {cells.name} continues", lacking, None, "a new column")
            for cells in offer.other.columns
            if lacking and offer.continuing.get(cells.name) is None
        }
        layout = column(label("Columns of the same name continue each other.", "note"))
        for name, choice in self._pairs.items():
            choice.activated.connect(lambda: changed())
            layout.addLayout(row(_words(f'Its column "{name}" is'), choice, None))
        self.setLayout(layout)

    def trial(self) -> Callable[[Progress], Trial]:
        pairs = tuple((name, choice.value) for name, choice in self._pairs.items() if choice.value)
        return partial(try_addition, self._offer, AppendRows(self._offer.file, pairs), self._table)


class SharesForm(Form):
    action = "Use these shares"

    def __init__(
        self, offer: Offer, table: Table, changed: Callable[[], None], workers: Workers
    ) -> None:
        super().__init__(offer, table, changed)
        self._workers = workers
        names = tuple(cells.name for cells in offer.other.columns)
        shared = next(((name, name) for name in names if name in table.names), (None, names[0]))
        own, key = offer.key or shared
        self._own = _choice("Column of your table", table.names, own, "choose…")
        self._key = Choice("Column of the second table", lambda _: self.offer_groups())
        self._key.offer_texts(names, key)
        self._groups = CheckList("Groups of the second table", lambda _: changed(), "all of them")
        self._unit = Choice("What the numbers are", lambda _: changed())
        self._unit.offer([(None, "whatever they look like"), *UNITS.items()])
        self._own.activated.connect(lambda: changed())
        keys = (_words("Match your column"), self._own, _words("with its column"), self._key)
        groups = (_words("Use the groups"), self._groups, _words("read as"), self._unit)
        self.setLayout(column(row(*keys, None), row(*groups, None)))

    def offer_groups(self) -> None:
        offer, key = self._offer, self._key.value

        def show(names: Sequence[str]) -> None:
            if isValid(self) and self.isVisible():
                self._groups.offer(names, names)
                self._changed()

        # What is wrong with the key, the trial says.
        self._workers.submit(
            "", lambda _: shares.group_names(offer.table, key), show, lambda _: show(())
        )

    def trial(self) -> Callable[[Progress], Trial]:
        offer, table, name = self._offer, self._table, self._own.value
        if name is None:
            raise InputError("Choose the column of your table that the shares go by.")
        choices = (name, self._key.value, self._groups.ticked, self._unit.value)

        def work(progress: Progress) -> Trial:
            background = shares.background_from(offer.table, *choices)
            shares.shares_by_code(background, table.column(name))
            notice = Notice(None, background_text(background))
            return Trial(offer.source, offer.plan.with_background(background), (notice,))

        return work
