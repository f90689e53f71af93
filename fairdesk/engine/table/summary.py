"""Each column at a glance: how its values are spread, and how many are missing."""

from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Ints
from fairdesk.engine.table.model import Column

BARS = 24
MOST_LISTED = 2000


@dataclass(frozen=True, eq=False)
class Summary:
    column: Column
    missing: int
    # Rows in each equal stretch of a number's range, or in each of the commonest categories.
    bars: tuple[int, ...]
    # The codes worth listing, and the rows that hold each.
    listed: Ints
    rows: Ints


def summarise(column: Column) -> Summary:
    counts = column.rows_by_code()
    rows = counts[:-1]
    listed = np.arange(len(rows))
    if len(rows) > MOST_LISTED and column.ordered:
        # Codes for missing hide at the two ends.
        listed = np.concatenate([listed[: MOST_LISTED // 2], listed[-MOST_LISTED // 2 :]])
    elif len(rows) > MOST_LISTED:
        listed = np.sort(np.argpartition(-rows, MOST_LISTED)[:MOST_LISTED])
    if len(rows) <= BARS:
        bars = rows
    elif column.ordered and (column.numbers % 1 == 0).all() and abs(column.numbers).max() < 1e15:
        # Bars that span unequally many whole numbers would look like a comb.
        width = np.ptp(column.numbers) // BARS + 1
        places = ((column.numbers - column.numbers[0]) // width).astype(np.int64)
        bars = np.bincount(places, rows).astype(np.int64)
    elif column.ordered:
        scaled = column.numbers / np.abs(column.numbers).max()
        places = ((scaled - scaled[0]) / np.ptp(scaled) * BARS).astype(np.int64)
        bars = np.bincount(np.minimum(places, BARS - 1), rows).astype(np.int64)
    else:
        bars = np.sort(rows[listed])[::-1][:BARS]
    return Summary(column, int(counts[-1]), tuple(bars.tolist()), listed, rows[listed])
