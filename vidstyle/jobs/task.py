"""One chunk's work, as a cluster's worker does it: from compressed input to compressed output, with no shared disk."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from logging.handlers import BufferingHandler

import vidstyle
from vidstyle.frame import Frame
from vidstyle.jobs.chunk import Seal
from vidstyle.jobs.cluster import check_version
from vidstyle.jobs.fade import FADE, fade
from vidstyle.jobs.mask import MaskPiece
from vidstyle.jobs.overlap import Relay
from vidstyle.jobs.paint import paint
from vidstyle.jobs.report import Report
from vidstyle.jobs.resume import Opening
from vidstyle.jobs.rolling import ChunkEncoder, with_facts
from vidstyle.jobs.template import unpickled
from vidstyle.media.coded import Coded
from vidstyle.media.encoding import Encoding
from vidstyle.media.stored import Piece


@dataclass(frozen=True, slots=True)
class Task:
    version: str
    piece: Piece
    frames: int  # in the piece
    mask: MaskPiece | None
    style: bytes  # from `Style.pickled`
    encoding: Encoding
    opening: Opening
    end: Fraction
    fades_out: bool


@dataclass(frozen=True, slots=True)
class Result:
    packets: list[Coded]
    seal: Seal
    seconds: dict[str, float]
    notices: list[str]


def paint_chunk(task: Task) -> Result:
    check_version(vidstyle.__version__, task.version)  # a worker may have joined since the start
    report = Report()
    packets: list[Coded] = []
    chunk = ChunkEncoder(task.encoding, packets.extend)
    with _notices() as notices, Relay(report, 1) as relay:
        painted = _painted(relay.ahead(task.piece.frames(), "decode"), task, report)
        relay.behind(chunk.write, with_facts(task.opening.join(painted, task.encoding), report), "encode")
    return Result(packets, chunk.finish(task.end), report.seconds, notices)


def _painted(frames: Iterator[Frame], task: Task, report: Report) -> Iterator[Frame]:
    """The last frames fade into a fresh painting of them, which the next chunk's worker repeats and continues."""
    style, options = unpickled(task.style), task.encoding.options
    closing: list[Frame] = []

    def remembered() -> Iterator[Frame]:
        for index, frame in enumerate(frames):
            if task.fades_out and index >= task.frames - FADE:
                closing.append(frame)
            yield frame

    painted = paint(remembered(), style, options, report, task.mask.open() if task.mask else None)
    yield from islice(painted, task.frames - FADE if task.fades_out else None)
    if ending := list(painted):  # painted in turn, since two states at once would need twice the memory
        mask = task.mask.open() if task.mask else None
        fresh = paint(closing, style, replace(options, explain=None), Report(), mask)
        yield from fade(iter(ending), fresh, options.stroke_size)


@contextmanager
def _notices() -> Iterator[list[str]]:
    """Collect what would be said, for the machine where the user is."""
    log, handler, notices = logging.getLogger("vidstyle"), BufferingHandler(sys.maxsize), list[str]()
    log.addHandler(handler)
    try:
        yield notices
    finally:
        notices += (record.getMessage() for record in handler.buffer)
        log.removeHandler(handler)
