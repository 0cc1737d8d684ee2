"""How each medium is handled, and how a painter's measures change that."""

from dataclasses import dataclass, replace

import numpy as np

from vidstyle.style.medium import Measures

MAX_WIDTH, MAX_LENGTH = 30.0, 80.0  # of a cell, in dots
TYPICAL_WIDTH = 19.0  # of marks whose breadth is 1
LEGIBLE_WIDTH = 14.0  # finer marks are enlarged a little, or a small screen would show only noise


@dataclass(frozen=True, slots=True, kw_only=True)
class Technique:
    medium: str

    # The draft
    tones: tuple[float, ...]  # a readable picture's quantiles, evenly spaced, from the darkest paint to the paper
    likeness: float  # how far the template's own tones replace those
    local_contrast: float
    borrowed: float  # share of a colour that comes from the template's palette, under `--palette auto`
    clearing: float = 45  # levels by which dark ground is lightened behind a figure
    pace: float = 0.17  # share of a small change that is followed in one frame; less is steadier, but softer
    bandwidth: float = 16  # h_r, in levels
    decluttering: float = 0.3  # how far foliage and gravel are merged into masses

    # The marks
    width: float  # of a cell, in dots
    elongation: float = 0  # widths by which it is longer where the brush has one direction
    sizes: tuple[float, ...] = (1,)  # of each layer's marks, against the template's own
    crispness: float = 2.4  # of their outlines
    calm: float = 1  # the share of a typical passage's paint that a plain one may have
    boundary: float = 55  # levels: paint stops where the draft is this far from the stroke's colour
    edge: float = 0.9  # the gain on the template's edges
    turned: float = 0.3  # how firmly marks follow the picture's forms, against the slant of a resting hand
    streaked: bool = False  # whether all of the brushwork has a direction
    tiled: bool = False  # whether marks lie in rows

    # The finish
    shading: float = 0  # share of the draft's own gradation that shows within the marks
    dabs: float = 0  # 0 to 1: how far a wash is separate dabs on bare paper
    breadth: float = 1  # of a drawing's lines
    irregularity: float = 0  # of its hatching: the share of the template's marks that is left as it is


PUBLISHED = Technique(
    medium="oil",
    tones=(0, 0.25, 0.5, 0.75, 1),
    likeness=1,
    local_contrast=0,
    borrowed=1,
    width=12,
    boundary=1e4,
    edge=1,
)


def technique_for(medium: str, measures: Measures) -> Technique:
    return {"oil": _opaque, "watercolor": _wash, "drawing": _drawing, "print": _print}[medium](measures)


def _opaque(measures: Measures) -> Technique:
    # Long strokes run into each other and take the shading of the form, and tiles do not.
    flowing = _between(measures.streaks, (0.12, 0.33), (0, 1))
    tiled = measures.streaks < 0.135
    # Small dabs of unlike colours would mix to grey on a screen.
    size = _between(measures.broken, (3, 4.5), (1.25, 1.9)) if _mark_width(measures) < LEGIBLE_WIDTH else 1
    technique = Technique(
        medium="oil",
        # With no colour to tell them apart, figures need a light ground.
        tones=(0.05, 0.42, 0.66, 0.85, 1.02) if measures.monochrome else (0.04, 0.38, 0.64, 0.88, 1.1),
        likeness=0.38,
        local_contrast=0.6,
        borrowed=0.9,
        pace=0.35,
        clearing=70 if measures.monochrome else 25,
        width=12,
        sizes=(size, 0.5 if size == 1 else 0.6 * size),
        crispness=2.4 - 1.2 * flowing,
        calm=0.88,
        boundary=42 - 10 * flowing,
        turned=0.4 + 0.6 * flowing,
        streaked=measures.streaks > 0.2,
        tiled=tiled,
        shading=0.3 if tiled else 0.52,
    )
    return _with_marks(technique, measures)


def _wash(measures: Measures) -> Technique:
    dabs = _between(measures.gaps, (0.3, 0.55), (0, 1))
    technique = Technique(
        medium="watercolor",
        tones=(0.12, 0.6, 0.85, 1, 1.13),
        likeness=0.45,
        local_contrast=0.55,
        borrowed=0.85,
        decluttering=0.45,
        width=24,
        sizes=(1.2 + 0.2 * dabs,),
        crispness=1.3,
        calm=0.88 + 0.22 * dabs,
        shading=0.18,
        dabs=dabs,
    )
    return _with_marks(technique, measures)


def _drawing(measures: Measures) -> Technique:
    # A burin cuts fine, even lines. A brush is broad and uneven, and leaves tone between its strokes.
    washed = _between(measures.streaks, (0.08, 0.16), (1, 0)) * _between(measures.line, (14, 20), (0, 1))
    brush = max(_between(measures.breadth, (1.0, 1.5), (0, 1)), washed)
    return Technique(
        medium="drawing",
        tones=(0.05, 0.46, 0.76, 0.95, 1.1),
        likeness=0.92,
        local_contrast=0.7,
        borrowed=0.8,
        width=22 + 4 * brush,
        elongation=2,
        calm=9,
        boundary=50,
        edge=1,
        streaked=True,
        shading=_between(measures.line, (12, 24), (0.53, 0.33)) + 0.2 * brush + 0.15 * washed,
        breadth=1 + 0.6 * brush,
        irregularity=0.5 + 0.8 * brush,
    )


def _print(measures: Measures) -> Technique:
    return Technique(
        medium="print",
        tones=(0, 0.35, 0.68, 0.92, 1),
        likeness=0.55,
        local_contrast=0.3,
        borrowed=0.85,
        bandwidth=24,
        decluttering=0.7,
        width=MAX_WIDTH,
        elongation=1,
        sizes=(1.5,),
        crispness=0.7,
        edge=0.3,
        turned=0,
    )


def _mark_width(measures: Measures) -> float:
    """In dots. A long stroke is narrower than its breadth suggests."""
    return TYPICAL_WIDTH * measures.breadth**1.5 * _between(measures.streaks, (0.1, 0.6), (1, 0.35))


def _with_marks(technique: Technique, measures: Measures) -> Technique:
    """With cells of the painter's own shape, but no narrower than the technique's."""
    width = min(max(_mark_width(measures), technique.width), MAX_WIDTH)
    elongation = min(_between(measures.streaks, (0, 0.37), (0.4, 3)), MAX_LENGTH / width - 1)
    return replace(technique, width=width, elongation=elongation)


def _between(measure: float, measured: tuple[float, float], amounts: tuple[float, float]) -> float:
    return float(np.interp(measure, measured, amounts))
