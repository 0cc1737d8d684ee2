"""Square windows on a frame, cut out at a cost that does not depend on the frame's size.

Points are complex numbers x + iy, so a turn with a zoom is one product. Pixel i covers [i, i + 1).
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import NEUTRAL, Frame, Plane

Points = NDArray[np.complex128]
Picture = NDArray[np.uint8]  # (side, side, 3): Y, Cb, Cr


@dataclass(frozen=True, slots=True)
class Square:
    centre: complex
    side: complex  # the top edge, left to right; real when the square is upright

    @property
    def size(self) -> float:
        return abs(self.side)

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom, were it upright."""
        x, y, half = self.centre.real, self.centre.imag, self.size / 2
        return x - half, y - half, x + half, y + half

    def scaled(self, factor: float) -> "Square":
        return Square(self.centre, self.side * factor)

    def upright(self) -> "Square":
        return Square(self.centre, self.size)

    def coincides(self, other: "Square") -> bool:
        """Whether two face squares are close enough to be the same face."""
        return abs(self.centre - other.centre) < 0.6 * max(self.size, other.size)

    def to_frame(self, points: Points) -> Points:
        """Frame pixels of points given in the square's own units, 0 to 1 each way."""
        return self.centre + (points - (0.5 + 0.5j)) * self.side

    def from_frame(self, points: Points) -> Points:
        return (points - self.centre) / self.side + (0.5 + 0.5j)


def as_xy(points: Points) -> NDArray[np.float32]:
    return np.stack([points.real, points.imag], axis=-1).astype(np.float32)


def crop(frame: Frame, square: Square, side: int) -> Picture:
    """The square as a picture `side` pixels wide, grey beyond the frame."""
    if square.size > 1.5 * side:  # four samples a pixel tame the aliasing
        luma = cv2.resize(_sample(frame.y, frame, square, 2 * side), (side, side), interpolation=cv2.INTER_AREA)
    else:
        luma = _sample(frame.y, frame, square, side)
    return np.dstack([luma, _sample(frame.cb, frame, square, side), _sample(frame.cr, frame, square, side)])


def resample(maps: NDArray, old: Square, new: Square) -> NDArray:
    """Maps that cover `old`, redrawn to cover `new`."""
    side = len(maps)
    return _warp(maps, Square(old.from_frame(np.array(new.centre)).item() * side, new.side / old.side * side), side, 0)


def _sample(plane: Plane, frame: Frame, square: Square, side: int) -> NDArray:
    scale = 1 if plane.shape == frame.y.shape else 0.5
    return _warp(plane, Square(square.centre * scale, square.side * scale), side, NEUTRAL)


def _warp(source: NDArray, square: Square, side: int, outside: int) -> NDArray:
    step = complex(square.side / side)
    first = square.centre + (step - square.side) * (0.5 + 0.5j) - (0.5 + 0.5j)
    matrix = np.array([[step.real, -step.imag, first.real], [step.imag, step.real, first.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(source, matrix, (side, side), flags=flags, borderValue=(outside,) * 4)
