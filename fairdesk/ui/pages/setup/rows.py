"""Whether rows repeat a person, stand for several, or carry a survey weight."""

from dataclasses import replace
from functools import partial

from fairdesk.engine.plan import Plan, Role
from fairdesk.engine.table import Table, suggest
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part, prompt
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Banner, Choice, column, label, row


class RowsAndPeople(Part):
    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__(session, guide)
        self._cluster = Choice("The same person", self._choose_cluster)
        self._count = Choice("Count of people", partial(self._give, "count"))
        self._weight = Choice("Survey weight", partial(self._give, "weight"))
        self._why = label(tone="note")
        self._person_doubt, self._count_doubt = Banner(tone="caution"), Banner(tone="caution")
        self._weight_offer = Banner()
        person = row(prompt("One person can have"), self._cluster)
        person.addWidget(self._why, 1)
        count = row(prompt("One row stands for"), self._count)
        self._why_count = label(tone="note")
        count.addWidget(self._why_count, 1)
        weight = row(prompt("Survey weight"), self._weight, None)
        self.setLayout(
            column(person, self._person_doubt, count, self._count_doubt, weight, self._weight_offer)
        )

    def concerns(self, column: str, plan: Plan) -> bool:
        return column in (plan.cluster, plan.count, plan.weight)

    def follow(self, table: Table, plan: Plan) -> None:
        free = [c for c in table.columns if c.name not in (plan.decision, *plan.protected)]
        numbers = [
            c.name
            for c in free
            if c.kind == "number"
            or c.name in (plan.count, plan.weight)
            or (0 < c.missing_code <= 2 and all(map(str.isdigit, c.labels)))
        ]
        counts = ((name, f"as many people as {name} says") for name in numbers)
        self._count.offer([(None, "one person"), *counts], plan.count)
        self._weight.offer([(None, "none"), *((name, name) for name in numbers)], plan.weight)
        self._offer_clusters([each.name for each in free], plan)
        self._count_doubt.show_text("")
        named_so = suggest(table).count
        guessed = plan.job and plan.count in named_so
        self._why_count.setText("Suggested because it is named like a count." if guessed else "")
        likely = [name for name in named_so if plan.role(name) is None]
        for name in () if plan.count else likely[:1]:
            text = f'Does "{name}" say how many people each row stands for?'
            use = ("Yes, use it as the count", partial(self._give, "count", name))
            self._count_doubt.show_text(text, [use])
        self._weight_offer.show_text("")
        weight = self.guide.found.columns.weight
        if weight and not plan.weight and plan.role(weight.value) is None:
            text = f'"{weight.value}" may be a survey weight, because {weight.reason}.'
            use = ("Weight the rows by it", partial(self._give, "weight", weight.value))
            self._weight_offer.show_text(text, [use])

    def _offer_clusters(self, names: list[str], plan: Plan) -> None:
        result, person = self.session.result, self.guide.found.columns.person
        cluster = plan.cluster
        if cluster is None:
            cluster = (result and result.study.cluster) or ""
        several = ((name, f"several rows, with the same {name}") for name in names)
        self._cluster.offer([("", "only one row"), *several], cluster)
        why = "Several rows about one person are less evidence than as many people."
        self._why.setText(
            f"Suggested because {person.reason}." if person and person.value == cluster else why
        )
        self._person_doubt.show_text("")
        if person and result and plan.cluster is None and not cluster:
            text = f'"{person.value}" may mark the same person, because {person.reason}.'
            mend = ("Yes, the same person", partial(self._choose_cluster, person.value))
            self._person_doubt.show_text(text, [mend])

    def _choose_cluster(self, name: str) -> None:
        plan = replace(self.session.plan, cluster=name)
        self.session.change(plan, "say whether a person has several rows")

    def _give(self, role: Role, name: str | None) -> None:
        plan = self.session.plan
        holder = name or (plan.count if role == "count" else plan.weight)
        if holder:
            self.guide.choose(plan.with_role(holder, role if name else None), f"choose the {role}")
