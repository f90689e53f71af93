"""Reads numbers however they are spelled: 1.234,50, $52,000, 12% or (300).

A million values have only a few dozen shapes once each digit is written as 9. Each shape is
understood once, and Arrow converts all the values that have it.
"""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairdesk.engine.arrays import Floats
from fairdesk.engine.plan.edits import DecimalMark
from fairdesk.engine.table.source import Texts, distinct, matching

_MOST_SHAPES = 3000
_CODES = "USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR"
# Ł is the byte of £, in a file that is taken for Central European.
_UNIT = rf"(?:US|CA?|AU?|NZ|HK|R)?\$|[€£Ł¥₹₩₽₺₪%]|{_CODES}|S?Fr\.?|kr\.?|zł|Kč|Rs\.?"
_SHAPE = re.compile(
    rf"(?P<before>[-−–+(]? ?(?P<unit>{_UNIT})? ?[-−+(]?)"
    r"(?P<digits>[.,]?9(?:[9.,'’ ]*9)?)(?P<power>[eE][-+]?9{1,3})?"
    rf"(?P<after>(?:[.,][-–]|\.)?\)? ?(?P<unit_after>{_UNIT})?[-)]?)"
)
_MARKS: dict[DecimalMark, str] = {"point": ".", "comma": ","}
_BY_MARK = {
    mark: re.compile(
        rf"(9*|9{{1,3}}([{group}'’ ])(99\2)*999(\2(999))*)({re.escape(_MARKS[mark])}9+)?"
    )
    for mark, group in zip(_MARKS, ",.", strict=True)
}
_DIGITS_AS_NINE = np.frombuffer(
    bytes(range(256)).translate(bytes.maketrans(b"012345678", b"9" * 9)), np.uint8
)


@dataclass(frozen=True)
class Numbers:
    # NaN where the text is no number.
    values: Floats
    # The decimal marks that some value cannot do without.
    marks: frozenset[DecimalMark] = frozenset()
    # A value that reads differently under each mark, if the mark had to be assumed.
    unsure: str = ""
    # Whether whole numbers stand beside those, so that the assumption changes their order.
    mixed: bool = False
    # The units that occur. Fractions beside percentages count as one more, "".
    units: tuple[str, ...] = ()
    # Whether a value has leading zeros, or more digits than a number holds.
    coded: bool = False


@dataclass(frozen=True)
class _Shape:
    start: int
    end: int
    sign: int
    unit: str
    marks: tuple[DecimalMark, ...]
    digits: str

    @property
    def two_faced(self) -> bool:
        return len(self.marks) == 2 and ("." in self.digits or "," in self.digits)

    @property
    def plain_mark(self) -> DecimalMark:
        """The mark under which the shape has decimals, not thousands."""
        return "comma" if "," in self.digits else "point"


def _understand(shape: str) -> _Shape | None:
    found = _SHAPE.fullmatch(shape) if len(shape) < 60 else None
    if not found or shape.count("(") != shape.count(")"):
        return None
    marks = tuple(mark for mark, pattern in _BY_MARK.items() if pattern.fullmatch(found["digits"]))
    signs = re.findall("[-−–(]", found["before"]) + re.findall("(?<![.,])-", found["after"])
    if not marks or len(signs) > 1:
        return None
    unit = found["unit"] or found["unit_after"] or ""
    parsed = _Shape(
        found.start("digits"),
        found.start("after"),
        -1 if signs else 1,
        unit,
        marks,
        found["digits"],
    )
    if parsed.two_faced and (unit or found["power"]):
        # Money is not written with three decimals, nor a percentage in thousands.
        decimal = unit == "%" or bool(found["power"])
        marks = tuple(mark for mark in marks if (mark == parsed.plain_mark) == decimal)
    return replace(parsed, marks=marks)


def _shapes_of(values: Texts) -> Texts:
    _, offsets, content = values.buffers()
    masked = pa.py_buffer(_DIGITS_AS_NINE[np.frombuffer(content or b"", np.uint8)])
    return pa.Array.from_buffers(
        values.type, len(values), [None, offsets, masked], 0, values.offset
    )


def parse_numbers(values: Texts, mark: DecimalMark | None = None) -> Numbers:
    """`mark` settles the values that could be read either way."""
    numbers = np.full(len(values), np.nan)
    places, spelled = distinct(_shapes_of(values))
    if len(spelled) > _MOST_SHAPES:
        return Numbers(numbers)
    shapes = {
        p: shape for p, text in enumerate(spelled.to_pylist()) if (shape := _understand(text))
    }
    if not shapes:
        return Numbers(numbers)
    order = np.argsort(places.astype(np.int16), kind="stable")
    rows = np.split(order, np.cumsum(np.bincount(places)))
    marks = {shape.marks[0] for shape in shapes.values() if len(shape.marks) == 1}
    digits = {
        place: pc.utf8_slice_codeunits(values.take(rows[place]), shape.start, shape.end)
        for place, shape in shapes.items()
    }
    two_faced = [place for place, shape in shapes.items() if shape.two_faced]
    # No one writes nought thousand.
    marks |= {shapes[p].plain_mark for p in two_faced if matching(digits[p], "^0[.,]").any()}
    unsure = ""
    if mark is None and len(marks) == 1:
        (mark,) = marks
    elif mark is None and two_faced:
        unsure = min(pc.min(digits[place]).as_py() for place in two_faced)
    coded = False
    for place, shape in shapes.items():
        own = shape.marks[0] if len(shape.marks) == 1 else mark or "point"
        numbers[rows[place]] = shape.sign * _converted(digits[place], shape, own)
        if set(shape.digits) == {"9"} and len(shape.digits) > 1 and not shape.unit and not coded:
            whole = shape.end - shape.start == len(shape.digits)
            zeros = pc.any(pc.starts_with(digits[place], "0")).as_py()
            coded = whole and (zeros or len(shape.digits) > 15)
    numbers[np.isinf(numbers)] = np.nan
    units = {shape.unit for shape in shapes.values() if shape.unit}
    if "%" in units:
        bare = [numbers[rows[place]] for place, shape in shapes.items() if not shape.unit]
        if bare and all((abs(part) <= 1).all() for part in bare) and any(p.any() for p in bare):
            units.add("")
    mixed = len({shape.plain_mark if shape.two_faced else "" for shape in shapes.values()}) > 1
    return Numbers(numbers + 0.0, frozenset(marks), unsure, mixed, tuple(sorted(units)), coded)


def _converted(digits: Texts, shape: _Shape, mark: DecimalMark) -> Floats:
    for grouping in set(shape.digits) - {"9", _MARKS[mark]}:
        digits = pc.replace_substring(digits, grouping, "")
    if mark == "comma":
        digits = pc.replace_substring(digits, ",", ".")
    return digits.cast(pa.float64()).to_numpy()
