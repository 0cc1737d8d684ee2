"""The ground: the softened picture at the frame's size, which stops strokes and shows where none belongs."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.direction import coherence, structure
from vidstyle.core.frame import NEUTRAL, Plane
from vidstyle.core.kernels import kernel
from vidstyle.core.lanes import LANES
from vidstyle.core.layout import Layout, Sheet
from vidstyle.core.resample import blur, halve, resize_fast
from vidstyle.strokes.stroke import MAX_BOUNDARY_OFFSET

# (n, even height, padded width). Chroma is one plane, with Cb on its even rows and Cr on its odd ones.
Planes = NDArray[np.uint8]

PAD = 2 * LANES  # spare columns on each side of a row
CLUTTER = 3.0  # how far edges that run every way hold back a drawn line
LUMA, CHROMA = range(2)


def planes_shape(layout: Layout) -> tuple[int, int]:
    return layout.height + layout.height % 2, -(-layout.width // LANES) * LANES + 2 * PAD


def ground_of(sheet: Sheet, luma: Plane, layout: Layout, slack: int) -> Planes:
    """The enlarged `sheet`, brought to within `slack` levels of the frame's own `luma`."""
    height, pitch = planes_shape(layout)
    ground = np.empty((2, height + 2 * MAX_BOUNDARY_OFFSET, pitch), np.uint8)
    inner = ground[:, MAX_BOUNDARY_OFFSET:-MAX_BOUNDARY_OFFSET, PAD : PAD + layout.width]
    _enlarge(sheet, (inner[LUMA, : layout.height], inner[CHROMA, ::2], inner[CHROMA, 1::2]), layout)
    _complete(ground, np.require(luma, requirements=["C", "W"]), slack)
    return ground


@kernel
def _complete(ground: Planes, luma: Plane, slack: int) -> None:
    """Keep the crisp detail, and repeat the border into the spare rows and columns."""
    height, width = luma.shape
    for row in range(height):
        soft, crisp = ground[LUMA, MAX_BOUNDARY_OFFSET + row, PAD:], luma[row]
        for col in range(width):
            soft[col] = min(max(np.int16(soft[col]), np.int16(crisp[col] - slack)), np.int16(crisp[col] + slack))
    for plane in range(2):
        for row in range(ground.shape[1]):
            inside = min(max(row - MAX_BOUNDARY_OFFSET, 0), height - 1)
            if plane == CHROMA:
                inside += row % 2 - inside % 2
            line, source = ground[plane, row], ground[plane, MAX_BOUNDARY_OFFSET + inside]
            if row != MAX_BOUNDARY_OFFSET + inside:
                for col in range(len(line)):
                    line[col] = source[col]
            line[:PAD], line[PAD + width :] = line[PAD], line[PAD + width - 1]


def contours_of(luma: Plane, layout: Layout) -> Planes:
    """How firm a contour the sheet's `luma` has, and its Laplacian around NEUTRAL, which changes sign on the line."""
    smooth = cv2.GaussianBlur(luma.astype(np.float32), (9, 9), 1.7)
    slope = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1))
    # In foliage or fur there are edges on all sides, and none of them is an outline.
    tensor = blur(structure(halve(smooth)), 3)
    clutter = resize_fast(np.sqrt(np.maximum(tensor[..., 2] * (1 - coherence(tensor)), 0)), luma.shape)
    steep = cv2.addWeighted(slope, 1.15, clutter, -CLUTTER, 0, dtype=cv2.CV_8U)
    # The line leans to the dark side, so that small dark shapes do not swell.
    bend = cv2.addWeighted(cv2.Laplacian(smooth, -1), 20, slope, -0.2, NEUTRAL, dtype=cv2.CV_8U)
    contours = np.zeros((2, *planes_shape(layout)), np.uint8)
    _enlarge((steep, bend), contours[:, : layout.height, PAD : PAD + layout.width], layout)
    return contours


def _enlarge(planes: Iterable[NDArray], targets: Iterable[Plane], layout: Layout) -> None:
    """Stretch the part of each sheet-sized plane that shows the frame over its target."""
    for plane, target in zip(planes, targets, strict=True):
        cv2.resize(plane[layout.inside], target.shape[::-1], target)
