"""A stroke's pixels, drawn once from the template at the frame's scale and only shifted after that."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import NEUTRAL, Floats, Plane
from vidstyle.core.kernels import helper, kernel, spread_range
from vidstyle.core.lanes import LANES, RAMP, between, floor, gather_pairs, load, sample_lanes, store, total
from vidstyle.core.layout import Layout
from vidstyle.strokes.layer import Layer, Pool, SpritePixels, make_room, set_span, span
from vidstyle.strokes.stroke import MAX_BOUNDARY_OFFSET, UNDRAWN, Stroke, Strokes, only
from vidstyle.style.analysis import Analysis
from vidstyle.style.cells import FAINT, OUTLINE, REACH, TURNS

WANDER, IMPASTO = 0.4, 0.25
CRISPNESS = 1.9
BATCH = 256  # strokes
SHADING_LIMIT = 18.0  # levels of the draft's slope that a carried stroke keeps; more would be another object


def prepare(new: Strokes, analysis: Analysis, layout: Layout) -> None:
    """Size the sprites of new strokes, and settle how each one behaves."""
    sides = (np.arange(4) * (TURNS // 4) - new["turn"][:, None]) % TURNS
    reach = (analysis.cells.extents[new["cell"][:, None], sides] + 0.4) * (new["size"][:, None] * layout.zoom)
    right, below, left, above = np.rint(reach).astype(np.int32).T
    # The blank border is what lets a sprite be shifted by part of a pixel.
    new["left"], new["width"] = -left - 1, (left + right + 3 + LANES - 1) // LANES * LANES
    new["top"], new["height"] = -above - 2, above + below + 5
    new["sprite"] = UNDRAWN
    if analysis.recipe.carried:
        wetness = analysis.medium.wetness
        new["gain"] *= _density(new["colour"][:, 0], wetness)
        new["boundary_offset"] = np.clip(
            np.rint(_lean(new, wetness) * layout.zoom), -MAX_BOUNDARY_OFFSET, MAX_BOUNDARY_OFFSET
        )


def rasterise(strokes: Strokes, pool: Pool, draft: Plane, edges: Plane, analysis: Analysis, layout: Layout) -> Layer:
    """Draw the sprites that are missing. Their relief is the paint, plus the `edges` and shading of the `draft`."""
    cells, medium, texture = analysis.cells, analysis.medium, analysis.texture(layout.zoom)
    undrawn = strokes["sprite"] == UNDRAWN
    pool = make_room(strokes, pool)
    scales = layout.zoom, texture.shape[1] / cells.labels.shape[1], *layout.scale
    handling = medium.wetness, 255.0, 0.0, 0.0
    if analysis.recipe.carried:
        impasto = IMPASTO * (1 - medium.wetness) * medium.amplitude
        handling = medium.wetness, SHADING_LIMIT, WANDER / medium.amplitude, impasto
    born = only(strokes, undrawn)
    spread_range(
        lambda first, end: _rasterise(
            born[first:end],
            pool.pixels,
            cells.shapes,
            cells.centres,
            analysis.accents,
            texture,
            analysis.tints,
            draft,
            edges,
            scales,
            handling,
        ),
        len(born),
        BATCH,
    )
    return Layer(strokes, pool)


def _density(luma: Floats, wetness: float) -> Floats:
    """How strongly marks show on a tone: less where paint lies dark, or thick and white."""
    levels = 20, 100, 170, 225
    densities = 0.85 - 0.05 * wetness, 1, 1, 0.95 + 0.05 * wetness
    return np.interp(luma, levels, densities).astype(np.float32)


def _lean(strokes: Strokes, wetness: float) -> Floats:
    """In dots. No hand rules a contour: a wash's edge meanders, and each dry stroke overshoots in its own way."""
    x, y = strokes["x"], strokes["y"]
    meander = np.stack([np.sin(0.21 * y + 2 * np.sin(0.07 * x)), np.sin(0.19 * x + 2 * np.sin(0.08 * y))], axis=1)
    own = np.stack([strokes["cell"] % 5, strokes["cell"] // 5 % 5], axis=1) - 2
    return 2.0 * meander + own * (1.4 - 1.1 * wetness)


@kernel
def _rasterise(
    strokes: Strokes,
    pool: SpritePixels,
    shapes: Plane,
    centres: NDArray[np.int32],
    accents: Floats,
    texture: Plane,
    tints: Plane,
    draft: Plane,
    edges: Plane,
    scales: tuple[float, float, float, float],
    handling: tuple[float, float, float, float],
) -> None:
    zoom, texture_zoom, scale_x, scale_y = scales
    wetness, shading_limit, wander, impasto = handling
    for index in range(len(strokes)):
        stroke = strokes[index]
        shape, size = shapes[stroke.cell], 1 / stroke.size
        cos, sin = np.cos(stroke.turn * (2 * np.pi / TURNS)) / zoom, np.sin(stroke.turn * (2 * np.pi / TURNS)) / zoom
        _outline(stroke, shape, cos * size, sin * size, CRISPNESS * min(zoom * stroke.size, 2.0), pool)
        centre_x, centre_y = centres[stroke.cell, 0] + 0.5, centres[stroke.cell, 1] + 0.5
        slant = stroke.width + 1
        accent, gain = accents[stroke.cell], stroke.gain
        for col in range(0, stroke.width, LANES):
            first, end = span(pool, stroke.sprite + col)
            dx = load(RAMP, 0) + (col + stroke.left)
            for row in range(max(first - 2, 1), end + 2):
                dy, at = stroke.top + row, stroke.sprite + row * stroke.width + col
                u, v = dx * cos + dy * sin, dy * cos - dx * sin
                paint = (
                    sample_lanes(texture, (u + centre_x) * texture_zoom - 0.5, (v + centre_y) * texture_zoom - 0.5)
                    - NEUTRAL
                )
                # A wash's border wanders with the paint.
                wobble = between(paint * wander, -0.6, 0.6)
                x, y = dx * (1 / scale_x) + stroke.x + wobble, wobble + (dy / scale_y + stroke.y)
                relief = sample_lanes(edges, x, y) + (paint + accent[0]) * gain
                if wetness:
                    shading = sample_lanes(draft, x, y) - stroke.colour[0]
                    kept = between(3 * shading_limit - abs(shading), 0, shading_limit)
                    relief += max(min(shading, kept), 0 - kept) * wetness
                if impasto and 1 < row < stroke.height - 2:
                    # Thick paint is lit along the side that faces up and left.
                    relief += (load(pool, (0, at + slant)) - load(pool, (0, at - slant))) * (impasto * gain / 160)
                dot_x = between(floor(u + centre_x), 0, tints.shape[1] // 2 - 2)
                cb, cr = gather_pairs(tints, between(floor(v + centre_y), 0, len(tints) - 1), dot_x * 2)
                store(pool, (1, at), relief)
                tint = cr + (accent[2] - NEUTRAL) if row & 1 else cb + (accent[1] - NEUTRAL)
                store(pool, (2, at), tint * gain + NEUTRAL)


@helper
def _outline(stroke: Stroke, shape: Plane, cos: float, sin: float, crispness: float, pool: SpritePixels) -> None:
    """Write a sprite's coverage, and which rows of each strip have any."""
    for row in range(2, stroke.height - 2):
        dy = stroke.top + row
        for col in range(0, stroke.width, LANES):
            across = load(RAMP, 0) + col
            dx = across + stroke.left
            level = sample_lanes(shape, dx * cos + (dy * sin + REACH), (dy * cos + REACH) - dx * sin)
            inside = between(min(across, stroke.width - 1 - across), 0, 1)
            coverage = min((level - OUTLINE) * crispness + NEUTRAL, (level - FAINT) * 8)
            store(pool, (0, stroke.sprite + row * stroke.width + col), coverage * inside)
    for col in range(0, stroke.width, LANES):
        first, end = stroke.height, 0
        for row in range(2, stroke.height - 2):
            at = stroke.sprite + row * stroke.width + col
            # Shifting a sprite draws on the columns beside a strip too.
            if total(load(pool, (0, at - 3)) + load(pool, (0, at + 3))) > 0:
                first, end = min(first, row), row + 1
        set_span(pool, stroke.sprite + col, first, end)
