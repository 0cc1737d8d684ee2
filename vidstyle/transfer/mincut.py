"""The minimum cut through a small square of pixels, by augmenting paths."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats
from vidstyle.core.kernels import kernel

FREE, OLD, NEW = 0, 1, 2
_UNSEEN = -1


@kernel
def minimum_cut(
    mismatch: Floats, sides: NDArray[np.uint8], size: int, spare: Floats, search: NDArray[np.int32]
) -> None:
    """Set each FREE pixel of `sides` to OLD or NEW, so that the seam between the two costs least.

    Arrays are a flattened `size` by `size` square, whose outer ring must not be FREE. Parting two
    neighbours costs the sum of their `mismatch` (eq. 6). `spare` (pixels, 4) and `search` (2, pixels) are scratch.
    """
    steps = (1, -1, size, -size)
    came_by, queue = search[0], search[1]
    for pixel in range(size, len(sides) - size):
        if sides[pixel] == FREE:
            for way in range(4):
                other = pixel + steps[way]
                spare[pixel, way] = spare[other, way ^ 1] = mismatch[pixel] + mismatch[other]
    flowing = True
    while flowing:
        flowing = False
        queued = 0
        for pixel in range(len(sides)):
            came_by[pixel] = _UNSEEN
            if sides[pixel] == FREE:
                for way in range(4):
                    other = pixel - steps[way]
                    if sides[other] == OLD and spare[other, way] > 0:
                        came_by[pixel], queue[queued] = way, pixel
                        queued += 1
                        break
        # One search tree serves every path that it finds, which saves most of the searches.
        visited = 0
        while visited < queued:
            pixel = queue[visited]
            visited += 1
            for way in range(4):
                other = pixel + steps[way]
                if spare[pixel, way] <= 0:
                    continue
                if sides[other] == FREE and came_by[other] == _UNSEEN:
                    came_by[other], queue[queued] = way, other
                    queued += 1
                elif sides[other] == NEW:
                    flowing = True
                    amount, at = spare[pixel, way], np.int64(pixel)
                    while sides[at] == FREE:
                        back = came_by[at]
                        at -= steps[back]
                        amount = min(amount, spare[at, back])
                    spare[pixel, way] -= amount
                    at = np.int64(pixel)
                    while amount > 0 and sides[at] == FREE:
                        back = came_by[at]
                        spare[at, back ^ 1] += amount
                        at -= steps[back]
                        spare[at, back] -= amount
    for pixel in range(len(sides)):
        if sides[pixel] == FREE:
            sides[pixel] = NEW if came_by[pixel] == _UNSEEN else OLD
