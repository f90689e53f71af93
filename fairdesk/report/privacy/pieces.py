"""Walks a report's blocks, and says of each row, bar and sentence which groups it names."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

from fairdesk.engine.conditions import Group
from fairdesk.report.blocks import Bar, BarChart, Block, Heading, Paragraph, Row, Table
from fairdesk.report.drawing import Drawing
from fairdesk.report.messages.text import walk
from fairdesk.report.privacy.naming import Namer, Pairs, fewest
from fairdesk.report.privacy.untyped import COMPARISON, Reader

T = TypeVar("T")

# Rows and bars have a pass of their own, and the other fields are never printed.
_PASSED_OVER = {"rows", "bars", "families", "groups"}


@dataclass(frozen=True)
class Piece:
    block: Block
    # What its headings, title and header name.
    shared: Pairs
    # What each of its rows or bars names, with that.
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
    changed: Any = content
    if isinstance(content, str):
        changed = change(content)
    elif isinstance(content, tuple):
        changed = tuple(with_texts(each, change) for each in content)
    elif is_dataclass(content) and not isinstance(content, Drawing | type):
        own = (field.name for field in fields(content) if field.name not in _PASSED_OVER)
        changed = replace(content, **{n: with_texts(getattr(content, n), change) for n in own})
    return changed


def texts_of(content: object) -> Iterator[str]:
    if isinstance(content, str):
        yield content
    elif isinstance(content, tuple):
        for each in content:
            yield from texts_of(each)
    elif is_dataclass(content) and not isinstance(content, Drawing):
        for field in fields(content):
            if field.name not in _PASSED_OVER:
                yield from texts_of(getattr(content, field.name))


def passages(blocks: Sequence[Block], namer: Namer, reader: Reader) -> Iterator[list[Piece]]:
    """The blocks from each heading to the next."""
    passage: list[Piece] = []
    headings: dict[int, str] = {}
    for block in blocks:
        if isinstance(block, Heading):
            yield passage
            passage = []
            headings = {level: text for level, text in headings.items() if level < block.level}
            headings[block.level] = block.text
        passage.append(_piece(block, list(headings.values()), namer, reader))
    yield passage


def _piece(block: Block, headings: list[str], namer: Namer, reader: Reader) -> Piece:
    above = [*headings, block.title] if isinstance(block, Table | BarChart) else headings
    setting = " ".join(above)
    shared = frozenset().union(
        *map(namer.together, [*above, *(block.header if isinstance(block, Table) else ())]),
        *(reader.in_label(text, setting) for text in above if type(text) is str),
    )

    def of_item(item: Row | Bar) -> Pairs:
        if item.people is None:
            return frozenset()
        cells = item.cells if isinstance(item, Row) else (item.label, item.series)
        texts = [cell for cell in cells if isinstance(cell, str)]
        labels = texts[: 1 if isinstance(item, Row) else 2]
        return shared.union(
            namer.known(item.groups),
            *map(namer.together, texts),
            *(reader.in_label(text, setting) for text in labels if type(text) is str),
            *(reader.in_full(text) for text in texts if type(text) is str),
        )

    people = block.people if isinstance(block, Paragraph) else None
    said: dict[str, list[Pairs]] = {}
    for text in texts_of(block):
        if (
            fewest(text, people if isinstance(block, Paragraph) and text is block.text else None)
            is not None
        ):
            clauses = (
                c for each in walk(text) if type(each) is str for c in COMPARISON.split(each)
            )
            own = [*namer.apart(text), *map(reader.in_full, clauses)]
            said.setdefault(text, []).extend(shared | pairs for pairs in own)
    names = (shared,) if isinstance(block, Heading) else tuple(map(of_item, items_of(block)))
    return Piece(block, shared, names, said)
