"""Trees are many small objects and little garbage, so looking for garbage often only costs time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """The program's own setting comes back afterwards. One that is higher already, or is off, stays."""
    before, *older_generations = gc.get_threshold()
    if not 0 < before < _OBJECTS_BETWEEN_COLLECTIONS:
        yield
        return
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, *older_generations)
    try:
        yield
    finally:
        gc.set_threshold(before, *older_generations)
