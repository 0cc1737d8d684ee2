"""Every setting of a job, under the name it has on the command line."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Integral, Real
from os import PathLike
from threading import Event
from typing import TYPE_CHECKING, Any, Literal

from vidstyle.errors import VidstyleError, setting

if TYPE_CHECKING:
    from numpy.typing import NDArray

FileName = str | PathLike[str]
Size = int | str | tuple[int, int]

PRESETS = ("default", "paper")
TEMPLATES = ("watercolor", "oil", "pastel", "pencil", "ink", "pointillism", "woodblock")
MEDIA = ("auto", "oil", "watercolor", "drawing", "print")
SPELLINGS = {"watercolour": "watercolor"}
NUMBERED_FPS = Fraction(24)  # for pictures, which have no rate of their own
MAX_STRETCH = 0.02  # in a tiny picture, one pixel is a real difference of shape
VIDEO_ONLY = ("start", "end", "fps", "codec", "crf")

RANGES = {"strength": (0, 1), "stroke_size": (0.1, 10), "keep_faces": (0, 1)}


@dataclass(frozen=True, slots=True)
class Progress:
    """In frames, or in a batch's files. Until the end, a video's `total` is its header's estimate, if it has one."""

    done: int
    total: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """The settings of a job, checked when made. docs/usage.md describes each."""

    strength: float = 1.0
    stroke_size: float = 1.0
    palette: float | Literal["auto"] = "auto"
    medium: str = "auto"
    preset: Literal["default", "paper"] = "default"
    keep_faces: float = 0.75
    fast: bool = False
    seed: int = 0
    pair: FileName | None = None
    mask: "FileName | NDArray[Any] | None" = None

    start: float | Fraction | str | None = None
    end: float | Fraction | str | None = None
    size: Size | None = None
    fps: float | Fraction | str | None = None
    codec: str | None = None
    crf: int | None = None

    jobs: int | None = None
    cluster: str | None = None

    compare: bool = False
    explain: FileName | None = None
    report: FileName | None = None
    overwrite: bool = False
    quiet: bool = False

    on_progress: Callable[[Progress], object] | None = None
    cancel: Event | None = None

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            _check_number(name, getattr(self, name), low, high)
        if not (isinstance(self.palette, str) and self.palette == "auto"):
            _check_number("palette", self.palette, 0, 1, other="auto or ")
        if not isinstance(self.medium, str) or SPELLINGS.get(self.medium, self.medium) not in MEDIA:
            raise VidstyleError(f"{setting('medium')} must be one of {', '.join(MEDIA)}, not {self.medium!r}")
        object.__setattr__(self, "medium", SPELLINGS.get(self.medium, self.medium))
        _check_number("seed", self.seed, 0, 2**32 - 1, whole=True)
        if self.crf is not None:
            _check_number("crf", self.crf, 0, 63, whole=True)
        if self.jobs is not None:
            _check_number("jobs", self.jobs, 1, 1024, whole=True)
        if self.cluster is not None and not (isinstance(self.cluster, str) and self.cluster.strip()):
            raise VidstyleError(
                f"{setting('cluster')} must be 'local' or a Dask scheduler's address, not {self.cluster!r}"
            )
        if self.preset not in PRESETS:
            raise VidstyleError(f"{setting('preset')} must be {' or '.join(PRESETS)}, not {self.preset!r}")
        start, end = self.span
        if end is not None and end <= start:
            raise VidstyleError(f"{setting('end')} ({self.end}) must come after {setting('start')} ({self.start or 0})")
        if self.rate is not None:
            _check_number("fps", self.rate, 0.001, 1000)
        fitted(1, 1, self.size)
        if self.on_progress is not None and not callable(self.on_progress):
            raise VidstyleError(f"on_progress must be a function, not {self.on_progress!r}")
        if self.cancel is not None and not hasattr(self.cancel, "is_set"):
            raise VidstyleError(f"cancel must be a threading.Event, not {self.cancel!r}")

    def for_worker(self) -> "Options":
        """Without what belongs to this process, or is sent apart."""
        return replace(self, mask=None, pair=None, report=None, on_progress=None, cancel=None)

    def refuse(self, names: Iterable[str], reason: str) -> None:
        """Raise if one of these settings was given to a job that has no use for it."""
        for name in names:
            if getattr(self, name) is not None:
                raise VidstyleError(f"{setting(name)} {reason}")

    @property
    def span(self) -> tuple[Fraction, Fraction | None]:
        """`start` and `end` in seconds."""
        return _seconds("start", self.start or 0), None if self.end is None else _seconds("end", self.end)

    @property
    def rate(self) -> Fraction | None:
        """`fps` as an exact ratio."""
        try:
            return None if self.fps is None else Fraction(str(self.fps))
        except (ValueError, ZeroDivisionError):
            raise VidstyleError(
                f"{setting('fps')} must be a rate such as 24, 0.5 or 30000/1001, not {self.fps!r}"
            ) from None


def fitted(width: int, height: int, size: Size | None) -> tuple[int, int]:
    """The width and height of a picture scaled to `size`, keeping its shape to within a pixel."""
    if size is None:
        return width, height
    text = "x".join(map(str, size)) if isinstance(size, tuple) else str(size).lower()
    match = re.fullmatch(r"([1-9]\d{0,4})p?|([1-9]\d{0,4})?x([1-9]\d{0,4})?", text)
    if not match or not any(match.groups()):
        raise VidstyleError(f"{setting('size')} must look like 1280x720, 1280x, x720 or 720p, not {size!r}")
    sides = (min(width, height), width, height)
    scale = min(int(wanted) / side for wanted, side in zip(match.groups(), sides, strict=True) if wanted)
    if match[2] and match[3]:
        box = int(match[2]), int(match[3])
        stretch = max(box[0] / width, box[1] / height) / scale - 1
        if stretch <= min(1 / (min(width, height, *box) - 1 or 1), MAX_STRETCH):
            return box
    return max(1, round(width * scale)), max(1, round(height * scale))


def _check_number(name: str, value: object, low: float, high: float, whole: bool = False, other: str = "") -> None:
    number = float(value) if isinstance(value, Integral if whole else Real) else math.nan
    if not low <= number <= high:
        kind = "a whole number" if whole else "a number"
        shown = repr(value) if isinstance(value, str) else value
        raise VidstyleError(f"{setting(name)} must be {other}{kind} from {low} to {high}, not {shown}")


def _seconds(name: str, value: float | Fraction | str) -> Fraction:
    if isinstance(value, Real) and 0 <= float(value) < math.inf:
        return Fraction(str(value))
    if not re.fullmatch(r"(\d+:){0,2}(\d+\.?\d*|\.\d+)", str(value)):
        raise VidstyleError(f"{setting(name)} must be a time such as 83.5 or 1:23.5, not {value!r}")
    return sum((Fraction(part) * 60**place for place, part in enumerate(reversed(str(value).split(":")))), Fraction(0))
