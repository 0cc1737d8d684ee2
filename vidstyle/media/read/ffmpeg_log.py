"""FFmpeg's log, the only place where demuxers mention the damage that they skip."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

import av

_lock, _restore = Lock(), ExitStack()
_users = 0


@contextmanager
def enabled() -> Iterator[None]:
    """The log belongs to the process, so the first user turns it on and the last puts it back as it was."""
    global _users
    with _lock:
        if _users == 0:
            _turn_on()
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _restore.close()


def errors_in(log: list[tuple[int, str, str]], source: str) -> list[str]:
    return [message for level, name, message in log if name == source and level <= av.logging.ERROR]


def _turn_on() -> None:
    level, logger, silence = av.logging.get_level(), logging.getLogger("libav"), logging.NullHandler()
    _restore.callback(logger.removeHandler, silence)
    _restore.callback(av.logging.set_skip_repeated, av.logging.get_skip_repeated())
    _restore.callback(av.logging.set_level, level)
    logger.addHandler(silence)
    av.logging.set_skip_repeated(False)
    av.logging.set_level(max(level or 0, av.logging.ERROR))
