"""Lay patches one after another, each joined to what is there by a minimum cut (eq. 6)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from vidstyle.core.frame import Floats
from vidstyle.core.kernels import kernel
from vidstyle.transfer.mincut import FREE, NEW, OLD, minimum_cut

Owners = NDArray[np.int32]  # for each pixel: the patch that shows there, UNOWNED or SETTLED
UNOWNED, SETTLED = -1, -2


def windows(planes: NDArray, corners: NDArray[np.intp], size: int) -> NDArray:
    """Copy the square at each (row, column) corner out of (channels, height, width), as (n, channels, size, size)."""
    views = np.moveaxis(sliding_window_view(planes, (size, size), axis=(1, 2)), 0, 2)
    return np.ascontiguousarray(views[corners[:, 0], corners[:, 1]])


def quilt(canvas: Floats, owners: Owners, patches: Floats, corners: NDArray[np.intp]) -> None:
    """Lay `patches` (n, channels, size, size) on `canvas` (channels, height, width), and record who owns each pixel."""
    pixels = patches.shape[-1] ** 2
    scratch = np.empty(pixels, np.float32), np.empty(pixels, np.uint8)
    _quilt(
        canvas, owners, patches, corners, *scratch, np.empty((pixels, 4), np.float32), np.empty((2, pixels), np.int32)
    )


@kernel
def _quilt(
    canvas: Floats,
    owners: Owners,
    patches: Floats,
    corners: NDArray[np.intp],
    mismatch: Floats,
    sides: NDArray[np.uint8],
    spare: Floats,
    search: NDArray[np.int32],
) -> None:
    _, channels, size, _ = patches.shape
    for patch in range(len(patches)):
        top, left = corners[patch, 0], corners[patch, 1]
        for row in range(size):
            for col in range(size):
                cost, side = np.float32(0), NEW
                if owners[top + row, left + col] != UNOWNED:
                    side = FREE if 0 < row < size - 1 and 0 < col < size - 1 else OLD
                    for channel in range(channels):
                        gap = canvas[channel, top + row, left + col] - patches[patch, channel, row, col]
                        cost += gap * gap
                mismatch[row * size + col], sides[row * size + col] = cost, side
        minimum_cut(mismatch, sides, size, spare, search)
        for row in range(size):
            for col in range(size):
                if sides[row * size + col] == NEW:
                    owners[top + row, left + col] = patch
                    for channel in range(channels):
                        canvas[channel, top + row, left + col] = patches[patch, channel, row, col]
