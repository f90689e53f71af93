"""Keeps the numerical libraries to one core each.

A sum that is split over several threads comes out differently from machine to machine.
"""

import importlib
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from types import ModuleType

from threadpoolctl import ThreadpoolController

_importing = threading.Lock()
_counting = threading.Lock()
_blas_limit = ExitStack()
_blas_users = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so it stays until the last of overlapping audits ends."""
    global _blas_users
    with _counting:
        if not _blas_users:
            _blas_limit.enter_context(_blas().limit(limits=1))
        _blas_users += 1
    try:
        yield
    finally:
        with _counting:
            _blas_users -= 1
            if not _blas_users:
                _blas_limit.close()


@contextmanager
def scikit_learn() -> Iterator[None]:
    """Import scikit-learn's parts inside this, and fit and predict inside it.

    The library takes a second to load, so it waits until it is needed. Its OpenMP limit can be
    set only after that, and is kept for each thread.
    """
    # Two threads that import one package at once can each be handed it half made.
    with _importing:
        openmp = _openmp()
    with openmp.limit(limits=1):
        yield


def scipy_stats() -> ModuleType:
    """It takes half a second to load, so it too waits until it is needed."""
    with _importing:
        return importlib.import_module("scipy.stats")


def load_libraries() -> None:
    """For a thread with time to spare, so that no stage need wait for them."""
    with _importing:
        _openmp()


@cache
def _blas() -> ThreadpoolController:
    importlib.import_module("scipy.linalg")
    return ThreadpoolController().select(user_api="blas")


@cache
def _openmp() -> ThreadpoolController:
    importlib.import_module("sklearn.ensemble")
    return ThreadpoolController().select(user_api="openmp")
