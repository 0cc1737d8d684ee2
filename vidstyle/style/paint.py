"""The template's paint component, B_P: what its draft leaves over, in the terms that each medium draws with."""

import cv2
import numpy as np

from vidstyle.core.curves import soft_clip
from vidstyle.core.frame import BLACK, Floats
from vidstyle.core.resample import as_bytes, blur, blur_widely, resize_fast
from vidstyle.style.hatching import hatching
from vidstyle.style.technique import Technique

DRAFT_WIDTHS = 2.4  # of a mark, across the draft's window: marks keep their own colours, and things do not show
MAX_PEAK = 2.6  # of the paint around it; a bolder mark is a piece of the subject
SURROUNDINGS = 14  # σ in dots
FAINTEST, MAX_LIFT = 9.0, 1.6  # levels RMS that opaque paint needs to show on a picture; the most that it is raised by

WASH_UNIT, THIN_WASH = 64.0, 0.2  # levels for a doubling of density; the density below which the paper counts too
WASH_AMPLITUDES, WASH_TINTS = (15.5, 25.0), (7.0, 22.0)  # levels: for a plain wash, and for dabs
MAX_WASH_LIFT, WASH_LEVELLING = 3.0, 0.8  # toward that amplitude: the gain, and its exponent
WASH_MARKS = 1.5  # σ in dots; what is finer is grain
GRANULATION = 2.2  # levels RMS

PRINT_GRAIN, PRINT_STAINS = 7.0, 8  # levels RMS; σ in dots of the largest


def draft_of(scan: Floats, width: float) -> Floats:
    """The scan without marks of this `width`, at quarter size."""
    quarter, window = (scan.shape[1] // 4, scan.shape[2] // 4), 2 * round(DRAFT_WIDTHS * width / 8) + 1
    medians = (cv2.medianBlur(as_bytes(resize_fast(plane, quarter)), window) for plane in scan)
    return np.stack([blur(plane.astype(np.float32), 1.5) for plane in medians])


def paint_of(scan: Floats, draft: Floats, technique: Technique, paper: float) -> Floats:
    """(3, height, width), around 0."""
    smooth = np.stack([resize_fast(plane, scan.shape[1:]) for plane in draft])
    paint = scan - smooth
    if technique.medium == "oil":
        lift = np.clip(FAINTEST / _amplitude(paint[0]), 1, MAX_LIFT)
        paint *= _tamed(cv2.magnitude(paint[0], 1.5 * cv2.magnitude(*paint[1:])))
        paint[0] *= lift
    elif technique.medium == "watercolor":
        paint[0] = _wash(scan[0], smooth[0], paper, technique.dabs)
        most = float(np.interp(technique.dabs, (0, 1), WASH_TINTS))
        paint[1:] = [soft_clip(blur(plane, WASH_MARKS), most) for plane in paint[1:]]
    elif technique.medium == "drawing":
        paint[0] = hatching(scan[0], technique)
    else:
        paint[0], paint[1:] = _grain(scan[0]), 0
    return paint


def _amplitude(paint: Floats) -> float:
    """The RMS of a lively passage."""
    return float(np.quantile(np.sqrt(blur_widely(paint * paint, SURROUNDINGS))[::8, ::8], 0.6)) + 0.1


def _tamed(strength: np.ndarray) -> Floats:
    """The gain that holds back a mark far bolder than those around it, or than the painting's."""
    strength = blur(strength, 1) + np.float32(0.1)
    around = np.minimum(np.exp(blur_widely(np.log(strength), SURROUNDINGS)), np.quantile(strength[::4, ::4], 0.7))
    limit = np.float32(MAX_PEAK) * np.sqrt(around * np.median(strength[::4, ::4])).astype(np.float32)
    return np.asarray(soft_clip(strength / limit, 1) * limit / strength, np.float32)


def _wash(luma: Floats, smooth: Floats, paper: float, dabs: float) -> Floats:
    """How much thinner the pigment is than around it."""
    ours, theirs = (np.log((paper - BLACK + 8) / np.maximum(plane - BLACK + 8, 4)) for plane in (luma, smooth))
    paint = WASH_UNIT * (theirs - ours) / (np.maximum(theirs, 0) + THIN_WASH)
    amplitude, marks = _amplitude(paint), blur(paint, WASH_MARKS - 0.6 * dabs)
    paint = soft_clip(marks, 2 * amplitude) + soft_clip(paint - marks, 0.3 * amplitude)
    gain = min(float(np.interp(dabs, (0, 1), WASH_AMPLITUDES)) / amplitude, MAX_WASH_LIFT) ** WASH_LEVELLING
    grain = blur(np.random.default_rng(0).standard_normal(paint.shape, np.float32), 0.8)
    return np.asarray(paint * gain + grain * (GRANULATION / grain.std()), np.float32)


def _grain(luma: Floats) -> Floats:
    """Of the paper and the block. It fades out wherever something is printed."""
    grain = luma - blur_widely(luma, PRINT_STAINS)
    loudness = np.sqrt(blur_widely(grain * grain, 4)) + 0.1
    quiet = float(np.quantile(loudness[::4, ::4], 0.25))
    return soft_clip(grain / np.maximum(loudness, quiet), 2) * np.minimum(2 * quiet / loudness, 1) * PRINT_GRAIN
