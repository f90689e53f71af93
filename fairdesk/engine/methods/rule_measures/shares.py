"""Reads each group's share by postcode, or by any other column, from a second table."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd

from fairdesk.engine.arrays import Floats
from fairdesk.engine.conditions import spell_number
from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.plan.background import Background, Unit
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import make_table, open_source
from fairdesk.engine.table.model import Column, Table

# Published shares are rounded, so they may add up to a little more than the whole.
ROUNDING = 1.02

_TOTAL = re.compile(r"(total|all|population|pop|people|persons|residents)([ _]pop(ulation)?)?")
_PERCENT = re.compile(r"%|pct|percent")


def read_second_table(data: Path | pd.DataFrame, progress: Progress) -> Table:
    return make_table(open_source(data, Reading(), progress), (), progress)


def background_from(
    table: Table,
    column: str,
    key: str | None = None,
    groups: Sequence[str] = (),
    unit: Unit | None = None,
) -> Background:
    """`key` is the second table's name for the audited table's `column`.

    The table has a row for each key and a column for each group, or a row for each key and group.
    Without `groups` it gives them all, and without `unit` the numbers' sizes say what they are.
    """
    if unit not in (None, *get_args(Unit)):
        raise InputError(f'The numbers cannot be "{unit}". {suggestion(str(unit), get_args(Unit))}')
    keys = table.column(key or likely_key(table, column))
    spelled, labels, amounts = _wide(table, keys)
    total = next((at for at, name in enumerate(labels) if _TOTAL.fullmatch(name.lower())), None)
    offered = [name for at, name in enumerate(labels) if at != total]
    for name in groups:
        if name not in offered:
            raise InputError(f'{table.name} has no group "{name}". {suggestion(name, offered)}')
    if not offered:
        raise InputError(f"{table.name} has no column of numbers that could be a group's share.")
    chosen = list(groups or offered)
    given = amounts[:, [labels.index(name) for name in chosen]]
    if (given < 0).any():
        raise InputError(f"{table.name} holds a negative number, which cannot be a share.")
    if unit is None:
        _check_alike(table, given, chosen)
    unit = unit or _likely_unit(given, chosen, None if total is None else amounts[:, total])
    if unit != "counts":
        whole = np.full(len(given), 100.0 if unit == "percent" else 1.0)
    elif total is not None:
        whole = amounts[:, total]
    elif len(offered) > 1:
        whole = amounts.sum(axis=1)
    else:
        raise InputError(
            f'"{chosen[0]}" in {table.name} holds counts, but nothing says how many people there '
            'are in all. Add a column named "total", or give shares.'
        )
    usable = (whole > 0) & ~np.isnan(given).any(axis=1)
    if not usable.any():
        raise InputError(f"No row of {table.name} has a number for every group.")
    shares = given[usable] / whole[usable, None]
    if shares.max() > ROUNDING:
        name = chosen[int(shares.max(axis=0).argmax())]
        raise InputError(
            f'Read as {unit}, "{name}" in {table.name} comes to more than 100%. Choose only the '
            "columns that describe groups, or say what the numbers are."
        )
    kept = (text for text, use in zip(spelled, usable, strict=True) if use)
    pairs = zip(kept, map(tuple, np.minimum(shares, 1).tolist()), strict=True)
    return Background(table.name, column, tuple(chosen), tuple(sorted(pairs)), unit)


def likely_key(table: Table, column: str) -> str:
    """The second table's column of the same name, or else its first."""
    return next((name for name in table.names if _plain(name) == _plain(column)), table.names[0])


def group_names(table: Table, key: str) -> list[str]:
    """What `background_from` would take for groups."""
    _, labels, _ = _wide(table, table.column(key))
    return [name for name in labels if not _TOTAL.fullmatch(name.lower())]


def shares_by_code(background: Background, column: Column) -> Floats:
    """For each of the column's codes and each group, the share; NaN where none is known."""
    known = {_plain(text): shares for text, shares in background.shares}
    unknown = (np.nan,) * len(background.groups)
    found = [known.get(_plain(column.text(code)), unknown) for code in range(column.missing_code)]
    if all(shares is unknown for shares in found):
        theirs = background.shares[0][0] if background.shares else ""
        raise InputError(
            f'No value of "{column.name}" (such as "{column.text(0)}") is in {background.source} '
            f'(which has "{theirs}"). Choose the columns that the two tables share.'
        )
    return np.array([*found, unknown])


def _plain(text: str) -> str:
    """Alike whatever the case or spacing, and whether a spreadsheet dropped leading zeros."""
    text = "".join(text.split()).casefold()
    return spell_number(float(text)) if re.fullmatch(r"[0-9]{1,15}(\.0*)?", text) else text


def _wide(table: Table, keys: Column) -> tuple[list[str], list[str], Floats]:
    """The keys, the groups, and the amount for each key and group."""
    rows = ~keys.missing
    others = sorted((c for c in table.columns if c is not keys), key=lambda each: each.name)
    numbers = {c.name: values[rows] for c in others if (values := _numbers(c)) is not None}
    spelled = [keys.text(code) for code in range(keys.missing_code)]
    codes = keys.codes[rows]
    if len(set(map(_plain, spelled))) == len(codes):
        amounts = np.array(list(numbers.values())).reshape(len(numbers), len(codes))
        return [spelled[code] for code in codes], list(numbers), amounts.T
    for names in (c for c in others if c.name not in numbers and not c.missing[rows].any()):
        cells = codes.astype(np.int64) * names.missing_code + names.codes[rows]
        if len(numbers) == 1 and len(np.unique(cells)) == len(cells):
            amounts = np.zeros((keys.missing_code, names.missing_code))
            amounts.flat[cells] = next(iter(numbers.values()))
            return spelled, list(map(names.text, range(names.missing_code))), amounts
    raise InputError(
        f'"{keys.name}" has the same value on several rows of {table.name}. Give one row for each '
        "value with a column for each group, or three columns: the value, the group and a number."
    )


def _numbers(column: Column) -> Floats | None:
    if column.kind == "number":
        return column.floats()
    try:
        levels = [float(label.removesuffix("%")) for label in column.labels]
    except ValueError:
        return None
    usable = levels and np.isfinite(levels).all()
    return np.array([*levels, np.nan])[column.codes] if usable else None


def _check_alike(table: Table, given: Floats, names: Sequence[str]) -> None:
    """Shares beside an income would otherwise be read as counts, and come to nearly nothing."""
    amounts = np.nan_to_num(given)
    largest, fractional = amounts.max(axis=0, initial=0), (amounts % 1).any(axis=0)
    small = fractional & (largest <= 100)
    if small.any() and (largest > 100).any():
        raise InputError(
            f'"{names[int(small.argmax())]}" in {table.name} seems to hold shares, but '
            f'"{names[int(largest.argmax())]}" does not. Choose only the columns that describe '
            "groups."
        )


def _likely_unit(given: Floats, names: Sequence[str], total: Floats | None) -> Unit:
    amounts = np.nan_to_num(given)
    if amounts.max(initial=0) <= 1:
        return "shares"
    if any(_PERCENT.search(name.lower()) for name in names) or (amounts % 1).any():
        return "percent" if amounts.max() <= 100 else "counts"
    sums = amounts.sum(axis=1)
    if total is not None and not (abs(sums - 100) <= 2).all():
        return "counts"
    return "percent" if sums.max() <= 100 * ROUNDING else "counts"
