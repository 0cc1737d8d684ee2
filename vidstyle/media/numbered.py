"""Numbered pictures as a video, in either direction."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import ceil
from pathlib import Path

import numpy as np

from vidstyle.errors import VidstyleError
from vidstyle.frame import Frame
from vidstyle.media.clip import Request, Shape
from vidstyle.media.coded import Coded
from vidstyle.media.colour import Pixels, from_rgb, to_rgb
from vidstyle.media.limits import check_video_size
from vidstyle.media.names import Numbered, files_named
from vidstyle.media.planes import resized
from vidstyle.media.stills import Packed, pack, read_picture, write_picture
from vidstyle.media.stored import Piece, StoredClip
from vidstyle.media.timing import Cue, Place
from vidstyle.options import NUMBERED_FPS, fitted


class PictureClip(StoredClip):
    """The pictures that a name stands for, in the order of their numbers and at the size of the first."""

    def __init__(self, path: Path, request: Request) -> None:
        files, rate = files_named(path), request.rate or NUMBERED_FPS
        if not files:
            raise VidstyleError(f"no files match {path}")
        if len(files) > 1 and (pattern := Numbered.parse(path)):
            numbers = list(pattern.existing())
            if missing := numbers[-1] - numbers[0] + 1 - len(numbers):
                logging.getLogger("vidstyle").warning(f"{path} skips {missing} numbers; the gaps are closed up")
        self._files = files[ceil(request.start * rate) : None if request.end is None else ceil(request.end * rate)]
        if request.as_mask and not self._files:
            self._files = files[-1:]
        if not self._files:
            raise VidstyleError(f"{path} has no frames between --start and --end")
        self._path, self._rate, self._skipped = path, rate, 0
        self._unreadable: list[Path] = []
        self._first: Pixels | None = read_picture(self._files[0])
        rows, columns, channels = self._first.shape
        width, height = fitted(columns, rows, request.size)
        if not request.as_mask:  # a mask may be as large as any still
            check_video_size(path, width, height)
        self.shape = Shape(width=width, height=height, rate=rate, alpha=channels == 4, full_chroma=True)
        self.duration = len(self._files) / rate

    @property
    def damage(self) -> str | None:
        if not self._unreadable:
            return None
        return (
            f"{self._path} is damaged: {len(self._unreadable)} of its files cannot be read, first {self._unreadable[0]}"
        )

    @property
    def seekable(self) -> bool:
        return not self._unreadable

    def seek(self, time: Fraction) -> None:
        self._skipped, self._first = min(int(time * self._rate), len(self._files) - 1), None

    def piece(self, places: Sequence[Place]) -> Piece:
        return PicturePiece(self.shape, [(place.time, pack(place.origin)) for place in places])

    def _cues(self) -> Iterator[Cue]:
        for index, path in enumerate(self._files[self._skipped :], self._skipped):
            try:
                pixels, self._first = read_picture(path) if self._first is None else self._first, None
            except VidstyleError:
                self._unreadable.append(path)
                continue
            self.end = (index + 1) / self._rate
            yield Cue(index / self._rate, path, partial(_as_frame, pixels, self.shape))


@dataclass(frozen=True, slots=True)
class PicturePiece(Piece):
    shape: Shape
    files: list[tuple[Fraction, Packed]]

    def frames(self) -> Iterator[Frame]:
        return (replace(_as_frame(read_picture(file), self.shape), time=time) for time, file in self.files)


def _as_frame(pixels: Pixels, shape: Shape) -> Frame:
    frame = from_rgb(resized(pixels, (shape.height, shape.width)))
    if shape.alpha != (frame.alpha is not None):
        frame = replace(frame, alpha=np.full_like(frame.y, 255) if shape.alpha else None)
    return frame


class PictureWriter:
    """Writes each frame to a file of its own, numbered from 1."""

    damage = None
    header = b""

    def __init__(self, pattern: Numbered) -> None:
        self._pattern, self._count = pattern, 0

    def write(self, frame: Frame) -> None:
        self._count += 1
        write_picture(self._pattern.path(self._count), to_rgb(frame))

    def join(self, pictures: Iterable[Coded], frames: int) -> None:
        """Instead of `write` and `finish`: save pictures that were encoded in chunks."""
        for number, picture in enumerate(pictures, 1):
            self._pattern.path(number).write_bytes(picture.data)

    def finish(self, end: Fraction) -> None:
        """Every picture is whole once written."""

    def close(self) -> None:
        """No file stays open."""
