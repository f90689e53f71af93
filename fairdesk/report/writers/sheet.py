"""A table as a spreadsheet wants it: one value a cell, so an interval's ends get columns."""

import math
from dataclasses import replace

from fairdesk.report.blocks import Cell, Table
from fairdesk.report.numbers import Number


def spread(table: Table) -> tuple[list[str], list[list[Cell]]]:
    """The header and the rows. Every `Number` that is left has a finite value and no interval."""
    ranged = {
        place
        for row in table.rows
        for place, cell in enumerate(row.cells)
        if isinstance(cell, Number) and cell.interval
    }
    header = []
    for place, name in enumerate(table.header):
        header += [name, f"{name}: low end", f"{name}: high end"] if place in ranged else [name]
    rows = []
    for row in table.rows:
        cells = []
        for place, cell in enumerate(row.cells):
            cells.append(_single(cell))
            if place in ranged:
                cells += _ends(cell)
        rows.append(cells)
    return header, rows


def _single(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return cell
    bare = replace(cell, interval=None)
    return bare if bare.value is not None and math.isfinite(bare.value) else str(bare)


def _ends(cell: Cell) -> list[Cell]:
    if isinstance(cell, str) or cell.value is None or not cell.interval:
        return ["", ""]
    return [_single(Number(end, cell.style, places=cell.places)) for end in cell.interval]
