"""The tests count good outcomes. A list of layoffs is told by who is let go."""

from dataclasses import dataclass

from fairdesk.engine.methods.pools import PoolTest
from fairdesk.engine.result import Result
from fairdesk.jobs import job_named
from fairdesk.report.messages import Message, Name, Value, Vocabulary, say
from fairdesk.report.numbers import Number, count


@dataclass(frozen=True)
class Telling:
    words: Vocabulary
    bad: bool
    pools: tuple[str, ...]

    @staticmethod
    def of(result: Result) -> "Telling":
        bad = job_named(result.plan.job).chosen == "bad" or result.study.bad_is_rarer
        return Telling(Vocabulary.of(result), bad, result.plan.pools)

    @property
    def outcome(self) -> Name:
        return self.words.bad if self.bad else self.words.good

    @property
    def header(self) -> Message:
        return say("{outcome}", outcome=self.outcome)

    def told(self, favourable: float, people: int) -> float:
        return people - favourable if self.bad else favourable

    def figures(self, people: int, favourable: int, expected: float) -> tuple[Number, ...]:
        """How many there are, had the outcome, and were expected to; and the difference."""
        seen, due = self.told(favourable, people), self.told(expected, people)
        return count(people), count(seen), Number(due, places=1), Number(seen - due, places=1)

    def against_expected(self, test: PoolTest, who: Value) -> Message:
        size, seen, due, _ = self.figures(test.people[0], test.observed, test.expected)
        return say(
            "Of {size} {who}, {seen} were {outcome}. Chance alone, among those with the same "
            "{pools}, would give {due}."
            if self.pools
            else "Of {size} {who}, {seen} were {outcome}. Chance alone would give {due}.",
            about=test.people,
            size=size,
            who=who,
            seen=seen,
            due=due,
            outcome=self.outcome,
            pools=self.words.columns(self.pools),
        )
