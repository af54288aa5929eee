"""Write to a process that may have ended."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def until_the_pipe_breaks() -> Iterator[None]:
    """Leaves the block quietly once nobody reads. Windows tells of that with EINVAL."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise
