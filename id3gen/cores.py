"""NumPy and Polars release the interpreter's lock, so large pieces of work run on two threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def on_two_cores(work: Callable[[Item], Result], items: Iterable[Item], large: bool) -> Iterator[Result]:
    """Results in order. Only a few are ever waiting, which bounds memory."""
    if not large:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(2) as pool:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(copy_context().run, work, item))
            if len(waiting) > 3:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
