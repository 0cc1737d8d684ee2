"""Numbered pictures as a video."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import ceil
from pathlib import Path

import numpy as np

from vidstyle.core.colour import Pixels, from_rgb
from vidstyle.core.frame import Frame
from vidstyle.core.resample import resize_fine
from vidstyle.errors import VidstyleError
from vidstyle.media.limits import check_video_size
from vidstyle.media.names import Numbered, files_named
from vidstyle.media.read.clip import Request, Shape, in_range
from vidstyle.media.read.stored import Piece, StoredClip
from vidstyle.media.read.timing import Cue, Place
from vidstyle.media.stills import Packed, pack, read_picture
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
            raise VidstyleError(f"{path} has no frames {in_range()}")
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
    frame = from_rgb(resize_fine(pixels, (shape.height, shape.width)))
    if shape.alpha != (frame.alpha is not None):
        frame = replace(frame, alpha=np.full_like(frame.y, 255) if shape.alpha else None)
    return frame
