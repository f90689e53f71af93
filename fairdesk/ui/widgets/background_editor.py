"""Takes each group's share by postcode, or the like, from a second table."""

from functools import partial

from PySide6.QtWidgets import QWidget

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.rule_measures import shares
from fairdesk.engine.plan.background import Background
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import FILE_SUFFIXES, Table
from fairdesk.report.sections.rule_measures import UNITS, background_text
from fairdesk.ui.session import Session
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.basics import Banner, Choice, button, card, column, label, row
from fairdesk.ui.widgets.check_list import CheckList


class BackgroundEditor(QWidget):
    """A link at first, then the questions about the file, then a line on what is in use."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._second: Table | None = None
        self._add = button(
            "Use group shares from a second table, such as a census…", self._ask, "link"
        )
        self._in_use, self._problem = Banner(), Banner(tone="error")
        self.own = Choice("Column of your table")
        self.key = Choice("Column of the second table")
        self.groups = CheckList("Groups of the second table", lambda _: None, "all of them")
        self.unit = Choice("What the numbers are")
        self.unit.offer([(None, "whatever they look like"), *UNITS.items()])
        self.key.activated.connect(self._offer_groups)
        self._title = label(tone="strong")
        words = partial(label, wrap=False)
        self._form = card(
            column(
                self._title,
                row(words("Match your column"), self.own, words("with its column"), self.key, None),
                row(words("Use the groups"), self.groups, words("read as"), self.unit, None),
                row(button("Use these shares", self._use), button("Cancel", self._close), None),
            )
        )
        self.setLayout(column(row(self._add, None), self._in_use, self._form, self._problem))
        session.plan_changed.connect(self._follow)
        session.opened.connect(self._close)
        self._follow()

    def _follow(self) -> None:
        background = self._session.plan.background
        self._form.setVisible(self._second is not None)
        self._add.setVisible(self._second is None and background is None)
        remove = [("Remove the second table", partial(self._adopt, None))]
        self._in_use.show_text(background_text(background) if background else "", remove)

    def _ask(self) -> None:
        title = "Open a table of group shares, such as a census by postcode"
        if path := dialogs.ask_open_path(self, title, FILE_SUFFIXES):
            self._problem.show_text("")
            read = partial(shares.read_second_table, path)
            self._session.workers.submit("Reading the second table", read, self._open, self._refuse)

    def _open(self, second: Table) -> None:
        table = self._session.table
        names = table.names if table else ()
        shared = shares.shared_column(second, names)
        self._second = second
        self._title.setText(f"Group shares from {second.name}")
        self.own.offer([(None, "choose…"), *((name, name) for name in names)], shared)
        key = shares.likely_key(second, shared or "")
        self.key.offer_texts(second.names, key)
        self._offer_groups()
        self._follow()

    def _offer_groups(self) -> None:
        self._problem.show_text("")
        self.groups.offer((), ())
        if second := self._second:
            key = self.key.value
            self._session.workers.submit(
                "Reading the second table",
                lambda _: shares.group_names(second, key),
                lambda names: self.groups.offer(names, names),
                self._refuse,
            )

    def _use(self) -> None:
        second, table, name = self._second, self._session.table, self.own.value
        if second is None or table is None or name is None:
            self._problem.show_text("Choose the column of your table that the shares go by.")
            return
        choices = (name, self.key.value, self.groups.ticked, self.unit.value)

        def read(progress: Progress) -> Background:
            background = shares.background_from(second, *choices)
            shares.shares_by_code(background, table.column(name))
            return background

        self._session.workers.submit("Matching the two tables", read, self._adopt, self._refuse)

    def _adopt(self, background: Background | None) -> None:
        self._close()
        what = "use a second table" if background else "remove the second table"
        self._session.change(self._session.plan.with_background(background), what)

    def _close(self) -> None:
        self._second = None
        self._problem.show_text("")
        self._follow()

    def _refuse(self, error: InputError) -> None:
        self._problem.show_text(str(error))
