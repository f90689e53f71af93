"""Spells one text again, with what must be hidden taken out of its values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from fairdesk.engine.plan.reporting import Reporting
from fairdesk.report.messages.text import Message, fixed, giving_way, respelled, say
from fairdesk.report.numbers import Number
from fairdesk.report.privacy.groups import Hidden
from fairdesk.report.privacy.naming import Pairs, fewest, groups_of, is_personal, names_in, sides_of
from fairdesk.report.privacy.rounding import WITHHELD, blurred_number, step_for

# What stands in a sentence where a figure was.
GAP = f"[{WITHHELD}]"


@dataclass(frozen=True)
class Secrets:
    hidden: Sequence[Hidden]
    reporting: Reporting
    # The size of a usual amount, where the decision is one.
    scale: float

    @property
    def smallest(self) -> int:
        return self.reporting.smallest_cell

    @cached_property
    def covers(self) -> list[Hidden]:
        return [each for each in self.hidden if each.covers_in_full(self.smallest)]

    def named(self, names: Iterable[Pairs]) -> list[Hidden]:
        return [each for pairs in names for each in self.hidden if pairs.issuperset(each.group)]

    def step(self, named: Iterable[Hidden], people: int | None) -> float | None:
        """A figure for more people than the group, such as everyone else, says less of it."""
        return step_for(max(min(each.people for each in named), people or 0), self.smallest)

    def is_secret(self, text: str, people: int | None = None) -> bool:
        """Whether no wording of it may be printed."""
        return self._tells(giving_way(text, self._tells), people)

    def notice(self, replaced: str) -> Message:
        if is_personal(replaced):
            return say("A result about a single person is withheld.")
        size = fixed(self.smallest)
        return say("A result about fewer than {size} people is withheld.", size=size)

    def sentence(self, text: str, names: Iterable[Pairs], people: int | None = None) -> str:
        if self.is_secret(text, people):
            return self.notice(text)
        text = giving_way(text, self._tells)
        sizes = {people, *(who.people for who in sides_of(text))}
        if named := self.named(names) or [each for each in self.covers if each.people in sizes]:
            own = {frozenset(each.pairs) for each in names_in(text) if each.kind == "group"}
            # A small group's figures go, however many people the message claims to be about.
            small = any(h.people < self.smallest and frozenset(h.group) in own for h in named)
            return self._blurred(text, None if small else self.step(named, fewest(text, people)))
        covering = {each.people for each in self.covers}

        def figure(number: Number) -> Number:
            telling = number.style == "count" and number.value in covering
            return blurred_number(number, None, blank=GAP) if telling else number

        return respelled(text, figure, self._plain)

    def cell(self, text: str) -> str:
        """A row or a bar that stays may yet hold a message about other people."""
        if type(text) is str:
            return self._plain(text)
        if self.is_secret(text):
            return WITHHELD
        return self.sentence(text, map(frozenset, groups_of(text)) if sides_of(text) else ())

    def label(self, text: str, step: float | None) -> str:
        """In a row or a bar that is hidden. Its words stay."""
        if is_personal(text) and self._tells(text):
            return WITHHELD
        return self._blurred(text, None if self._tells(text) else step)

    def _tells(self, text: str, people: int | None = None) -> bool:
        if is_personal(text):
            return not self.reporting.individuals
        return 0 < (fewest(text, people) or 0) < self.smallest

    def _blurred(self, text: str, step: float | None) -> str:
        return respelled(text, lambda n: blurred_number(n, step, self.scale, GAP), self._plain)

    def _plain(self, text: str) -> str:
        """Nothing says whom a figure in a plain string is about, so it is never printed."""
        return GAP if self.smallest > 1 and any(map(str.isdigit, text)) else text
