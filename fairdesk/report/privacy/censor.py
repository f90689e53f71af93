"""Applies what must be hidden to the blocks of one passage."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from fairdesk.engine.plan.reporting import Reporting
from fairdesk.engine.progress import Progress
from fairdesk.report.blocks import Bar, BarChart, Block, Cell, Heading, Paragraph, Row, Table
from fairdesk.report.messages.text import Message, fixed, giving_way, respelled, say
from fairdesk.report.numbers import Number
from fairdesk.report.privacy.groups import Hidden
from fairdesk.report.privacy.naming import Pairs, fewest, groups_of, is_personal, names_in, sides_of
from fairdesk.report.privacy.pieces import Piece, texts_of, with_texts
from fairdesk.report.privacy.rounding import (
    WITHHELD,
    blurred_bar,
    blurred_marks,
    blurred_number,
    step_for,
)
from fairdesk.report.privacy.suppression import suppress_in_families
from fairdesk.report.privacy.untyped import blurred_amounts, blurred_text, without_counts

# For each row or bar to hide, the step to which its figures are rounded; None withholds them.
Steps = dict[int, float | None]
Item = TypeVar("Item", Row, Bar)


@dataclass(frozen=True)
class Censor:
    hidden: Sequence[Hidden]
    reporting: Reporting
    progress: Progress
    # The size of a usual amount, where the decision is one.
    scale: float

    @property
    def smallest(self) -> int:
        return self.reporting.smallest_cell

    def passage(self, pieces: Sequence[Piece]) -> Iterator[Block]:
        if pieces and isinstance(top := pieces[0].block, Heading):
            named = (each.people for each in self._named(pieces[0].names))
            people = fewest(top.text, top.people) or min(named, default=None)
            if self._is_secret(top.text, people):
                yield Paragraph(self._notice(top.text), "note", detail=top.detail)
                return
        own = [self._steps(piece) for piece in pieces]
        # A chart and the table beside it show the same people, and must hide the same.
        twins = {
            key: step
            for piece, steps in zip(pieces, own, strict=True)
            for place, step in steps.items()
            for key in _keys(piece.items[place])
        }
        for piece, steps in zip(pieces, own, strict=True):
            for place, item in enumerate(piece.items):
                for key in twins.keys() & _keys(item):
                    steps.setdefault(place, twins[key])
            yield self._block(piece, steps)

    def _steps(self, piece: Piece) -> Steps:
        items = piece.items
        named = [self._named([pairs]) for pairs in piece.names[: len(items)]]
        named = [own or sized for own, sized in zip(named, self._by_size(items), strict=True)]
        withheld = suppress_in_families(
            [item.people or 0 for item in items],
            [item.families for item in items],
            [bool(own) for own in named],
            self.smallest,
            self.progress,
        )
        rounded: Steps = {
            place: self._step(own, items[place].people) for place, own in enumerate(named) if own
        }
        return rounded | dict.fromkeys(withheld)

    def _by_size(self, items: Sequence[Row | Bar]) -> Iterator[list[Hidden]]:
        """Finds a group under another name, such as "Women", by its size in a row or a total."""
        counts = [_counts(item) for item in items]
        totals = {round(sum(column)) for column in zip(*counts, strict=True)}
        for item, own in zip(items, counts, strict=True):
            yield [
                each for each in self._covers() if each.people in (item.people, *own[:1], *totals)
            ]

    def _step(self, named: Iterable[Hidden], people: int | None) -> float | None:
        """A figure for more people than the group, such as everyone else, says less of it."""
        return step_for(max(min(each.people for each in named), people or 0), self.smallest)

    def _is_secret(self, text: str, people: int | None = None) -> bool:
        if is_personal(text):
            return not self.reporting.individuals
        return 0 < (fewest(text, people) or 0) < self.smallest

    def _notice(self, replaced: str) -> Message:
        if is_personal(replaced):
            return say("A result about a single person is withheld.")
        return say(
            "A result about fewer than {size} people is withheld.", size=fixed(self.smallest)
        )

    def _named(self, names: Iterable[Pairs]) -> list[Hidden]:
        return [each for pairs in names for each in self.hidden if pairs.issuperset(each.group)]

    def _block(self, piece: Piece, steps: Steps) -> Block:
        block = piece.block
        lead = block.text if isinstance(block, Paragraph | Heading) else getattr(block, "title", "")
        people = block.people if isinstance(block, Paragraph) else None
        if self._is_secret(giving_way(lead, self._is_secret), people):
            return Paragraph(self._notice(lead), "note", detail=block.detail)
        if isinstance(block, Paragraph):
            if type(lead) is str and any(lead.endswith(n) for _, n in self.reporting.notes):
                return block
            return replace(block, text=self._text(lead, piece.said.get(lead, ()), people))
        block = with_texts(block, lambda text: self._text(text, piece.said.get(text, ())))
        if isinstance(block, BarChart):
            return self._chart(block, steps)
        if isinstance(block, Table) and not block.personal:
            # Excel keeps every digit, and an exact ratio to a hidden group gives its rate back.
            shown = _as_printed if steps or self._covers() else lambda row: row
            rows = (
                self._row(row, steps[place]) if place in steps else shown(self._labelled(row))
                for place, row in enumerate(block.rows)
            )
            return replace(block, rows=tuple(rows))
        return block

    def _chart(self, chart: BarChart, steps: Steps) -> BarChart:
        def blurred(bar: Bar, step: float | None) -> Bar:
            bar = with_texts(bar, lambda text: self._blurred(text, step, is_label=True))
            return blurred_bar(bar, chart.style, step, self.scale)

        bars = (
            blurred(bar, steps[place]) if place in steps else self._labelled(bar)
            for place, bar in enumerate(chart.bars)
        )
        # A line such as four-fifths of the highest rate would give that bar's value back.
        covering = [step for at, step in steps.items() if self._is_large(chart.bars[at])]
        marks = blurred_marks(chart, covering, self.scale)
        return replace(chart, bars=tuple(bars), marks=marks)

    def _is_large(self, bar: Bar) -> bool:
        return (bar.people or 0) >= self.smallest

    def _row(self, row: Row, step: float | None) -> Row:
        """Its name stays, and a number before it. Later words may tell an outcome, like figures."""

        def blurred(cell: Cell) -> Cell:
            if isinstance(cell, Number):
                # As text, so that a spreadsheet too says "about".
                return Number(None, blank=str(blurred_number(cell, step, self.scale)))
            if cell and (step is None or self._is_secret(cell)):
                return WITHHELD
            return self._blurred(cell, step, is_label=True)

        place = next((place for place, cell in enumerate(row.cells) if isinstance(cell, str)), 0)
        *before, name = row.cells[: place + 1]
        if isinstance(name, str):
            secret = is_personal(name) and self._is_secret(name)
            name = WITHHELD if secret else self._blurred(name, step, is_label=True)
        cells = (*before, name, *map(blurred, row.cells[place + 1 :]))
        return replace(row, cells=cells, emphasised=row.emphasised and step is not None)

    def _labelled(self, item: Item) -> Item:
        """A row or a bar that stays may yet hold a message about other people."""

        def public(text: str) -> str:
            if type(text) is str:
                return text
            if self._is_secret(giving_way(text, self._is_secret)):
                return WITHHELD
            return self._text(text, map(frozenset, groups_of(text)) if sides_of(text) else ())

        return with_texts(item, public) if _has_messages(item) else item

    def _text(self, text: str, names: Iterable[Pairs], people: int | None = None) -> str:
        text = giving_way(text, self._is_secret)
        if self._is_secret(text, people):
            return self._notice(text)
        sizes = {people, *(who.people for who in sides_of(text))}
        named = self._named(names) or [each for each in self._covers() if each.people in sizes]
        if named:
            return self._blurred(text, self._step(named, fewest(text, people)))
        covering = {each.people for each in self._covers()}
        hidden = {each.people for each in self.hidden if len(each.group) == 1}

        def figure(number: Number) -> Number:
            telling = number.style == "count" and number.value in covering
            return blurred_number(number, None, blank=f"[{WITHHELD}]") if telling else number

        return respelled(text, figure, lambda plain: without_counts(plain, hidden.__contains__))

    def _blurred(self, text: str, step: float | None, is_label: bool = False) -> str:
        def plain(text: str) -> str:
            if is_label:
                return without_counts(text)
            return blurred_text(
                blurred_amounts(text, step, self.scale) if self.scale else text, step
            )

        return respelled(
            text, lambda number: blurred_number(number, step, self.scale, f"[{WITHHELD}]"), plain
        )

    def _covers(self) -> list[Hidden]:
        return [each for each in self.hidden if each.covers_in_full(self.smallest)]


def _has_messages(item: Row | Bar) -> bool:
    return any(type(text) is not str for text in texts_of(item))


def _keys(item: Row | Bar) -> Iterator[object]:
    if item.people and item.families:
        yield item.people, item.families
        label = item.label if isinstance(item, Bar) else item.cells[0]
        label = label if isinstance(label, str) else str(label)
        yield next(iter(names_in(label)), label.partition(" (")[0]), item.people


def _counts(item: Row | Bar) -> list[float]:
    return [
        (cell.value or 0)
        if item.people and isinstance(cell, Number) and cell.style == "count"
        else 0
        for cell in (item.cells[1:] if isinstance(item, Row) else ())
    ]


def _as_printed(row: Row) -> Row:
    places = {"ratio": 2, "decimal": 3, "points": 3, "percent": 3, "amount": 2}

    def rounded(cell: Number) -> Number:
        if cell.value is None or cell.style not in places:
            return cell
        digits = 0 if abs(cell.value) >= 100 else places[cell.style]
        if cell.style == "amount" and cell.places is not None:
            digits = cell.places
        ends = cell.interval and (round(cell.interval[0], digits), round(cell.interval[1], digits))
        return replace(cell, value=round(cell.value, digits), interval=ends)

    return replace(row, cells=tuple(c if isinstance(c, str) else rounded(c) for c in row.cells))
