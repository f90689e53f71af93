"""One group's answer with the words and the rounding that every passage shares."""

import re
from dataclasses import dataclass, replace
from typing import Any

from fairdesk.engine.methods.answer import ANSWER, GroupAnswer
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.messages import Message, Vocabulary, Who, listed, say
from fairdesk.report.numbers import Number, rate

_PERCENTAGE = re.compile(r"%|per ?cent", re.IGNORECASE)


@dataclass(frozen=True)
class Subject:
    result: Result
    words: Vocabulary
    answer: GroupAnswer

    @property
    def about(self) -> tuple[Who, Who]:
        own = self.answer
        return Who(own.own.people, own.group), Who(own.theirs.people, own.reference)

    @property
    def fewest(self) -> int:
        return min(who.people for who in self.about)

    @property
    def is_tiny(self) -> bool:
        """A report withholds its sentences, so they must not be shared with another group's."""
        return self.fewest < self.result.plan.reporting.smallest_cell

    @property
    def is_in_points(self) -> bool:
        """Whether the amount is in percentage points, a unit too long to repeat in a sentence."""
        return "point" in self.words.unit and bool(_PERCENTAGE.search(self.words.unit))

    @property
    def sides(self) -> dict[str, Any]:
        return self.words.sides(self.answer.group, self.answer.reference)

    @property
    def allowed_for(self) -> tuple[str, ...]:
        """The accepted columns, then the other protected ones."""
        own = self.answer.group[0][0]
        others = (name for name in self.result.study.protected if name != own)
        return (*self.result[ANSWER].accepted, *others) if self.answer.is_adjusted else ()

    def factors(self, most: int) -> Message:
        """What is allowed for. Past `most`, those that matter most "and other factors"."""
        columns = self.allowed_for
        if len(columns) <= most + 1:
            return listed(map(self.words.in_prose, columns))
        sizes = {part.column: abs(part.value) for part in self.answer.parts}
        largest = sorted(columns, key=lambda column: -sizes.get(column, 0))[:most]
        return listed([*map(self.words.in_prose, largest), say("other factors")])

    @property
    def has_evidence(self) -> bool:
        return is_shown(self.answer.evidence) or is_shown(self.answer.raw_evidence)

    def size(self, gap: float) -> Message:
        """Without its direction. Pay is a share of the reference's average, and money."""
        amount = self.words.gap(abs(gap))
        if self.answer.raw_share is None:
            return say("{gap}", about=self.about, gap=amount)
        return say("{share} ({gap})", about=self.about, share=self.short(gap), gap=amount)

    def short(self, gap: float) -> Number:
        if self.answer.raw_share is None:
            return self.words.gap(abs(gap))
        return rate(abs(gap) / (self.answer.theirs.level.value or 1))

    def sided(self, gap: float) -> Message:
        return say(
            "{size} against them" if gap >= 0 else "{size} in their favour",
            about=self.about,
            size=self.short(gap),
        )


def subjects(result: Result) -> list[Subject]:
    """Those that matter most come first: by evidence of harm, then by harm done in all."""

    def weight(subject: Subject) -> tuple[bool, int, float]:
        own = subject.answer
        raw, left = own.raw.value or 0, own.unexplained.value or 0
        if left > 0 and is_shown(own.evidence):
            tier, size = 6 + (own.evidence == "strong"), left * own.own.people
        elif raw > 0 and is_shown(own.raw_evidence):
            tier, size = 5, raw * own.own.people
        elif subject.has_evidence:
            tier, size = 4, max(abs(raw), abs(left)) * own.own.people
        elif own.raw.p is not None:
            tier, size = 2 + (raw > 0), -own.raw.p
        else:
            tier, size = 1, own.own.people
        return not subject.is_tiny, tier, size

    found, words = result.get(ANSWER), Vocabulary.of(result)
    answers = found.groups if found else ()
    if _PERCENTAGE.search(words.unit):
        # An interest rate that is "2% higher" would be read as two points higher.
        answers = tuple(replace(each, raw_share=None, unexplained_share=None) for each in answers)
    every = (Subject(result, words, each) for each in answers)
    return sorted(every, key=weight, reverse=True)
