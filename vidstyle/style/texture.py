"""The template's paint, made ready to be drawn at one scale."""

from math import ceil

import cv2
import numpy as np

from vidstyle.core.frame import NEUTRAL, Floats, Plane
from vidstyle.core.resample import blur, resize_fast, resize_fine
from vidstyle.style.medium import Medium
from vidstyle.style.template import soft_clip

# Lifts what the two interpolations on the way to the frame will dull, and drops what they would alias.
SHARPEN = np.array([-0.165, 0.29, 0.75, 0.29, -0.165])
BROKEN_COLOUR = np.array([8.0, 2.5, 2.5])  # levels in Y, Cb and Cr
FAINTEST = 8.5  # levels of amplitude under which a weave or a craquelure would be lost on a photograph
BOLDEST = 19.0  # levels of amplitude
STRAY = 19.0  # levels: in a drawing, a bolder mark is a piece of the subject's outline
MAX_ENLARGED = 1.5  # past this a painting is blur, and needs grain from its own scale


def texture(luma: Plane, draft: Floats, zoom: float, medium: Medium | None) -> Plane:
    """The paint around NEUTRAL at `zoom` pixels a dot, tamed to suit `medium` if there is one. `draft` is in dots."""
    shape = round(draft.shape[0] * zoom), round(draft.shape[1] * zoom)
    paint = resize_fine(luma, shape) - resize_fast(draft, shape)
    if medium:
        # Grain is clipped on its own, or the brightest specks of bare paper would be all that shows of it.
        marks = _low_pass(paint, 1.3 * zoom)
        grain = soft_clip(paint - marks, (2 - 1.0 * medium.mottle) * medium.amplitude)
        grain *= np.clip(FAINTEST / medium.amplitude, 1, 1.6)
        # Cut into patches, the soft blotches of a wash would be mere mottle.
        marks -= _low_pass(marks, 1.5 * zoom) * (0.65 * medium.mottle + _excess(medium))
        paint = soft_clip(marks + grain, min(2.6 * medium.amplitude, STRAY / (medium.line + 1e-3)))
    enlarged = shape[0] / len(luma)
    if medium and enlarged > MAX_ENLARGED and zoom > 1:
        paint += _own_grain(luma, shape) * np.float32(min(enlarged, zoom, 2) - 1)
    return np.asarray(cv2.add(cv2.sepFilter2D(paint, -1, SHARPEN, SHARPEN), NEUTRAL, dtype=cv2.CV_8U))


def _excess(medium: Medium) -> float:
    """The share of very bold marks that would drown a picture's own shapes."""
    return max(0, 1 - BOLDEST / medium.amplitude) * (1 - medium.mottle)


def tints(paint: Floats, medium: Medium) -> Plane:
    """The chroma paint (2, height, width) around NEUTRAL, with Cb and Cr taking turns along each row."""
    length = cv2.magnitude(*paint) + np.float32(1e-3)
    scale = soft_clip(length, min(1.4 * medium.tint + 1e-3, 16)) / length
    return np.asarray(cv2.add(cv2.merge(list(paint * scale)).reshape(len(length), -1), NEUTRAL, dtype=cv2.CV_8U))


def accents(means: Floats, medium: Medium) -> Floats:
    """More of each cell's own mean paint, so that strokes still stand apart when the picture is seen small."""
    spread = 1.5 * np.median(np.abs(means), axis=0) + 0.1
    # Paint that is already bold needs none, and paint with next to no variety should not be given much.
    wanted = np.clip(np.sqrt(np.maximum(BROKEN_COLOUR**2 - spread**2, 0)) * (1 - 0.6 * medium.wetness), 0, 2 * spread)
    return (soft_clip(means / spread, 1.5) * wanted).astype(np.float32)


def _own_grain(luma: Plane, shape: tuple[int, int]) -> Floats:
    """The painting's finest detail at its own size, tiled to `shape`."""
    grain = luma - blur(luma.astype(np.float32), 1)
    grain = soft_clip(grain, 1.5 * float(np.median(np.abs(grain[::4, ::4]))) + 0.1)
    return np.pad(grain, [(0, side - own) for side, own in zip(shape, grain.shape, strict=True)], "symmetric")


def _low_pass(plane: Floats, sigma: float) -> Floats:
    """A Gaussian blur whose cost does not grow with `sigma`."""
    shrink = 2 ** max(0, int(np.log2(sigma / 1.5)))
    small = resize_fast(plane, (ceil(plane.shape[0] / shrink), ceil(plane.shape[1] / shrink)))
    return resize_fast(blur(small, sigma / shrink), plane.shape)
