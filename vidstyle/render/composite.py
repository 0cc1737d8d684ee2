"""Lay the strokes over the underpainting, a band of rows at a time so that the canvas stays in cache."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import NEUTRAL, Floats, Planes
from vidstyle.core.kernels import helper, kernel, spread_range
from vidstyle.core.lanes import LANES, load, splat, store
from vidstyle.core.layout import Layout
from vidstyle.render.changes import BAND, Reach, flag_changed, sign
from vidstyle.render.draw import RELIEF, UNCOVERED, Handling, draw
from vidstyle.render.underpainting import CHROMA, LUMA, planes_shape
from vidstyle.strokes.layer import Layer, SpritePixels
from vidstyle.strokes.stroke import MAX_BOUNDARY_OFFSET, Strokes

MAX_LAYERS = 2


@dataclass(frozen=True, slots=True, eq=False)
class Composite:
    """The strokes as drawn, with what it takes to tell where the next frame's differ."""

    planes: Planes  # each stroke's own luma, the chroma, and the luma paint around NEUTRAL
    beneath: Planes  # the underpainting, as it was when each cell was drawn
    signatures: NDArray[np.float64]


def composite(
    last: Composite | None, underpainting: Planes, layers: tuple[Layer, ...], layout: Layout, boundary: float
) -> Composite:
    height, pitch = planes_shape(layout)
    signatures = np.zeros((-(-height // BAND), pitch // LANES))
    reaches = [sign(layer.strokes, *layout.scale, signatures) for layer in layers]
    due = signatures != last.signatures if last else np.ones(signatures.shape, np.bool_)
    if last and not due.all():
        planes, beneath = last.planes.copy(), last.beneath.copy()
    else:
        planes, beneath = np.empty((3, height, pitch), np.uint8), np.empty((2, height, pitch), np.uint8)
    # Always as many, so that one compiled kernel serves any number of layers.
    drawn = [(layer.strokes, reach, layer.pool.pixels) for layer, reach in zip(layers, reaches, strict=True)]
    drawn += [(layers[0].strokes[:0], reaches[0][:0], layers[0].pool.pixels)] * (MAX_LAYERS - len(drawn))
    handling = Handling(*layout.scale, float(boundary))
    spread_range(
        lambda first, end: _composite(first, end, due, underpainting[:2], tuple(drawn), handling, planes, beneath),
        len(due),
    )
    return Composite(planes, beneath, signatures)


@kernel
def _composite(
    first: int,
    end: int,
    due: NDArray[np.bool_],
    underpainting: Planes,
    layers: tuple[tuple[Strokes, Reach, SpritePixels], ...],
    handling: Handling,
    planes: Planes,
    beneath: Planes,
) -> None:
    _, height, pitch = planes.shape
    whole = np.empty((BAND, 4, pitch), np.float32)
    for band in range(first, end):
        top = band * BAND
        canvas = whole[: height - top]
        flag_changed(underpainting, beneath, top, due[band])
        _prime(canvas, due[band], underpainting, top, beneath)
        for strokes, reach, pool in layers:
            draw(canvas, due[band], underpainting, band, strokes, reach, pool, handling)
        _keep(canvas, due[band], top, planes)


@helper
def _prime(canvas: Floats, due: NDArray[np.bool_], underpainting: Planes, top: int, beneath: Planes) -> None:
    for row in range(len(canvas)):
        for col in range(0, canvas.shape[2], LANES):
            if due[col // LANES]:
                for channel in LUMA, CHROMA:
                    level = load(underpainting, (channel, MAX_BOUNDARY_OFFSET + top + row, col))
                    store(canvas, (row, channel, col), level)
                    store(beneath, (channel, top + row, col), level)
                store(canvas, (row, RELIEF, col), splat(0))
                store(canvas, (row, UNCOVERED, col), splat(1))


@helper
def _keep(canvas: Floats, due: NDArray[np.bool_], top: int, planes: Planes) -> None:
    for row in range(len(canvas)):
        for col in range(0, canvas.shape[2], LANES):
            if due[col // LANES]:
                for channel in LUMA, CHROMA:
                    store(planes, (channel, top + row, col), load(canvas, (row, channel, col)))
                store(planes, (RELIEF, top + row, col), load(canvas, (row, RELIEF, col)) + NEUTRAL)
