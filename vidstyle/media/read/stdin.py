"""A stream on the standard input, which can be read only once."""

import os
import select
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from av.container import InputContainer

from vidstyle.errors import VidstyleError
from vidstyle.media.coded import Packet

NAME = "the standard input"
POLL = 0.1  # seconds between looks at whether to stop waiting


class _CtrlC(Exception):
    """PyAV passes on an `Exception` from a file's `read`, but would drop a `KeyboardInterrupt`."""


@contextmanager
def passing_ctrl_c() -> Iterator[None]:
    """For each call of PyAV's that may read the standard input."""
    try:
        yield
    except _CtrlC:
        raise KeyboardInterrupt from None


class StandardInput:
    """Unbuffered, so that a read returns what has come, and holds no lock that would hang an exit."""

    def __init__(self) -> None:
        if os.isatty(0):
            raise VidstyleError(f"{NAME} is a terminal; pipe a video into it")
        self._interrupted = False

    def read(self, size: int) -> bytes:
        try:
            while not self._interrupted:
                if os.name == "nt" or select.select([0], [], [], POLL)[0]:  # Windows cannot wait on a pipe
                    return os.read(0, size)
        except KeyboardInterrupt:
            self.interrupt()
            raise _CtrlC from None
        return b""

    def interrupt(self) -> None:
        """From any thread: make the stream end here."""
        self._interrupted = True


class Backlog:
    """The packets of the other tracks, which the picture's reader meets on its way and keeps for the writer."""

    def __init__(self, container: InputContainer) -> None:
        self.container = container
        self.since: Fraction | None = None  # earlier packets are of no use
        self.claimed = False  # by a writer
        self._packets: deque[Packet] = deque()
        self._keeping = True

    def add(self, packet: Packet, stamp: Fraction | None) -> None:
        if self._keeping and (self.since is None or stamp is None or stamp >= self.since):
            self._packets.append(packet)

    def drop_unless_claimed(self) -> None:
        if not self.claimed:
            self._keeping = False
            self._packets.clear()

    def packets(self) -> Iterator[Packet | None]:
        """Endless, with None whenever no more has come yet."""
        while True:
            yield self._packets.popleft() if self._packets else None
