"""The Places page: lenders, branches, counties, precincts or officers, ranked by their gaps."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from fairdesk.engine.audit.catalogue import STAGES
from fairdesk.engine.conditions import Group
from fairdesk.engine.result import Result
from fairdesk.report.messages import Vocabulary, sentences
from fairdesk.report.privacy.places import accused_columns
from fairdesk.report.sections.answer import lead_group
from fairdesk.report.sections.answer.lending import lack_of
from fairdesk.ui.pages.breakdown import ByValue
from fairdesk.ui.pages.setup.part import tell
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import column, holder, label, row

NAME_THEM = "Name officers and precincts in reports"
CODES = (
    "The file gives codes here, and no names. To name one, select its column on the Data page and "
    "use “Merge or rename”."
)


class PlacesPage(ByValue):
    # Any of them may change the group that the answer leads with.
    extras = tuple(STAGES.values())
    prompt = "Compare by"
    ask = (
        "Is the gap worse in one place than in the rest? Above, tick the column that names the "
        "lender, branch, county, precinct or officer."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._basis = label(tone="note")
        self._answered: Group = ()
        self._naming = QCheckBox(NAME_THEM)
        self._naming.clicked.connect(self._name)
        caution = (
            "Standing out is a reason to look into the cases, and no proof against anyone. This "
            "page and what you copy from it give the names. Reports use letters unless this is "
            "ticked."
        )
        self._privacy = holder(column(row(self._naming, None), label(caution, "note"), spacing=2))
        self.body.insertWidget(0, self._basis)
        self.body.addWidget(self._privacy)

    def show_result(self, result: Result) -> None:
        super().show_result(result)
        if result.plan.by and (lead := lead_group(result)) and lead != self._answered:
            self._answered = lead
            self._view.pick(lead)
        self._naming.setChecked(result.plan.reporting.name_places)
        self._privacy.setVisible(bool(set(accused_columns(result)) & set(result.plan.by)))
        shown = result.study.table.column(self._column.value) if result.plan.by else None
        coded = shown and all(any(map(str.isdigit, each)) for each in shown.labels)
        hint = CODES if shown and shown.labels and coded else None
        tell(self._basis, sentences(_basis(result), hint) if shown else "")

    def _name(self, ticked: bool) -> None:
        plan = self.session.plan
        reporting = replace(plan.reporting, name_places=ticked)
        self.session.change(replace(plan, reporting=reporting), "change the report")


def _basis(result: Result) -> str:
    words, lack = Vocabulary.of(result), lack_of(result)
    if not result.plan.justified:
        return (
            "No column is accepted as fair in Set-up, so these are not like cases: one place's "
            "may differ from another's."
        )
    alike = words.columns(result.plan.justified, most=4)
    text = f"Each is set against the rest, among {words.people} alike in {alike}."
    return f"{text} {lack.short}" if lack else text
