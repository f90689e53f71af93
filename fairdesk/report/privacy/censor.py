"""Applies what must be hidden to the blocks of one passage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from fairdesk.engine.progress import Progress
from fairdesk.report.blocks import Bar, BarChart, Block, Cell, Heading, Paragraph, Row, Table
from fairdesk.report.messages import name
from fairdesk.report.numbers import Number, printed_places
from fairdesk.report.privacy.groups import Hidden
from fairdesk.report.privacy.naming import fewest, names_in
from fairdesk.report.privacy.pieces import Piece, with_texts
from fairdesk.report.privacy.rounding import WITHHELD, blurred_bar, blurred_marks, blurred_number
from fairdesk.report.privacy.suppression import suppress_in_families
from fairdesk.report.privacy.texts import Secrets

# For each row or bar to hide, the step to which its figures are rounded; None withholds them.
Steps = dict[int, float | None]


@dataclass(frozen=True)
class Censor:
    secrets: Secrets
    progress: Progress

    def passage(self, pieces: Sequence[Piece]) -> Iterator[Block]:
        if pieces and isinstance(top := pieces[0].block, Heading):
            named = (each.people for each in self.secrets.named(pieces[0].names))
            people = fewest(top.text, top.people) or min(named, default=None)
            if self.secrets.is_secret(top.text, people):
                yield Paragraph(self.secrets.notice(top.text), "note", detail=top.detail)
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
        named = [self.secrets.named([pairs]) for pairs in piece.names[: len(items)]]
        named = [own or sized for own, sized in zip(named, self._by_size(items), strict=True)]
        withheld = suppress_in_families(
            [item.people or 0 for item in items],
            [item.families for item in items],
            [bool(own) for own in named],
            self.secrets.smallest,
            self.progress,
        )
        rounded: Steps = {
            place: self.secrets.step(own, items[place].people)
            for place, own in enumerate(named)
            if own
        }
        return rounded | dict.fromkeys(withheld)

    def _by_size(self, items: Sequence[Row | Bar]) -> Iterator[list[Hidden]]:
        """Finds a group under another name, such as "Women", by its size in a row or a total."""
        counts = [_counts(item) for item in items]
        totals = {round(sum(column)) for column in zip(*counts, strict=True)}
        for item, own in zip(items, counts, strict=True):
            yield [
                each
                for each in self.secrets.covers
                if each.people in (item.people, *own[:1], *totals)
            ]

    def _block(self, piece: Piece, steps: Steps) -> Block:
        block, secrets = piece.block, self.secrets
        lead = block.text if isinstance(block, Paragraph | Heading) else getattr(block, "title", "")
        people = block.people if isinstance(block, Paragraph) else None
        if secrets.is_secret(lead, people):
            return Paragraph(secrets.notice(lead), "note", detail=block.detail)
        if isinstance(block, Paragraph):
            return replace(block, text=secrets.sentence(lead, piece.said.get(lead, ()), people))
        block = with_texts(block, lambda text: secrets.sentence(text, piece.said.get(text, ())))
        if isinstance(block, BarChart):
            return self._chart(block, steps)
        if isinstance(block, Table) and not block.personal:
            # Excel keeps every digit, and an exact ratio to a hidden group gives its rate back.
            shown = _as_printed if steps or secrets.covers else lambda row: row
            rows = (
                self._row(row, steps[place])
                if place in steps
                else shown(with_texts(row, secrets.cell))
                for place, row in enumerate(block.rows)
            )
            return replace(block, rows=tuple(rows))
        return block

    def _chart(self, chart: BarChart, steps: Steps) -> BarChart:
        secrets = self.secrets

        def blurred(bar: Bar, step: float | None) -> Bar:
            bar = with_texts(bar, lambda text: secrets.label(text, step))
            return blurred_bar(bar, chart.style, step, secrets.scale)

        bars = (
            blurred(bar, steps[place]) if place in steps else with_texts(bar, secrets.cell)
            for place, bar in enumerate(chart.bars)
        )
        # A line such as four-fifths of the highest rate would give that bar's value back.
        large = [s for at, s in steps.items() if (chart.bars[at].people or 0) >= secrets.smallest]
        return replace(chart, bars=tuple(bars), marks=blurred_marks(chart, large, secrets.scale))

    def _row(self, row: Row, step: float | None) -> Row:
        """Its name stays, and a number before it. Later words may tell an outcome, like figures."""
        secrets = self.secrets

        def blurred(cell: Cell) -> Cell:
            if isinstance(cell, Number):
                number = replace(cell, blank=secrets.label(cell.blank, step))
                # As text, so that a spreadsheet too says "about".
                return Number(None, blank=name(str(blurred_number(number, step, secrets.scale))))
            if cell and (step is None or secrets.is_secret(cell)):
                return WITHHELD
            return secrets.label(cell, step)

        place = next((place for place, cell in enumerate(row.cells) if isinstance(cell, str)), -1)
        kept = with_texts(row.cells[: place + 1], lambda text: secrets.label(text, step))
        cells = (*kept, *map(blurred, row.cells[place + 1 :]))
        told = step is not None
        return replace(
            row, cells=cells, emphasised=row.emphasised and told, worse=row.worse and told
        )


def _keys(item: Row | Bar) -> Iterator[object]:
    if item.people and item.families:
        yield item.people, item.families
        label = item.label if isinstance(item, Bar) else item.cells[0]
        yield next(iter(names_in(label)), label) if isinstance(label, str) else label, item.people


def _counts(item: Row | Bar) -> list[float]:
    return [
        (cell.value or 0)
        if item.people and isinstance(cell, Number) and cell.style == "count"
        else 0
        for cell in (item.cells[1:] if isinstance(item, Row) else ())
    ]


def _as_printed(row: Row) -> Row:
    def rounded(cell: Number) -> Number:
        if cell.value is None or cell.style in ("count", "p"):
            return cell

        def near(value: float) -> float:
            scaled = 2 * (cell.style in ("percent", "points"))
            return round(value, printed_places(value, cell.style, cell.places) + scaled)

        ends = cell.interval and (near(cell.interval[0]), near(cell.interval[1]))
        return replace(cell, value=near(cell.value), interval=ends)

    return replace(row, cells=tuple(c if isinstance(c, str) else rounded(c) for c in row.cells))
