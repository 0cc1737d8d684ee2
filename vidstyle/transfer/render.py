"""Draw the strokes over the frame, a band of rows at a time so that the canvas stays in cache."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.sheet import MARGIN, Layout, Sheet, colour_gap, resize
from vidstyle.frame import BLACK, NEUTRAL, WHITE, Floats, Frame, Plane
from vidstyle.kernels import helper, kernel, spread
from vidstyle.lanes import LANES, Lanes, between, load, splat, store
from vidstyle.transfer.analysis import Analysis
from vidstyle.transfer.layer import Layer, Pixels
from vidstyle.transfer.strokes import Strokes

BAND = 48  # rows
PAD = 2 * LANES  # spare columns on each side of a row
CANVAS_Y, CANVAS_CB, CANVAS_CR, CANVAS_RELIEF, CANVAS_BARE = range(5)
BOUNDARY = 48.0  # levels: paint stops where the picture is this far from the stroke's colour
INK = 40.0
CRISP = 20  # levels: finer detail than the sheet holds is kept by as much as it exceeds this


@dataclass(frozen=True, slots=True, eq=False)
class Painting:
    frame: Frame
    relief: Plane  # the texture alone, around NEUTRAL


def render(
    frame: Frame, sheet: Sheet, layers: tuple[Layer, ...], layout: Layout, analysis: Analysis, strength: float
) -> Painting:
    medium, carried = analysis.medium, analysis.recipe.carried
    height, width = frame.y.shape
    pitch = -(-width // LANES) * LANES + 2 * PAD
    shown = np.s_[:, PAD : PAD + width]
    ground, planes = np.empty((3, height, pitch), np.uint8), np.empty((4, height, pitch), np.uint8)
    for small, large in zip(sheet, ground, strict=True):
        cv2.resize(small[layout.inside], (width, height), large[shown])
    slack = round(CRISP * strength)
    cv2.min(cv2.max(ground[0][shown], cv2.subtract(frame.y, slack)), cv2.add(frame.y, slack), ground[0][shown])

    ground[:, :, :PAD], ground[:, :, PAD + width :] = ground[:, :, PAD, None], ground[:, :, PAD + width - 1, None]

    contours = np.zeros((2, height if medium.line * carried else 0, pitch), np.uint8)
    if contours.size:
        for small, large in zip(_contours(sheet[0]), contours, strict=True):
            cv2.resize(small[layout.inside], (width, height), large[shown])

    boundary = BOUNDARY * strength if carried else 1e4
    amounts = medium.line * strength, medium.bleach, min(0.9 * medium.amplitude, 16) * strength * carried

    def draw_band(top: int) -> None:
        rows = min(BAND, height - top)
        canvas = np.empty((rows, 5, pitch), np.float32)
        _prime(canvas, ground, top)
        for layer in layers:
            _draw(canvas, ground, top, layer.strokes, layer.pool.pixels, *layout.scale, boundary, strength)
        _finish(canvas, contours, top, width, amounts, planes)

    spread(draw_band, range(0, height, BAND))
    cb, cr = (resize(plane[shown], frame.cb.shape) for plane in planes[1:3])
    if not analysis.recipe.coloured:
        cb, cr = frame.cb.copy(), frame.cr.copy()
    return Painting(Frame(planes[0][shown], cb, cr, frame.alpha, frame.time), planes[3][shown])


def _contours(luma: Plane) -> tuple[Plane, Plane]:
    """How steep the picture is, and its Laplacian around NEUTRAL, which changes sign on the contour itself."""
    smooth = cv2.GaussianBlur(luma.astype(np.float32), (7, 7), 1.4)
    steep = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1))
    bend = cv2.Laplacian(smooth, -1, scale=14, delta=NEUTRAL)
    return cv2.convertScaleAbs(steep, alpha=0.9), cv2.convertScaleAbs(np.maximum(bend, 0))


@kernel
def _prime(canvas: Floats, ground: NDArray[np.uint8], top: int) -> None:
    for row in range(len(canvas)):
        source = min(max(top + row, 0), ground.shape[1] - 1)
        for col in range(0, canvas.shape[2], LANES):
            for channel in range(3):
                store(canvas, (row, channel, col), load(ground, (channel, source, col)))
            store(canvas, (row, CANVAS_RELIEF, col), splat(0))
            store(canvas, (row, CANVAS_BARE, col), splat(1))


@helper
def _cubic(t: float) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Catmull-Rom weights: unlike linear ones, they keep the grain equally sharp at every phase."""
    rest = 1 - t
    return (
        splat(-0.5 * t * rest * rest),
        splat(1 + t * t * (1.5 * t - 2.5)),
        splat(1 + rest * rest * (1.5 * rest - 2.5)),
        splat(-0.5 * t * t * rest),
    )


@helper
def _shifted(pool: Pixels, at: int, weights: tuple[Lanes, Lanes, Lanes, Lanes]) -> Lanes:
    near = load(pool, (1, at - 1)) * weights[1] + load(pool, (1, at)) * weights[2]
    return near + load(pool, (1, at - 2)) * weights[0] + load(pool, (1, at + 1)) * weights[3]


@helper
def _mix(canvas: Floats, at: tuple[int, int, int], value: Lanes, share: Lanes) -> None:
    old = load(canvas, at)
    store(canvas, at, old + (value - old) * share)


@kernel
def _draw(
    canvas: Floats,
    ground: NDArray[np.uint8],
    band_top: int,
    strokes: Strokes,
    pool: Pixels,
    scale_x: float,
    scale_y: float,
    boundary: float,
    strength: float,
) -> None:
    steepness = np.float32(1.4 / boundary**2)
    for index in range(len(strokes)):
        stroke = strokes[index]
        exact_top = (stroke.y - MARGIN + 0.5) * scale_y - 0.5 + stroke.top - band_top
        if exact_top >= len(canvas) or exact_top + stroke.height < 0:
            continue
        exact_left = (stroke.x - MARGIN + 0.5) * scale_x - 0.5 + stroke.left + PAD
        left, top, pitch = int(np.floor(exact_left)), int(np.floor(exact_top)), np.int64(stroke.width)
        first, end = max(2, -top), min(stroke.height - 1, len(canvas) - top)
        if first >= end:
            continue
        right, down = 1 - (exact_left - left), 1 - (exact_top - top)
        across, along = _cubic(right), _cubic(down)
        opacity = min(stroke.opacity, 1) / 255
        cover_left, cover_right = splat((1 - right) * opacity), splat(right * opacity)
        vigour = splat((1 - stroke.calm) * strength)
        luma, cb, cr = splat(stroke.colour[0]), splat(stroke.colour[1]), splat(stroke.colour[2])
        nearest = (right < 0.5) + pitch * (down < 0.5)  # chroma is too soft to need more
        lean_x, lean_y = round(stroke.lean[0] * strength), round(stroke.lean[1] * strength)
        for strip in range(0, pitch, LANES):
            col = left + strip
            if col <= PAD - LANES or col >= canvas.shape[2] - PAD:
                continue
            at = stroke.sprite + first * pitch + strip
            a, b = _shifted(pool, at - 2 * pitch, across), _shifted(pool, at - pitch, across)
            c = _shifted(pool, at, across)
            upper = load(pool, (0, at - pitch - 1)) * cover_left + load(pool, (0, at - pitch)) * cover_right
            for row in range(top + first, top + end):
                d = _shifted(pool, at + pitch, across)
                relief = (a * along[0] + b * along[1] + c * along[2] + d * along[3] - NEUTRAL) * vigour
                lower = load(pool, (0, at - 1)) * cover_left + load(pool, (0, at)) * cover_right
                cover = upper + (lower - upper) * down
                tinted_cb = cb + (load(pool, (2, at - nearest)) - NEUTRAL) * vigour
                tinted_cr = cr + (load(pool, (3, at - nearest)) - NEUTRAL) * vigour
                a, b, c, upper, at = b, c, d, lower, at + pitch

                under = (min(max(band_top + row + lean_y, 0), ground.shape[1] - 1), col + lean_x)
                gap = colour_gap(
                    load(ground, (0, *under)) - luma, load(ground, (1, *under)) - cb, load(ground, (2, *under)) - cr
                )
                belongs = between(2 - gap * steepness, 0, 1)
                share, bare = cover * belongs, load(canvas, (row, CANVAS_BARE, col))
                _mix(canvas, (row, CANVAS_Y, col), luma, share)
                _mix(canvas, (row, CANVAS_CB, col), tinted_cb, share)
                _mix(canvas, (row, CANVAS_CR, col), tinted_cr, share)
                # Past a boundary a stroke leaves no colour, and texture only where there is none yet.
                _mix(canvas, (row, CANVAS_RELIEF, col), relief, cover * max(belongs, bare))
                store(canvas, (row, CANVAS_BARE, col), bare - bare * cover)


@kernel
def _finish(
    canvas: Floats,
    contours: NDArray[np.uint8],
    top: int,
    width: int,
    amounts: tuple[float, ...],
    planes: NDArray[np.uint8],
) -> None:
    line, bleach, headroom = amounts
    for row in range(len(canvas)):
        for col in range(PAD, PAD + width, LANES):
            luma = load(canvas, (row, CANVAS_Y, col))
            relief = load(canvas, (row, CANVAS_RELIEF, col))
            # Black and white are pulled in, so that shadows and highlights have room for paint.
            dark, light = max(1 - (luma - BLACK) * (1 / 70), 0), max(1 - (WHITE - luma) * (1 / 70), 0)
            luma += (dark * dark - light * light) * headroom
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
