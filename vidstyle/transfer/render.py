"""Draw the strokes over the frame, a band of rows at a time so that the canvas stays in cache."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.sheet import Layout, Sheet, resize
from vidstyle.frame import BLACK, NEUTRAL, WHITE, Floats, Frame, Plane
from vidstyle.kernels import kernel, spread
from vidstyle.lanes import LANES, between, load, splat, store
from vidstyle.transfer.analysis import Analysis
from vidstyle.transfer.changes import BAND, flag_changed_ground, sign
from vidstyle.transfer.draw import CANVAS_BARE, CANVAS_CB, CANVAS_CR, CANVAS_RELIEF, CANVAS_Y, PAD, draw
from vidstyle.transfer.layer import Layer

Planes = NDArray[np.uint8]  # (n, height, padded width)

BOUNDARY = 48.0  # levels: paint stops where the picture is this far from the stroke's colour
CRISP = 20  # levels: finer detail than the sheet holds is kept by as much as it exceeds this
INK = 40.0  # the luma of a drawn line
MOST_HEADROOM = 16.0  # levels


@dataclass(frozen=True, slots=True, eq=False)
class Painting:
    """The last stylized frame, with what it takes to tell where the next one differs."""

    planes: Planes  # Y, Cb, Cr, the texture alone around NEUTRAL, and the three planes of the ground beneath
    signatures: NDArray[np.float64]
    width: int

    @property
    def relief(self) -> Plane:
        return self.planes[3, :, PAD : PAD + self.width]

    def like(self, frame: Frame) -> Frame:
        luma, cb, cr = self.planes[:3, :, PAD : PAD + self.width]
        return Frame(luma.copy(), resize(cb, frame.cb.shape), resize(cr, frame.cr.shape), frame.alpha, frame.time)


def render(
    last: Painting | None,
    luma: Plane,
    sheet: Sheet,
    layers: tuple[Layer, ...],
    layout: Layout,
    analysis: Analysis,
    strength: float,
) -> Painting:
    """`luma` and `sheet` are the picture, which shows as the ground wherever no stroke belongs."""
    medium, carried = analysis.medium, analysis.recipe.carried
    ground = _enlarged(sheet, layout)
    _keep_crisp(ground[0, :, PAD : PAD + layout.width], luma, round(CRISP * strength))
    contours = _enlarged(_contours(sheet[0]), layout) if medium.line else ground[:0]
    boundary = BOUNDARY * max(strength, 1e-3) if carried else 1e4
    amounts = medium.line * strength, medium.bleach, min(0.9 * medium.amplitude, MOST_HEADROOM) * strength * carried

    _, height, pitch = ground.shape
    signatures = np.zeros((-(-height // BAND), pitch // LANES))
    for layer in layers:
        sign(layer.strokes, *layout.scale, signatures)
    due = signatures != last.signatures if last else np.ones(signatures.shape, np.bool_)
    planes = np.empty((7, height, pitch), np.uint8)

    def draw_band(band: int) -> None:
        top, rows = band * BAND, np.s_[:, band * BAND : (band + 1) * BAND]
        if last and not due[band].all():
            planes[rows] = last.planes[rows]
            flag_changed_ground(ground[rows], last.planes[4:][rows], due[band])
        canvas = np.empty((min(BAND, height - top), 5, pitch), np.float32)
        _prime(canvas, due[band], ground, top, planes)
        for layer in layers:
            draw(canvas, due[band], ground, top, layer.strokes, layer.pool.pixels, *layout.scale, boundary, strength)
        _finish(canvas, due[band], contours, top, amounts, planes)

    spread(draw_band, range(len(due)))
    return Painting(planes, signatures, layout.width)


def _enlarged(small: Sheet, layout: Layout) -> Planes:
    """From the sheet to the frame's size, with rows padded by repeating their ends."""
    end = PAD + layout.width
    large = np.empty((len(small), layout.height, -(-end // LANES) * LANES + PAD), np.uint8)
    for plane, target in zip(small, large, strict=True):
        cv2.resize(plane[layout.inside], (layout.width, layout.height), target[:, PAD:end])
    large[:, :, :PAD], large[:, :, end:] = large[:, :, PAD, None], large[:, :, end - 1, None]
    return large


def _keep_crisp(ground: Plane, luma: Plane, slack: Any) -> None:
    """Bring `ground` to within `slack` levels of `luma`, in place."""
    cv2.min(cv2.max(ground, cv2.subtract(luma, slack)), cv2.add(luma, slack), ground)


def _contours(luma: Plane) -> Sheet:
    """How steep the picture is, and its Laplacian around NEUTRAL, which changes sign on the contour itself."""
    smooth = cv2.GaussianBlur(luma.astype(np.float32), (7, 7), 1.4)
    steep = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1))
    bend = cv2.add(cv2.Laplacian(smooth, -1, scale=14), NEUTRAL, dtype=cv2.CV_8U)
    return np.stack([cv2.convertScaleAbs(steep, alpha=0.9), bend])


@kernel
def _prime(canvas: Floats, due: NDArray[np.bool_], ground: Planes, top: int, planes: Planes) -> None:
    for row in range(len(canvas)):
        for col in range(0, canvas.shape[2], LANES):
            if due[col // LANES]:
                for channel in range(3):
                    beneath = load(ground, (channel, top + row, col))
                    store(canvas, (row, channel, col), beneath)
                    store(planes, (4 + channel, top + row, col), beneath)
                store(canvas, (row, CANVAS_RELIEF, col), splat(0))
                store(canvas, (row, CANVAS_BARE, col), splat(1))


@kernel
def _finish(
    canvas: Floats, due: NDArray[np.bool_], contours: Planes, top: int, amounts: tuple[float, ...], planes: Planes
) -> None:
    line, bleach, headroom = amounts
    for row in range(len(canvas)):
        for col in range(PAD, canvas.shape[2] - PAD, LANES):
            if not due[col // LANES]:
                continue
            luma = load(canvas, (row, CANVAS_Y, col))
            relief = load(canvas, (row, CANVAS_RELIEF, col))
            # Black and white are pulled in, so that shadows and highlights have room for paint.
            dark, light = max(1 - (luma - BLACK) * (1 / 70), 0), max(1 - (WHITE - luma) * (1 / 70), 0)
            luma += (dark * dark - light * light * (1 - 0.5 * bleach)) * headroom
            keep = 1 - between(relief / max(WHITE - luma, 24), -0.4, 1) * bleach
            at = (top + row, col)
            if contours.size:
                steep, off_centre = load(contours, (0, *at)), abs(load(contours, (1, *at)) - NEUTRAL)
                # The line thins out where the contour is weak, and skips where the paint stands high.
                ink = between((min(steep * 0.6, steep - 22) - off_centre - relief * 0.5) * (1 / 16), 0, 1) * line * 0.8
                luma += (min(luma * 0.5, INK) - luma) * ink
                keep *= 1 - ink
            store(planes, (0, *at), between(luma + relief, BLACK, WHITE))
            store(planes, (1, *at), (load(canvas, (row, CANVAS_CB, col)) - NEUTRAL) * keep + NEUTRAL)
            store(planes, (2, *at), (load(canvas, (row, CANVAS_CR, col)) - NEUTRAL) * keep + NEUTRAL)
            store(planes, (3, *at), relief + NEUTRAL)
