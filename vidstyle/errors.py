"""The failure that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class VidstyleError(Exception):
    """Something about the input, the options or the machine is wrong; the message says what, in one line."""


_as_flags = False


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
