"""Mean-shift filtering (Comaniciu and Meer)."""

from collections.abc import Sequence

import cv2
import numpy as np

from vidstyle.core.colour import colour_gap
from vidstyle.core.frame import Floats, Planes
from vidstyle.core.kernels import kernel
from vidstyle.core.lanes import LANES, load, splat, store

RADIUS, SPACING = 4, 2  # h_s, and the pixels between two samples of a window
STEPS = 3
BORDER = LANES  # pixels around the planes that the kernels take, so that they need no border cases


def bordered(planes: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    height, width = planes[0].shape
    result = np.empty((len(planes), height + 2 * BORDER, width + 2 * BORDER), planes[0].dtype)
    for plane, target in zip(planes, result, strict=True):
        cv2.copyMakeBorder(plane, BORDER, BORDER, BORDER, BORDER, cv2.BORDER_REPLICATE, target)
    return result


def find_modes(picture: Planes, bandwidths: Floats) -> Planes:
    """The colour of the density peak that each pixel climbs to. `bandwidths` is h_r for each pixel.

    A window moves in colour only, so that sixteen pixels climb together, and a mode never jumps between frames.
    """
    modes = np.empty((3, picture.shape[1], picture.shape[2] + LANES), np.uint8)
    _climb(bordered(picture).astype(np.float32), bordered([bandwidths])[0], modes)
    return np.ascontiguousarray(modes[..., :-LANES])


@kernel
def _climb(picture: Floats, bandwidths: Floats, modes: Planes) -> None:
    for row in range(modes.shape[1]):
        for col in range(0, modes.shape[2] - LANES, LANES):
            y, x = row + BORDER, col + BORDER
            luma, cb, cr = load(picture, (0, y, x)), load(picture, (1, y, x)), load(picture, (2, y, x))
            bandwidth = load(bandwidths, (y, x))
            falloff = 1 / (bandwidth * bandwidth)
            for _ in range(STEPS):
                to_luma = to_cb = to_cr = splat(0)
                count = splat(1e-3)
                for dy in range(-RADIUS, RADIUS + 1, SPACING):
                    for dx in range(-RADIUS, RADIUS + 1):
                        d_luma = load(picture, (0, y + dy, x + dx)) - luma
                        d_cb = load(picture, (1, y + dy, x + dx)) - cb
                        d_cr = load(picture, (2, y + dy, x + dx)) - cr
                        weight = max(1 - colour_gap(d_luma, d_cb, d_cr) * falloff, 0)
                        count += weight
                        to_luma += weight * d_luma
                        to_cb += weight * d_cb
                        to_cr += weight * d_cr
                luma, cb, cr = luma + to_luma / count, cb + to_cb / count, cr + to_cr / count
            store(modes, (0, row, col), luma)
            store(modes, (1, row, col), cb)
            store(modes, (2, row, col), cr)
