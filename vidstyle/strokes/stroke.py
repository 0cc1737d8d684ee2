"""The strokes on the canvas: where each one is, which cell of the template it is, and its colour."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.lanes import LANES

Stroke = Any  # one record of STROKE; kernels reach its fields as attributes
Strokes = NDArray[Stroke]  # in the order they are drawn
UNDRAWN = -1  # in place of a sprite
MAX_BOUNDARY_OFFSET = 16  # frame pixels that a stroke may look aside; the ground has as many spare rows above and below

DRIFTS = 4

STROKE = np.dtype(
    [
        ("x", "f4"),  # at half size
        ("y", "f4"),
        ("cell", "i4"),
        ("turn", "i4"),
        ("gain", "f4", 2),  # of its texture, in luma and in chroma
        ("colour", "f4", 3),  # the draft's, at its centre
        ("matched", "f4", 3),  # the colour that it was chosen for
        ("drifts", "f4", DRIFTS),  # random numbers, for what varies slowly over a wash
        ("boundary_offset", "i4", 2),  # frame pixels by which it misplaces the boundaries that stop it
        ("seen", "u1", LANES),  # the source around it when it was laid
        ("opacity", "f4"),
        ("presence", "f4"),  # 0 to 1: its say in the drifts, which comes and goes slowly
        ("attenuation", "f4"),  # share of its texture that is held back: when new, and where the motion tears it
        ("twist", "f4"),  # how far the surface beneath has turned
        ("hidden", "i4"),  # searches in a row that did not find it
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


def joined(*parts: Strokes) -> Strokes:
    """A copy of the parts, one after another."""
    return np.concatenate([part.view(_OPAQUE) for part in parts]).view(STROKE)


def only(strokes: Strokes, kept: NDArray[np.bool_]) -> Strokes:
    return strokes.view(_OPAQUE).compress(kept).view(STROKE)


def at(plane: NDArray, strokes: Strokes) -> NDArray:
    """What a map of quarter size holds under each stroke."""
    rows, cols = (
        np.clip(strokes[axis] // 2, 0, side - 1).astype(np.intp) for axis, side in zip("yx", plane.shape, strict=False)
    )
    return plane[rows, cols]
