"""One chunk's work, as a cluster's worker does it: from compressed input to compressed output, with no shared disk."""

from dataclasses import dataclass, field

import vidstyle
from vidstyle.errors import collecting
from vidstyle.jobs.chunks.chunk import Footer
from vidstyle.jobs.chunks.chunker import count_frame
from vidstyle.jobs.chunks.cluster import check_version
from vidstyle.jobs.chunks.fade import FADE
from vidstyle.jobs.chunks.overlap import SentFrame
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
    mask: MaskPiece | None
    style: bytes  # from `Style.pickled`
    encoding: Encoding
    opening: Opening
    footer: Footer  # all but its counts
    fades_in: bool


@dataclass(frozen=True, slots=True)
class Result:
    footer: Footer
    head: list[SentFrame] = field(default_factory=list)  # the first frames, if they fade in
    packets: list[Coded] = field(default_factory=list)  # the rest of the chunk
    tail: list[SentFrame] = field(default_factory=list)  # those past its end, for the next to fade from
    report: Report = field(default_factory=Report)


def paint_chunk(task: Task) -> Result:
    check_version(vidstyle.__version__, task.version)  # a worker may have joined since the start
    result, encoding = Result(task.footer), task.encoding
    encoder, report, footer = encoding.encoder(), result.report, result.footer

    def write(painted: Painted) -> None:
        if not footer.last and painted.frame.time >= footer.end:
            result.tail.append(SentFrame.of(painted.frame, encoding))
            return
        count_frame(footer, painted)
        if task.fades_in and len(result.head) < FADE:
            result.head.append(SentFrame.of(painted.frame, encoding))
        else:
            result.packets.extend(encoder.encode(painted.frame))

    with collecting(report.notices, silent=True), Pipeline(report, 1) as pipeline:
        frames, mask = pipeline.ahead(task.piece.frames(), "decode"), task.mask.open() if task.mask else None
        results = report.counting(paint(frames, unpickled(task.style), encoding.options, mask))
        pipeline.behind(write, task.opening.join(results, encoding), "encode")
    result.packets.extend(encoder.finish(footer.end))
    return result
