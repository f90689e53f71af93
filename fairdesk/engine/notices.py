"""Things that the analyst should know about how the data was read or used."""

from dataclasses import dataclass
from typing import Any, Literal

from fairdesk.engine.conditions import Group


@dataclass(frozen=True)
class Counted:
    """A count of a group's people, apart from the words, so that a report can withhold it."""

    # The notice's fact, without the count.
    fact: str
    people: int
    group: Group


@dataclass(frozen=True)
class Notice:
    column: str | None
    # What happened, in words for any reader.
    fact: str
    # The one click that the window offers beside the notice.
    offer: Literal["ignore", "keep", "full_time"] | None = None
    warning: bool = False
    # What the analyst can do about it, which a report leaves out.
    advice: str = ""
    # The fact again, quoting a line or cells of the file. These may be one person's, so only the
    # analyst sees them, and a report that is asked to hold individuals.
    verbatim: str = ""
    # Needed wherever the fact counts people of a protected group.
    counted: Counted | None = None

    @property
    def message(self) -> str:
        return f"{self.verbatim or self.fact} {self.advice}".strip()

    def reported(self, individuals: bool) -> str:
        return (individuals and self.verbatim) or self.fact

    def to_json(self) -> dict[str, Any]:
        return {"column": self.column, "message": self.fact if self.verbatim else self.message}
