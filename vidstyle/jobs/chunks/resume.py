"""Finding where an earlier run stopped, and how to go on from there without a jump in the paint."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from fractions import Fraction
from itertools import islice

from vidstyle.errors import notice
from vidstyle.jobs.chunks.chunk import HEAD, Footer, read_footer, read_packets
from vidstyle.jobs.chunks.fade import FADE, fade_from_saved
from vidstyle.jobs.chunks.workfolder import WorkFolder
from vidstyle.jobs.report import Painted
from vidstyle.media.coded import Coded
from vidstyle.media.write.encoding import Encoding


@dataclass(frozen=True, slots=True)
class Opening:
    """How a fresh painting takes over from the chunk before it."""

    begin: Fraction = Fraction(0)
    old: list[Coded] = field(default_factory=list)  # how the earlier paint went on, inside a shot

    def join(self, results: Iterator[Painted], encoding: Encoding) -> Iterator[Painted]:
        saved = deque(encoding.decoded(self.old, FADE) if self.old and encoding.options.strength else ())
        return fade_from_saved(saved, results, encoding.options.stroke_size)


def resume(folder: WorkFolder) -> tuple[list[Footer], Opening]:
    """The chunks that can be kept, and how the next one opens."""
    footers: list[Footer] = []
    while footer := read_footer(folder.chunk(len(footers))):
        footers.append(footer)
    old: list[Coded] = []
    if footers and not footers[-1].last and footers[-1].restart is None:
        old = _head(folder, len(footers))
        if len(old) < HEAD:  # too little to fade from, so the last whole chunk is painted again and serves instead
            footers.pop()
            old = _head(folder, len(footers)) if footers and footers[-1].restart is None else []
    folder.discard_after(len(footers))
    if not footers:
        return [], Opening()
    frames, time = sum(footer.frames for footer in footers), timedelta(seconds=int(footers[-1].end))
    notice(f"resuming at {time}: {frames} frames are already painted")
    return footers, Opening(footers[-1].end, old)


def _head(folder: WorkFolder, index: int) -> list[Coded]:
    return list(islice(read_packets(folder.chunk(index)), HEAD))
