"""One chunk's work, as a cluster's worker does it: from compressed input to compressed output, with no shared disk."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

import vidstyle
from vidstyle.core.frame import Frame
from vidstyle.errors import collecting
from vidstyle.jobs.chunks.chunk import Footer
from vidstyle.jobs.chunks.chunker import ChunkEncoder
from vidstyle.jobs.chunks.cluster import check_version
from vidstyle.jobs.chunks.fade import FADE, fade
from vidstyle.jobs.chunks.resume import Opening
from vidstyle.jobs.mask import MaskPiece
from vidstyle.jobs.paint import paint
from vidstyle.jobs.pipeline import Pipeline
from vidstyle.jobs.report import Painted, Report
from vidstyle.jobs.style import unpickled
from vidstyle.media.coded import Coded
from vidstyle.media.read.stored import Piece
from vidstyle.media.write.encoding import Encoding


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
    footer: Footer
    seconds: dict[str, float]
    notices: list[str]


def paint_chunk(task: Task) -> Result:
    check_version(vidstyle.__version__, task.version)  # a worker may have joined since the start
    report = Report()
    packets: list[Coded] = []
    chunk = ChunkEncoder(task.encoding, packets.extend)
    with collecting(report.notices, silent=True), Pipeline(report, 1) as pipeline:
        painted = _painted(pipeline.ahead(task.piece.frames(), "decode"), task)
        pipeline.behind(chunk.write, task.opening.join(report.counting(painted), task.encoding), "encode")
    return Result(packets, chunk.finish(task.end), report.seconds, report.notices)


def _painted(frames: Iterator[Frame], task: Task) -> Iterator[Painted]:
    """The last frames fade into a fresh painting of them, which the next chunk's worker repeats and continues."""
    style, options = unpickled(task.style), task.encoding.options
    closing: list[Frame] = []

    def remembered() -> Iterator[Frame]:
        for index, frame in enumerate(frames):
            if task.fades_out and index >= task.frames - FADE:
                closing.append(frame)
            yield frame

    painted = paint(remembered(), style, options, task.mask.open() if task.mask else None)
    yield from islice(painted, task.frames - FADE if task.fades_out else None)
    if ending := list(painted):  # painted in turn, since two states at once would need twice the memory
        mask = task.mask.open() if task.mask else None
        fresh = paint(closing, style, replace(options, explain=None), mask)
        yield from fade(ending, fresh, options.stroke_size)
