"""A layer of strokes with their pixels, and what it covers."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import NEUTRAL, Floats
from vidstyle.core.kernels import helper, kernel
from vidstyle.core.lanes import LANES
from vidstyle.core.layout import Layout
from vidstyle.strokes.stroke import STROKE, UNDRAWN, Strokes

# (3, n): every sprite's coverage, then its paint around NEUTRAL: in luma, and in Cb and Cr on alternate rows.
SpritePixels = NDArray[np.uint8]
SPARE = 0.5  # room left for later sprites when a pool is packed


@dataclass(slots=True, eq=False)
class Pool:
    """Sprites are only ever added at `end`, so an earlier state that shares the pool is not disturbed."""

    pixels: SpritePixels = field(default_factory=lambda: np.zeros((3, 0), np.uint8))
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
        old, pool = pool, Pool(np.zeros((3, int(lengths.sum() * (1 + SPARE)) + 2 * LANES), np.uint8))
        pool.end = _pack(old.pixels, strokes, pool.pixels)
    ends = pool.end + np.cumsum(lengths[undrawn])
    strokes["sprite"][undrawn] = ends - lengths[undrawn]
    pool.end = int(ends.max(initial=pool.end))
    return pool


@helper
def set_span(pixels: SpritePixels, strip: int, first: int, end: int) -> None:
    """Note which rows of a sprite's sixteen-column strip have paint. Its first row is blank, and has room."""
    pixels[2, strip], pixels[2, strip + 1] = first >> 8, first & 255
    pixels[2, strip + 2], pixels[2, strip + 3] = end >> 8, end & 255


@helper
def span(pixels: SpritePixels, strip: int) -> tuple[int, int]:
    first = np.int64(pixels[2, strip]) << 8 | pixels[2, strip + 1]
    end = np.int64(pixels[2, strip + 2]) << 8 | pixels[2, strip + 3]
    return first, end


@kernel
def _pack(old: SpritePixels, strokes: Strokes, pixels: SpritePixels) -> int:
    end = LANES
    for index in range(len(strokes)):
        stroke = strokes[index]
        if stroke.sprite != UNDRAWN:
            for plane in range(3):
                source, target = old[plane, stroke.sprite :], pixels[plane, end:]
                for offset in range(stroke.width * stroke.height):
                    target[offset] = source[offset]
            stroke.sprite = end
            end += stroke.width * stroke.height
    return end


@dataclass(frozen=True, slots=True, eq=False)
class StrokeIds:
    """What shows at each pixel of quarter size. Strokes that are leaving do not count."""

    stroke: NDArray[np.int32]  # -1 where there is none
    paint: Floats  # its luma paint

    @classmethod
    def of(cls, layer: Layer, layout: Layout) -> "StrokeIds":
        ids = cls(np.full(layout.quarter, -1, np.int32), np.zeros(layout.quarter, np.float32))
        _identify(layer.strokes, layer.pool.pixels, *layout.scale, ids.stroke, ids.paint)
        return ids


@kernel
def _identify(
    strokes: Strokes, pool: SpritePixels, scale_x: float, scale_y: float, showing: NDArray[np.int32], paint: Floats
) -> None:
    """From the top stroke down, so that most of the hidden ones' pixels are never fetched."""
    step_x, step_y = 2 * scale_x, 2 * scale_y
    for index in range(len(strokes) - 1, -1, -1):
        stroke = strokes[index]
        # The sprite's corner, in frame pixels from the centre of the first pixel of quarter size.
        left, top = (stroke.x - 0.5) * scale_x + stroke.left, (stroke.y - 0.5) * scale_y + stroke.top
        right, bottom = left + stroke.width - 1, top + stroke.height - 2
        if stroke.leaving or min(right, bottom) < 0:
            continue
        first, end = max(int(np.ceil(left / step_x)), 0), min(int(right / step_x) + 1, showing.shape[1])
        for row in range(max(int(np.ceil((top + 1) / step_y)), 0), min(int(bottom / step_y) + 1, len(showing))):
            start = stroke.sprite + int(row * step_y - top + 0.5) * stroke.width
            for col in range(np.uint64(first), np.uint64(end)):
                at = np.uint64(start + int(col * step_x - left + 0.5))
                if showing[np.uint64(row), col] < 0 and pool[0, at] >= NEUTRAL:
                    showing[row, col], paint[row, col] = index, pool[1, at] - np.float32(NEUTRAL)
