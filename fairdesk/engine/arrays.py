"""Names for the arrays that the engine passes around, and small operations on them."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

# cumsum keeps Python's lock, which over millions of rows would stall the window.
_ROWS_AT_ONCE = 2**19
# numpy widens narrow codes before it uses them, which is quick while they fit the cache.
_ROWS_IN_CACHE = 2**16


def combine(
    columns: Iterable[tuple[Ints, int]], rows: int, check: Callable[[], None] = lambda: None
) -> tuple[Ints, int]:
    """Number the combinations that occur among (codes, number of codes) columns, in sorted order.

    Returns each row's number and how many there are. Memory follows the rows, not the product of
    the columns' sizes. `check` is called between steps, so that long work can be cancelled.
    """
    key: Ints = np.zeros(rows, dtype=np.int64)
    bound = 1
    for codes, size in columns:
        check()
        if bound * size > _room(rows) and bound > rows:
            key, bound = _renumber(key, bound, check)
            if bound == rows:
                return key, bound
        key *= size
        key += codes
        bound *= size
    return _renumber(key, bound, check)


def _room(rows: int) -> int:
    """How many keys can share a 64-bit number with their row's."""
    return 1 << (63 - int(rows).bit_length())


def _renumber(key: Ints, bound: int, check: Callable[[], None]) -> tuple[Ints, int]:
    rows = len(key)
    if bound <= max(2 * rows, 1024):
        occurs = np.zeros(bound, dtype=bool)
        occurs[key] = True
        held = np.flatnonzero(occurs)
        numbers = np.empty(bound, dtype=np.int64)
        numbers[held] = np.arange(len(held))
        return numbers.take(key), len(held)
    order, key = sorted_with_order(key, bound)
    check()
    is_new = np.zeros(rows, dtype=bool)
    is_new[1:] = key[1:] != key[:-1]
    last = 0
    for start in range(0, rows, _ROWS_AT_ONCE):
        check()
        part = slice(start, start + _ROWS_AT_ONCE)
        key[order[part]] = numbers = last + np.cumsum(is_new[part])
        last = int(numbers[-1])
    return key, last + 1 if rows else 0


def sorted_with_order(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """The stable order of keys from 0 to under `bound`, and the keys in that order."""
    if bound > _room(len(keys)):
        order = np.argsort(keys, kind="stable")
        return order, keys[order]
    # Sorting numbers is several times quicker than argsort or hashing, so each carries its row.
    shift = len(keys).bit_length()
    packed = np.left_shift(keys, shift, dtype=np.int64)
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & ((1 << shift) - 1)
    packed >>= shift
    return order, packed


def examples(codes: Ints, size: int) -> Ints:
    """For each code, one row that holds it. Every code must occur, as after `combine`."""
    rows = np.empty(size, dtype=np.int64)
    rows[codes] = np.arange(len(codes))
    return rows


def looked_up(values: NDArray[Any], codes: Ints) -> NDArray[Any]:
    """`values[codes]`, several times quicker for narrow codes."""
    found = np.empty(len(codes), dtype=values.dtype)
    for start in range(0, len(codes), _ROWS_IN_CACHE):
        part = slice(start, start + _ROWS_IN_CACHE)
        found[part] = values.take(codes[part])
    return found


def rows_by(codes: Ints, size: int) -> Ints:
    """How many rows hold each code."""
    rows, step = np.zeros(size, dtype=np.int64), max(_ROWS_IN_CACHE, 4 * size)
    for start in range(0, len(codes), step):
        rows += np.bincount(codes[start : start + step], minlength=size)
    return rows


def tally(codes: Ints, weights: Ints, size: int) -> Ints:
    """How many people hold each code."""
    return np.bincount(codes, weights, size).astype(np.int64)


def cross_tally(
    columns: Sequence[tuple[Ints, int]], weights: Floats, check: Callable[[], None] = lambda: None
) -> tuple[Sequence[Ints], Floats]:
    """The combinations of codes that have people, as a line of codes a column, and their people."""
    shape = [size for _, size in columns]
    cells = math.prod(shape)
    if cells > len(weights):
        merged, count = combine(columns, len(weights), check)
        example = examples(merged, count)
        return [codes[example] for codes, _ in columns], sums_by(merged, weights, count)
    # Narrow numbers are several times quicker to multiply.
    key = np.zeros(len(weights), dtype=np.min_scalar_type(cells))
    for codes, size in columns:
        key *= size
        np.add(key, codes, out=key, casting="unsafe")
    people = sums_by(key, weights)
    held = np.flatnonzero(people)
    return np.unravel_index(held, shape), people[held]


def sums_by(codes: Ints, amounts: Floats | Ints, size: int = 0) -> Floats:
    """The sum of the amounts for each code, as floats even where there are no rows."""
    return np.bincount(codes, amounts, size).astype(np.float64, copy=False)


def quantile(values: Floats, weights: Floats | Ints, share: float) -> float:
    """What np.quantile gives when each value is repeated by its weight."""
    order = np.argsort(values, kind="stable")
    reached = np.cumsum(weights[order])
    position = share * (reached[-1] - 1)
    places = np.searchsorted(reached, [np.floor(position), np.ceil(position)], side="right")
    below, above = values[order[np.minimum(places, len(order) - 1)]]
    return float(below + (above - below) * (position - np.floor(position)))
