"""A column's codes in as little as a byte a row, shared with the text that they came from."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Ints, Mask, looked_up


@dataclass(frozen=True, eq=False)
class Packed:
    """Row i holds the code `recode[keys[i]]`. Keys may be too narrow for any arithmetic."""

    keys: Ints
    recode: Ints

    def unpacked(self) -> Ints:
        return looked_up(self.recode, self.keys)

    def at(self, rows: Ints | Mask) -> "Packed | Ints":
        # Both are several times quicker than indexing.
        is_mask = np.asarray(rows).dtype == bool
        keys = self.keys.compress(rows) if is_mask else self.keys.take(rows)
        return Packed(keys, self.recode) if len(keys) > len(self.recode) else self.recode[keys]


class Codes:
    """A field that may be given `Packed`, and unpacks it when it is first read.

    Most columns of a large file are never read whole, and whoever does read one gets numbers
    wide enough to calculate with.
    """

    def __get__(self, column: Any, owner: type | None = None) -> Ints:
        if column is None:
            # Tells `dataclass` that there is no default.
            raise AttributeError
        codes: Ints | Packed = column._stored
        if isinstance(codes, Packed):
            codes = column.__dict__["_stored"] = codes.unpacked()
        return codes

    def __set__(self, column: Any, codes: Ints | Packed) -> None:
        column.__dict__["_stored"] = codes


def rows_holding(codes: Ints, accepted: Mask) -> Mask:
    """`accepted[codes]`. Comparing codes is several times quicker than looking each one up."""
    changes = np.flatnonzero(accepted[1:] != accepted[:-1])
    if len(changes) > 4:
        return looked_up(accepted, codes)
    mask = np.full(len(codes), accepted[0])
    for last in changes.tolist():
        mask ^= codes > last
    return mask
