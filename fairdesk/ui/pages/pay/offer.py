"""Checks an offer to a new hire against the same model. Their group plays no part."""

from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout

from fairdesk.engine.methods.pay import EXPECTED_PAY
from fairdesk.engine.methods.pay.peers import offer_for, profile_of
from fairdesk.engine.result import Result
from fairdesk.engine.table.model import Column
from fairdesk.report.blocks import Block, Paragraph
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.pay import people, plans
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Choice, column, label, named, row, scrolling
from fairdesk.ui.widgets.blocks_view import BlocksView

LARGEST = 1e12


class NewHire(ResultPage):
    stages = (EXPECTED_PAY,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._drawn: object = None
        self._fields: dict[str, Choice | QDoubleSpinBox] = {}
        self._form, self._verdict = QFormLayout(), BlocksView()
        self._offer = self._number("The offer", 0)
        self._offer.setMinimum(0)
        self._offer.setSpecialValueText("none yet")
        self._unit = label(wrap=False)
        hint = label("Describe the new hire. Their sex or race plays no part.")
        offer = row(label("The offer", wrap=False), self._offer, self._unit, None)
        self.body.addWidget(
            scrolling(column(hint, row(self._form, None), offer, self._verdict, None))
        )

    def show_result(self, result: Result) -> None:
        found, words = result[EXPECTED_PAY], Vocabulary.of(result)
        self._unit.setText(f"{words.unit} ({words.decision})".strip())
        if (basis := (result.study, result.plan.narrowed(EXPECTED_PAY.reads))) != self._drawn:
            self._drawn, self._fields = basis, {}
            while self._form.rowCount():
                self._form.removeRow(0)
            # It starts as someone in the middle of the firm.
            middle = found.expected.argsort()[len(found.rows) // 2 :][:1]
            for place in middle.tolist():
                for name, value in profile_of(result.study, found, place).items():
                    field = self._field(result.study.column(name), words.column(name), value)
                    self._fields[name] = field
                    self._form.addRow(label(words.column(name), wrap=False), field)
        self._judge()

    def _field(self, own: Column, name: str, value: str | float | None) -> Choice | QDoubleSpinBox:
        if own.ordered:
            return self._number(name, float(own.numbers[0] if value is None else value))
        choice = Choice(name, lambda _: self._judge())
        choice.offer(
            [*((x, x) for x in own.labels), *[(None, "blank")] * int(own.missing.any())], value
        )
        return choice

    def _number(self, name: str, value: float) -> QDoubleSpinBox:
        box = named(QDoubleSpinBox(minimum=-LARGEST, maximum=LARGEST, value=value), name)
        box.setKeyboardTracking(False)
        box.setFixedWidth(160)
        box.valueChanged.connect(lambda: self._judge())
        return box

    def _judge(self) -> None:
        result = self.session.result
        if result is None or (found := result.get(EXPECTED_PAY)) is None:
            return
        if not len(found.rows) or set(self._fields) != set(found.effects):
            self._verdict.show_blocks(plans.cautions(result))
            return
        profile = {
            n: f.value if isinstance(f, Choice) else f.value() for n, f in self._fields.items()
        }
        own, words = offer_for(result.study, found, profile), Vocabulary.of(result)
        expected, low, high = (words.amount(x) for x in (own.expected, own.low, own.high))
        text = f"Expected pay is {expected.in_sentence()}, in a range from {low} to {high}."
        if offer := self._offer.value():
            apart = words.amount(abs(offer - own.expected)).in_sentence()
            side = "under" if offer < own.expected else "over"
            where = people.standing(offer, own.low, own.high)
            text += f" The offer is {apart} {side} that, and {where} the range."
        blocks: list[Block] = [Paragraph(text, "lead")]
        if own.beyond:
            beyond = f"Nobody here has such a value for {words.columns(own.beyond)}."
            blocks.append(Paragraph(f"{beyond} The nearest that anyone has is used.", "warning"))
        blocks.append(people.people_table(result, own.peers, "Those most alike", True))
        self._verdict.show_blocks(blocks)
