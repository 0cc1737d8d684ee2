"""Numbered pictures as a video."""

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
from vidstyle.errors import VidstyleError, notice
from vidstyle.media.limits import check_video_size
from vidstyle.media.names import sequence_named
from vidstyle.media.read.clip import Request, Shape, in_range
from vidstyle.media.read.stored import Piece, StoredClip
from vidstyle.media.read.timing import Cue, Place, on_screen_from
from vidstyle.media.stills import Packed, pack, read_picture
from vidstyle.options import NUMBERED_FPS, fitted


class PictureClip(StoredClip):
    """The pictures that a name stands for, in the order of their numbers and at the size of the first."""

    def __init__(self, path: Path, request: Request) -> None:
        files, rate = _files(path), request.rate or NUMBERED_FPS
        self._path, self._request, self._rate = path, request, rate
        self._unreadable: list[Path] = []
        numbers = list(files)[ceil(request.start * rate) : None if request.end is None else ceil(request.end * rate)]
        if request.as_mask and not numbers:
            numbers = list(files)[-1:]
        if not numbers:
            raise VidstyleError(f"{path} has no frames {in_range()}")
        self._timeline = request.timeline() if request.timeline and len(files) > 1 else None
        if self._timeline:
            self._timed = on_screen_from(zip(self._timeline, files.values(), strict=False), Fraction(0))
        else:
            self._timed = ((index / rate, files[number]) for index, number in enumerate(numbers))
        first = read_picture(files[numbers[0]])
        self._read_early = {files[numbers[0]]: first}
        self.shape = replace(shape_of(path, first, request, rate), numbers=tuple(numbers))
        self.duration = len(numbers) / rate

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
        self._timed = on_screen_from(self._timed, time)

    def piece(self, places: Sequence[Place]) -> Piece:
        return PicturePiece(self.shape, [(place.time, pack(place.origin)) for place in places])

    def close(self) -> None:
        if self._timeline:
            self._timeline.close()

    def _cues(self) -> Iterator[Cue]:
        for time, path in self._timed:
            try:
                pixels = self._read_early.pop(path) if path in self._read_early else read_picture(path)
            except VidstyleError:
                self._unreadable.append(path)
                continue
            self.end = time + 1 / self._rate
            yield Cue(max(time, Fraction(0)), path, partial(as_frame, pixels, self.shape))


@dataclass(frozen=True, slots=True)
class PicturePiece(Piece):
    shape: Shape
    files: list[tuple[Fraction, Packed]]

    def frames(self) -> Iterator[Frame]:
        return (replace(as_frame(read_picture(file), self.shape), time=time) for time, file in self.files)


def _files(path: Path) -> dict[int, Path]:
    if (pattern := sequence_named(path)) is None:
        if path.is_dir():
            raise VidstyleError(f"{path} is not one run of numbered frames; name a run, as in {path / 'shot.%04d.png'}")
        return {1: path}
    if not (files := pattern.existing()):
        raise VidstyleError(f"no files match {path}")
    if missing := max(files) - min(files) + 1 - len(files):
        notice(f"{path} skips {missing} numbers; the gaps are closed up in time")
    return files


def shape_of(path: Path, first: Pixels, request: Request, rate: Fraction) -> Shape:
    rows, columns, channels = first.shape
    width, height = fitted(columns, rows, request.size)
    if not request.as_mask:  # a mask may be as large as any still
        check_video_size(path, width, height)
    return Shape(width=width, height=height, rate=rate, alpha=channels == 4, full_chroma=True)


def as_frame(pixels: Pixels, shape: Shape) -> Frame:
    frame = from_rgb(resize_fine(pixels, (shape.height, shape.width)))
    if shape.alpha != (frame.alpha is not None):
        frame = replace(frame, alpha=np.full_like(frame.y, 255) if shape.alpha else None)
    return frame
