"""Walks a report's blocks, and says of each row, bar and sentence which groups it names."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from fairdesk.engine.conditions import Group
from fairdesk.report.blocks import Bar, BarChart, Block, Heading, Paragraph, Row, Table
from fairdesk.report.drawing import Drawing
from fairdesk.report.privacy.naming import Namer, Pairs, fewest

T = TypeVar("T")

# Rows and bars have a pass of their own, and the other fields are never printed.
_PASSED_OVER = {"rows", "bars", "families", "groups", "style", "key", "xs", "ys"}


@dataclass(frozen=True)
class Piece:
    block: Block
    # What each of its rows or bars names, together with its headings, title and header.
    names: tuple[Pairs, ...]
    # The same for each of its other texts that speaks of people.
    said: dict[str, list[Pairs]]

    @property
    def items(self) -> Sequence[Row | Bar]:
        return items_of(self.block)

    def groups(self, namer: Namer) -> set[Group]:
        is_cell = any(item.families for item in self.items)
        cells = {group for pairs in set(self.names) for group in namer.groups_in(pairs, is_cell)}
        return cells | self.quoted(namer)

    def quoted(self, namer: Namer) -> set[Group]:
        every = (pairs for own in self.said.values() for pairs in own)
        return {group for pairs in every for group in namer.groups_in(pairs, False)}


def items_of(block: Block) -> Sequence[Row | Bar]:
    if isinstance(block, Table) and not block.personal:
        return block.rows
    return block.bars if isinstance(block, BarChart) else ()


def with_texts(content: T, change: Callable[[str], str]) -> T:
    """With every text in it changed. Going by the fields, it cannot overlook a new one."""
    if isinstance(content, str):
        return cast(T, change(content))
    if isinstance(content, tuple):
        return cast(T, tuple(with_texts(each, change) for each in content))
    old = {field: getattr(content, field) for field in _fields(type(content))}
    new = {field: with_texts(each, change) for field, each in old.items()}
    return content if new == old else replace(cast(Any, content), **new)


def texts_of(content: object) -> Iterator[str]:
    if isinstance(content, str):
        yield content
    elif isinstance(content, tuple):
        for each in content:
            yield from texts_of(each)
    else:
        for field in _fields(type(content)):
            yield from texts_of(getattr(content, field))


def _fields(kind: type) -> list[str]:
    if not is_dataclass(kind) or kind is Drawing:
        return []
    return [field.name for field in fields(kind) if field.name not in _PASSED_OVER]


def passages(blocks: Sequence[Block], namer: Namer) -> Iterator[list[Piece]]:
    """The blocks from each heading to the next."""
    passage: list[Piece] = []
    headings: dict[int, str] = {}
    for block in blocks:
        if isinstance(block, Heading):
            yield passage
            passage = []
            headings = {level: text for level, text in headings.items() if level < block.level}
            headings[block.level] = block.text
        passage.append(_piece(block, list(headings.values()), namer))
    yield passage


def _piece(block: Block, headings: list[str], namer: Namer) -> Piece:
    above = [*headings, block.title] if isinstance(block, Table | BarChart) else headings
    header = block.header if isinstance(block, Table) else ()
    shared = frozenset().union(*map(namer.together, [*above, *header]))

    def of_item(item: Row | Bar) -> Pairs:
        cells = item.cells if isinstance(item, Row) else (item.label, item.series)
        texts = [cell for cell in cells if isinstance(cell, str)]
        own = namer.known(item.groups).union(*map(namer.together, texts))
        if item.people is not None:
            return shared | own
        # Figures beside a group's name are taken for its own, though no size was given.
        return own if isinstance(item, Bar) or len(texts) < len(cells) else frozenset()

    people = block.people if isinstance(block, Paragraph) else None
    said: dict[str, list[Pairs]] = {}
    for text in texts_of(block):
        if fewest(text, people) is not None:
            said.setdefault(text, []).extend(shared | pairs for pairs in namer.apart(text))
    names = (shared,) if isinstance(block, Heading) else tuple(map(of_item, items_of(block)))
    return Piece(block, names, said)
