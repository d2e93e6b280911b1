"""Small helpers for NumPy arrays."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Item = TypeVar("Item")
LARGEST = sys.float_info.max
_CHUNK_ROWS = 65_536
"""NumPy widens codes to 64 bits before it uses them; this many stay in the cache."""


def narrow(codes: Array, count: int) -> Array:
    """Codes below `count` in the smallest type that holds them."""
    return codes.astype(np.min_scalar_type(count), copy=False)


def look_up(table: Array, codes: Array) -> Array:
    result = np.empty(len(codes), table.dtype)
    for start in range(0, len(codes), _CHUNK_ROWS):
        chunk = slice(start, start + _CHUNK_ROWS)
        table.take(codes[chunk], out=result[chunk], mode="clip")
    return result


def count_codes(codes: Array, count: int) -> Array:
    """How often each code below `count` occurs."""
    counts, step = np.zeros(count, int), _CHUNK_ROWS + count
    for start in range(0, len(codes), step):
        counts += np.bincount(codes[start : start + step], minlength=count)
    return counts


def group_by_code(items: Array, codes: Array, count: int) -> list[Array]:
    """For each code below `count`, the items that have it, in their order."""
    stops = np.cumsum(np.bincount(codes, minlength=count))
    return np.split(items[np.argsort(codes, kind="stable")], stops)[:count]


def finite(numbers: ArrayLike) -> Array:
    """Infinity sorts with the largest double, so that a finite threshold can always be found."""
    # Adding zero turns -0.0 into 0.0.
    values: Array = np.clip(np.array(numbers, float), -LARGEST, LARGEST) + 0.0
    return values


def look_up_objects(items: Sequence[Item], places: Array) -> list[Item]:
    result: list[Item] = np.fromiter(items, object, len(items)).take(places).tolist()
    return result


def in_batches(sizes: Sequence[int], batch_size: int) -> Iterator[slice]:
    """Consecutive items. A batch ends with the one that brings its sizes to `batch_size`."""
    start = total = 0
    for stop, size in enumerate(sizes, 1):
        total += size
        if total >= batch_size or stop == len(sizes):
            yield slice(start, stop)
            start, total = stop, 0
