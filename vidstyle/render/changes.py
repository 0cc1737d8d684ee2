"""Which parts of the last stylized frame still hold, so that only the rest is drawn."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.kernels import helper, kernel
from vidstyle.core.lanes import LANES, least, load, splat
from vidstyle.render.underpainting import PAD, Planes
from vidstyle.strokes.stroke import MAX_BOUNDARY_OFFSET, Stroke, Strokes

Reach = NDArray[np.int32]  # (n, 4): the first and end band that each stroke touches, and its first and end cell

BAND = 64  # rows; a cell is one band high and LANES wide
UNNOTICED = 4  # levels by which the underpainting may change under still paint


@helper
def corner(stroke: Stroke, scale_x: float, scale_y: float) -> tuple[float, float]:
    """Where the stroke's sprite starts in a padded frame."""
    x = (stroke.x + 0.5) * scale_x - 0.5 + stroke.left + PAD
    y = (stroke.y + 0.5) * scale_y - 0.5 + stroke.top
    return x, y


@kernel
def sign(strokes: Strokes, scale_x: float, scale_y: float, signatures: NDArray[np.float64]) -> Reach:
    """Add to each cell a number for each stroke over it, which changes if the stroke would look any different."""
    bands, cells = signatures.shape
    reach = np.empty((len(strokes), 4), np.int32)
    for index in range(len(strokes)):
        stroke = strokes[index]
        x, y = corner(stroke, scale_x, scale_y)
        reach[index, 0], reach[index, 1] = max(int(y) // BAND, 0), min(int(y + stroke.height) // BAND + 1, bands)
        reach[index, 2], reach[index, 3] = max(int(x) // LANES, 0), min(int(x + stroke.width) // LANES + 1, cells)
        # Unrelated factors, so that two changes do not cancel.
        mark = x * 1.3591 + y * 0.7853 + min(stroke.opacity, 1) * 2.1147 + stroke.attenuation * 3.3019 + stroke.cell
        mark += stroke.colour[0] * 0.5772 + stroke.colour[1] * 0.9159 + stroke.colour[2] * 1.2021
        for band in range(reach[index, 0], reach[index, 1]):
            for cell in range(reach[index, 2], reach[index, 3]):
                signatures[band, cell] += mark
    return reach


@helper
def flag_changed(underpainting: Planes, drawn_on: Planes, top: int, due: NDArray[np.bool_]) -> None:
    """Flag the cells of the band at `top` whose underpainting has changed since they were drawn."""
    for cell in range(len(due)):
        if due[cell]:
            continue
        worst, col = splat(0), cell * LANES
        for plane in range(len(underpainting)):
            for row in range(top, min(top + BAND, drawn_on.shape[1])):
                worst = max(
                    worst,
                    abs(
                        load(underpainting, (plane, MAX_BOUNDARY_OFFSET + row, col)) - load(drawn_on, (plane, row, col))
                    ),
                )
        due[cell] = least(0 - worst) < -UNNOTICED
