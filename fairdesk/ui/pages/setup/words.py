"""What to call the people, the groups, each outcome and the unit."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QGridLayout, QLineEdit

from fairdesk.engine.plan import Plan
from fairdesk.engine.study import Study
from fairdesk.engine.table import Table
from fairdesk.report.messages import Vocabulary
from fairdesk.report.messages.actual_words import actual_phrases
from fairdesk.report.messages.job_words import job_words
from fairdesk.report.words import sentence
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part, prompt
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Banner, clear, column, named

# A field of `Words`, or a protected column and one of its groups.
Key = str | tuple[str, str]
_PEOPLE: dict[Key, str] = {"person": "One person", "people": "Several people"}
_OUTCOMES: dict[Key, str] = {
    "good": "The good outcome: they were",
    "bad": "The bad outcome: they were",
}
_ACTUAL: dict[Key, str] = {
    "merited": "It went well: those who",
    "unmerited": "It went badly: those who",
}
_AMOUNTS: dict[Key, str] = {"amount": "The amount", "unit": "Its unit"}
# Of a column with more groups, the largest can be named.
MOST_GROUPS = 12


class Wording(Part):
    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__(session, guide)
        self._fields: dict[Key, QLineEdit] = {}
        self._grid = QGridLayout()
        self._grid.setColumnStretch(1, 1)
        self._grid.setColumnStretch(3, 1)
        self.sample = Banner()
        self.setLayout(column(self.sample, self._grid))

    def follow(self, table: Table, plan: Plan) -> None:
        result = self.session.result
        if result is None and self.session.running:
            return
        prompts = _prompts(result.study) if result else {}
        if list(prompts) != list(self._fields):
            self._lay_out(prompts)
        words = plan.reporting.words
        groups = {(name, value): word for name, value, word in words.groups}
        for key, field in self._fields.items():
            if not field.isModified():
                field.setText(getattr(words, key) if isinstance(key, str) else groups.get(key, ""))
        self._preview()

    def _lay_out(self, prompts: dict[Key, str]) -> None:
        self._fields = {}
        clear(self._grid)
        for place, (key, text) in enumerate(prompts.items()):
            field = self._fields[key] = named(QLineEdit(), text)
            field.textEdited.connect(self._preview)
            field.editingFinished.connect(self._commit)
            self._grid.addWidget(prompt(text), place // 2, 2 * (place % 2))
            self._grid.addWidget(field, place // 2, 2 * (place % 2) + 1)

    def _typed(self) -> Plan:
        plan = self.session.plan
        words = plan.reporting.words
        groups = {(name, value): word for name, value, word in words.groups}
        single: dict[str, Any] = {}
        for key, field in self._fields.items():
            if isinstance(key, str):
                single[key] = field.text().strip()
            else:
                groups[key] = field.text().strip()
        named_groups = tuple((*key, word) for key, word in groups.items() if word)
        words = replace(words, groups=named_groups, **single)
        return replace(plan, reporting=replace(plan.reporting, words=words))

    def _commit(self) -> None:
        if any(field.isModified() for field in self._fields.values()):
            for field in self._fields.values():
                field.setModified(False)
            self.session.change(self._typed(), "change the words")

    def _preview(self) -> None:
        result, plan = self.session.result, self._typed()
        if result is None:
            self.sample.show_text("Answer the questions above first.")
            return
        words = Vocabulary(result.study, job_words(result.study, plan))
        for key, field in self._fields.items():
            if key in _ACTUAL:
                field.setPlaceholderText(actual_phrases(words)[key == "unmerited"])
            elif isinstance(key, str):
                default = getattr(words, "decision" if key == "amount" else key)
                field.setPlaceholderText(default or "such as dollars a year")
            else:
                field.setPlaceholderText(words.group((key,)))
        self.sample.show_text(f"It will read like this: “{_sample(words, plan)}”")


def _prompts(study: Study) -> dict[Key, str]:
    prompts = _PEOPLE | (
        _AMOUNTS if study.outcome.numeric else _OUTCOMES if study.has_decision else {}
    )
    prompts |= _ACTUAL if study.is_followed_up else {}
    for grouping in study.groupings:
        known = [code for code in range(len(grouping.labels)) if code not in grouping.unknown]
        for code in sorted(known, key=lambda code: -grouping.people[code])[:MOST_GROUPS]:
            value = grouping.labels[code]
            prompts[grouping.name, value] = f"{grouping.name}: {value}"
    return prompts


def _sample(words: Vocabulary, plan: Plan) -> str:
    """With no figure, so that nobody takes it for the answer."""
    group, others = "one group", "another"
    for grouping in words.study.groupings[:1]:
        for code in sorted(grouping.compared(plan), key=lambda code: -grouping.people[code])[:1]:
            group = words.group(grouping.group(code))
            others = words.group(grouping.group(grouping.reference(plan)))
    if not words.study.has_decision:
        return f"{sentence(group)} are … of the {words.people} in this table."
    if words.study.outcome.numeric:
        amount = f"… {words.unit}".strip()
        return (
            f"Among these {words.people}, {words.decision} was {amount} lower for {group} than "
            f"for {others}."
        )
    return (
        f"{sentence(group)} were {words.bad} … times as often as {others}. "
        f"In all, … {words.people} were {words.good}."
    )
