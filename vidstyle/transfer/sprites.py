"""A stroke's pixels, drawn once from the template at the frame's scale and only shifted after that."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from vidstyle.components.sheet import TILE, Layout
from vidstyle.frame import NEUTRAL, Floats, Plane
from vidstyle.kernels import kernel
from vidstyle.lanes import LANES, RAMP, between, load, sample_lanes, store
from vidstyle.transfer.cells import OUTLINE, REACH, TURNS
from vidstyle.transfer.strokes import STROKE, Strokes, joined
from vidstyle.transfer.style import Analysis

Pool = NDArray[np.uint8]  # (2, n): every sprite's coverage, and its relief around NEUTRAL
MOST_LEAN = 16  # frame pixels; rows are padded by as much
FRINGE = 1.6  # dots that a blurred cell reaches past its own
SHADING_LIMIT = 18.0  # levels of the draft's slope that a carried stroke keeps; more would be another object


@dataclass(frozen=True, slots=True, eq=False)
class Layer:
    strokes: Strokes = field(default_factory=lambda: np.zeros(0, STROKE))
    pool: Pool = field(default_factory=lambda: np.zeros((2, 0), np.uint8))


def lay(
    layer: Layer, new: Strokes, on_top: bool, draft: Plane, edges: Plane, analysis: Analysis, layout: Layout
) -> Layer:
    """The layer with `new` strokes added. Their relief is the paint, plus the `edges` and shading of the `draft`."""
    if not len(new):
        return layer
    cells, medium = analysis.cells, analysis.medium
    sides = (np.arange(4) * (TURNS // 4) - new["turn"][:, None]) % TURNS
    reach = (cells.extents[new["cell"][:, None], sides] + FRINGE) * (new["size"][:, None] * layout.zoom)
    right, below, left, above = np.rint(reach).astype(np.int32).T
    # The blank border is what lets a sprite be shifted by part of a pixel.
    new["left"], new["width"] = -left - 1, (left + right + 3 + LANES - 1) // LANES * LANES
    new["top"], new["height"] = -above - 2, above + below + 5
    new["sprite"] = -1
    if analysis.recipe.carried:
        new["gain"] *= _density(new["colour"][:, 0], medium.wetness)
        new["lean"] = np.clip(np.rint(_lean(new, medium.wetness) * layout.zoom), -MOST_LEAN, MOST_LEAN)
    new["tint"] = analysis.tints[new["cell"]] * new["gain"][:, None]

    strokes = joined(layer.strokes, new) if on_top else joined(new, layer.strokes)
    pool = np.empty((2, int((strokes["width"] * strokes["height"]).sum(dtype=np.int64)) + 2 * LANES), np.uint8)
    _repack(layer.pool, strokes, pool)
    texture = analysis.texture(layout.zoom)
    shading = (
        (medium.wetness, SHADING_LIMIT, 0.4 / medium.amplitude, 0.25 * (1 - medium.wetness) * medium.amplitude)
        if analysis.recipe.carried
        else (1.0, 255.0, 0.0, 0.0)
    )
    born = strokes[-len(new) :] if on_top else strokes[: len(new)]
    scales = layout.zoom, texture.shape[1] / cells.labels.shape[1], *layout.scale
    _rasterise(born, pool, cells.shapes, cells.centres, texture, draft, edges, scales, *shading)
    return Layer(strokes, pool)


def _density(luma: Floats, wetness: float) -> Floats:
    """How strongly marks show on a tone: less where paint lies dark, and hardly at all on a wash's bare paper."""
    levels = 20, 100, 170, 225
    return (np.interp(luma, levels, (0.8, 1, 1, 0.9)) - wetness * np.interp(luma, levels, (0.2, 0.05, 0, 0.15))).astype(
        np.float32
    )


def _lean(strokes: Strokes, wetness: float) -> Floats:
    """In dots. No hand rules a contour: a wash's edge meanders, and each dry stroke overshoots in its own way."""
    x, y = strokes["x"], strokes["y"]
    meander = np.stack([np.sin(0.21 * y + 2 * np.sin(0.07 * x)), np.sin(0.19 * x + 2 * np.sin(0.08 * y))], axis=1)
    own = np.stack([strokes["cell"] % 5, strokes["cell"] // 5 % 5], axis=1) - 2
    return 1.8 * meander + own * (1.1 - 0.8 * wetness)


@kernel
def _repack(old: Pool, strokes: Strokes, pool: Pool) -> None:
    """Move the sprites that exist into `pool`, and make room for those that do not."""
    at = LANES
    for index in range(len(strokes)):
        stroke = strokes[index]
        length = stroke.width * stroke.height
        if stroke.sprite >= 0:
            for plane in range(2):
                for offset in range(0, length, LANES):
                    store(pool, (plane, at + offset), load(old, (plane, stroke.sprite + offset)))
        stroke.sprite = at
        at += length


@kernel
def _rasterise(
    strokes: Strokes,
    pool: Pool,
    shapes: Plane,
    centres: NDArray[np.int32],
    texture: Plane,
    draft: Plane,
    edges: Plane,
    scales: tuple[float, float, float, float],
    wetness: float,
    shading_limit: float,
    wander: float,
    impasto: float,
) -> None:
    zoom, texture_zoom, scale_x, scale_y = scales
    for index in range(len(strokes)):
        stroke = strokes[index]
        shape = shapes[stroke.cell]
        angle = stroke.turn * (2 * np.pi / TURNS)
        cos, sin = np.cos(angle) / zoom, np.sin(angle) / zoom
        centre_x = (centres[stroke.cell, 0] + 0.5) * texture_zoom - 0.5
        centre_y = (centres[stroke.cell, 1] + 0.5) * texture_zoom - 0.5
        light_u, light_v = (cos + sin) * zoom * 0.5, (cos - sin) * zoom * 0.5
        crispness = 3.5 * min(zoom * stroke.size, 2.0)
        for row in range(stroke.height):
            dy = stroke.top + row
            for col in range(0, stroke.width, LANES):
                across = load(RAMP, 0) + col
                dx = across + stroke.left
                u, v = dx * cos + dy * sin, dy * cos - dx * sin
                level = sample_lanes(shape, u * (1 / stroke.size) + REACH, v * (1 / stroke.size) + REACH)
                # Thick paint is lit along the side that faces up and left.
                further = sample_lanes(
                    shape, u * (1 / stroke.size) + (REACH + light_u), v * (1 / stroke.size) + (REACH + light_v)
                )
                ridge = (further - level) * (impasto / 40)
                inside = between(min(across, stroke.width - 1 - across), 0, 1 if 2 <= row < stroke.height - 2 else 0)
                coverage = min((level - OUTLINE) * crispness + NEUTRAL, level * 8) * inside
                paint = sample_lanes(texture, u * texture_zoom + centre_x, v * texture_zoom + centre_y) - NEUTRAL
                # A wash's border wanders with the paint.
                wobble = between(paint * wander, -0.6, 0.6)
                x, y = dx * (1 / scale_x) + stroke.x + wobble, wobble + (dy / scale_y + stroke.y)
                shading = sample_lanes(draft, x, y) - stroke.colour[0]
                kept = between(3 * shading_limit - abs(shading), 0, shading_limit)
                shading = max(min(shading, kept), 0 - kept)
                at = stroke.sprite + row * stroke.width + col
                store(pool, (0, at), coverage)
                store(pool, (1, at), (paint + ridge) * stroke.gain + shading * wetness + sample_lanes(edges, x, y))


def survey(layer: Layer, layout: Layout) -> tuple[NDArray[np.int32], Floats]:
    """Which stroke shows at each grid pixel, or -1, and its relief there. Strokes that are leaving do not count."""
    shape = tuple(tiles * TILE // 2 for tiles in layout.tiles)
    showing, relief = np.full(shape, -1, np.int32), np.zeros(shape, np.float32)
    _survey(layer.strokes, layer.pool, *layout.scale, showing, relief)
    return showing, relief


@kernel
def _survey(
    strokes: Strokes, pool: Pool, scale_x: float, scale_y: float, showing: NDArray[np.int32], relief: Floats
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
