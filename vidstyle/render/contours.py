"""The draft's contours, as smooth planes from which a line of any width can be cut at full size."""

import cv2
import numpy as np

from vidstyle.components.direction import clutter
from vidstyle.core.frame import NEUTRAL, Planes
from vidstyle.core.kernels import helper
from vidstyle.core.lanes import Lanes, between, load
from vidstyle.core.layout import Layout
from vidstyle.core.resample import halve, resize_fast
from vidstyle.render.underpainting import PAD, planes_shape

SLOPE, BEND = range(2)
SLOPE_UNIT, BEND_UNIT = 8.0, 12.0  # stored levels for one level a pixel, and for one a pixel squared
CHROMA_SAY = 0.3, -0.5  # of Cb and Cr in the tone that is outlined, so that a change of hue alone gets a line
CLUTTER = 0.2  # how far edges that run every way hold back a line
FAINTEST, FIRM = 1.9, 6.8  # slopes
DOTS_PER_RATIO = 6.2
INSET = 0.5  # dots toward the dark side, so that small dark shapes do not swell
FEATHER = 1.9  # dots over which the side of a line fades; a harder one crawls as it moves
SMOOTHING = 1.7  # σ in pixels of half size


def contours_of(draft: Planes, layout: Layout) -> Planes:
    """How steep the draft is, and its Laplacian around NEUTRAL, which is positive on the dark side of an edge."""
    chroma = cv2.addWeighted(draft[1], CHROMA_SAY[0], draft[2], CHROMA_SAY[1], 0, dtype=cv2.CV_32F)
    smooth = cv2.GaussianBlur(cv2.add(chroma, draft[0], dtype=cv2.CV_32F), (9, 9), SMOOTHING)
    steps = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0, ksize=1), cv2.Sobel(smooth, -1, 0, 1, ksize=1))
    # In foliage or fur there are edges on all sides, and none of them is an outline.
    busy = resize_fast(clutter(halve(smooth), 1.2), smooth.shape)
    slope = cv2.addWeighted(steps, SLOPE_UNIT / 2, busy, -CLUTTER * SLOPE_UNIT / 2, 0, dtype=cv2.CV_8U)
    bend = cv2.add(cv2.Laplacian(smooth, -1, scale=BEND_UNIT), NEUTRAL, dtype=cv2.CV_8U)
    contours = np.zeros((2, *planes_shape(layout)), np.uint8)
    for plane, target in zip((slope, bend), contours[:, : layout.height, PAD : PAD + layout.width], strict=True):
        cv2.resize(plane, target.shape[::-1], target)
    return contours


@helper
def slope_at(contours: Planes, row: int, col: int) -> Lanes:
    """In levels for each pixel of half size."""
    return load(contours, (SLOPE, row, col)) * (1 / SLOPE_UNIT)


@helper
def bend_at(contours: Planes, row: int, col: int) -> Lanes:
    return (load(contours, (BEND, row, col)) - NEUTRAL) * (1 / BEND_UNIT)


@helper
def line_at(contours: Planes, row: int, col: int, pressure: Lanes, width: float) -> Lanes:
    """From 0 to 1: a line along each edge, up to `width` dots wide. More `pressure` draws fainter edges too."""
    slope = slope_at(contours, row, col)
    firmness = between((slope * pressure - FAINTEST) * (1 / (FIRM - FAINTEST)), 0, 1)
    # Across a blurred step, the Laplacian over the slope is the distance from it.
    distance = abs(bend_at(contours, row, col) / (slope + 0.1) * DOTS_PER_RATIO - INSET)
    return between((firmness * width / 2 - distance) * (1 / FEATHER) + 0.5, 0, 1) * min(firmness * 2.5, 1)
