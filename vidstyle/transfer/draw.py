"""Composite strokes onto a band of rows."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.components.sheet import MARGIN, colour_gap
from vidstyle.frame import NEUTRAL, Floats
from vidstyle.kernels import helper, kernel
from vidstyle.lanes import LANES, Lanes, between, load, prefetch, splat, store
from vidstyle.transfer.layer import Pixels, span
from vidstyle.transfer.strokes import Stroke, Strokes

PAD = 2 * LANES  # spare columns on each side of a row
CANVAS_Y, CANVAS_CB, CANVAS_CR, CANVAS_RELIEF, CANVAS_BARE = range(5)
CACHE_LINE = 64


@helper
def corner(stroke: Stroke, scale_x: float, scale_y: float) -> tuple[float, float]:
    """Where the stroke's sprite starts in a padded frame."""
    x = (stroke.x - MARGIN + 0.5) * scale_x - 0.5 + stroke.left + PAD
    y = (stroke.y - MARGIN + 0.5) * scale_y - 0.5 + stroke.top
    return x, y


@helper
def _cubic(t: float) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Catmull-Rom weights: unlike linear ones, they keep the grain equally sharp at every phase."""
    rest = 1 - t
    return (
        splat(-0.5 * t * rest * rest),
        splat(1 + t * t * (1.5 * t - 2.5)),
        splat(1 + rest * rest * (1.5 * rest - 2.5)),
        splat(-0.5 * t * t * rest),
    )


@helper
def _shifted(pool: Pixels, at: int, weights: tuple[Lanes, Lanes, Lanes, Lanes]) -> Lanes:
    near = load(pool, (1, at - 1)) * weights[1] + load(pool, (1, at)) * weights[2]
    return near + load(pool, (1, at - 2)) * weights[0] + load(pool, (1, at + 1)) * weights[3]


@helper
def _mix(canvas: Floats, at: tuple[int, int, int], value: Lanes, share: Lanes) -> None:
    old = load(canvas, at)
    store(canvas, at, old + (value - old) * share)


@kernel
def draw(
    canvas: Floats,
    due: NDArray[np.bool_],
    ground: NDArray[np.uint8],
    band_top: int,
    strokes: Strokes,
    pool: Pixels,
    scale_x: float,
    scale_y: float,
    boundary: float,
    strength: float,
) -> None:
    """Draw the strokes on the columns of the band that are `due`, which has a flag for every sixteen."""
    steepness = np.float32(1.4 / boundary**2)
    chosen, count = np.empty(len(strokes), np.int64), 0
    for index in range(len(strokes)):
        x, y = corner(strokes[index], scale_x, scale_y)
        if band_top - strokes[index].height <= y < band_top + len(canvas):
            for cell in range(max(int(x) // LANES, 0), min(int(x + strokes[index].width) // LANES + 1, len(due))):
                if due[cell]:
                    chosen[count], count = index, count + 1
                    break
    for turn in range(count):
        # Sprites are too small for the CPU to see the next one coming.
        upcoming = strokes[chosen[min(turn + 1, count - 1)]]
        for at in range(upcoming.sprite, upcoming.sprite + min(upcoming.width * upcoming.height, 2048), CACHE_LINE):
            for plane in range(3):
                prefetch(pool, (plane, at))

        stroke = strokes[chosen[turn]]
        exact_left, exact_top = corner(stroke, scale_x, scale_y)
        exact_top -= band_top
        left, top, pitch = int(np.floor(exact_left)), int(np.floor(exact_top)), np.int64(stroke.width)
        right, down = 1 - (exact_left - left), 1 - (exact_top - top)
        across, along = _cubic(right), _cubic(down)
        opacity = min(stroke.opacity, 1) / 255
        cover_left, cover_right = splat((1 - right) * opacity), splat(right * opacity)
        vigour = splat((1 - stroke.calm) * strength)
        luma, cb, cr = splat(stroke.colour[0]), splat(stroke.colour[1]), splat(stroke.colour[2])
        nearest = right < 0.5  # chroma is too soft to need more
        lean_x, lean_y = round(stroke.lean[0] * strength), round(stroke.lean[1] * strength)
        for strip in range(0, pitch, LANES):
            col = left + strip
            first, end = span(pool, stroke.sprite + strip)
            first, end = max(first, -top), min(end + 1, len(canvas) - top)
            if first >= end or col <= PAD - LANES or col >= canvas.shape[2] - PAD:
                continue
            if not (due[col // LANES] or due[col // LANES + 1]):
                continue
            at = stroke.sprite + first * pitch + strip
            a, b = _shifted(pool, at - 2 * pitch, across), _shifted(pool, at - pitch, across)
            c = _shifted(pool, at, across)
            upper = load(pool, (0, at - pitch - 1)) * cover_left + load(pool, (0, at - pitch)) * cover_right
            for row in range(top + first, top + end):
                d = _shifted(pool, at + pitch, across)
                relief = (a * along[0] + b * along[1] + c * along[2] + d * along[3] - NEUTRAL) * vigour
                lower = load(pool, (0, at - 1)) * cover_left + load(pool, (0, at)) * cover_right
                cover = upper + (lower - upper) * down
                odd = (row - top) & 1
                tinted_cb = cb + (load(pool, (2, at - nearest - pitch * odd)) - NEUTRAL) * vigour
                tinted_cr = cr + (load(pool, (2, at - nearest - pitch * (1 - odd))) - NEUTRAL) * vigour
                a, b, c, upper, at = b, c, d, lower, at + pitch

                under = (min(max(band_top + row + lean_y, 0), ground.shape[1] - 1), col + lean_x)
                gap = colour_gap(
                    load(ground, (0, *under)) - luma, load(ground, (1, *under)) - cb, load(ground, (2, *under)) - cr
                )
                belongs = between(2 - gap * steepness, 0, 1)
                share, bare = cover * belongs, load(canvas, (row, CANVAS_BARE, col))
                _mix(canvas, (row, CANVAS_Y, col), luma, share)
                _mix(canvas, (row, CANVAS_CB, col), tinted_cb, share)
                _mix(canvas, (row, CANVAS_CR, col), tinted_cr, share)
                # Past a boundary a stroke leaves no colour, and texture only where there is none yet.
                _mix(canvas, (row, CANVAS_RELIEF, col), relief, cover * max(belongs, bare))
                store(canvas, (row, CANVAS_BARE, col), bare - bare * cover)
