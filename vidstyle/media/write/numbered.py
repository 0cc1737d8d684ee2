"""A video as numbered pictures."""

from collections.abc import Iterable
from fractions import Fraction

from vidstyle.core.colour import to_rgb
from vidstyle.core.frame import Frame
from vidstyle.media.coded import Coded
from vidstyle.media.names import Numbered
from vidstyle.media.stills import write_picture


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
