"""Optical flow by dense inverse search, with a patch in four sets of lanes.

OpenCV's `DISOpticalFlow` takes three times as long, and would be the largest cost of a frame after drawing.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats, Plane
from vidstyle.core.kernels import clamp, helper, kernel
from vidstyle.core.lanes import Lanes, load, splat, store, total

# (columns, rows, SIZE): each pixel of a padded plane and the seven to its right, so that a patch is contiguous.
Strips = NDArray[np.uint8]
Quarters = tuple[Lanes, Lanes, Lanes, Lanes]  # a patch, two rows at a time

SIZE, STRIDE = 8, 4
PAD = SIZE + STRIDE
MIN_SIDE = 10  # of the pyramid's top
MAX_STEPS = 6
SETTLED = 0.05  # pixels; a shorter step is the last
DISTINCT = 0.5  # pixels by which a neighbour's motion must differ to be worth trying
DAMPING = 12.0  # squared levels; holds a patch where it has no texture to go by
LAG = 0.24  # of linear interpolation: ω²/6, for detail of about one radian a pixel
MAX_STEP = 2.0  # pixels
MIN_DOUBT = 0.3  # squared levels; keeps a perfect match from having all the weight
X, Y, COST = range(3)
UNKNOWN = 2.0**100  # in place of a cost


def optical_flow(before: Plane, after: Plane) -> Floats:
    """Where each pixel of `before` went, in x and y."""
    pyramid: list[Any] = [cv2.merge([before, after])]
    while min(pyramid[-1].shape[:2]) >= 2 * MIN_SIDE:
        pyramid.append(cv2.pyrDown(pyramid[-1]))
    patches = np.zeros((1, 1, 3), np.float32)
    for pair in reversed(pyramid):
        patches, then, now = _search(pair, patches)
    return _densify(then, now, patches, *before.shape)


@kernel
def _strips(plane: Plane) -> Strips:
    height, width = plane.shape
    strips, line = np.empty((width + 2 * PAD, height + 2 * PAD), np.uint64), np.empty(width + 3 * PAD, np.uint8)
    for row in range(height + 2 * PAD):
        for col in range(len(line)):
            line[col] = plane[min(max(row - PAD, 0), height - 1), min(max(col - PAD, 0), width - 1)]
        word = np.uint64(0)
        for col in range(len(strips) + SIZE - 1):
            word = word >> np.uint64(8) | np.uint64(line[col]) << np.uint64(56)
            strips[max(col - SIZE + 1, 0), row] = word
    return strips.view(np.uint8).reshape((*strips.shape, SIZE))


@helper
def _patch(strips: Strips, x: int, y: int) -> Quarters:
    return (
        load(strips, (x, y, 0)),
        load(strips, (x, y + 2, 0)),
        load(strips, (x, y + 4, 0)),
        load(strips, (x, y + 6, 0)),
    )


@helper
def _toward(a: Quarters, b: Quarters, share: float) -> Quarters:
    return (
        a[0] + (b[0] - a[0]) * share,
        a[1] + (b[1] - a[1]) * share,
        a[2] + (b[2] - a[2]) * share,
        a[3] + (b[3] - a[3]) * share,
    )


@helper
def _blurred(strips: Strips, x: int, y: int, dx: int, dy: int) -> Quarters:
    """Half of a Sobel filter: the finest detail does not interpolate truly."""
    sides = _toward(_patch(strips, x - dx, y - dy), _patch(strips, x + dx, y + dy), 0.5)
    return _toward(_patch(strips, x, y), sides, 0.5)


@helper
def _gap(a: Quarters, b: Quarters) -> Quarters:
    """The difference, less its mean: a change of light is not motion."""
    gaps = a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]
    mean = total(gaps[0] + gaps[1] + gaps[2] + gaps[3]) * np.float32(1 / SIZE**2)
    return gaps[0] - mean, gaps[1] - mean, gaps[2] - mean, gaps[3] - mean


@helper
def _dot(a: Quarters, b: Quarters) -> float:
    return total(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3])


@helper
def _share(shift: float) -> float:
    """Mixing two pixels moves detail toward the nearer one, so that a plain mix would overstate a slow pan."""
    return shift + LAG * shift * (1 - shift) * (1 - 2 * shift)


@helper
def _residual(own: Quarters, now: Strips, x: float, y: float) -> Quarters:
    x, y = clamp(x, 0.0, now.shape[0] - 2.0), clamp(y, 0.0, now.shape[1] - SIZE - 1.0)
    col, row = int(x), int(y)
    upper = _toward(_patch(now, col, row), _patch(now, col + 1, row), _share(x - col))
    lower = _toward(_patch(now, col, row + 1), _patch(now, col + 1, row + 1), _share(x - col))
    return _gap(_toward(upper, lower, _share(y - row)), own)


@helper
def _start(index: int) -> int:
    """Where a row or column of patches begins in the padded plane. Each pixel lies in two."""
    return PAD + (index - 1) * STRIDE


@kernel
def _search(pair: Plane, coarse: Floats) -> tuple[Floats, Strips, Strips]:
    """Each patch's motion and cost, starting from the level above: one sweep down the picture, and one back."""
    then, now = _strips(pair[:, :, 0]), _strips(pair[:, :, 1])
    rows, cols = (pair.shape[0] - 1) // STRIDE + 2, (pair.shape[1] - 1) // STRIDE + 2
    patches = np.empty((rows, cols, 3), np.float32)
    for row in range(rows):
        for col in range(cols):
            above = coarse[min(row // 2, coarse.shape[0] - 1), min(col // 2, coarse.shape[1] - 1)]
            patches[row, col, X], patches[row, col, Y], patches[row, col, COST] = 2 * above[X], 2 * above[Y], UNKNOWN
    for turn in range(2 * rows * cols):
        back = turn >= rows * cols
        row, col = divmod(2 * rows * cols - 1 - turn if back else turn, cols)
        patch, way = patches[row, col], 1 if back else -1
        # The padding does not move with the picture, so patches at the border look just inside it.
        left = max(min(_start(col), PAD + pair.shape[1] - SIZE - 1), PAD + 1)
        top = max(min(_start(row), PAD + pair.shape[0] - SIZE - 1), PAD + 1)
        beside, beyond = patches[row, min(max(col + way, 0), cols - 1)], patches[min(max(row + way, 0), rows - 1), col]
        if _adopt(patch, beside, then, now, left, top) | _adopt(patch, beyond, then, now, left, top) or not back:
            _descend(patch, then, now, left, top)
    return patches, then, now


@helper
def _adopt(patch: Floats, neighbour: Floats, then: Strips, now: Strips, left: int, top: int) -> bool:
    """Take the neighbour's motion if it fits better."""
    if abs(neighbour[X] - patch[X]) + abs(neighbour[Y] - patch[Y]) < DISTINCT:
        return False
    own = _patch(then, left, top)
    if patch[COST] == UNKNOWN:
        gap = _residual(own, now, left + patch[X], top + patch[Y])
        patch[COST] = _dot(gap, gap)
    gap = _residual(own, now, left + neighbour[X], top + neighbour[Y])
    better = _dot(gap, gap) < patch[COST]
    if better:
        patch[X], patch[Y], patch[COST] = neighbour[X], neighbour[Y], _dot(gap, gap)
    return better


@helper
def _descend(patch: Floats, then: Strips, now: Strips, left: int, top: int) -> None:
    """Take Gauss-Newton steps for as long as they help."""
    own = _patch(then, left, top)
    across = _gap(_blurred(then, left + 1, top, 0, 1), _blurred(then, left - 1, top, 0, 1))
    down = _gap(_blurred(then, left, top + 1, 1, 0), _blurred(then, left, top - 1, 1, 0))
    xx, xy, yy = _dot(across, across) + 4 * DAMPING, _dot(across, down), _dot(down, down) + 4 * DAMPING
    scale = 2 / (xx * yy - xy * xy)  # the differences span two pixels
    x, y, patch[COST] = patch[X], patch[Y], UNKNOWN
    guess_x, guess_y = x, y
    for _ in range(MAX_STEPS):
        gap = _residual(own, now, left + x, top + y)
        # The cost is least near whole pixels, where nothing is blurred: only a clear rise means a wrong step.
        if _dot(gap, gap) >= 2 * patch[COST]:
            return
        patch[X], patch[Y], patch[COST] = x, y, _dot(gap, gap)
        pull_x = _dot(gap, across) + 2 * DAMPING * (x - guess_x)
        pull_y = _dot(gap, down) + 2 * DAMPING * (y - guess_y)
        step_x, step_y = (xy * pull_y - yy * pull_x) * scale, (xy * pull_x - xx * pull_y) * scale
        x, y = x + clamp(step_x, -MAX_STEP, MAX_STEP), y + clamp(step_y, -MAX_STEP, MAX_STEP)
        if abs(step_x) + abs(step_y) < SETTLED:
            patch[X], patch[Y] = x, y
            return


@kernel
def _densify(then: Strips, now: Strips, patches: Floats, height: int, width: int) -> Floats:
    """Give each pixel the mean motion of the four patches over it, by how well each explains it."""
    rows, cols, _ = patches.shape
    flow = np.empty((height, width, 2), np.float32)
    # Weighted x, weighted y and weight, for two rows of patches' worth of pixels.
    sums = np.zeros((cols, 3, SIZE * SIZE), np.float32)
    for row in range(rows):
        for col in range(cols):
            x, y, left, top = patches[row, col, X], patches[row, col, Y], _start(col), _start(row)
            gap = _residual(_patch(then, left, top), now, left + x, top + y)
            doubt = MIN_DOUBT + patches[row, col, COST] / SIZE**2
            for quarter in range(4):
                weight = 1 / (gap[quarter] * gap[quarter] + doubt)
                for part, value in enumerate((weight * x, weight * y, weight)):
                    earlier = load(sums, (col, part, (quarter + 2) * 2 * SIZE)) if quarter < 2 else splat(0)
                    store(sums, (col, part, quarter * 2 * SIZE), earlier + value)
        for line in range(max((row - 1) * STRIDE, 0), min(row * STRIDE, height)):
            for pixel in range(width):
                col, at = pixel // STRIDE, line % STRIDE * SIZE + pixel % STRIDE
                share = 1 / (sums[col, 2, at + STRIDE] + sums[col + 1, 2, at])
                for axis in range(2):
                    flow[line, pixel, axis] = (sums[col, axis, at + STRIDE] + sums[col + 1, axis, at]) * share
    return flow
