"""A video as an animated WebP, AVIF or PNG."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import av
import numpy as np
from PIL import Image

from vidstyle.core.frame import Frame
from vidstyle.errors import VidstyleError
from vidstyle.media.coded import Coded
from vidstyle.media.read.timing import MILLISECOND
from vidstyle.media.stills import SAVE_OPTIONS
from vidstyle.media.write.formats import Container
from vidstyle.media.write.numbered import TICK, PictureEncoder

FRAME_NAME = Path("frame.png")  # the form in which frames wait
MAX_PLAYS = 2**16 - 1


class AnimationWriter:
    """These formats cannot be joined from parts, so the frames wait on disk and are encoded at the end."""

    damage = None
    header = b""

    def __init__(self, path: Path, container: Container, plays: int) -> None:
        self._path, self._muxer, self._plays = path, container.muxer, min(plays, MAX_PLAYS)
        self._encoder, self._spool = PictureEncoder(FRAME_NAME), _Spool(TemporaryFile(dir=path.parent), [0])  # noqa: SIM115
        self._times: list[int] = []  # milliseconds, with the end of the last frame

    def write(self, frame: Frame) -> None:
        self._keep(self._encoder.encode(frame))

    def finish(self, end: Fraction) -> None:
        self.join(self._encoder.finish(end), 0)

    def join(self, pictures: Iterable[Coded], frames: int) -> None:
        """Instead of `write` and `finish`: complete the file from pictures that were encoded in chunks."""
        self._keep(pictures)
        durations = [max(1, later - earlier) for earlier, later in pairwise(self._times)]
        try:
            (self._save_apng if self._muxer == "apng" else self._save)(durations)
        except (ValueError, RuntimeError) as error:
            raise VidstyleError(f"cannot write {self._path.name}: {error}") from error

    def close(self) -> None:
        self._spool.file.close()

    def _keep(self, pictures: Iterable[Coded]) -> None:
        for coded in pictures:
            self._spool.add(coded.data)
            self._times[-1:] = (round(ticks * TICK / MILLISECOND) for ticks in (coded.pts, coded.pts + coded.duration))

    def _save(self, durations: list[int]) -> None:
        kind = self._muxer.upper()
        frames = _Frames(self._spool, len(durations))
        frames.save(self._path, kind, save_all=True, duration=durations, loop=self._plays, **SAVE_OPTIONS[kind])

    def _save_apng(self, durations: list[int]) -> None:
        """By FFmpeg, since Pillow would hold every frame in memory."""
        first = self._spool.picture(0)
        layout = "rgba" if first.mode == "RGBA" else "rgb24"
        options = {"plays": str(self._plays), "final_delay": str(durations[-1] * MILLISECOND)}
        with av.open(f"file:{self._path}", "w", "apng", container_options=options) as output:
            track: Any = output.add_stream("apng", options={"compression_level": "1"})
            codec = track.codec_context
            codec.width, codec.height, codec.pix_fmt, codec.time_base = *first.size, layout, MILLISECOND
            track.time_base, time = MILLISECOND, 0
            for number, duration in enumerate(durations):
                picture = av.VideoFrame.from_ndarray(np.asarray(self._spool.picture(number)), layout)
                picture.pts, picture.time_base, time = time, MILLISECOND, time + duration
                output.mux(track.encode(picture))
            output.mux(track.encode(None))


@dataclass(frozen=True, slots=True)
class _Spool:
    file: Any
    offsets: list[int]

    def add(self, data: bytes) -> None:
        self.offsets.append(self.offsets[-1] + self.file.write(data))

    def picture(self, number: int) -> Image.Image:
        self.file.seek(self.offsets[number])
        return Image.open(io.BytesIO(self.file.read(self.offsets[number + 1] - self.offsets[number])))


class _Frames(Image.Image):
    """A spool as an animation that Pillow can save, with one frame in memory."""

    def __init__(self, spool: _Spool, count: int) -> None:
        super().__init__()
        self._spool, self.n_frames, self.is_animated = spool, count, count > 1
        self.seek(0)

    def seek(self, frame: int) -> None:
        if frame >= self.n_frames:
            raise EOFError
        picture = self._spool.picture(frame)
        picture.load()
        self.im, self._mode, self._size, self._number = picture.im, picture.mode, picture.size, frame

    def tell(self) -> int:
        return self._number
