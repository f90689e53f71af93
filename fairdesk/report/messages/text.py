"""Text that remembers what it was made from.

A `Message` and a `Name` are strings, spelled with nothing withheld, so the window shows them as
they are. A report spells a message again from its values. Any string operation gives a plain
string, which has forgotten them.
"""

import functools
import gettext
import string
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from fairdesk.engine.conditions import Group
from fairdesk.report.numbers import Number

# Every template is looked up here.
TRANSLATIONS = gettext.NullTranslations()

# literal: spelled as the data has it. word: takes a capital where it opens a sentence.
Kind = Literal["literal", "word", "group", "person"]


class Name(str):
    """Words that are no figure about people: a column, a group, conditions, a setting."""

    kind: Kind
    # The groups and categories that it stands for.
    pairs: Group

    def __new__(cls, text: str, kind: Kind = "literal", pairs: Group = ()) -> "Name":
        self = super().__new__(cls, text)
        self.kind, self.pairs = kind, pairs
        return self


@dataclass(frozen=True)
class Who:
    """People whom a message speaks of. Give the group where none of its values names it."""

    people: int
    group: Group = ()


class Message(str):
    template: str
    # The template for when the value called "count" is 1.
    one: str
    values: Mapping[str, "Value | str"]
    about: tuple[Who, ...]
    # What a report says instead, where it may not give this one's figures as they are.
    otherwise: "Name | Message | None"


Value: TypeAlias = Number | Name | Message
About: TypeAlias = int | Who | Sequence[int | Who]


def say(
    template: str,
    /,
    *,
    about: About = (),
    one: str = "",
    otherwise: Name | Message | None = None,
    **values: Value,
) -> Message:
    """`about` is how many people each side of the statement has. Any `Number` needs it."""
    for field, value in values.items():
        if not isinstance(value, Number | Name | Message):
            raise TypeError(f"{{{field}}} must be a Number, a Name or a Message: {template}")
    sides = about if isinstance(about, Sequence) else (about,)
    whom = tuple(side if isinstance(side, Who) else Who(int(side)) for side in sides)
    singular = one and TRANSLATIONS.gettext(one)
    message = _message(TRANSLATIONS.gettext(template), values, whom, singular, otherwise)
    if not is_accounted_for(message):
        raise TypeError(f"Say whom the figures are about: {template}")
    return message


def sentences(*parts: str | None) -> Message:
    """A paragraph of whole sentences. Empty ones are skipped."""
    values = {f"_{place}": part for place, part in enumerate(parts) if part}
    return _message(" ".join(f"{{{field}:sentence}}" for field in values), values)


def as_one(first: Message, second: Message) -> Message:
    """Two whole sentences as one, so that the second cannot be quoted away."""
    return say("{first:before}; {second:after}", first=first, second=second)


def listed(items: Iterable[Value], last: Literal["and", "or"] = "and", most: int = 0) -> Message:
    """Such as "a, b and c", or past `most`, "a, b and 3 more"."""
    every = list(items)
    if most and len(every) > most + 1:
        every[most:] = [say("{count} more", count=fixed(len(every) - most))]
    values = {f"_{place}": item for place, item in enumerate(every)}
    *first, final = [f"{{{field}}}" for field in values] or [""]
    joint = TRANSLATIONS.gettext(last)
    return _message(f"{', '.join(first)} {joint} {final}" if first else final, values)


def name(text: str) -> Name:
    """Text from the data or the analyst, printed as it is. Never a figure."""
    return Name(text)


def names(texts: Iterable[str], last: Literal["and", "or"] = "and") -> Message:
    return listed(map(name, texts), last)


def category(pairs: Group, text: str = "") -> Name:
    """Values of columns, as the data spells them: "Black, Female", or a stratum's `text`."""
    return Name(text or ", ".join(label for _, label in pairs), "literal", pairs)


def fixed(figure: float | Number) -> Name:
    """A figure that says nothing of anyone: a setting, a rank, a number of columns or rules."""
    if isinstance(figure, Number):
        return Name(figure.in_sentence())
    return Name(f"{figure:,.0f}" if figure == round(figure) else f"{figure:,g}")


def walk(value: Value | str) -> Iterator[Value | str]:
    """It, and all that it was made from."""
    yield value
    if isinstance(value, Message):
        for each in value.values.values():
            yield from walk(each)


def is_accounted_for(value: Value | str) -> bool:
    """Whether each of its figures lies in a message that says whom it is about."""
    if isinstance(value, Message):
        return bool(value.about) or all(map(is_accounted_for, value.values.values()))
    return not isinstance(value, Number)


def respelled(text: str, figure: Callable[[Number], Number], plain: Callable[[str], str]) -> str:
    """With each figure, and each plain string, replaced. What is unchanged stays what it was."""

    def changed(value: Value | str) -> Value | str:
        if isinstance(value, Message):
            values = {field: changed(each) for field, each in value.values.items()}
            if values == value.values:
                return value
            if value.otherwise is not None:
                return changed(value.otherwise)
            return _message(value.template, values, value.about, value.one)
        if isinstance(value, Number):
            return figure(value)
        return value if isinstance(value, Name) else plain(value)

    spelled = changed(text)
    assert isinstance(spelled, str)
    return spelled


def renamed(text: str, change: Callable[[Name], Name]) -> str:
    """With each name replaced. Plain text is passed as a name, and stays plain."""
    if not isinstance(text, Message):
        new = change(text if isinstance(text, Name) else Name(text))
        return text if new == text else new if isinstance(text, Name) else str(new)
    values = {f: renamed(v, change) if isinstance(v, str) else v for f, v in text.values.items()}
    instead = text.otherwise and renamed(text.otherwise, change)
    if (values, instead) == (text.values, text.otherwise):
        return text
    assert isinstance(instead, Name | Message | None)
    return _message(text.template, values, text.about, text.one, instead)


def giving_way(text: str, is_secret: Callable[[str], bool]) -> str:
    """With each message that is secret replaced by its `otherwise`, if it has one."""
    if not isinstance(text, Message) or not is_secret(text):
        return text
    if text.otherwise is not None:
        return giving_way(text.otherwise, is_secret)
    values = {
        field: giving_way(each, is_secret) if isinstance(each, str) else each
        for field, each in text.values.items()
    }
    return _message(text.template, values, text.about, text.one)


def _message(
    template: str,
    values: Mapping[str, Value | str],
    about: tuple[Who, ...] = (),
    one: str = "",
    otherwise: Name | Message | None = None,
) -> Message:
    message = Message(_filled(template, one, values, True))
    message.template, message.one, message.values = template, one, values
    message.about, message.otherwise = about, otherwise
    return message


def _filled(template: str, one: str, values: Mapping[str, Value | str], opens: bool) -> str:
    if one:
        count = values["count"]
        template = (
            one if (count.value == 1 if isinstance(count, Number) else count == "1") else template
        )
    text = ""
    for words, field, form in _fields(template):
        text += words
        if field is not None:
            first = form == "sentence" or words.endswith((". ", "? ")) or (opens and not text)
            text += _spelled(values[field], form, first)
    return text


def _spelled(value: Value | str, form: str, opens: bool) -> str:
    if isinstance(value, Message):
        text = _filled(value.template, value.one, value.values, opens)
        if form == "after" and not value.template.startswith("{"):
            return text[:1].lower() + text[1:]
        return text.removesuffix(".") if form == "before" else text
    if isinstance(value, Number):
        text = value.in_sentence(form)
    elif isinstance(value, Name) and value.kind in ("word", "group"):
        text = value
    else:
        return value
    return text[:1].upper() + text[1:] if opens else text


@functools.lru_cache(4096)
def _fields(template: str) -> tuple[tuple[str, str | None, str], ...]:
    parsed = string.Formatter().parse(template)
    return tuple((words, field, form or "") for words, field, form, _ in parsed)
