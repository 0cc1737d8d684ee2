"""What a template is made with, from measures that are all relative to its own range of tones."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from vidstyle.components.direction import coherence, structure
from vidstyle.core.frame import NEUTRAL, Floats
from vidstyle.core.resample import blur, blur_widely, resize_fast

PASSAGE = 24  # dots: the side of the squares that a painting is judged in
SCALES = 1.2, 2.4, 4.8, 9.6  # σ in dots. Anything finer is lost in a small or compressed copy.
LINE_WIDTH, DAB_WIDTH = 9, 15  # dots
BARE, PAINTED = 14, 22  # hundredths of the range from the paper

MONOCHROME = 3.8  # of `colour`
TESSELLATED = 4.5  # of `cover`
MIN_PRINT_LINE, MIN_PRINT_FLATNESS = 19.0, 13.0  # of `line`, and of that over `cover`
MIN_CHALK_LINE, MAX_CHALK_GAPS = 15.5, 0.3  # softer outlines on flat colour; dabs on bare paper look like lines too
MIN_WASH_LIGHTNESS = 0.3
MAX_WASH_BODY = 1.9


@dataclass(frozen=True, slots=True)
class Measures:
    """Amounts are in hundredths of the range of tones."""

    colour: float  # the chroma that tone does not explain
    lightness: float  # of the median, from 0 to 1
    cover: float  # the marks in the quietest passages
    broken: float  # the same in chroma
    streaks: float  # 0 to 1: how far marks run one way over a stroke's length
    breadth: float  # coarse marks against fine ones
    line: float  # how far thin dark marks stand out
    gaps: float  # share of the painted places that have bare paper close by

    @classmethod
    def of(cls, scan: Floats) -> "Measures":
        scales = [blur_widely(scan[0], sigma) for sigma in SCALES]
        dark, middle, light = np.quantile(scales[0][::3, ::3], (0.01, 0.5, 0.99)).tolist()
        unit = (light - dark + 1) / 100
        fine, medium, broad = (_strength(a - b) / unit for a, b in pairwise(scales))
        chroma = np.hypot(*(_strength(blur(plane, 1.5) - blur_widely(plane, 6)) for plane in scan[1:]))
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (LINE_WIDTH, LINE_WIDTH))
        return cls(
            colour=_unexplained_chroma(scan) / unit,
            lightness=(middle - dark) / unit / 100,
            cover=float(np.quantile(np.hypot(fine, medium), 0.15)) / 2**0.5,
            broken=float(np.quantile(chroma, 0.2)) / unit,
            streaks=_streakiness((scales[0] - scales[1]) / unit),
            breadth=float((np.median(broad) + 0.1) / (np.median(fine) + 0.1)),
            line=float(np.quantile(cv2.morphologyEx(scales[0], cv2.MORPH_BLACKHAT, disc)[::3, ::3], 0.97)) / unit,
            gaps=_gaps((light - scales[0]) / unit),
        )

    @property
    def monochrome(self) -> bool:
        return self.colour < MONOCHROME

    @property
    def body(self) -> float:
        """Opaque paint shows the brush even where nothing is depicted, and a wash does not."""
        return self.broken + 4 * self.streaks + 0.13 * self.cover

    @property
    def medium(self) -> str:
        if self.monochrome:
            return "oil" if self.cover > TESSELLATED or self.lightness < MIN_WASH_LIGHTNESS / 2 else "drawing"
        if self.line > max(MIN_PRINT_LINE, MIN_PRINT_FLATNESS * self.cover):
            return "print"
        if self.line > max(MIN_CHALK_LINE, MIN_PRINT_FLATNESS * self.cover) and self.gaps < MAX_CHALK_GAPS:
            return "drawing"
        return "watercolor" if self.body < MAX_WASH_BODY and self.lightness > MIN_WASH_LIGHTNESS else "oil"


def _strength(plane: Floats) -> Floats:
    """RMS in each passage."""
    return np.sqrt(resize_fast(plane * plane, (plane.shape[0] // PASSAGE, plane.shape[1] // PASSAGE)))


def _gaps(tone: Floats) -> float:
    near = cv2.erode(tone, np.ones((DAB_WIDTH, DAB_WIDTH), np.uint8))[::3, ::3] < BARE
    painted = tone[::3, ::3] > PAINTED
    return float((near & painted).sum() / (painted.sum() + 1))


def _streakiness(grain: Floats) -> float:
    tensor = structure(grain)
    tensor = resize_fast(tensor / (tensor[..., 2:] + 0.02), (grain.shape[0] // 8, grain.shape[1] // 8))
    return float(np.median(coherence(blur(tensor, 1.5))))


def _unexplained_chroma(scan: Floats) -> float:
    """Toned paper and brown ink are no colours, and nor are a few seals."""
    luma, *chroma = (resize_fast(plane, (plane.shape[0] // 8, plane.shape[1] // 8)).ravel() - NEUTRAL for plane in scan)
    powers = np.vander(luma / NEUTRAL, 3)
    left = np.transpose(chroma) - powers @ np.linalg.lstsq(powers, np.transpose(chroma))[0]
    return float(np.quantile(np.hypot(*left.T), 0.8))
