"""The decision, and which of its outcomes are good, bad or neither."""

from dataclasses import replace

from fairdesk.engine.plan import Plan
from fairdesk.engine.study.guesses import Guess
from fairdesk.engine.study.outcome import MOST_DECISION_VALUES
from fairdesk.engine.table import Column, Table
from fairdesk.engine.wording import quoted
from fairdesk.jobs import job_named
from fairdesk.jobs.applying import with_guesses
from fairdesk.jobs.likely import likely_decisions
from fairdesk.report.messages import Vocabulary
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part, offer_links, prompt, tell
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Banner, Choice, column, holder, label, row
from fairdesk.ui.widgets.check_list import CheckList


class Decision(Part):
    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__(session, guide)
        self.decision = Choice("The decision", self._choose_decision)
        self.better = Choice("Which way is better", self._choose_better)
        self.favourable = CheckList("Good outcomes", self._choose_favourable)
        self.neither = CheckList("Neither good nor bad", self._choose_neither, "none")
        self._likely: tuple[object, list[Guess]] = (None, [])
        self._links = row(spacing=4)
        self._why, self._why_good, self._why_neither = (label(tone="note") for _ in range(3))
        self._bad = label()
        self._undecided = Banner(tone="caution")
        first = row(prompt("The decision is in"), self.decision, self._links)
        good = row(prompt("The better outcome is"), self.better, self.favourable)
        neither = row(prompt("Neither, so left out"), self.neither)
        for line, note in (
            (first, self._why),
            (good, self._why_good),
            (neither, self._why_neither),
        ):
            line.addWidget(note, 1)
        bad = row(prompt("The worse outcome is"), self._bad)
        self._good, self._rest = holder(good), holder(column(neither, bad))
        self.setLayout(column(first, self._good, self._rest, self._undecided))

    def concerns(self, column: str, plan: Plan) -> bool:
        return column == plan.decision

    def follow(self, table: Table, plan: Plan) -> None:
        if self._likely[0] != (table, plan.job):
            self._likely = ((table, plan.job), likely_decisions(table, job_named(plan.job)))
        reasons = dict(self._likely[1])
        names = [(name, name) for name in table.names]
        self.decision.offer([(None, "choose the decision…"), *names], plan.decision)
        offer_links(self._links, () if plan.decision else list(reasons), self._choose_decision)
        reason = reasons.get(plan.decision or "")
        self._why.setText(f"Suggested because {reason}." if reason else "")
        self._good.setVisible(plan.decision in table.names)
        self._rest.hide()
        self._undecided.show_text("")
        if plan.decision and plan.decision in table.names:
            self._offer_outcomes(table.column(plan.decision), plan)

    def _offer_outcomes(self, decision: Column, plan: Plan) -> None:
        ways = [(None, "choose…"), ("higher", "higher"), ("lower", "lower")]
        if decision.missing_code <= MOST_DECISION_VALUES:
            ways.append(("values", "one of these values"))
        by_values = bool(plan.favourable) or (self.better.value == "values" and not plan.better)
        self.better.offer(ways, "values" if by_values else plan.better)
        self.better.setVisible(decision.ordered or bool(plan.better))
        listed = by_values or not (decision.ordered or plan.better)
        self.favourable.setVisible(listed)
        values = list(map(decision.text, range(min(decision.size - 1, 2 * MOST_DECISION_VALUES))))
        left_out = tuple(filter(None, plan.leave_out))
        self.favourable.offer(dict.fromkeys([*values, *plan.favourable]), plan.favourable)
        self.neither.offer(dict.fromkeys([*values, *left_out]), left_out)
        bad = [value for value in values if value not in (*plan.favourable, *left_out)]
        self._bad.setText(quoted(bad, 8) if plan.favourable else "every other value")
        self._rest.setVisible(listed or bool(left_out))
        self._give_reasons(plan, left_out, bad)

    def _give_reasons(self, plan: Plan, left_out: tuple[str, ...], bad: list[str]) -> None:
        found = self.guide.found
        same = (found.outcome.favourable, found.outcome.better) == (plan.favourable, plan.better)
        if not (plan.favourable or plan.better):
            self._why_good.setText("Say what a person would hope for.")
        else:
            reason = f"Suggested because {found.outcome.reason}." if same else ""
            self._why_good.setText(f"{self._meaning(plan)} {reason}".strip())
        tell(
            self._why_neither,
            "Suggested because no decision seems to have been reached."
            if left_out and left_out == found.neither
            else "Such as withdrawn or incomplete. These rows are counted, but not compared.",
        )
        if plan.favourable and (undecided := [each for each in found.neither if each in bad]):
            text = f"{quoted(undecided)} counts as bad, though no decision may have been reached."
            mend = ("Leave out", lambda: self._choose_neither((*left_out, *undecided)))
            self._undecided.show_text(text, [mend])

    def _meaning(self, plan: Plan) -> str:
        """A bare FALSE or 0 says nothing until it is put in words."""
        result = self.session.result
        if result is None or not plan.favourable or result.plan.decision != plan.decision:
            return ""
        good = Vocabulary.of(result).good
        return "" if "“" in good else f"That is, being {good}."

    def _choose_decision(self, name: str | None) -> None:
        plan = self.session.plan
        if name != plan.decision:
            self.better.setCurrentIndex(0)
            plan = plan.with_role(name or plan.decision or "", "decision" if name else None)
            self.guide.choose(plan, "choose the decision", with_guesses)

    def _choose_favourable(self, values: tuple[str, ...]) -> None:
        plan = self.session.plan
        left_out = tuple(value for value in plan.leave_out if value not in values)
        plan = replace(plan, favourable=values, better=None, leave_out=left_out)
        self.guide.choose(plan, "choose the good outcome")

    def _choose_neither(self, values: tuple[str, ...]) -> None:
        plan = self.session.plan
        good = tuple(value for value in plan.favourable if value not in values)
        self.guide.choose(replace(plan, favourable=good, leave_out=values), "leave outcomes out")

    def _choose_better(self, way: str | None) -> None:
        plan = self.session.plan
        if way in ("higher", "lower"):
            plan = replace(plan, favourable=(), better="higher" if way == "higher" else "lower")
        else:
            plan = replace(plan, favourable=plan.favourable if way else (), better=None)
        self.guide.choose(plan, "choose the good outcome")
        if table := self.session.table:
            self.follow(table, self.session.plan)
