"""Running Python's cycle collector less often during bulk work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_USUAL = gc.get_threshold()
_YOUNG_OBJECTS = 100_000  # more than a batch holds at once


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """A batch's objects form no cycles and go with it, yet each would be examined several times.

    That took 7% of an import's time, and 5% of an export's.
    The setting is the whole process's. Of two jobs that overlap, the longer just ends more slowly.
    """
    gc.set_threshold(_YOUNG_OBJECTS)
    try:
        yield
    finally:
        gc.set_threshold(*_USUAL)
