"""The protected columns, and whom each of their groups is compared with."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit

from fairdesk.engine.audit.editing import with_edits, with_protection_moved
from fairdesk.engine.conditions import spell_number
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Combine, RaceAndEthnicity
from fairdesk.engine.study import Grouping
from fairdesk.engine.table import Table, suggest
from fairdesk.engine.wording import quoted
from fairdesk.jobs.likely import one_race_column
from fairdesk.ui.pages.data.adding.link import AddedTables
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part, offer_links, prompt
from fairdesk.ui.pages.setup.unknown import UnknownValues
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Banner, Choice, button, clear, column, label, row
from fairdesk.ui.widgets.check_list import CheckList


class Groups(Part):
    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__(session, guide)
        self.protected = CheckList("Protected columns", self._choose_protected)
        self._links = row(spacing=4)
        self._references = column()
        self._references_for: object = None
        self._band_problem, self._combining = Banner(tone="error"), Banner()
        first = row(prompt("Check treatment by"), self.protected, self._links, None)
        unknown = UnknownValues(session, self)
        parts = (self._references, self._band_problem, self._combining, unknown)
        self.setLayout(column(first, *parts, AddedTables(session)))

    def concerns(self, column: str, plan: Plan) -> bool:
        return column in plan.protected

    def follow(self, table: Table, plan: Plan) -> None:
        self.protected.offer((n for n in table.names if n != plan.decision), plan.protected)
        offer_links(
            self._links,
            [name for name in suggest(table).protected if plan.role(name) is None],
            lambda name: self._choose_protected((*self.session.plan.protected, name)),
        )
        self._show_references(table, plan)
        self._combining.show_text("")
        if edit := one_race_column(table, plan):
            text = f"{quoted(edit.columns)} can be one column, so that each person is in one group."
            if isinstance(edit, RaceAndEthnicity):
                text += " Hispanic then overrides race, as on the US EEO-1 form."
            self._combining.show_text(text, [("Combine them", partial(self._combine, edit))])

    def _show_references(self, table: Table, plan: Plan) -> None:
        session, found = self.session, self.guide.found
        groupings = session.result.study.groupings if session.result else ()
        if not groupings and plan.job:
            groupings = tuple(g for name, g in found.groupings.items() if name in plan.protected)
        lines = [(g.name, g.labels, g.cuts, _reference(g, plan)) for g in groupings]
        state = (lines, found.references, bool(session.problem))
        if state == self._references_for or (not lines and session.running):
            return
        self._references_for = state
        clear(self._references)
        self._band_problem.show_text("")
        for grouping in groupings:
            self._add_reference(grouping, table, plan)
        if session.problem and (plan.reference or plan.bands):
            link = button("Reset the reference groups and bands", self._reset, "link")
            self._references.addLayout(row(link, None))

    def _add_reference(self, grouping: Grouping, table: Table, plan: Plan) -> None:
        name, chosen = grouping.name, _reference(grouping, plan)
        choice = Choice(f"Reference group for {name}", partial(self._choose_reference, name))
        known = [each for code, each in enumerate(grouping.labels) if code not in grouping.unknown]
        choice.offer_texts(dict.fromkeys([*known, chosen]), chosen)
        line = row(prompt(f"In {name}, compare with"), choice)
        if grouping.cuts or (name in table.names and table.column(name).ordered):
            cuts = QLineEdit(" ".join(map(spell_number, grouping.cuts)))
            cuts.setMaximumWidth(120)
            cuts.setAccessibleName(f"Where the bands of {name} start")
            cuts.setPlaceholderText("such as 25 40 60")
            cuts.editingFinished.connect(lambda: self._choose_bands(name, cuts))
            line.addWidget(label("with bands starting at", wrap=False))
            line.addWidget(cuts)
        guess, why = self.guide.found.references.get(name), ""
        if name not in dict(plan.reference):
            why = "It follows the outcome until you pick one."
        elif guess and guess.value == chosen:
            why = f"Suggested because {guess.reason}."
        line.addWidget(label(why, "note"), 1)
        self._references.addLayout(line)

    def _reset(self) -> None:
        plan = replace(self.session.plan, reference=(), bands=())
        self.guide.choose(plan, "reset the reference groups")

    def _combine(self, edit: Combine | RaceAndEthnicity) -> None:
        plan = with_protection_moved(with_edits(self.session.plan, edit), edit)
        self.guide.choose(plan, "combine the columns")

    def _choose_protected(self, names: tuple[str, ...]) -> None:
        plan = self.session.plan
        for name in (*plan.protected, *names):
            plan = plan.with_role(name, "protected" if name in names else None)
        self.guide.choose(plan, "choose the protected columns")

    def _choose_reference(self, name: str, group: str) -> None:
        plan = self.session.plan
        reference = tuple({**dict(plan.reference), name: group}.items())
        self.session.change(replace(plan, reference=reference), f"compare {name} with {group}")

    def _choose_bands(self, name: str, field: QLineEdit) -> None:
        if not field.isModified():
            return
        field.setModified(False)
        try:
            cuts = tuple(float(word.strip(",;")) for word in field.text().split())
        except ValueError:
            self._band_problem.show_text("Type numbers with spaces between them, such as 25 40 60.")
            return
        plan = self.session.plan
        bands = tuple(pair for pair in {**dict(plan.bands), name: cuts}.items() if pair[1])
        reference = tuple(pair for pair in plan.reference if pair[0] != name)
        plan = replace(plan, bands=bands, reference=reference)
        self.guide.choose(plan, f"change the bands of {name}")


def _reference(grouping: Grouping, plan: Plan) -> str:
    """As the plan spells it, since the data may no longer have that group."""
    return dict(plan.reference).get(grouping.name, grouping.labels[grouping.default_reference])
