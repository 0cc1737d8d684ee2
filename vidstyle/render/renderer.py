"""The one way in to every renderer. Nothing is kept between calls, so several styles can draw one frame."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from vidstyle.core.frame import Frame, Planes
from vidstyle.core.kernels import spread_range
from vidstyle.core.resample import resize_fast
from vidstyle.render import drawing, opaque, printing, published, wash
from vidstyle.render.composite import Composite, composite
from vidstyle.render.contours import contours_of
from vidstyle.render.materials import Materials
from vidstyle.render.subject import Subject
from vidstyle.render.surface import Surface, fields_of
from vidstyle.render.underpainting import PAD, underpainting_of
from vidstyle.strokes.stroke import MAX_BOUNDARY_OFFSET
from vidstyle.style.analysis import Analysis

MIN_PAIRS = 16  # of rows, for one thread


@dataclass(frozen=True, slots=True)
class Renderer:
    finish: Callable[[Surface, Materials, int, int, Planes], None]  # writes the pairs of rows from first to end
    drifting: bool = False  # whether it reads the drifts


RENDERERS = {
    "oil": Renderer(opaque.finish),
    "watercolor": Renderer(wash.finish, drifting=True),
    "drawing": Renderer(drawing.finish, drifting=True),
    "print": Renderer(printing.finish),
}


def render(last: Composite | None, subject: Subject, analysis: Analysis, like: Frame) -> tuple[Composite, Frame]:
    """The strokes as drawn, to be the next call's `last`, and the picture. `like` gives only its format and time."""
    layout, technique = subject.layout, analysis.technique
    renderer = Renderer(published.finish) if analysis.recipe.published else RENDERERS[technique.medium]
    underpainting = underpainting_of(subject.draft, subject.insets, layout)
    drawn = composite(last, underpainting, subject.layers, layout, technique.boundary)
    contours, fields = contours_of(subject.draft, layout), fields_of(subject, renderer.drifting)
    surface = Surface(drawn.planes, underpainting[:, MAX_BOUNDARY_OFFSET:], contours, fields)
    materials, painted = Materials.of(analysis, subject.palette, layout.zoom), np.empty_like(drawn.beneath)
    pairs = painted.shape[1] // 2
    spread_range(lambda first, end: renderer.finish(surface, materials, first, end, painted), pairs, MIN_PAIRS)
    luma, chroma = painted[:, :, PAD : PAD + layout.width]
    cb, cr = resize_fast(chroma[::2], like.cb.shape), resize_fast(chroma[1::2], like.cr.shape)
    return drawn, replace(like, y=luma[: layout.height], cb=cb, cr=cr)
