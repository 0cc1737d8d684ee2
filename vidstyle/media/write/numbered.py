"""A video as numbered pictures."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from vidstyle.core.colour import to_rgb
from vidstyle.core.frame import Frame
from vidstyle.media.coded import Coded
from vidstyle.media.names import Numbered
from vidstyle.media.read.clip import Shape
from vidstyle.media.stills import encode_picture, write_picture

TICK = Fraction(1, 1_000_000)  # of pictures, which have no clock of their own


class PictureEncoder:
    """Each frame as a file of this name. One is held back, since its duration takes the next one's time."""

    def __init__(self, name: Path) -> None:
        self._name = name
        self._held: list[Coded] = []

    def encode(self, frame: Frame) -> list[Coded]:
        ready = self.finish(frame.time)
        self._held = [Coded(encode_picture(self._name, to_rgb(frame)), round(frame.time / TICK))]
        return ready

    def finish(self, end: Fraction) -> list[Coded]:
        held, self._held = self._held, []
        return [replace(coded, duration=round(end / TICK) - coded.pts) for coded in held]


class PictureWriter:
    """Writes each frame to a file of its own, under the number that it came with, or else counting from 1."""

    damage = None
    header = b""

    def __init__(self, pattern: Numbered, shape: Shape) -> None:
        self._pattern, self._shape, self._count = pattern, shape, 0

    def write(self, frame: Frame) -> None:
        write_picture(self._next_path(frame.time), to_rgb(frame))

    def join(self, pictures: Iterable[Coded], frames: int) -> None:
        """Instead of `write` and `finish`: save pictures that were encoded in chunks."""
        for picture in pictures:
            self._next_path(picture.pts * TICK).write_bytes(picture.data)

    def finish(self, end: Fraction) -> None:
        """Every picture is whole once written."""

    def close(self) -> None:
        """No file stays open."""

    def _next_path(self, time: Fraction) -> Path:
        """Going by time, so that an unreadable frame leaves a gap and moves no other."""
        self._count += 1
        numbers = self._shape.numbers
        return self._pattern.path(numbers[round(time * self._shape.rate)] if numbers else self._count)
