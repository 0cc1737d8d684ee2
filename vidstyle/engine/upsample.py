"""Joint bilateral upsampling: shapes found at quarter size get their edges from the picture at half size."""

import numpy as np

from vidstyle.components.meanshift import BORDER, bordered
from vidstyle.core.colour import colour_gap
from vidstyle.core.frame import Floats, Planes
from vidstyle.core.kernels import helper, kernel
from vidstyle.core.lanes import LANES, Lanes, lerp, load, store
from vidstyle.core.resample import as_levels, resize_fast

REACH = 2  # pixels to the shapes that a pixel may join
JOINING = 28.0  # levels at which a shape counts a quarter
OWN, CAREFUL_OWN = 0.03, 3.0  # the weight of a pixel's own colour, against 1 for each of nine that it may join
OWN_CONTRAST = 1.1  # on that colour's luma
SHAPES, GRADED, MASSED, CARE = 0, 3, 6, 7  # planes


def upsampled(half: Planes, shapes: Planes, graded: Planes, massed: Floats, care: Floats) -> Planes:
    """Each pixel in the `graded` colour of the `shapes` around that it is most like."""
    height, width = half.shape[1:]
    maps = *shapes, *graded, as_levels(massed), as_levels(care)
    draft = np.empty((3, height, width + LANES), np.uint8)
    _upsample(bordered(half), bordered([resize_fast(plane, (height, width)) for plane in maps]), draft)
    return np.ascontiguousarray(draft[..., :width])


@helper
def _colour(planes: Planes, first: int, y: int, x: int) -> tuple[Lanes, Lanes, Lanes]:
    return load(planes, (first, y, x)), load(planes, (first + 1, y, x)), load(planes, (first + 2, y, x))


@kernel
def _upsample(fine: Planes, coarse: Planes, draft: Planes) -> None:
    for row in range(draft.shape[1]):
        for col in range(0, draft.shape[2] - LANES, LANES):
            y, x = row + BORDER, col + BORDER
            massed, care = load(coarse, (MASSED, y, x)) * (1 / 255), load(coarse, (CARE, y, x)) * (1 / 255)
            own, shape, graded = _colour(fine, 0, y, x), _colour(coarse, SHAPES, y, x), _colour(coarse, GRADED, y, x)
            guide = lerp(own[0], shape[0], massed), lerp(own[1], shape[1], massed), lerp(own[2], shape[2], massed)
            count = care * care * CAREFUL_OWN + OWN
            luma, cb, cr = (
                (graded[0] + (guide[0] - shape[0]) * OWN_CONTRAST) * count,
                graded[1] * count,
                graded[2] * count,
            )
            for dy in range(-REACH, REACH + 1, REACH):
                for dx in range(-REACH, REACH + 1, REACH):
                    shape, graded = _colour(coarse, SHAPES, y + dy, x + dx), _colour(coarse, GRADED, y + dy, x + dx)
                    gap = colour_gap(shape[0] - guide[0], shape[1] - guide[1], shape[2] - guide[2])
                    weight = 1 / (gap * (1 / JOINING**2) + 1)
                    weight *= weight
                    count += weight
                    luma, cb, cr = luma + weight * graded[0], cb + weight * graded[1], cr + weight * graded[2]
            store(draft, (0, row, col), luma / count)
            store(draft, (1, row, col), cb / count)
            store(draft, (2, row, col), cr / count)
