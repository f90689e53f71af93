"""The score that the decision cuts, and the parts that it adds up."""

from dataclasses import replace

from fairdesk.engine.methods.cutoffs.settings import PARTS
from fairdesk.engine.plan import Plan
from fairdesk.engine.table import Table
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part, prompt
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Choice, column, holder, label, row
from fairdesk.ui.widgets.check_list import CheckList


class Score(Part):
    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__(session, guide)
        self._score = Choice("The score", self._choose_score)
        self._parts = CheckList("Parts of the score", self._choose_parts, "not in this table")
        parts = row(prompt("It is made up of"), self._parts)
        why = "Optional. Such as a written and an oral mark. Other weights for them are then tried."
        parts.addWidget(label(why, "note"), 1)
        self._parts_line = holder(parts)
        self.setLayout(column(row(prompt("The score is in"), self._score, None), self._parts_line))

    def follow(self, table: Table, plan: Plan) -> None:
        numbers = [c.name for c in table.columns if c.kind == "number" or c.name == plan.score]
        self._score.offer([(None, "not in this table"), *((n, n) for n in numbers)], plan.score)
        self._parts.offer((name for name in numbers if name != plan.score), PARTS.of(plan))
        self._parts_line.setVisible(plan.score is not None)

    def _choose_score(self, name: str | None) -> None:
        plan = self.session.plan
        if name != plan.score:
            # A cut-off, a direction and parts all belong to the score that they were given for.
            kept = tuple(pair for pair in plan.settings if not pair[0].startswith("cutoffs."))
            self.session.change(replace(plan, score=name, settings=kept), "choose the score")

    def _choose_parts(self, names: tuple[str, ...]) -> None:
        plan = self.session.plan.with_setting(PARTS.name, names or None)
        self.session.change(plan, "choose the score's parts")
