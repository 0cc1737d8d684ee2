"""What in a frame is not picture: black bars, and whatever lies under transparency."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vidstyle.core.frame import BLACK, Floats, Frame, Plane
from vidstyle.core.resample import as_bytes, resize_fast

NOISE = 5  # levels above black that a bar may have
PLAIN, LIT = 0.97, 0.5  # shares: of a bar's first line that is black, and of the picture's first line that is not
MAX_BAR = 0.4  # of the side
MAX_SKEW = 0.02  # of the side, between two facing bars
ENDS = 8  # one part in so many at each end of a bar is looked at; subtitles may lie between
RINGING = 2  # pixels


@dataclass(frozen=True, slots=True)
class Bars:
    """In frame pixels."""

    top: int = 0
    bottom: int = 0
    left: int = 0
    right: int = 0

    @classmethod
    def of(cls, luma: Plane, last: "Bars") -> "Bars":
        return cls(*_facing(luma, last.top, last.bottom), *_facing(luma.T, last.left, last.right))

    def inside(self, frame: Frame, shape: tuple[int, ...]) -> tuple[slice, slice]:
        """The picture's part of a plane of this `shape` that covers the frame."""
        down, across = np.divide(shape[:2], frame.y.shape)
        rows = slice(round(self.top * down), shape[0] - round(self.bottom * down))
        return rows, slice(round(self.left * across), shape[1] - round(self.right * across))

    def restored(self, painted: Frame, source: Frame) -> Frame:
        if self == Bars():
            return painted
        y, cb, cr = source.y.copy(), source.cb.copy(), source.cr.copy()
        for plane, paint in (y, painted.y), (cb, painted.cb), (cr, painted.cr):
            inside = self.inside(source, plane.shape)
            plane[inside] = paint[inside]
        return replace(source, y=y, cb=cb, cr=cr)


def filled(frame: Frame, bars: Bars) -> Frame:
    """The frame with the picture's own colours in its bars and under its transparency."""
    if bars == Bars() and frame.alpha is None:
        return frame

    def fill(plane: Plane) -> Plane:
        if frame.alpha is not None:
            plane = _under_transparency(plane, resize_fast(frame.alpha, plane.shape))
        widths = [
            (part.start, side - part.stop)
            for part, side in zip(bars.inside(frame, plane.shape), plane.shape, strict=True)
        ]
        (top, bottom), (left, right) = ([width and width + RINGING for width in pair] for pair in widths)
        picture = plane[top : plane.shape[0] - bottom, left : plane.shape[1] - right]
        return (
            np.asarray(cv2.copyMakeBorder(picture, top, bottom, left, right, cv2.BORDER_REPLICATE))
            if picture.size
            else plane
        )

    return replace(frame, y=fill(frame.y), cb=fill(frame.cb), cr=fill(frame.cr))


def _facing(luma: Plane, *last: int) -> tuple[int, int]:
    """The bars at the top and the bottom. A dark sky has no straight edge, and no twin. Bars last through a fade."""
    height, width = luma.shape
    end, limit, found = max(1, width // ENDS), int(MAX_BAR * height), []
    for lines in luma, luma[::-1]:
        if not limit or (lines[0, ::4] <= BLACK + NOISE).mean() < PLAIN:
            return 0, 0
        lit = np.hstack([lines[:limit, :end:2], lines[:limit, -end::2]]).max(axis=1) > BLACK + 2 * NOISE
        found.append(int(lit.argmax()) if lit.any() else limit)
    top, bottom = found
    if last[0] and top >= last[0] - RINGING and bottom >= last[1] - RINGING:
        return last[0], last[1]
    firsts = luma[min(top + RINGING, height - 1)], luma[max(height - 1 - bottom - RINGING, 0)]
    straight = max((line > BLACK + NOISE).mean() for line in firsts) > LIT
    if not straight or max(top, bottom) == limit or abs(top - bottom) > MAX_SKEW * height + RINGING:
        return 0, 0
    return top, bottom


def _under_transparency(plane: Plane, alpha: Plane) -> Plane:
    weight = np.square(alpha / np.float32(255), dtype=np.float32)
    return as_bytes(_pulled(plane * weight, weight))


def _pulled(weighted: np.ndarray, weight: np.ndarray) -> Floats:
    """Push and pull: what has no weight takes the colour of ever wider surroundings."""
    if weight.size == 1:
        return (weighted + np.float32(1e-9 * 128)) / (weight + np.float32(1e-9))
    shape = (weight.shape[1] + 1) // 2, (weight.shape[0] + 1) // 2
    small, small_weight = (cv2.resize(part, shape, interpolation=cv2.INTER_AREA) for part in (weighted, weight))
    boost = np.minimum(1 / (small_weight + np.float32(1e-9)), 4)
    return weighted + (1 - weight) * resize_fast(_pulled(small * boost, small_weight * boost), weight.shape)
