"""Keeps the garbage collector out of the way of large imports."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quick_imports(lasting: bool = False) -> Iterator[None]:
    """Modules never become garbage, and searching them for it takes a tenth of their time.

    With `lasting`, nothing that exists by the end is searched again. That suits only a process
    that is ours and ends with its audit.
    """
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if lasting:
            gc.freeze()
        if was_collecting:
            gc.enable()
