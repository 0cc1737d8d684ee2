"""What every source of frames offers, whether it is a video file or numbered pictures."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import ceil
from pathlib import Path
from typing import Self

from vidstyle.core.frame import Frame
from vidstyle.errors import setting
from vidstyle.media.read.stdin import Backlog
from vidstyle.options import Size


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    """Which frames to read, and how. Times count from the start of the file, as in a player."""

    start: Fraction = Fraction(0)
    end: Fraction | None = None
    size: Size | None = None
    rate: Fraction | None = None  # drop and repeat frames to make this steady rate
    wide_gamut: bool = False  # the output can name its primaries, so wide ones need not be narrowed
    as_mask: bool = False  # keeps its own times, and a start past its end gives its last frame
    in_pieces: bool = False  # keep what is read, for `StoredClip.piece`
    timeline: Callable[[], Generator[Fraction]] | None = None  # another clip's, for pictures to go with its frames


def in_range() -> str:
    """The requested part, for messages."""
    return f"between {setting('start')} and {setting('end')}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Shape:
    """What all frames of a clip have in common."""

    width: int
    height: int
    rate: Fraction  # typical; each frame has its own time
    regular: bool = True  # whether the frames seem evenly spaced
    alpha: bool = False
    full_chroma: bool = False
    primaries: int = 1  # ITU-T H.273; 1 is BT.709
    plays: int = 0  # of an animation; 0 is for ever
    numbers: tuple[int, ...] = ()  # of numbered frames


@dataclass(frozen=True, slots=True, kw_only=True)
class OtherTracks:
    """Where a clip's sound, subtitles and chapters are, on the clock of their file, and the tags of its picture."""

    path: Path
    origin: Fraction  # becomes time zero
    end: Fraction | None
    backlog: Backlog | None = None  # of a stream, which cannot be opened again
    timecode: str | None = None
    stereo: bytes | None = None  # FFmpeg's AVStereo3D
    spherical: bytes | None = None  # its AVSphericalMapping


class Clip(ABC):
    """Frames of one shape in order of time, to be read once."""

    shape: Shape
    others: OtherTracks | None = None
    duration: Fraction | None = None  # of the requested part, going by the header
    begins = Fraction(0)  # the time that a player would call zero
    end = Fraction(0)  # when the last frame read so far leaves the screen
    _request = Request()

    @abstractmethod
    def _read(self) -> Iterator[Frame]: ...

    @property
    def damage(self) -> str | None:
        """What has been found lost so far, as a sentence that starts with the file's name."""
        return None

    @property
    def expected_frames(self) -> int | None:
        return ceil(self.duration * self.shape.rate - Fraction(1, 2)) if self.duration else None

    def frames(self) -> Iterator[Frame]:
        return self._read()

    def timeline(self) -> Generator[Fraction]:
        """When each of the file's frames is shown, from its very first, counted from the requested start."""
        first = ceil(self._request.start * self.shape.rate)
        return ((index - first) / self.shape.rate for index in count())

    def interrupt(self) -> None:  # noqa: B027
        """From any thread: stop waiting for frames that have not come."""

    def close(self) -> None:  # noqa: B027
        """Let go of the file."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
