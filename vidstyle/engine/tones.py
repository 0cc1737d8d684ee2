"""From a shot's tones to the painter's."""

import cv2
import numpy as np

from vidstyle.core.frame import BLACK, WHITE, Floats
from vidstyle.style.analysis import Analysis
from vidstyle.style.palette import SHARES

LEVELS = np.arange(256, dtype=np.float32)
MIN_SLOPE, MAX_SLOPE = 0.4, 2.3  # so that gradients neither vanish nor band
SMOOTHING = 10  # σ in levels, of the slope
OWN_KEY = 0.15  # share of a fixed curve, by which a dark shot stays darker than a light one


def fixed_curve(analysis: Analysis) -> Floats:
    """For each level of luma: where a readable picture in this medium would have it, whatever the shot."""
    return _between(np.interp(LEVELS, np.linspace(BLACK + 10, WHITE - 15, 5), analysis.technique.tones), analysis)


def person_curve(analysis: Analysis) -> Floats:
    """The same for people, who are modelled more fully than their surroundings."""
    return (fixed_curve(analysis) + _between((LEVELS - BLACK) / (WHITE - BLACK), analysis)) / 2


def tone_curve(quantiles: Floats, analysis: Analysis) -> Floats:
    """For each level of luma, in a shot that has these quantiles at SHARES."""
    technique, palette = analysis.technique, analysis.palette
    readable = _between(np.interp(SHARES, np.linspace(0, 1, 5), technique.tones), analysis)
    wanted = readable + (palette.tones - readable) * technique.likeness
    matched = np.interp(LEVELS, quantiles + SHARES, wanted)
    slope = np.clip(cv2.GaussianBlur(np.gradient(matched)[None], (0, 0), SMOOTHING)[0], MIN_SLOPE, MAX_SLOPE)
    curve = np.cumsum(slope)
    curve += (wanted - np.interp(quantiles, LEVELS, curve)).mean()
    curve += (fixed_curve(analysis) - curve) * OWN_KEY
    # Tones lighter than the paper are kept apart, for their contours.
    return np.clip(curve, palette.darkest[0], 255).astype(np.float32)


def _between(shares: np.ndarray, analysis: Analysis) -> Floats:
    darkest, paper = analysis.palette.darkest[0], analysis.palette.paper[0]
    return (darkest + shares * (paper - darkest)).astype(np.float32)
