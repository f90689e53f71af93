"""Finds the variable that an SPSS file is weighted by, which pyreadstat does not report."""

import struct
from collections.abc import Sequence

_HEADER = 176
# A text of more bytes than this is stored as several variables.
_LONGEST_TEXT, _SEGMENT = 255, 252


def weight_variable(content: bytes, names: Sequence[str], formats: Sequence[str | None]) -> str:
    """Its name, or "". The header counts in slots of 8 bytes, of which a text takes several."""
    order = "<" if content[64] else ">"
    (index,) = struct.unpack_from(f"{order}i", content, 76)
    at, variables = _HEADER, 0
    for _ in range(index):
        record, width, has_label, missing = struct.unpack_from(f"{order}4i", content, at)
        if record != 2:
            return ""
        at += 32
        if has_label:
            at += 4 + (struct.unpack_from(f"{order}i", content, at)[0] + 3) // 4 * 4
        at += 8 * abs(missing)
        variables += width >= 0
    for name, form in zip(names, formats, strict=True):
        length = int(form[1:]) if form and form[0] == "A" and form[1:].isdigit() else 0
        variables -= -(-length // _SEGMENT) if length > _LONGEST_TEXT else 1
        if variables == 0:
            return name
    return ""
