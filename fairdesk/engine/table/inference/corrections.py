"""A column's distinct values under the analyst's corrections, before they are typed."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.plan import edits
from fairdesk.engine.plan.edits import Correction, DateOrder, DecimalMark
from fairdesk.engine.table.inference import spellings
from fairdesk.engine.table.inference.numbers import parse_numbers
from fairdesk.engine.table.model import Kind
from fairdesk.engine.table.source import Cells, among, texts

MOST_LISTED = 1000


class Corrected:
    def __init__(self, cells: Cells, corrections: Sequence[Correction]) -> None:
        self.name = cells.name
        self.kind: Kind | None = None
        self.mark: DecimalMark | None = "point" if cells.declared == "number" else None
        self.order: DateOrder | None = None
        self.kept: frozenset[str] = frozenset()
        self.scales = [edit for edit in corrections if isinstance(edit, edits.ScaleBelow)]
        self.values = spellings.tidied(cells.values)
        self.edited = np.zeros(len(self.values), dtype=bool)
        for edit in corrections:
            if isinstance(edit, edits.SetType | edits.LabelCodes):
                self.kind = edit.kind
            elif isinstance(edit, edits.SetDecimal) and cells.declared != "number":
                self.mark = edit.mark
            elif isinstance(edit, edits.SetDateOrder):
                self.order = edit.order
            elif isinstance(edit, edits.KeepValues):
                self.kept |= set(edit.values)
        for edit in corrections:
            if isinstance(edit, edits.MarkMissing):
                self._respell(edit.values, "")
            elif isinstance(edit, edits.MergeValues):
                self._respell(edit.values, " ".join(edit.into.split()))
            elif isinstance(edit, edits.LabelCodes):
                for code, label in edit.labels:
                    self._respell((code,), label, may_lack=True)
            elif isinstance(edit, edits.FillBlanks):
                self._fill_blanks(edit.value)
        if self.kind == "number" and cells.label_codes:
            self.values, self.mark = cells.unlabelled(self.values), "point"

    def _respell(self, typed: Sequence[str], into: str, may_lack: bool = False) -> None:
        """Replace the values that the analyst named, allowing for case and for 1 beside 1.0."""
        folded = pc.utf8_lower(self.values)
        numbers = parse_numbers(self.values, self.mark).values
        named = np.zeros(len(self.values), dtype=bool)
        for text in spellings.tidied(texts(typed)).to_pylist():
            hit = among(self.values, [text])
            if text not in self.kept:
                hit = among(folded, pc.utf8_lower(texts([text])).to_pylist())
                wanted = parse_numbers(texts([text]), "point")
                if not wanted.coded:
                    hit = hit | np.isclose(numbers, wanted.values[0], rtol=1e-14, atol=0)
            if not hit.any() and into and not may_lack:
                hint = suggestion(text, sorted(self.values[:MOST_LISTED].to_pylist()))
                raise InputError(f'The column "{self.name}" has no value "{text}". {hint}')
            named |= hit
        self.values = pc.if_else(named, pa.scalar(into, pa.large_string()), self.values)
        self.edited |= named

    def _fill_blanks(self, value: str) -> None:
        blank = among(pc.utf8_lower(self.values), spellings.NO_FIGURE - {"none"})
        blank = blank & ~among(self.values, self.kept - {""})
        into = pa.scalar(" ".join(value.split()), pa.large_string())
        self.values = pc.if_else(blank, into, self.values)
        self.edited |= blank
