"""The strokes on the canvas: where each one is, which cell of the template it is, and its colour."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vidstyle.core.lanes import LANES
from vidstyle.core.layout import TILE, Tiles

Stroke = Any  # one record of STROKE; kernels reach its fields as attributes
Strokes = NDArray[Stroke]  # in the order they are drawn
UNDRAWN = -1  # in place of a sprite
MAX_BOUNDARY_OFFSET = 16  # frame pixels that a stroke may look aside; the ground has as many spare rows above and below

STROKE = np.dtype(
    [
        ("x", "f4"),  # on the sheet
        ("y", "f4"),
        ("cell", "i4"),
        ("turn", "i4"),
        ("size", "f4"),  # against the cell's own
        ("gain", "f4"),  # of its texture
        ("colour", "f4", 3),
        ("wanted", "f4", 3),  # the draft's colour, when it was last drafted
        ("offset", "f4", 3),  # the draft minus the source here, so that the colour can follow the light
        ("boundary_offset", "i4", 2),  # frame pixels by which it misplaces the boundaries that stop it
        ("seen", "u1", LANES),  # the source around it when the stroke was last drafted
        ("opacity", "f4"),
        ("attenuation", "f4"),  # share of its texture that is held back, where the motion tears the paint
        ("wear", "f4"),  # how far it has slipped against its neighbours since it was drafted
        ("twist", "f4"),  # how far the surface beneath has turned since
        ("hidden", "i4"),  # surveys in a row that did not find it
        ("leaving", "i4"),
        ("sprite", "i8"),  # where its pixels start in the layer's pool
        ("left", "i4"),  # the sprite's box around the stroke's place, in frame pixels
        ("top", "i4"),
        ("width", "i4"),
        ("height", "i4"),
    ],
    align=True,
)
_OPAQUE = np.dtype((np.void, STROKE.itemsize))  # numpy copies records field by field, and plain bytes at once


def new_strokes(
    x: ArrayLike, y: ArrayLike, cell: NDArray, turn: ArrayLike, size: ArrayLike, gain: ArrayLike
) -> Strokes:
    strokes = np.zeros(len(cell), STROKE)
    for name, value in {"x": x, "y": y, "cell": cell, "turn": turn, "size": size, "gain": gain, "opacity": 1}.items():
        strokes[name] = value
    return strokes


def joined(*parts: Strokes) -> Strokes:
    """A copy of the parts, one after another."""
    return np.concatenate([part.view(_OPAQUE) for part in parts]).view(STROKE)


def with_copies(strokes: Strokes, chosen: NDArray[np.bool_]) -> tuple[Strokes, NDArray[np.intp]]:
    """The strokes with a copy just above each chosen one, and where the copies are."""
    copies = np.flatnonzero(chosen)
    return strokes.view(_OPAQUE).repeat(1 + chosen).view(STROKE), copies + np.arange(1, len(copies) + 1)


def within(strokes: Strokes, tiles: Tiles) -> NDArray[np.bool_]:
    return tiles[strokes["y"].astype(np.intp) // TILE, strokes["x"].astype(np.intp) // TILE]


def only(strokes: Strokes, kept: NDArray[np.bool_]) -> Strokes:
    return strokes.view(_OPAQUE).compress(kept).view(STROKE)
