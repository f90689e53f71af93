"""What really happened: a later outcome, or what a search found."""

from dataclasses import replace

from fairdesk.engine.plan import Plan
from fairdesk.engine.table import Table
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part, prompt
from fairdesk.ui.pages.setup.roles import MOST_ACTUAL_VALUES
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Choice, column, label, row


class Actual(Part):
    asked = "What really happened later"
    such_as = "If the table says how things turned out, wrong decisions can be compared."
    which = "which value means that it went well?"
    meaning = "{value} means that it went well"

    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__(session, guide)
        self._actual = Choice("What really happened", self._choose_actual)
        self._merit = Choice("The value that merits the good outcome", self._choose_merit)
        self._about = label(tone="note")
        # The column picked, until its deserving value is: that is never assumed.
        self._picked: str | None = None
        session.opened.connect(lambda: setattr(self, "_picked", None))
        line = row(prompt(self.asked), self._actual, self._merit)
        line.addWidget(self._about, 1)
        self.setLayout(column(line))

    def concerns(self, column: str, plan: Plan) -> bool:
        return column in (plan.actual or ())[:1]

    def follow(self, table: Table, plan: Plan) -> None:
        name, merit = plan.actual or (self._picked, None)
        free = (each for each in table.columns if each.name not in (plan.decision, *plan.protected))
        few = [c.name for c in free if c.name == name or 1 < c.missing_code <= MOST_ACTUAL_VALUES]
        self._actual.offer([(None, "not in this table"), *((n, n) for n in few)], name)
        self._merit.setVisible(name in few)
        self._about.setText("" if name in few else self.such_as)
        if name and name in few:
            each = table.column(name)
            values = map(each.text, range(min(each.missing_code, MOST_ACTUAL_VALUES)))
            offered = ((value, self.meaning.format(value=value)) for value in values)
            self._merit.offer([(None, self.which), *offered], merit)

    def _choose_actual(self, name: str | None) -> None:
        plan, self._picked = self.session.plan, name
        if plan.actual and plan.actual[0] != name:
            self.guide.choose(replace(plan, actual=None), "say what really happened")
        elif table := self.session.table:
            self.follow(table, plan)

    def _choose_merit(self, value: str | None) -> None:
        if value is not None and (name := self._actual.value):
            plan, self._picked = self.session.plan.with_role(name, "actual", value), None
            self.guide.choose(plan, "say what really happened")


class Found(Actual):
    asked = "What was found is in"
    such_as = "Such as whether contraband was found. It gives hit rates."
    which = "which value means that nothing was found?"
    meaning = "{value} means that nothing was found"
