"""What a file leaves open, and the choices that settle it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.edits import Edit
from fairdesk.engine.plan.quoting import quoted


@dataclass(frozen=True)
class Answer:
    label: str
    # The same answer on the command line.
    option: str
    edits: tuple[Edit, ...] = ()
    # Fields of the plan's Reading, and their new values.
    reading: tuple[tuple[str, str | int], ...] = ()


@dataclass(frozen=True)
class Question:
    # None where it concerns the whole file.
    column: str | None
    text: str
    answers: tuple[Answer, ...]
    # Whether an audit that uses the column must wait for the answer.
    blocks: bool = False
    # Whether the audit may mislead without it.
    warning: bool = False
    # What a report says instead, where the text quotes cells that may be one person's.
    discreet: str = ""
    # Whether it blocks at least where the column is the decision, or the decision is made from it.
    blocks_decision: bool = False

    @property
    def message(self) -> str:
        """The question for someone who may have no window."""
        return self.notice.message

    @property
    def notice(self) -> Notice:
        options = "; ".join(f"{answer.label} ({answer.option})" for answer in self.answers)
        advice = f"Answer on the Data page, or with an option: {options}."
        fact, verbatim = (self.discreet, self.text) if self.discreet else (self.text, "")
        warning = self.warning or self.blocks
        return Notice(self.column, fact, warning=warning, advice=advice, verbatim=verbatim)


class Unanswered(InputError):
    """Work cannot go on until the question is answered."""

    def __init__(self, question: Question) -> None:
        super().__init__(question.message)
        self.question = question


def option(name: str, *arguments: str) -> str:
    """An option as it is typed in a shell, repeated for each argument."""
    return " ".join(f"--{name} {quoted(argument)}" for argument in arguments)


def pair(name: str, value: str) -> str:
    """NAME=VALUE, with a backslash before any equals sign in the name."""
    return name.replace("=", "\\=") + f"={value}"


def split_pair(text: str) -> tuple[str, str | None]:
    name, *value = re.split(r"(?<!\\)=", text, maxsplit=1)
    return name.replace("\\=", "="), value[0] if value else None


def listed(names: Iterable[str]) -> str:
    """NAME,NAME, with a backslash before any comma in a name."""
    return ",".join(name.replace(",", "\\,") for name in names)


def split_list(text: str) -> tuple[str, ...]:
    return tuple(name.replace("\\,", ",").strip() for name in re.split(r"(?<!\\),", text))
