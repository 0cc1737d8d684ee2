"""A stroke's pixels, drawn once from the template at the frame's scale and only shifted after that."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import NEUTRAL, Plane
from vidstyle.core.kernels import helper, kernel, spread_range
from vidstyle.core.lanes import LANES, RAMP, between, floor, gather_pairs, load, sample_lanes, store, total
from vidstyle.core.layout import Layout
from vidstyle.strokes.layer import Layer, Pool, SpritePixels, make_room, set_span, span
from vidstyle.strokes.stroke import MAX_BOUNDARY_OFFSET, UNDRAWN, Stroke, Strokes, only
from vidstyle.style.analysis import Analysis
from vidstyle.style.cells import FAINT, OUTLINE, REACH, TURNS

BATCH = 256  # strokes
OVERSHOOT = 0.06  # of a stroke's width: the spread of where it takes a boundary to be


class Scales(NamedTuple):
    zoom: float  # frame pixels for each of the template's dots
    texture: float  # its pixels for each of them
    x: float  # frame pixels for each pixel of half size
    y: float
    crispness: float  # levels of coverage for each level of a cell's blurred mask


def measure(new: Strokes, size: float, analysis: Analysis, layout: Layout) -> None:
    """Size the sprites of new strokes."""
    sides = (np.arange(4) * (TURNS // 4) - new["turn"][:, None]) % TURNS
    reach = (analysis.cells.extents[new["cell"][:, None], sides] + 0.4) * (2 * size * layout.zoom)
    right, below, left, above = np.rint(reach).astype(np.int32).T
    # The blank border is what lets a sprite be shifted by part of a pixel.
    new["left"], new["width"] = -left - 1, (left + right + 3 + LANES - 1) // LANES * LANES
    new["top"], new["height"] = -above - 2, above + below + 5
    new["sprite"] = UNDRAWN
    offsets = new["drifts"][:, :2] * (OVERSHOOT * min(analysis.technique.width, 20) * size * layout.zoom)
    new["boundary_offset"] = np.clip(np.rint(offsets), -MAX_BOUNDARY_OFFSET, MAX_BOUNDARY_OFFSET)


def rasterise(strokes: Strokes, pool: Pool, edges: Plane, size: float, analysis: Analysis, layout: Layout) -> Layer:
    """Draw the sprites that are missing. Their relief is the paint, plus the `edges`: quarter size, around NEUTRAL."""
    cells, texture, tints = analysis.cells, analysis.texture(layout.zoom * size), analysis.tints
    undrawn = strokes["sprite"] == UNDRAWN
    pool = make_room(strokes, pool)
    crispness = analysis.technique.crispness * min(layout.zoom * size, 2.0)
    scales = Scales(layout.zoom * size, texture.shape[1] / analysis.paint.shape[1], *layout.scale, crispness)
    born = only(strokes, undrawn)

    def draw(first: int, end: int) -> None:
        _rasterise(born[first:end], pool.pixels, cells.shapes, cells.centres, texture, tints, edges, scales)

    spread_range(draw, len(born), BATCH)
    return Layer(strokes, pool)


@kernel
def _rasterise(
    strokes: Strokes,
    pool: SpritePixels,
    shapes: Plane,
    centres: NDArray[np.int32],
    texture: Plane,
    tints: Plane,
    edges: Plane,
    scales: Scales,
) -> None:
    for index in range(len(strokes)):
        stroke = strokes[index]
        angle = stroke.turn * (2 * np.pi / TURNS)
        cos, sin = np.cos(angle) / scales.zoom, np.sin(angle) / scales.zoom
        _outline(stroke, shapes[stroke.cell], cos / 2, sin / 2, scales.crispness, pool)
        centre_x, centre_y = 2 * centres[stroke.cell, 0] + 1, 2 * centres[stroke.cell, 1] + 1
        for col in range(0, stroke.width, LANES):
            first, end = span(pool, stroke.sprite + col)
            dx = load(RAMP, 0) + (col + stroke.left)
            edge_x = (dx * (1 / scales.x) + (stroke.x - 0.5)) * 0.5
            for row in range(max(first - 2, 1), end + 2):
                dy, at = stroke.top + row, stroke.sprite + row * stroke.width + col
                u, v = dx * cos + (dy * sin + centre_x), (dy * cos + centre_y) - dx * sin
                paint = sample_lanes(texture, u * scales.texture - 0.5, v * scales.texture - 0.5) - NEUTRAL
                edge_y = dx * 0 + (dy / scales.y + stroke.y - 0.5) * 0.5
                store(pool, (1, at), sample_lanes(edges, edge_x, edge_y) + paint * stroke.gain[0])
                dot_x, dot_y = between(floor(u), 0, tints.shape[1] // 2 - 2), between(floor(v), 0, len(tints) - 1)
                cb, cr = gather_pairs(tints, dot_y, dot_x * 2)
                store(pool, (2, at), ((cr if row & 1 else cb) - NEUTRAL) * stroke.gain[1] + NEUTRAL)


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
