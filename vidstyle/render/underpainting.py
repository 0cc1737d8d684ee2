"""The underpainting: the draft at the frame's size, which stops strokes and shows where none belongs."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from vidstyle.core.frame import Floats, Planes
from vidstyle.core.kernels import kernel
from vidstyle.core.lanes import LANES
from vidstyle.core.layout import Layout
from vidstyle.core.resample import as_levels
from vidstyle.strokes.stroke import MAX_BOUNDARY_OFFSET

# The planes of this package are (n, even height, padded width).
PAD = 2 * LANES  # spare columns on each side of a row
LUMA, CHROMA = range(2)  # chroma is one plane, with Cb on its even rows and Cr on its odd ones
CLARITY = 2


@dataclass(frozen=True, slots=True, eq=False)
class Inset:
    """A part of the frame that is drafted at full size: a face."""

    top: int
    left: int
    detail: Floats  # levels that are added to the draft's luma
    clarity: Floats  # 0 to 1: how far the marks give way to it


def planes_shape(layout: Layout) -> tuple[int, int]:
    return layout.height + layout.height % 2, -(-layout.width // LANES) * LANES + 2 * PAD


def underpainting_of(draft: Planes, insets: Iterable[Inset], layout: Layout) -> Planes:
    """Luma, chroma and clarity, with MAX_BOUNDARY_OFFSET spare rows above and below."""
    height, pitch = planes_shape(layout)
    planes = np.empty((3, height + 2 * MAX_BOUNDARY_OFFSET, pitch), np.uint8)
    planes[CLARITY] = 0
    inner = planes[:, MAX_BOUNDARY_OFFSET:-MAX_BOUNDARY_OFFSET, PAD : PAD + layout.width]
    for plane, target in zip(
        draft, (inner[LUMA, : layout.height], inner[CHROMA, ::2], inner[CHROMA, 1::2]), strict=True
    ):
        cv2.resize(plane, target.shape[::-1], target)
    for inset in insets:
        luma, _, clarity = inner[:, inset.top :, inset.left :][:, : len(inset.detail), : inset.detail.shape[1]]
        cv2.add(luma, inset.detail, luma, dtype=cv2.CV_8U)
        cv2.max(clarity, as_levels(inset.clarity), clarity)
    _repeat_border(planes, layout.height, layout.width)
    return planes


@kernel
def _repeat_border(planes: Planes, height: int, width: int) -> None:
    for plane in LUMA, CHROMA:
        for row in range(planes.shape[1]):
            inside = min(max(row - MAX_BOUNDARY_OFFSET, 0), height - 1)
            if plane == CHROMA:
                inside += row % 2 - inside % 2
            line, source = planes[plane, row], planes[plane, MAX_BOUNDARY_OFFSET + inside]
            if row != MAX_BOUNDARY_OFFSET + inside:
                for col in range(len(line)):
                    line[col] = source[col]
            line[:PAD], line[PAD + width :] = line[PAD], line[PAD + width - 1]
