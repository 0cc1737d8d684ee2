"""The one picture format that every stage shares."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

Plane = NDArray[np.uint8]  # (height, width)
Planes = NDArray[np.uint8]  # (n, height, width); Y, Cb and Cr unless it says otherwise
Floats = NDArray[np.float32]

BLACK, WHITE, NEUTRAL = 16, 235, 128


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """An upright picture as 8-bit BT.709 limited-range planes, which serve as the paper's YIQ.

    Chroma has the luma's size or half of it, rounded up. Planes may be views of a decoder's
    padded rows, so they are never written to.
    """

    y: Plane
    cb: Plane
    cr: Plane
    alpha: Plane | None = None
    time: Fraction = Fraction(0)  # seconds
