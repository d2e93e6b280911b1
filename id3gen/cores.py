"""NumPy and Polars release the interpreter's lock, so large pieces of work run on a thread for each core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """As many as Polars uses, which heeds the limits on a process and the variable POLARS_MAX_THREADS."""
    import polars as pl

    return pl.thread_pool_size()


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item], large: bool) -> Iterator[Result]:
    """Results in order. Only a few for each core are ever waiting, which bounds memory."""
    threads = core_count() if large else 1
    if threads == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(copy_context().run, work, item))
            if len(waiting) >= 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def large_ones_on_threads(
    work: Callable[[Item], Result], items: Sequence[Item], is_large: Sequence[bool]
) -> list[Result]:
    """For a small item, passing the interpreter's lock costs more than the work."""
    large = [item for item, flag in zip(items, is_large, strict=True) if flag]
    results = iter(list(on_all_cores(work, large, len(large) > 1)))
    return [next(results) if flag else work(item) for item, flag in zip(items, is_large, strict=True)]
