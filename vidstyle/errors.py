"""What users are meant to read: failures, and notices of what a job did about something."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class VidstyleError(Exception):
    """Something about the input, the options or the machine is wrong; the message says what, in one line."""


class Cancelled(VidstyleError):
    """The job's `cancel` event was set."""


_as_flags = False
_notices: ContextVar[list[str] | None] = ContextVar("notices", default=None)
_silent = ContextVar("silent", default=False)


def notice(message: str) -> None:
    """Tell the user, once in a job: in its report, and as a warning of the logger "vidstyle"."""
    if message not in (_notices.get() or ()):
        record(message)
        if not _silent.get():
            logging.getLogger("vidstyle").warning(message)


def record(message: str) -> None:
    """Put a notice in the job's report only."""
    if (notices := _notices.get()) is not None and message not in notices:
        notices.append(message)


@contextmanager
def collecting(notices: list[str], silent: bool = False) -> Iterator[None]:
    """Gather this thread's notices, and those of threads that run in a copy of its context.

    A worker is `silent`, and sends them to where the user is.
    """
    gathering, silence = _notices.set(notices), _silent.set(silent)
    try:
        yield
    finally:
        _notices.reset(gathering)
        _silent.reset(silence)


def flag(name: str) -> str:
    """A setting's name on the command line."""
    return f"--{name.replace('_', '-')}"


def setting(name: str) -> str:
    """A setting as its user writes it, for messages: a keyword in Python, and a flag in the command's process."""
    return flag(name) if _as_flags else name


@contextmanager
def spelled_as_flags() -> Iterator[None]:
    global _as_flags
    _as_flags = True
    try:
        yield
    finally:
        _as_flags = False
