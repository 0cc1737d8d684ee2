"""Composite strokes onto a band of rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.colour import colour_gap
from vidstyle.core.frame import NEUTRAL, Floats
from vidstyle.core.kernels import helper, kernel
from vidstyle.core.lanes import LANES, Lanes, between, load, prefetch, splat, store
from vidstyle.render.changes import BAND, Reach, corner
from vidstyle.render.underpainting import CHROMA, LUMA, PAD, Planes
from vidstyle.strokes.layer import SpritePixels, span
from vidstyle.strokes.stroke import MAX_BOUNDARY_OFFSET, Stroke, Strokes

RELIEF, UNCOVERED = 2, 3  # a canvas is (rows, 4, padded width), with these after LUMA and CHROMA
CACHE_LINE = 64
BOUNDARY_STEEPNESS = 1.4


class Handling(NamedTuple):
    scale_x: float  # frame pixels for each pixel of half size
    scale_y: float
    boundary: float  # levels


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
def _shifted(pool: SpritePixels, at: int, weights: tuple[Lanes, Lanes, Lanes, Lanes]) -> Lanes:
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
    underpainting: Planes,
    band: int,
    strokes: Strokes,
    reach: Reach,
    pool: SpritePixels,
    handling: Handling,
) -> None:
    """Draw the strokes on the columns of the band that are `due`, which has a flag for every sixteen."""
    chosen, count = np.empty(len(strokes), np.int64), 0
    for index in range(len(strokes)):
        if (reach[index, 0] <= band) & (band < reach[index, 1]):
            for cell in range(reach[index, 2], reach[index, 3]):
                if due[cell]:
                    chosen[count], count = index, count + 1
                    break
    for turn in range(count):
        upcoming = strokes[chosen[min(turn + 1, count - 1)]]
        above = max(band * BAND - int(corner(upcoming, handling.scale_x, handling.scale_y)[1]), 0)
        ahead = upcoming.sprite + above * upcoming.width
        _draw_stroke(canvas, due, underpainting, band * BAND, strokes[chosen[turn]], pool, handling, ahead)


@helper
def _draw_stroke(
    canvas: Floats,
    due: NDArray[np.bool_],
    underpainting: Planes,
    band_top: int,
    stroke: Stroke,
    pool: SpritePixels,
    handling: Handling,
    ahead: int,
) -> None:
    """Sprites are too small for the CPU to see the next one coming, so each row also fetches some of it, at `ahead`."""
    scale_x, scale_y, boundary = handling
    exact_left, exact_top = corner(stroke, scale_x, scale_y)
    exact_top -= band_top
    left, top, pitch = int(np.floor(exact_left)), int(np.floor(exact_top)), np.int64(stroke.width)
    right, down = 1 - (exact_left - left), 1 - (exact_top - top)
    across, along = _cubic(right), _cubic(down)
    opacity, steepness = min(stroke.opacity, 1) / 255, BOUNDARY_STEEPNESS / boundary**2
    cover_left, cover_right = splat((1 - right) * opacity), splat(right * opacity)
    vigour, luma = splat(1 - stroke.attenuation), splat(stroke.colour[0])
    # Chroma is too soft to need more than the nearest pixel, in a row of the right kind.
    to_tint = -(right < 0.5) - pitch * (top & 1)
    offset_x, offset_y = stroke.boundary_offset[0], stroke.boundary_offset[1] & ~1
    under = MAX_BOUNDARY_OFFSET + band_top + offset_y
    for strip in range(0, pitch, LANES):
        col = left + strip
        first, end = span(pool, stroke.sprite + strip)
        first, end = max(first, -top), min(end + 1, len(canvas) - top)
        if first >= end or col <= PAD - LANES or col >= canvas.shape[2] - PAD:
            continue
        if not (due[col // LANES] or due[col // LANES + 1]):
            continue
        at, odd = stroke.sprite + first * pitch + strip, (top + first) & 1
        a, b = _shifted(pool, at - 2 * pitch, across), _shifted(pool, at - pitch, across)
        c = _shifted(pool, at, across)
        upper = load(pool, (0, at - pitch - 1)) * cover_left + load(pool, (0, at - pitch)) * cover_right
        chroma, other = splat(stroke.colour[1 + odd]), splat(stroke.colour[2 - odd])
        other_gap = load(underpainting, (CHROMA, max(under + top + first - 1, 1 - odd), col + offset_x)) - other
        for row in range(top + first, top + end):
            for plane in range(3):
                prefetch(pool, (plane, ahead))
            ahead += CACHE_LINE
            d = _shifted(pool, at + pitch, across)
            relief = (a * along[0] + b * along[1] + c * along[2] + d * along[3] - NEUTRAL) * vigour
            lower = load(pool, (0, at - 1)) * cover_left + load(pool, (0, at)) * cover_right
            cover = upper + (lower - upper) * down
            tinted = chroma + (load(pool, (2, at + to_tint)) - NEUTRAL) * vigour
            luma_gap = load(underpainting, (LUMA, under + row, col + offset_x)) - luma
            chroma_gap = load(underpainting, (CHROMA, under + row, col + offset_x)) - chroma
            belongs = between(2 - colour_gap(luma_gap, chroma_gap, other_gap) * steepness, 0, 1)
            a, b, c, upper, at = b, c, d, lower, at + pitch
            chroma, other, other_gap = other, chroma, chroma_gap

            share, bare = cover * belongs, load(canvas, (row, UNCOVERED, col))
            _mix(canvas, (row, LUMA, col), luma, share)
            _mix(canvas, (row, CHROMA, col), tinted, share)
            # Past a boundary a stroke leaves no colour, and texture only where there is none yet.
            _mix(canvas, (row, RELIEF, col), relief, cover * max(belongs, bare))
            store(canvas, (row, UNCOVERED, col), bare - bare * cover)
