"""The method as published: the draft, plus the paint and the edge, in luminance alone."""

from vidstyle.core.frame import BLACK, WHITE, Planes
from vidstyle.core.kernels import kernel
from vidstyle.core.lanes import LANES, between, store
from vidstyle.render.materials import Materials
from vidstyle.render.surface import Surface, drafted_at, paint_at
from vidstyle.render.underpainting import CHROMA, LUMA, PAD


@kernel
def finish(surface: Surface, materials: Materials, first: int, end: int, painted: Planes) -> None:
    for row in range(2 * first, 2 * end):
        for col in range(PAD, painted.shape[2] - PAD, LANES):
            luma = drafted_at(surface, LUMA, row, col) + paint_at(surface, row, col)
            store(painted, (LUMA, row, col), between(luma, BLACK, WHITE))
            store(painted, (CHROMA, row, col), drafted_at(surface, CHROMA, row, col))
