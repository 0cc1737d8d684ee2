"""`--mask`: where the paint goes."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vidstyle.core.colour import Pixels, as_pixels, from_rgb
from vidstyle.core.frame import BLACK, NEUTRAL, WHITE, Floats, Frame
from vidstyle.core.planes import with_full_chroma
from vidstyle.core.resample import resize_fine
from vidstyle.errors import VidstyleError
from vidstyle.media.read.clip import Clip, Request
from vidstyle.media.read.sources import open_clip
from vidstyle.media.read.stored import Piece, StoredClip
from vidstyle.media.read.timing import Cue, Place
from vidstyle.options import Options

FEATHER = 0.004  # the edge's sigma, as a share of the frame's side
NOISE = 3  # levels this near to black or white are compression noise
CLEAR = 24  # levels from black, white or neutral within which a matte's pixels lie
MATTE_SHARE, MIN_TONE_SHARE = 0.9, 0.01  # of a matte's visible pixels: black or white, and at least each
EARLY = 0.002  # seconds; containers round the same moment differently
_WHITENESS = np.interp(np.arange(256), (BLACK + NOISE, WHITE - NOISE), (0, 1)).astype(np.float32)

Item = TypeVar("Item")


class Mask:
    """A picture or a video, stretched over the frame and matched to it by time. Its last frame holds."""

    def __init__(self, frames: Iterator[Frame], lead: Fraction) -> None:
        self._frames, self._lead = frames, lead
        self._current = next(self._frames)
        self._next = next(self._frames, None)
        self._weights: dict[tuple[int, ...], tuple[Floats, Floats]] = {}

    @classmethod
    def of(cls, clip: StoredClip, source_begins: Fraction) -> "Mask":
        return cls(_undamaged(clip.frames(), clip), clip.begins - source_begins)

    def blend(self, source: Frame, painted: Frame) -> Frame:
        while self._next is not None and self._next.time <= source.time + self._lead + EARLY:
            self._current, self._next, self._weights = self._next, next(self._frames, None), {}
        y, cb, cr = (
            cv2.blendLinear(over, under, *self._weights_for(over.shape))
            for over, under in ((painted.y, source.y), (painted.cb, source.cb), (painted.cr, source.cr))
        )
        return replace(painted, y=y, cb=cb, cr=cr)  # type: ignore[arg-type]

    def _weights_for(self, shape: tuple[int, ...]) -> tuple[Floats, Floats]:
        if not self._weights and _is_cut_out(self._current):
            self._current = replace(self._current, y=np.full_like(self._current.y, WHITE))
        if shape not in self._weights:
            weight = _softened(self._current, shape)
            self._weights[shape] = weight, 1 - weight
        return self._weights[shape]


@dataclass(frozen=True, slots=True)
class MaskPiece:
    piece: Piece
    lead: Fraction

    def open(self) -> Mask:
        return Mask(self.piece.frames(), self.lead)


class MaskCutter:
    """Cuts a mask into the pieces that go with the source's, in their order."""

    def __init__(self, clip: StoredClip, source_begins: Fraction) -> None:
        self._clip, self._lead = clip, clip.begins - source_begins
        self._unread = (cue.place() for cue in _undamaged(clip.cues(), clip))
        self._places = [next(self._unread)]

    def piece(self, first: Fraction, last: Fraction) -> MaskPiece:
        while self._places[-1].time <= last + self._lead + EARLY and (place := next(self._unread, None)):
            self._places.append(place)
        past = sum(place.time <= first + self._lead for place in self._places)
        del self._places[: max(0, past - 1)]
        return MaskPiece(self._clip.piece(self._places), self._lead)


@contextmanager
def open_mask(options: Options, source: Clip | None = None) -> Iterator[Mask | None]:
    """For frames that are timed from zero."""
    with open_mask_clip(options, source) as clip:
        yield Mask.of(clip, Fraction(0)) if clip else None


def still_mask(options: Options) -> MaskPiece | None:
    """The mask's first frame, for any number of stills on any machine."""
    with open_mask_clip(options, in_pieces=True) as clip:
        return MaskCutter(clip, Fraction(0)).piece(Fraction(0), Fraction(0)) if clip else None


def open_mask_clip(
    options: Options, source: Clip | None = None, in_pieces: bool = False
) -> AbstractContextManager[StoredClip | None]:
    """Numbered frames take the times of the frames of `source`."""
    if options.mask is None:
        return nullcontext()
    if not isinstance(options.mask, str | PathLike):
        return _ArrayClip(from_rgb(mask_pixels(options.mask)))
    start, _ = options.span
    timeline = source.timeline if source else None
    request = Request(start=start, rate=options.rate, as_mask=True, in_pieces=in_pieces, timeline=timeline)
    return open_clip(Path(options.mask), request)


def mask_pixels(array: ArrayLike) -> Pixels:
    """Booleans and floats run from 0 to 1, and bytes from 0 to 255."""
    levels = np.asarray(array)
    if levels.dtype.kind in "bf" and ((levels >= 0) & (levels <= 1)).all():
        levels = np.rint(levels * np.float32(255)).astype(np.uint8)
    try:
        return as_pixels(levels)
    except VidstyleError:
        raise VidstyleError(
            "mask must be a file, or a picture as an array of bool, uint8 or floats from 0 to 1, "
            f"not {levels.dtype} of shape {levels.shape}"
        ) from None


class _ArrayClip(StoredClip, Piece):
    """One frame in memory, which is its own piece."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame

    @property
    def seekable(self) -> bool:
        return True

    def seek(self, time: Fraction) -> None:
        """Its one frame is always on screen."""

    def piece(self, places: Sequence[Place]) -> Piece:
        return self

    def _cues(self) -> Iterator[Cue]:
        yield Cue(Fraction(0), None, lambda: self._frame)


def _undamaged(items: Iterator[Item], clip: StoredClip) -> Iterator[Item]:
    yield from items
    if clip.damage:
        raise VidstyleError(f"the mask {clip.damage}")


def _is_cut_out(mask: Frame) -> bool:
    """Whether it has transparency, and what shows is anything but a black-and-white matte."""
    if mask.alpha is None or mask.alpha.min() >= 255 - NOISE:
        return False
    full = with_full_chroma(mask)
    visible = mask.alpha >= int(mask.alpha.max()) - NOISE
    grey = np.abs(np.stack([full.cb[visible], full.cr[visible]]).astype(np.int16) - NEUTRAL).max(axis=0) <= CLEAR
    luma = mask.y[visible]
    black, white = (grey & (luma <= BLACK + CLEAR)).mean(), (grey & (luma >= WHITE - CLEAR)).mean()
    return bool(black + white < MATTE_SHARE or min(black, white) < MIN_TONE_SHARE)


def _softened(mask: Frame, shape: tuple[int, ...]) -> Floats:
    weight = _WHITENESS[resize_fine(mask.y, shape)]
    if mask.alpha is not None:
        weight *= resize_fine(mask.alpha, shape) / np.float32(255)
    box = 2 * max(1, round(FEATHER * (shape[0] * shape[1]) ** 0.5)) + 1
    for _ in range(3):  # three boxes make a Gaussian whose cost does not grow with its width
        cv2.blur(weight, (box, box), dst=weight)
    return weight
