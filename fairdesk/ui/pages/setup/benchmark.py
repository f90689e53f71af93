"""Each group's share of the population: typed in, or by area from a second table."""

from dataclasses import replace

from PySide6.QtWidgets import QGridLayout, QLineEdit

from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.benchmark import Benchmark
from fairdesk.engine.table import Table
from fairdesk.ui.pages.data.adding.link import AddedTables
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part, prompt
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import (
    Banner,
    Choice,
    button,
    clear,
    column,
    holder,
    label,
    named,
    row,
)

MOST_SIDE_BY_SIDE = 3
MOST_GROUPS = 20
# The key of the field that names a population, beside those of the groups.
_NAME = None


class Population(Part):
    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__(session, guide)
        self._column = Choice("Shares by", lambda _: self._refresh())
        self._grid = QGridLayout()
        self._fields: list[dict[str | None, QLineEdit]] = []
        self._laid: object = None
        self._shown: object = None
        self._wanted = 1
        self._more = button("Add another benchmark beside it", self._add, "link")
        self._problem = Banner(tone="error")
        by = row(prompt("Type shares by"), self._column, self._more, None)
        self._typed = holder(column(by, row(self._grid, None), self._problem))
        self.setLayout(column(self._typed, AddedTables(session, "shares")))
        session.opened.connect(lambda: setattr(self, "_wanted", 1))

    def follow(self, table: Table, plan: Plan) -> None:
        groupings = self.guide.found.groupings
        columns = [name for name in plan.protected if name in groupings]
        self._typed.setVisible(bool(columns))
        if self._column.value not in columns:
            given = [each.column for each in plan.benchmark if each.column in columns]
            widest = sorted(columns, key=lambda name: -len(groupings[name].labels))
            self._column.offer_texts(columns, (given or widest or [""])[0])
        self._column.offer_texts(columns, self._column.value)
        if not columns:
            return
        grouping = groupings[self._column.value]
        own = [each for each in plan.benchmark if each.column == grouping.name]
        known = (code for code in range(len(grouping.labels)) if code not in grouping.unknown)
        largest = sorted(known, key=lambda code: -grouping.people[code])[:MOST_GROUPS]
        typed = (value for each in own for value, _ in each.shares)
        values = list(dict.fromkeys([*(grouping.labels[code] for code in largest), *typed]))
        count = max(len(own), self._wanted)
        self._more.setVisible(len(own) == count < MOST_SIDE_BY_SIDE)
        if (grouping.name, values, count) != self._laid:
            self._laid, self._shown = (grouping.name, values, count), None
            self._lay_out(values, count)
        if own != self._shown:
            self._shown = own
            self._fill(own)

    def _refresh(self) -> None:
        if table := self.session.table:
            self.follow(table, self.session.plan)

    def _add(self) -> None:
        self._wanted = len(self._fields) + 1
        self._refresh()

    def _lay_out(self, values: list[str], count: int) -> None:
        self._fields = []
        clear(self._grid)
        fields: list[dict[str | None, QLineEdit]] = [{} for _ in range(count)]
        for line, value in enumerate([*values, _NAME]):
            text = "Who that population is" if value is _NAME else f"Per cent {value}"
            self._grid.addWidget(prompt(text), line, 0)
            for place, own in enumerate(fields, start=1):
                field = own[value] = named(QLineEdit(), f"{text} {place}" if place > 1 else text)
                field.setPlaceholderText("such as residents" if value is _NAME else "%")
                field.editingFinished.connect(self._take)
                self._grid.addWidget(field, line, place)
        self._grid.addWidget(
            label("Leave a group blank if its share is unknown.", "note", False), 0, 9
        )
        self._fields = fields

    def _fill(self, benchmarks: list[Benchmark]) -> None:
        self._problem.show_text("")
        for place, own in enumerate(self._fields):
            given = benchmarks[place] if place < len(benchmarks) else Benchmark("", ())
            texts: dict[str | None, str] = {v: f"{100 * share:.6g}" for v, share in given.shares}
            for value, field in own.items():
                if not (field.hasFocus() and field.isModified()):
                    field.setText(given.name if value is _NAME else texts.get(value, ""))

    def _take(self) -> None:
        if not self._fields:
            return
        plan, name = self.session.plan, self._column.value
        try:
            typed = [_benchmark(name, own) for own in self._fields]
        except InputError as error:
            self._problem.show_text(f"{error} What you typed last is not in use.")
            return
        self._problem.show_text("")
        for own in self._fields:
            for field in own.values():
                field.setModified(False)
        others = (each for each in plan.benchmark if each.column != name)
        self._shown = kept = [each for each in typed if each.shares]
        self.session.change(replace(plan, benchmark=(*others, *kept)), "change the benchmark")


def _benchmark(name: str, fields: dict[str | None, QLineEdit]) -> Benchmark:
    shares = []
    for value, field in fields.items():
        if value is not _NAME and (text := field.text().strip().removesuffix("%")):
            try:
                percent = float(text.replace(",", "."))
            except ValueError:
                percent = 0
            if not 0 < percent < 100:
                raise InputError(f'For "{value}", type a number between 0 and 100, such as 15.4.')
            shares.append((value, round(percent / 100, 12)))
    benchmark = Benchmark(name, tuple(shares), " ".join(fields[_NAME].text().split()))
    benchmark.check()
    return benchmark
