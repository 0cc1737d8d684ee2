"""A drawing's paint: the template's marks, drawn out into lines that can be inked to any tone."""

from math import pi

import cv2
import numpy as np

from vidstyle.components.direction import heading, structure
from vidstyle.core.frame import Floats
from vidstyle.core.kernels import kernel, sample
from vidstyle.core.resample import blur, blur_widely
from vidstyle.style.technique import Technique

HATCH_RANGE = 220.0  # levels from the first line that is drawn to the last
BAND = 0.53, 1.08  # σ in dots, which gives lines about five dots apart
OWN_BAND = 0.6, 5.0
REACH, STEP = 14, 4  # dots to each side
PASSAGE = 20  # σ in dots over which lines keep one direction
CROSSING, CROSSED_FROM = pi / 3, 0.3  # the second set of lines: its angle, and the tone at which it begins


def hatching(luma: Floats, technique: Technique) -> Floats:
    """Around 0. A place's value says at what tone it is inked: low ones first."""
    tensor = structure(_band(luma, BAND))
    turns = heading(blur_widely(tensor / np.sqrt(tensor[..., 2:] + 0.05), PASSAGE))
    own = _levelled(_band(luma, OWN_BAND), noise=1) * np.float32(technique.irregularity)
    first, second = (
        _uniform(own + _lines(luma, turns + np.float32(angle), technique.breadth)) for angle in (0, CROSSING)
    )
    return (_uniform(np.minimum(first, CROSSED_FROM + second)) - np.float32(0.5)) * np.float32(HATCH_RANGE)


def _band(plane: Floats, sigmas: tuple[float, float], scale: float = 1) -> Floats:
    return np.asarray(blur(plane, sigmas[0] * scale) - blur(plane, sigmas[1] * scale))


def _levelled(plane: Floats, noise: float = 1e-3) -> Floats:
    """With an RMS of about 1 everywhere."""
    return plane / np.sqrt(blur_widely(plane * plane, 9) + np.float32(noise**2))


def _lines(luma: Floats, turns: Floats, breadth: float) -> Floats:
    # Bare paper in a clean scan has no grain to draw out.
    lines = luma + np.random.default_rng(0).standard_normal(luma.shape, np.float32)
    across, down = np.cos(turns), np.sin(turns)
    for _ in range(2):
        lines = _along(_levelled(_band(lines, BAND, breadth)), across, down)
    return _levelled(lines)


@kernel
def _along(plane: Floats, across: Floats, down: Floats) -> Floats:
    """Line integral convolution, along straight lines."""
    smoothed = np.zeros_like(plane)
    for row in range(plane.shape[0]):
        for col in range(plane.shape[1]):
            for step in range(-REACH, REACH + 1, STEP):
                smoothed[row, col] += sample(plane, col + step * across[row, col], row + step * down[row, col])
    return smoothed


def _uniform(plane: Floats) -> Floats:
    """Equalised, from 0 to 1."""
    levels = np.asarray(cv2.normalize(plane, np.empty(0), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U), np.uint8)
    return np.asarray(cv2.equalizeHist(levels) / np.float32(255), np.float32)
