"""Which parts of the last stylized frame still hold, so that only the rest is drawn."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.kernels import kernel
from vidstyle.lanes import LANES, least, load, splat
from vidstyle.transfer.draw import corner
from vidstyle.transfer.strokes import Strokes

BAND = 64  # rows; a cell is one band high and LANES wide
UNNOTICED = 6  # levels by which the ground may change under still paint


@kernel
def sign(strokes: Strokes, scale_x: float, scale_y: float, signatures: NDArray[np.float64]) -> None:
    """Add to each cell a number for each stroke over it, which changes if the stroke would look any different."""
    bands, cells = signatures.shape
    for index in range(len(strokes)):
        stroke = strokes[index]
        x, y = corner(stroke, scale_x, scale_y)
        # Unrelated factors, so that two changes do not cancel.
        mark = x * 1.3591 + y * 0.7853 + min(stroke.opacity, 1) * 2.1147 + stroke.calm * 3.3019 + stroke.cell
        mark += stroke.colour[0] * 0.5772 + stroke.colour[1] * 0.9159 + stroke.colour[2] * 1.2021
        for band in range(max(int(y) // BAND, 0), min(int(y + stroke.height) // BAND + 1, bands)):
            for cell in range(max(int(x) // LANES, 0), min(int(x + stroke.width) // LANES + 1, cells)):
                signatures[band, cell] += mark


@kernel
def flag_changed_ground(ground: NDArray[np.uint8], drawn_on: NDArray[np.uint8], due: NDArray[np.bool_]) -> None:
    """Flag the cells of one band whose ground has changed since they were drawn."""
    for cell in range(len(due)):
        if due[cell]:
            continue
        worst, first = splat(0), cell * LANES
        for plane in range(3):
            for row in range(ground.shape[1]):
                worst = max(worst, abs(load(ground, (plane, row, first)) - load(drawn_on, (plane, row, first))))
        due[cell] = least(0 - worst) < -UNNOTICED
