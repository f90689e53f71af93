"""How large a table may be, and how long work on it stays cancellable."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

import psutil

from fairdesk.engine.errors import InputError
from fairdesk.engine.progress import Progress

MOST_ROWS = 50_000_000
MOST_COLUMNS = 5_000
LONGEST_CELL = 100_000
LONGEST_LINE = 16 * 2**20
MOST_BYTES = 16 * 2**30
_SMALLER = "Keep only the rows and columns that you need, and open that file."

T = TypeVar("T")


def check_shape(rows: int, columns: int) -> None:
    for count, most, what in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
        if count > most:
            raise InputError(f"The table has more than {most:,} {what}, the limit. {_SMALLER}")


def check_size(unpacked: int) -> None:
    if unpacked > MOST_BYTES:
        raise InputError(
            f"The file holds more than {MOST_BYTES >> 30} GB when unpacked, the limit. {_SMALLER}"
        )


def check_memory(needed: float) -> None:
    free = psutil.virtual_memory().available
    if needed > free:
        raise InputError(
            f"The table needs about {needed / 2**30:.1f} GB of memory, and {free / 2**30:.1f} GB "
            f"is free. Close other programs. Or: {_SMALLER}"
        )


def cell_too_long(where: str) -> InputError:
    return InputError(
        f"A cell {where} is longer than {LONGEST_CELL:,} characters, the limit. Shorten it or "
        "remove its column."
    )


@contextmanager
def within_memory() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise InputError(f"There is not enough free memory for this table. {_SMALLER}") from None


def aside(work: Callable[[], T]) -> Future[T]:
    """Start work on a thread of its own, which ends with it."""
    pool = ThreadPoolExecutor(1, "reading")
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future


def cancellably(work: Callable[[], T], progress: Progress) -> T:
    """Run one long library call aside, so that Cancel need not wait for its end."""
    progress.check()
    future = aside(work)
    while not wait([future], timeout=0.1).done:
        progress.check()
    return future.result()
