"""`--mask`: where the paint goes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np

from vidstyle.errors import VidstyleError
from vidstyle.frame import BLACK, WHITE, Floats, Frame
from vidstyle.media.clip import Clip, Request
from vidstyle.media.planes import resized
from vidstyle.media.sources import open_clip
from vidstyle.options import Options

FEATHER = 0.004  # the edge's sigma, as a share of the frame's side
NOISE = 3  # levels this near to black or white are compression noise
EARLY = 0.002  # seconds; containers round the same moment differently


class Mask:
    """A picture or a video, stretched over the frame and matched to it by time. Its last frame holds."""

    def __init__(self, clip: Clip, source_begins: Fraction) -> None:
        self._clip, self._lead = clip, clip.begins - source_begins
        self._frames = clip.frames()
        self._current = next(self._frames)
        self._next = next(self._frames, None)
        self._weights: dict[tuple[int, ...], tuple[Floats, Floats]] = {}

    def blend(self, source: Frame, painted: Frame) -> Frame:
        while self._next is not None and self._next.time <= source.time + self._lead + EARLY:
            self._current, self._next, self._weights = self._next, next(self._frames, None), {}
        if self._next is None and self._clip.damage:
            raise VidstyleError(f"the mask {self._clip.damage}")
        y, cb, cr = (
            cv2.blendLinear(over, under, *self._weights_for(over.shape))
            for over, under in ((painted.y, source.y), (painted.cb, source.cb), (painted.cr, source.cr))
        )
        return replace(painted, y=y, cb=cb, cr=cr)  # type: ignore[arg-type]

    def _weights_for(self, shape: tuple[int, ...]) -> tuple[Floats, Floats]:
        if shape not in self._weights:
            weight = _softened(self._current, shape)
            self._weights[shape] = weight, 1 - weight
        return self._weights[shape]


@contextmanager
def open_mask(options: Options, source_begins: Fraction = Fraction(0)) -> Iterator[Mask | None]:
    if options.mask is None:
        yield None
        return
    start, _ = options.span
    with open_clip(Path(options.mask), Request(start=start, rate=options.rate, as_mask=True)) as clip:
        yield Mask(clip, source_begins)


def _softened(mask: Frame, shape: tuple[int, ...]) -> Floats:
    weight = np.interp(np.arange(256), (BLACK + NOISE, WHITE - NOISE), (0, 1)).astype(np.float32)[
        resized(mask.y, shape)
    ]
    if mask.alpha is not None:
        weight *= resized(mask.alpha, shape) / np.float32(255)
    box = 2 * max(1, round(FEATHER * (shape[0] * shape[1]) ** 0.5)) + 1
    for _ in range(3):  # three boxes make a Gaussian whose cost does not grow with its width
        cv2.blur(weight, (box, box), dst=weight)
    return weight
