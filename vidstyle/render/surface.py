"""The planes from which every medium is finished."""

from typing import NamedTuple

import cv2
import numpy as np

from vidstyle.core.frame import NEUTRAL, Floats, Planes
from vidstyle.core.kernels import helper, kernel
from vidstyle.core.lanes import Lanes, lerp, load
from vidstyle.core.resample import as_levels, blur, resize_fast
from vidstyle.render.draw import RELIEF
from vidstyle.render.subject import Subject
from vidstyle.render.underpainting import CHROMA, CLARITY, LUMA, PAD, planes_shape
from vidstyle.strokes.stroke import DRIFTS, Strokes

CARE, SKIN, DRIFT = range(3)  # the fields; there are DRIFTS of the last
DRIFT_UNIT = 36.0  # levels for one deviation
DRIFT_SIZES = 3.2, 3.2, 8.0, 8.0  # σ in pixels of an eighth size


class Surface(NamedTuple):
    strokes: Planes  # a composite's
    underpainting: Planes  # without its spare rows
    contours: Planes
    fields: Planes  # smooth maps: at the padded width, but with the rows of quarter size


def fields_of(subject: Subject, drifting: bool) -> Planes:
    maps = [as_levels(plane) for plane in (subject.care, subject.skin)]
    if drifting:
        maps += _drifts(subject.layers[0].strokes, subject.layout.quarter)
    fields = np.zeros((len(maps), len(maps[0]), planes_shape(subject.layout)[1]), np.uint8)
    inner = fields.reshape(-1, fields.shape[2])[:, PAD : PAD + subject.layout.width]
    cv2.resize(np.concatenate(maps), inner.shape[::-1], inner)
    return fields


def _drifts(strokes: Strokes, shape: tuple[int, int]) -> list[np.ndarray]:
    """Smooth noise that rides on the strokes. Carried as a dense field instead, it would smear."""
    sums = np.zeros((DRIFTS + 1, shape[0] // 2 + 1, shape[1] // 2 + 1), np.float32)
    _splat(strokes, sums)
    density = float(sums[DRIFTS].mean()) + 1e-6
    gains = (DRIFT_UNIT * sigma * (4 * np.pi / density) ** 0.5 for sigma in DRIFT_SIZES)
    blurred = (blur(plane, sigma) for plane, sigma in zip(sums, DRIFT_SIZES, strict=False))
    return [
        resize_fast(cv2.addWeighted(p, g, p, 0, NEUTRAL, dtype=cv2.CV_8U), shape)
        for p, g in zip(blurred, gains, strict=True)
    ]


@kernel
def _splat(strokes: Strokes, sums: Floats) -> None:
    for index in range(len(strokes)):
        stroke = strokes[index]
        x, y = stroke.x / 4, stroke.y / 4
        if 0 <= x < sums.shape[2] - 1 and 0 <= y < sums.shape[1] - 1:
            for row in range(int(y), int(y) + 2):
                for col in range(int(x), int(x) + 2):
                    weight = (1 - abs(x - col)) * (1 - abs(y - row)) * stroke.presence
                    sums[DRIFTS, row, col] += weight
                    for drift in range(DRIFTS):
                        sums[drift, row, col] += weight * stroke.drifts[drift]


@helper
def _field(surface: Surface, which: int, row: int, col: int) -> Lanes:
    rows = surface.fields.shape[1]
    place = min(max((row + 1) * rows / surface.strokes.shape[1] - 0.5, 0.0), rows - 1.001)
    upper = load(surface.fields, (which, int(place), col))
    return upper + (load(surface.fields, (which, int(place) + 1, col)) - upper) * (place - int(place))


@helper
def care_and_skin(surface: Surface, row: int, col: int) -> tuple[Lanes, Lanes]:
    """From 0 to 1, for the pair of rows that starts at `row`."""
    return _field(surface, CARE, row, col) * (1 / 255), _field(surface, SKIN, row, col) * (1 / 255)


@helper
def drift(surface: Surface, which: int, row: int, col: int) -> Lanes:
    """In deviations."""
    return (_field(surface, DRIFT + which, row, col) - NEUTRAL) * (1 / DRIFT_UNIT)


@helper
def clarity_at(surface: Surface, row: int, col: int) -> Lanes:
    return load(surface.underpainting, (CLARITY, row, col)) * (1 / 255)


@helper
def drafted_at(surface: Surface, plane: int, row: int, col: int) -> Lanes:
    return load(surface.underpainting, (plane, row, col))


@helper
def paint_at(surface: Surface, row: int, col: int) -> Lanes:
    return load(surface.strokes, (RELIEF, row, col)) - NEUTRAL


@helper
def luma_at(surface: Surface, row: int, col: int, drafted: Lanes) -> Lanes:
    """The strokes' own luma, taken `drafted` of the way to the underpainting's."""
    return lerp(load(surface.strokes, (LUMA, row, col)), drafted_at(surface, LUMA, row, col), drafted)


@helper
def chroma_at(surface: Surface, row: int, col: int, drafted: Lanes) -> Lanes:
    """Likewise, around 0: Cb in an even row, and Cr in an odd one."""
    own = load(surface.strokes, (CHROMA, row, col))
    return lerp(own, drafted_at(surface, CHROMA, row, col), drafted) - NEUTRAL
