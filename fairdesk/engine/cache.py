"""Intermediate results that outlive one run of a stage, so that a rerun skips what is unchanged."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class CacheSlot(Generic[T]):
    """One kind of intermediate result, and how many of them are worth their memory."""

    room: int


class Cache:
    """Belongs to one study. Its methods may be called from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._making: dict[Hashable, threading.Lock] = {}
        self._kept: dict[CacheSlot[Any], OrderedDict[Hashable, Any]] = defaultdict(OrderedDict)

    def get(self, slot: CacheSlot[T], key: Hashable, work: Callable[[], T]) -> T:
        """`key` must hold everything that `work` depends on, but for the study."""
        with self._lock:
            making = self._making.setdefault((slot, key), threading.Lock())
        # A second stage that wants the same thing waits for it, and does not make it again.
        with making:
            try:
                return self._get(slot, key, work)
            finally:
                with self._lock:
                    self._making.pop((slot, key), None)

    def _get(self, slot: CacheSlot[T], key: Hashable, work: Callable[[], T]) -> T:
        with self._lock:
            kept = self._kept[slot]
            if key in kept:
                kept.move_to_end(key)
                return cast(T, kept[key])
        made = work()
        with self._lock:
            kept[key] = made
            while len(kept) > slot.room:
                kept.popitem(last=False)
        return made
