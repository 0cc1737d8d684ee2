"""Draw the strokes over the frame, a band of rows at a time so that the canvas stays in cache."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import BLACK, NEUTRAL, WHITE, Floats, Frame, Plane
from vidstyle.core.kernels import helper, kernel, spread_range
from vidstyle.core.lanes import LANES, between, load, splat, store
from vidstyle.core.layout import Layout, Sheet
from vidstyle.core.resample import resize_fast
from vidstyle.render.changes import BAND, Reach, flag_changed_ground, sign
from vidstyle.render.draw import RELIEF, UNCOVERED, draw
from vidstyle.render.renderer import Subject
from vidstyle.render.underpainting import CHROMA, LUMA, PAD, Planes, contours_of, ground_of, planes_shape
from vidstyle.strokes.layer import Layer, SpritePixels
from vidstyle.strokes.stroke import MAX_BOUNDARY_OFFSET, Strokes
from vidstyle.style.analysis import Analysis

BOUNDARY = 48.0  # levels: paint stops where the picture is this far from the stroke's colour
CRISP = 20  # levels: finer detail than the sheet holds is kept by as much as it exceeds this
INK = 40.0  # the luma of a drawn line
FAINTEST_LINE = 0.08  # of a medium's line; any less could not be seen, and is not worth finding
MAX_HEADROOM = 16.0  # levels


@dataclass(frozen=True, slots=True, eq=False)
class Rendering:
    """The last stylized frame, with what it takes to tell where the next one differs."""

    planes: Planes  # luma, chroma, and the texture alone around NEUTRAL
    beneath: Planes  # the ground, as it was when each cell was drawn
    signatures: NDArray[np.float64]
    layout: Layout

    @property
    def relief(self) -> Plane:
        return self.planes[RELIEF, : self.layout.height, PAD : PAD + self.layout.width]

    def like(self, frame: Frame) -> Frame:
        luma, chroma = self.planes[:2, :, PAD : PAD + self.layout.width]
        cb, cr = resize_fast(chroma[::2], frame.cb.shape), resize_fast(chroma[1::2], frame.cr.shape)
        return Frame(luma[: self.layout.height].copy(), cb, cr, frame.alpha, frame.time)


def render(
    last: Rendering | None,
    luma: Plane,
    sheet: Sheet,
    layers: tuple[Layer, ...],
    layout: Layout,
    analysis: Analysis,
    strength: float,
) -> Rendering:
    """`luma` and `sheet` are the picture, which shows as the ground wherever no stroke belongs."""
    medium, carried = analysis.medium, analysis.recipe.carried
    ground = ground_of(sheet, luma, layout, round(CRISP * strength))
    contours = contours_of(sheet[0], layout) if medium.line > FAINTEST_LINE else ground[:0]
    boundary = BOUNDARY * max(strength, 1e-3) if carried else 1e4
    amounts = medium.line * strength, medium.bleach, min(0.9 * medium.amplitude, MAX_HEADROOM) * strength * carried

    height, pitch = planes_shape(layout)
    signatures = np.zeros((-(-height // BAND), pitch // LANES))
    drawn = tuple(
        (layer.strokes, sign(layer.strokes, *layout.scale, signatures), layer.pool.pixels) for layer in layers
    )
    due = signatures != last.signatures if last else np.ones(signatures.shape, np.bool_)
    if last and not due.all():
        planes, beneath = last.planes.copy(), last.beneath.copy()
    else:
        planes, beneath = np.empty((3, height, pitch), np.uint8), np.empty((2, height, pitch), np.uint8)
    handling = *layout.scale, boundary, float(strength)
    spread_range(
        lambda first, end: _render(first, end, due, ground, contours, drawn, handling, amounts, planes, beneath),
        len(due),
    )
    return Rendering(planes, beneath, signatures, layout)


@kernel
def _render(
    first: int,
    end: int,
    due: NDArray[np.bool_],
    ground: Planes,
    contours: Planes,
    layers: tuple[tuple[Strokes, Reach, SpritePixels], ...],
    handling: tuple[float, float, float, float],
    amounts: tuple[float, ...],
    planes: Planes,
    beneath: Planes,
) -> None:
    _, height, pitch = planes.shape
    whole = np.empty((BAND, 4, pitch), np.float32)
    for band in range(first, end):
        top = band * BAND
        canvas = whole[: height - top]
        flag_changed_ground(ground, beneath, top, due[band])
        _prime(canvas, due[band], ground, top, beneath)
        for strokes, reach, pool in layers:
            draw(canvas, due[band], ground, band, strokes, reach, pool, handling)
        _finish(canvas, due[band], contours, top, amounts, planes)


@helper
def _prime(canvas: Floats, due: NDArray[np.bool_], ground: Planes, top: int, beneath: Planes) -> None:
    for row in range(len(canvas)):
        for col in range(0, canvas.shape[2], LANES):
            if due[col // LANES]:
                for channel in LUMA, CHROMA:
                    level = load(ground, (channel, MAX_BOUNDARY_OFFSET + top + row, col))
                    store(canvas, (row, channel, col), level)
                    store(beneath, (channel, top + row, col), level)
                store(canvas, (row, RELIEF, col), splat(0))
                store(canvas, (row, UNCOVERED, col), splat(1))


@helper
def _finish(
    canvas: Floats, due: NDArray[np.bool_], contours: Planes, top: int, amounts: tuple[float, ...], planes: Planes
) -> None:
    line, bleach, headroom = amounts
    for pair in range(0, len(canvas), 2):
        for col in range(PAD, canvas.shape[2] - PAD, LANES):
            if not due[col // LANES]:
                continue
            colour = splat(0)
            for row in range(pair, pair + 2):
                luma, relief, at = load(canvas, (row, LUMA, col)), load(canvas, (row, RELIEF, col)), (top + row, col)
                # Black and white are pulled in, so that shadows and highlights have room for paint.
                dark, light = max(1 - (luma - BLACK) * (1 / 70), 0), max(1 - (WHITE - luma) * (1 / 70), 0)
                luma += (dark * dark - light * light * (1 - 0.5 * bleach)) * headroom
                keep = 1 - between(relief / max(WHITE - luma, 24), -0.4, 1) * bleach
                if contours.size:
                    steep, off_centre = load(contours, (0, *at)), abs(load(contours, (1, *at)) - NEUTRAL)
                    # The line thins out where the contour is weak, and skips where the paint stands high.
                    firmness = min(steep * 0.6, steep - 22) - off_centre - relief * 0.5
                    ink = between(firmness * (1 / 16), 0, 1) * line * 0.8
                    luma += (min(luma * 0.5, INK) - luma) * ink
                    keep *= 1 - ink
                colour += keep * 0.5
                store(planes, (LUMA, *at), between(luma + relief, BLACK, WHITE))
                store(planes, (RELIEF, *at), relief + NEUTRAL)
            for row in range(pair, pair + 2):
                store(planes, (CHROMA, top + row, col), (load(canvas, (row, CHROMA, col)) - NEUTRAL) * colour + NEUTRAL)


@dataclass(frozen=True, slots=True)
class StrokeRenderer:
    analysis: Analysis

    def __call__(self, last: Rendering | None, subject: Subject) -> tuple[Rendering, Frame]:
        frame = subject.frame
        rendering = render(
            last, frame.y, subject.sheet, subject.layers, subject.layout, self.analysis, subject.strength
        )
        painted = rendering.like(frame)
        return rendering, painted if self.analysis.recipe.coloured else replace(frame, y=painted.y)
