"""Painting a stretch of video with one rolling state, and encoding it in chunks."""

import os
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from vidstyle.errors import VidstyleError
from vidstyle.jobs.chunks.chunk import HEAD, ChunkWriter, Footer
from vidstyle.jobs.chunks.workfolder import WorkFolder
from vidstyle.jobs.report import Painted
from vidstyle.media.coded import Coded
from vidstyle.media.read.clip import Shape
from vidstyle.media.read.stored import StoredClip
from vidstyle.media.write.encoding import Encoding
from vidstyle.options import Options

CHUNK_PIXELS = 240 * 1280 * 720  # a stop repeats only seconds of work
SHORTEST, LONGEST = 40, 480  # frames
PAPER_COST = 4  # that preset's frames, in ordinary ones
UNBROKEN = 2**31  # frames


def chosen_length() -> int | None:
    """For tests and benchmarks, VIDSTYLE_CHUNK_FRAMES sets the length of chunks; 0 turns chunking off."""
    if not (text := os.environ.get("VIDSTYLE_CHUNK_FRAMES")):
        return None
    if not text.isdecimal() or 0 < int(text) < HEAD:
        raise VidstyleError(f"VIDSTYLE_CHUNK_FRAMES must be 0 or at least {HEAD}, not {text!r}")
    return int(text) or UNBROKEN


def usual_length(shape: Shape, options: Options) -> int:
    """Counted in pixels rather than by the clock, so that the output does not depend on the machine's speed."""
    cost = shape.width * shape.height * (PAPER_COST if options.preset == "paper" else 1)
    return min(max(CHUNK_PIXELS // cost, SHORTEST), LONGEST)


def count_frame(footer: Footer, painted: Painted) -> None:
    if painted.cut and footer.frames:
        footer.cut_times.append(round(float(painted.frame.time), 3))
    footer.frames += 1
    footer.reused += painted.reused


class ChunkEncoder:
    """Encodes one chunk, hands its packets to `keep`, and counts for its footer."""

    def __init__(self, encoding: Encoding, keep: Callable[[list[Coded]], None]) -> None:
        self.footer = Footer()
        self._encoder, self._keep = encoding.encoder(), keep

    def write(self, painted: Painted) -> None:
        count_frame(self.footer, painted)
        self._keep(self._encoder.encode(painted.frame))

    def finish(self, end: Fraction) -> Footer:
        self._keep(self._encoder.finish(end))
        return replace(self.footer, end=end)


class Chunker:
    """Saves a run of frames as the chunks that follow `footers`, ending each at a scene cut where one is near."""

    def __init__(
        self, folder: WorkFolder, footers: list[Footer], clip: StoredClip, encoding: Encoding, length: int
    ) -> None:
        self._folder, self._footers, self._clip, self._encoding, self._length = folder, footers, clip, encoding, length
        self._begin()

    def write(self, painted: Painted) -> None:
        if self._chunk.footer.frames >= (self._length // 2 if painted.cut else self._length):
            time = painted.frame.time
            footer = self._chunk.finish(time)
            self._save(replace(footer, restart=time if painted.cut else None, seekable=self._clip.seekable))
            self._begin()
        self._chunk.write(painted)

    def finish(self) -> None:
        self._save(replace(self._chunk.finish(self._clip.end), last=True, damage=self._clip.damage))

    def _begin(self) -> None:
        self._file = ChunkWriter(self._folder.chunk(len(self._footers)))
        self._chunk = ChunkEncoder(self._encoding, self._file.add)

    def _save(self, footer: Footer) -> None:
        self._file.finish(footer)
        self._footers.append(footer)
        del self._chunk  # two encoders at once would set the peak of memory
