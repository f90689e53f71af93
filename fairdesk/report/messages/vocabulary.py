"""The analyst's words for one audit, with a default wherever they have given none."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from fairdesk.engine.conditions import Condition, Group, spell_number
from fairdesk.engine.plan.reporting import Words
from fairdesk.engine.result import Result
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.study import Study
from fairdesk.engine.table.inference.identifiers import IDENTIFIER
from fairdesk.engine.table.model import ALL_DIFFERENT, Column
from fairdesk.report.messages.group_words import group_phrase
from fairdesk.report.messages.job_words import job_words
from fairdesk.report.messages.outcome_words import amount_phrase, outcome_phrases
from fairdesk.report.messages.text import Message, Name, fixed, listed, say
from fairdesk.report.numbers import Number
from fairdesk.report.words import conditions_text, sentence

Figure = Measure | float | None
_IDENTIFYING = (IDENTIFIER, ALL_DIFFERENT)

# Analysts type these, and people are not "passed".
_DONE_BY_PEOPLE = {
    "passed": "marked as passing",
    "failed": "marked as failing",
    "not passed": "marked as failing",
}


def after_were(word: str) -> str:
    return _DONE_BY_PEOPLE.get(word.casefold(), word)


@dataclass(frozen=True)
class Vocabulary:
    study: Study
    chosen: Words

    @staticmethod
    def of(result: Result) -> "Vocabulary":
        return Vocabulary(result.study, job_words(result.study, result.plan))

    @property
    def people(self) -> Name:
        """Such as "applicants"."""
        return Name(self.chosen.people or "people", "word")

    @property
    def person(self) -> Name:
        return Name(self.chosen.person or "person", "word")

    @property
    def is_of_stops(self) -> bool:
        """Whether each row is a stop, of which one person can have several."""
        return self.study.has_decision and self.bad in ("searched", "frisked")

    @property
    def search(self) -> Name:
        """What a stop can lead to."""
        return Name("frisk" if self.bad == "frisked" else "search")

    @property
    def cases(self) -> Name:
        """What the rows are, where they are counted."""
        return Name("stops", "word") if self.is_of_stops else self.people

    @property
    def good(self) -> Name:
        """What follows "were", such as "approved"."""
        return Name(after_were(self.chosen.good) or self._outcomes[0], "word")

    @property
    def bad(self) -> Name:
        return Name(after_were(self.chosen.bad) or self._outcomes[1], "word")

    @property
    def decision(self) -> Name:
        """Such as "starting pay"."""
        if self.chosen.amount and self.study.outcome.numeric:
            return Name(self.chosen.amount, "word")
        short = self.column(self.study.outcome.name)
        phrase = amount_phrase(short) if short == self.study.outcome.name else ""
        return Name(phrase, "word") if phrase else short

    @property
    def unit(self) -> Name:
        return Name(self.chosen.unit)

    def column(self, column: str) -> Name:
        return Name(dict(self.chosen.columns).get(column) or column)

    def in_prose(self, column: str) -> Name:
        """Such as "years of service" for Years_of_service. An abbreviation keeps its capitals."""
        if (called := self.column(column)) != column:
            return called
        words = column.replace("_", " ").split()
        return Name(" ".join(w.lower() if w.istitle() and len(w) > 1 else w for w in words))

    def columns(
        self, columns: Iterable[str], last: Literal["and", "or"] = "and", most: int = 0
    ) -> Message:
        return listed(map(self.column, columns), last, most)

    def columns_in_prose(
        self, columns: Iterable[str], last: Literal["and", "or"] = "and", most: int = 0
    ) -> Message:
        """Past `most`, such as "grade, age or 2 other columns"."""
        every: list[Name | Message] = [self.in_prose(each) for each in columns]
        if most and len(every) > most + 1:
            every[most:] = [say("{count} other columns", count=fixed(len(every) - most))]
        return listed(every, last)

    def group(self, group: Group) -> Name:
        """For a sentence, such as "Black women" or "applicants whose caste is B"."""
        return Name(self._phrase(group)[0], "group", group)

    def sides(self, group: Group, others: Group) -> dict[str, Any]:
        """The values {group} and {others} of a template."""
        return {"group": self.group(group), "others": self.group(others)}

    def label(self, group: Group) -> Name:
        """For a cell or a bar, such as "Women" or "caste: B"."""
        phrase, natural = self._phrase(group)
        if natural:
            return Name(sentence(phrase), "group", group)
        text = ", ".join(f"{self.column(column)}: {label}" for column, label in group)
        return Name(text, "literal", group)

    def where(self, conditions: Iterable[Condition], empty: str = "everyone") -> Name:
        """What follows "where", such as "grade is 3 or more and region is North"."""
        conditions = tuple(conditions)
        text = conditions_text(conditions, empty, self._columns, dict(self.chosen.columns))
        pairs = tuple(
            (each.column, value if isinstance(value, str) else spell_number(value))
            for each in conditions
            if each.op not in ("<=", ">")
            for value in (each.value if isinstance(each.value, tuple) else (each.value,))
            if value is not None
        )
        return Name(text, "literal", pairs)

    def individual(self, row: int) -> Name:
        """The person in a row of the table, counted from 0, by their own identifier."""
        column = self.identifier
        text = column.text(column.code_at(row)) if column else ""
        return Name(text or f"row {row + 1}", "person")

    def counted(self, people: float) -> Number:
        """In a sentence, such as "112 applicants"."""
        return Number(people, "count", unit=self.people, singular=self.person)

    def amount(self, figure: Figure, blank: str = "undefined") -> Number:
        """In the decision's own unit, with as many digits as its usual size calls for."""
        value, interval = _parts(figure)
        return Number(value, "amount", interval, blank, places=self._places, unit=self.unit)

    def level(self, figure: Figure, blank: str = "undefined") -> Number:
        """A group's average amount, or its rate."""
        if self.study.outcome.numeric:
            return self.amount(figure, blank)
        value, interval = _parts(figure)
        return Number(value, "percent", interval, blank)

    def gap(self, figure: Figure, blank: str = "undefined") -> Number:
        """A difference between two levels."""
        if self.study.outcome.numeric:
            return self.amount(figure, blank)
        value, interval = _parts(figure)
        return Number(value, "points", interval, blank)

    @cached_property
    def usual_amount(self) -> float:
        """The average size of the decision, or 0 where it is no amount."""
        study = self.study
        return float(study.counts @ abs(study.outcome.y)) / study.people * study.outcome.numeric

    @cached_property
    def identifier(self) -> Column | None:
        if self.chosen.identifier in self._columns:
            return self._columns[self.chosen.identifier]
        found = (each for each in self.study.table.columns if each.set_aside in _IDENTIFYING)
        return max(
            found, key=lambda each: (each.set_aside == IDENTIFIER, each.missing_code), default=None
        )

    @cached_property
    def _columns(self) -> dict[str, Column]:
        return {column.name: column for column in self.study.table.columns}

    @cached_property
    def _outcomes(self) -> tuple[str, str]:
        outcome = self.study.outcome
        called = self.decision if outcome.numeric else self.column(outcome.name)
        return outcome_phrases(outcome, called)

    @cached_property
    def _places(self) -> int | None:
        """Whole units for a salary, cents for an hourly wage, three digits for a share."""
        if not (usual := self.usual_amount):
            return None
        return 0 if usual >= 500 else max(2, 2 - math.floor(math.log10(usual)))

    def _phrase(self, group: Group) -> tuple[str, bool]:
        labels = {each.name: each.labels for each in self.study.groupings}
        return group_phrase(group, labels, self.chosen)


def _parts(figure: Figure) -> tuple[float | None, tuple[float, float] | None]:
    return (figure.value, figure.interval) if isinstance(figure, Measure) else (figure, None)
