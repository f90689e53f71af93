"""Further tables, which give the first more rows or more columns.

These edits apply before all others, rows first, and know columns by the names in the files.
"""

from dataclasses import dataclass
from typing import Literal

from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.wording import listing

Repeats = Literal["blank", "first", "last"]
REPEATS: dict[Repeats, str] = {
    "blank": "Leave blank what they disagree on",
    "first": "Use the first row",
    "last": "Use the last row",
}


@dataclass(frozen=True)
class AddedFile:
    """Names one of the tables in `Source.others`."""

    name: str
    sha256: str
    reading: Reading


@dataclass(frozen=True)
class AppendRows:
    file: AddedFile
    # Pairs of a column of that file and the column that it continues, where their names differ.
    continues: tuple[tuple[str, str], ...] = ()

    def describe(self) -> str:
        pairs = listing(f'"{theirs}" as "{ours}"' for theirs, ours in self.continues)
        return f"The rows of {self.file.name} are added" + (f", with {pairs}." if pairs else ".")


@dataclass(frozen=True)
class JoinColumns:
    """A left join that never adds a row."""

    file: AddedFile
    # The key: pairs of a column of the table so far and a column of that file.
    on: tuple[tuple[str, str], ...]
    # What to do where rows of that file share a key and disagree. None asks.
    repeats: Repeats | None = None

    @property
    def key_text(self) -> str:
        return listing(f'"{a}"' if a == b else f'"{a}" (there "{b}")' for a, b in self.on)

    def describe(self) -> str:
        text = f"The columns of {self.file.name} are added, matched by {self.key_text}."
        if self.repeats:
            text += f" Where a key has several rows there: {REPEATS[self.repeats].lower()}."
        return text


Addition = AppendRows | JoinColumns
