"""Leaves the workings out of a report.

This comes after the privacy pass. The short report and the full one then hide the same cells, and
can be handed over together.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from fairdesk.report.blocks import Block, Table
from fairdesk.report.messages import fixed, say, sentences

ABRIDGED = (
    "This report leaves out supporting tables and shortens long ones. Its full version, and the "
    "Excel workbook of the same audit, hold them."
)


def abridge(blocks: Iterable[Block]) -> Iterator[Block]:
    """For one section, in which a table's note need be given only once."""
    said: set[str] = set()
    for block in blocks:
        if isinstance(block, Table) and not block.detail:
            rows = tuple(row for row in block.rows if not row.detail)
            note = "" if block.note in said else block.note
            said.add(block.note)
            if len(rows) < len(block.rows):
                shortened = say(
                    "Shortened to {shown} of its {rows} rows.",
                    shown=fixed(len(rows)),
                    rows=fixed(len(block.rows)),
                )
                note = sentences(note, shortened)
            yield replace(block, rows=rows, note=note)
        elif not block.detail:
            yield block
