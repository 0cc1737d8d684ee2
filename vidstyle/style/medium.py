"""What kind of paint a template is made with, as a few measured amounts."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from vidstyle.components.direction import coherence, structure
from vidstyle.core.frame import NEUTRAL, WHITE, Floats
from vidstyle.core.resample import blur, resize_fast
from vidstyle.style.template import TemplateComponents

PASSAGE = 24  # dots: the side of the squares that a painting is judged in


@dataclass(frozen=True, slots=True)
class Medium:
    amplitude: float  # RMS of the luma paint in a lively passage
    tint: float  # the same in chroma
    width: float  # of a stroke, in dots
    elongation: float  # how many widths longer a stroke is where the brush has one direction
    wetness: float  # 0: each stroke is one flat colour; 1: strokes melt into the draft
    wash: float  # 0 to 1: how far paint lies in flat shapes with darkened edges
    mottle: float  # 0 to 1: how far such a wash's texture is soft blotches rather than distinct dabs
    line: float  # 0 to 1: how firmly the subject's contours are drawn
    bleach: float  # 0 to 1: how far light marks are bare paper rather than light paint

    @classmethod
    def of(cls, template: TemplateComponents) -> "Medium":
        luma = template.picture[0].astype(np.float32)
        scales = [blur(luma, sigma) for sigma in (0.7, 1.5, 3, 6)]
        fine, middle, broad = (_strength(a - b) for a, b in pairwise(scales))
        # The quietest passages tell a medium that covers everything from one that leaves flat areas.
        quiet = float(np.quantile(np.hypot(fine, middle), 0.25)) + 0.3
        colour = np.hypot(*(_strength(blur(plane, 1.5)) for plane in template.paint[1:]))
        marks = float(np.quantile(middle, 0.25) + np.quantile(colour, 0.25) / 2)
        streaks = _streakiness(luma - scales[1])
        body = max(_ramp(marks, 4.1, 4.7) * _ramp(streaks, 0.08, 0.17), _ramp(streaks, 0.25, 0.35))

        # Drawing is thin, dark, and far stronger than whatever lies between the lines.
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
        dark, light = (
            float(np.quantile(cv2.morphologyEx(scales[0], kind, disc)[::3, ::3], 0.98)) + 0.1
            for kind in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT)
        )
        line = _ramp(dark / quiet * min(dark / light, 1) ** 2, 8, 13)
        wash = (1 - body) * (1 - line) * _ramp(float(np.median(middle)), 1, 2.5)
        breadth = (np.median(broad) + 0.1) / (np.median(fine) + 0.1)
        return cls(
            amplitude=float(np.quantile(_strength(template.paint[0]), 0.65)) + 0.1,
            tint=float(np.quantile(np.hypot(_strength(template.paint[1]), _strength(template.paint[2])), 0.65)),
            width=float(np.clip(14.5 * breadth**0.5, 13, 16) + 2 * (1 - body)),
            elongation=2 + 1.8 * body,
            wetness=1 - body,
            wash=wash,
            mottle=wash * _ramp(float(np.median(_strength(luma - scales[0])) / (np.median(middle) + 0.1)), 0.45, 0.8),
            line=line,
            bleach=max(_bleach(template), 0.6 * wash),
        )


def _strength(plane: Floats) -> Floats:
    """RMS in each passage."""
    return np.sqrt(resize_fast(plane * plane, (plane.shape[0] // PASSAGE, plane.shape[1] // PASSAGE)))


def _streakiness(grain: Floats) -> float:
    """How far the finest grain runs one way over a stroke's length: bristles do, paper does not."""
    tensor = structure(grain)
    tensor = resize_fast(tensor / (tensor[..., 2:] + 0.5), (grain.shape[0] // 8, grain.shape[1] // 8))
    return float(np.median(coherence(blur(tensor, 1.2))))


def _ramp(value: float, none: float, full: float) -> float:
    return min(max((value - none) / (full - none), 0.0), 1.0)


def _bleach(template: TemplateComponents) -> float:
    """Regress the colour that marks lose on how far they go toward white."""
    picture, draft = template.picture[:, ::3, ::3].astype(np.float32), template.draft[:, ::3, ::3]
    colourful, expected = (np.hypot(*(planes[1:] - NEUTRAL)) for planes in (picture, draft))
    whitening = (picture[0] - draft[0]) / np.maximum(WHITE - draft[0], 24) * expected
    return _ramp(float(((expected - colourful) * whitening).sum() / (np.square(whitening).sum() + 1)), 0, 0.8)
