"""A layer of strokes with their pixels, and what it covers."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from vidstyle.components.sheet import TILE, Layout
from vidstyle.frame import NEUTRAL, Floats
from vidstyle.kernels import kernel
from vidstyle.lanes import LANES, load, store
from vidstyle.transfer.strokes import STROKE, UNDRAWN, Strokes

Pixels = NDArray[np.uint8]  # (4, n): every sprite's coverage, then its paint in Y, Cb and Cr around NEUTRAL
SPARE = 0.4  # room left for later sprites when a pool is packed


@dataclass(slots=True, eq=False)
class Pool:
    """Sprites are only ever added at `end`, so an earlier state that shares the pool is not disturbed."""

    pixels: Pixels = field(default_factory=lambda: np.zeros((4, 0), np.uint8))
    end: int = LANES


@dataclass(frozen=True, slots=True, eq=False)
class Layer:
    strokes: Strokes = field(default_factory=lambda: np.zeros(0, STROKE))
    pool: Pool = field(default_factory=Pool)


def make_room(strokes: Strokes, pool: Pool) -> Pool:
    """Give each UNDRAWN stroke a place for its sprite: in `pool`, or in a new one that holds only these strokes."""
    lengths = strokes["width"].astype(np.int64) * strokes["height"]
    undrawn = strokes["sprite"] == UNDRAWN
    if pool.end + lengths[undrawn].sum() + LANES > pool.pixels.shape[1]:
        old, pool = pool, Pool(np.zeros((4, int(lengths.sum() * (1 + SPARE)) + 2 * LANES), np.uint8))
        pool.end = _pack(old.pixels, strokes, pool.pixels)
    ends = pool.end + np.cumsum(lengths[undrawn])
    strokes["sprite"][undrawn] = ends - lengths[undrawn]
    pool.end = int(ends.max(initial=pool.end))
    return pool


@kernel
def _pack(old: Pixels, strokes: Strokes, pixels: Pixels) -> int:
    end = LANES
    for index in range(len(strokes)):
        stroke = strokes[index]
        if stroke.sprite != UNDRAWN:
            for plane in range(4):
                for offset in range(0, stroke.width * stroke.height, LANES):
                    store(pixels, (plane, end + offset), load(old, (plane, stroke.sprite + offset)))
            stroke.sprite = end
            end += stroke.width * stroke.height
    return end


def survey(layer: Layer, layout: Layout) -> tuple[NDArray[np.int32], Floats]:
    """Which stroke shows at each grid pixel, or -1, and its relief there. Strokes that are leaving do not count."""
    shape = tuple(tiles * TILE // 2 for tiles in layout.tiles)
    showing, relief = np.full(shape, -1, np.int32), np.zeros(shape, np.float32)
    _survey(layer.strokes, layer.pool.pixels, *layout.scale, showing, relief)
    return showing, relief


@kernel
def _survey(
    strokes: Strokes, pool: Pixels, scale_x: float, scale_y: float, showing: NDArray[np.int32], relief: Floats
) -> None:
    step_x, step_y = 2 * scale_x, 2 * scale_y
    for index in range(len(strokes)):
        stroke = strokes[index]
        if stroke.leaving:
            continue
        # The sprite's corner, in frame pixels from the centre of the first grid pixel.
        left, top = (stroke.x - 0.5) * scale_x + stroke.left, (stroke.y - 0.5) * scale_y + stroke.top
        first, end = max(int(left / step_x) + 1, 0), min(int((left + stroke.width - 1) / step_x) + 1, showing.shape[1])
        for row in range(max(int(top / step_y) + 1, 0), min(int((top + stroke.height - 1) / step_y) + 1, len(showing))):
            start = stroke.sprite + int(row * step_y - top + 0.5) * stroke.width
            for col in range(first, end):
                at = start + int(col * step_x - left + 0.5)
                covers = pool[0, at] >= NEUTRAL
                showing[row, col] = index if covers else showing[row, col]
                relief[row, col] = np.float32(pool[1, at]) - NEUTRAL if covers else relief[row, col]
