"""A lock that tells a running job's folder from a dead one's: the system lets go of it when a process dies."""

import errno
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from filelock import FileLock


def locked(file: Path) -> AbstractContextManager[object]:
    """Raises `TimeoutError` if another holds it. On a mount without locks, the block gets None, and is unguarded."""
    try:
        return FileLock(file, timeout=0).acquire()
    except NotImplementedError:
        return nullcontext()
    except OSError as error:
        if error.errno not in (errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP):
            raise
        return nullcontext()
