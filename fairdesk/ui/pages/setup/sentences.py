"""The choices that have no default, as sentences to complete."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from fairdesk.engine.conditions import spell_number
from fairdesk.engine.plan import Plan
from fairdesk.engine.study import Grouping
from fairdesk.engine.study.outcome import MOST_DECISION_VALUES
from fairdesk.engine.table import Table, suggest
from fairdesk.ui.pages.setup.unknown import UnknownValues
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import (
    Banner,
    Choice,
    button,
    clear,
    column,
    label,
    named,
    row,
    tooltip,
)
from fairdesk.ui.widgets.check_list import CheckList

MOST_SUGGESTIONS = 4


class Sentences(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.decision = Choice("The decision", self._choose_decision)
        self.favourable = CheckList("Good outcomes", self._choose_favourable)
        self.better = Choice("Which way is better", self._choose_better)
        self.protected = CheckList("Protected columns", self._choose_protected)
        self._is = label("is", "lead", wrap=False)
        self._likely_decisions = row(spacing=4)
        self._likely_protected = row(spacing=4)
        self._likely_count = Banner()
        self._references = column(spacing=4)
        self._references_for: object = None
        self._band_problem = Banner(tone="error")
        outcome = (self.decision, self._is, self.better, self.favourable, self._likely_decisions)
        self.setLayout(
            column(
                row(label("A good outcome is when", "lead", wrap=False), *outcome, None),
                row(
                    label("Check treatment by", "lead", wrap=False),
                    *(self.protected, self._likely_protected, None),
                ),
                self._references,
                UnknownValues(session),
                self._band_problem,
                self._likely_count,
                spacing=10,
            )
        )
        for signal in (session.plan_changed, session.table_changed):
            signal.connect(self._follow)
        session.result_changed.connect(self._show_references)
        self._follow()

    def _follow(self) -> None:
        table, plan = self._session.table, self._session.plan
        if table is None:
            return
        names = [(name, name) for name in table.names]
        self.decision.offer([(None, "choose the decision…"), *names], plan.decision)
        self.protected.offer((n for n in table.names if n != plan.decision), plan.protected)
        self._offer_outcomes(table, plan)
        self._suggest(table, plan)
        self._show_references()

    def _offer_outcomes(self, table: Table, plan: Plan) -> None:
        decision = table.column(plan.decision) if plan.decision in table.names else None
        numeric = decision is not None and decision.ordered
        listable = decision is not None and decision.missing_code <= MOST_DECISION_VALUES
        ways = [(None, "choose…"), ("higher", "higher"), ("lower", "lower")]
        if listable:
            ways.append(("values", "one of these values"))
        by_values = bool(plan.favourable) or (self.better.value == "values" and not plan.better)
        self.better.offer(ways, "values" if by_values else plan.better)
        self.better.setVisible(numeric or bool(plan.better))
        self._is.setVisible(decision is not None)
        self.favourable.setVisible(decision is not None and (by_values or not numeric))
        if decision is not None:
            shown = range(min(decision.missing_code, 2 * MOST_DECISION_VALUES))
            values = dict.fromkeys([*map(decision.text, shown), *plan.favourable])
            self.favourable.offer(values, plan.favourable)

    def _suggest(self, table: Table, plan: Plan) -> None:
        likely = suggest(table)
        decisions = () if plan.decision else likely.decision
        protected = [name for name in likely.protected if plan.role(name) is None]
        _offer_links(self._likely_decisions, decisions, self._choose_decision)
        _offer_links(
            self._likely_protected,
            protected,
            lambda name: self._choose_protected((*self._session.plan.protected, name)),
        )
        counts = [] if plan.count else [name for name in likely.count if plan.role(name) is None]
        self._likely_count.show_text("")
        for name in counts[:1]:
            use = partial(self._session.change, plan.with_role(name, "count"), f"count by {name}")
            question = f'Does "{name}" say how many people each row stands for?'
            self._likely_count.show_text(question, [("Yes, use it as the count", use)])

    def _show_references(self) -> None:
        result, plan = self._session.result, self._session.plan
        state = (result and result.study, plan.reference, plan.bands, self._session.problem)
        if state == self._references_for or (result is None and self._session.running):
            return
        self._references_for = state
        clear(self._references)
        self._band_problem.show_text("")
        for grouping in result.study.groupings if result else ():
            self._add_reference(grouping, plan)
        if result is None and (plan.reference or plan.bands):
            defaults = replace(plan, reference=(), bands=())
            reset = partial(self._session.change, defaults, "reset the reference groups")
            link = button("Reset the reference groups and bands", reset, "link")
            self._references.addLayout(row(link, None))

    def _add_reference(self, grouping: Grouping, plan: Plan) -> None:
        name, labels = grouping.name, grouping.labels
        choice = Choice(f"Reference group for {name}", partial(self._choose_reference, name))
        choice.offer_texts(labels, labels[grouping.reference(plan)])
        line = row(label(f"Compare the {name} groups with", wrap=False), choice)
        table = self._session.table
        if table and table.column(name).ordered:
            cuts = QLineEdit(" ".join(map(spell_number, grouping.cuts)))
            cuts.setMaximumWidth(140)
            cuts.setAccessibleName(f"Where the bands of {name} start")
            cuts.setPlaceholderText("such as 25 40 60")
            cuts.editingFinished.connect(lambda: self._choose_bands(name, cuts))
            line.addWidget(label("with bands starting at", wrap=False))
            line.addWidget(cuts)
        line.addStretch(1)
        self._references.addLayout(line)

    def _choose_decision(self, name: str | None) -> None:
        plan = self._session.plan
        if name != plan.decision:
            self.better.setCurrentIndex(0)
            cleared = replace(plan, decision=None, favourable=(), better=None)
            self._session.change(
                plan.with_role(name, "decision") if name else cleared, "choose the decision"
            )

    def _choose_favourable(self, values: tuple[str, ...]) -> None:
        plan = replace(self._session.plan, favourable=values, better=None)
        self._session.change(plan, "choose the good outcome")

    def _choose_better(self, way: str | None) -> None:
        plan = self._session.plan
        if way in ("higher", "lower"):
            plan = replace(plan, favourable=(), better="higher" if way == "higher" else "lower")
        else:
            plan = replace(plan, favourable=plan.favourable if way else (), better=None)
        self._session.change(plan, "choose the good outcome")
        self._follow()

    def _choose_protected(self, names: tuple[str, ...]) -> None:
        plan = self._session.plan
        for name in (*plan.protected, *names):
            plan = plan.with_role(name, "protected" if name in names else None)
        self._session.change(plan, "choose the protected columns")

    def _choose_reference(self, name: str, group: str) -> None:
        plan = self._session.plan
        reference = tuple({**dict(plan.reference), name: group}.items())
        self._session.change(replace(plan, reference=reference), f"compare {name} with {group}")

    def _choose_bands(self, name: str, field: QLineEdit) -> None:
        if not field.isModified():
            return
        field.setModified(False)
        try:
            cuts = tuple(float(word.strip(",;")) for word in field.text().split())
        except ValueError:
            self._band_problem.show_text("Type numbers with spaces between them, such as 25 40 60.")
            return
        plan = self._session.plan
        bands = tuple(pair for pair in {**dict(plan.bands), name: cuts}.items() if pair[1])
        reference = tuple(pair for pair in plan.reference if pair[0] != name)
        self._session.change(
            replace(plan, bands=bands, reference=reference), f"change the bands of {name}"
        )


def _offer_links(line: QHBoxLayout, names: Sequence[str], choose: Callable[[str], None]) -> None:
    clear(line)
    if names:
        line.addWidget(label("  Perhaps:", "note", wrap=False))
    for name in names[:MOST_SUGGESTIONS]:
        link = button(name if len(name) <= 24 else f"{name[:23]}…", partial(choose, name), "link")
        link.setToolTip(tooltip(name))
        line.addWidget(named(link, name))
