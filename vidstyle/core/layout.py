"""The reduced pictures on which all analysis runs.

A *dot* is a pixel of a 720p frame at stroke size 1, and of the template scaled to that area. At *half size* a pixel
is two dots, and at *quarter size* four. A stroke is the same number of dots at any frame size, so a small render and
a large one look alike.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from vidstyle.core.frame import Frame, Planes
from vidstyle.core.kernels import helper
from vidstyle.core.resample import resize_fast

REFERENCE_AREA = 1280 * 720
MIN_ZOOM = 0.5  # any smaller and a stroke is too few pixels to read as one
MIN_QUARTER = 4  # pixels a side, between which the flow can be interpolated


@dataclass(frozen=True, slots=True)
class Layout:
    """How frames of one size are reduced."""

    width: int
    height: int
    zoom: float  # frame pixels per dot

    @classmethod
    def of(cls, frame: Frame, stroke_size: float) -> "Layout":
        height, width = frame.y.shape
        return cls(width, height, max(MIN_ZOOM, stroke_size * sqrt(width * height / REFERENCE_AREA)))

    @property
    def quarter(self) -> tuple[int, int]:
        """Rows and columns."""
        rows, cols = round(self.height / self.zoom / 4), round(self.width / self.zoom / 4)
        return max(MIN_QUARTER, rows), max(MIN_QUARTER, cols)

    @property
    def half(self) -> tuple[int, int]:
        rows, cols = self.quarter
        return 2 * rows, 2 * cols

    @property
    def scale(self) -> tuple[float, float]:
        """Frame pixels per pixel of half size, in x and y."""
        return self.width / self.half[1], self.height / self.half[0]

    def shrink(self, frame: Frame) -> Planes:
        """To half size."""
        return np.stack([resize_fast(plane, self.half) for plane in (frame.y, frame.cb, frame.cr)])


@helper
def to_quarter(coordinate: float) -> float:
    """From half size."""
    return coordinate / 2 - 0.25
