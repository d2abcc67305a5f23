"""Shares numpy work between two cores."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_THREADS = 2


def in_parallel(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """The results in order. If the caller stops early, what has not begun is dropped."""
    if len(items) < 2:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor  # Not at the top: every start would pay.

    pool = ThreadPoolExecutor(_THREADS)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)
