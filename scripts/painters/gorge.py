"""The ink: crags in mist, and a pine over a river."""

import numpy as np
from numpy.random import Generator

from .fields import Field, Picture, X, Y, blur, fractal, mound, noise, skyline, smoothstep
from .lines import SQUARE_RIG, boat, contour, curve, tree
from .strokes import Stroke, dabs, touches
from .watercolor import Sheet

INK = "5c5c5c 5e5d5b"
# From the front to the back: (x, top, half width, foot, strength).
CRAGS = (
    (1010, 800, 130, 930, 1.2),
    (1200, 680, 210, 960, 1.25),
    (70, 640, 150, 800, 1.05),
    (250, 690, 130, 790, 1.0),
    (440, 400, 120, 640, 0.9),
    (110, 290, 150, 620, 0.95),
    (300, 230, 115, 590, 0.85),
    (215, 70, 150, 480, 0.8),
    (560, 470, 120, 610, 0.55),
    (420, 170, 115, 470, 0.55),
)
PADS = [(1090, 150, 105), (915, 255, 115), (1195, 285, 85), (1010, 375, 90), (820, 440, 85), (1215, 470, 70)]


def paint(rng: Generator) -> Picture:
    sheet = Sheet(rng, "f3ead6", grain=0.45)
    hidden = _pine(rng, sheet)
    for crag in CRAGS:
        hidden = np.maximum(hidden, _crag(rng, sheet, 1 - hidden, *crag))
    for heights, strength in (((400, 300, 350, 290, 370, 330, 520, 560, 600), 0.26), ((520, 560, 530, 575, 545), 0.2)):
        depth = Y - skyline(*heights) + 8 * fractal(rng, 60)
        sheet.wash(
            (depth > 0) * (1 - hidden),
            INK,
            strength * smoothstep(110, 0, depth) * smoothstep(1000, 700, X) * smoothstep(400, 600, X),
        )
    hull, sails = boat(660, 740, 80, SQUARE_RIG)
    _ink(sheet, np.maximum(hull, contour(rng, sails, 1.8, 50)), 2.6)
    sheet.wash(sails, INK, 0.2)
    _ink(sheet, sails * (np.sin(0.6 * Y + 0.06 * X) > 0.9), 1.6)
    river = (Y > 750) & (hidden == 0) & (noise(rng, 50, 4) > 0.3)
    _ink(sheet, touches(rng, river, 70, 90, 2.2, 0, 0.025) * (1 - hidden), 1.5)
    return sheet.photograph()


def _ink(sheet: Sheet, marks: Field, strength: Field | float, dry: float = 0) -> None:
    """Marks with crisp edges, which bleed a little and skip the paper's hollows where the brush is dry."""
    skips = smoothstep(-1.2, 1.2, noise(sheet.rng, 4, 0.45) + 3 - dry * (2 + 1.1 * noise(sheet.rng, 36)))
    sheet.drop_in((blur(marks, 0.6) * skips + 0.08 * blur(marks, 2.5)) * strength, INK)


def _crag(
    rng: Generator, sheet: Sheet, seen: Field, x: float, top: float, half_width: float, foot: float, strength: float
) -> Field:
    side = (X - x + 13 * fractal(rng, 95, octaves=3)) / half_width
    depth = Y - top - (foot - top) * np.abs(side) ** 2.3 + 9 * np.abs(fractal(rng, 55, octaves=3))
    mask = ((depth > 0) & (foot > Y)).astype(np.float32)
    clear = seen * smoothstep(foot, foot - 0.4 * (foot - top), Y + 12 * np.abs(noise(rng, 60, 2)))
    folds = fractal(rng, 120, 0.3, 3, 0.4) + 1.1 * side + 0.1
    shadow = (mask * clear > 0.2) & (folds > 0.1)

    sheet.wash(mask * seen, INK, strength * clear * (0.08 + 0.3 * smoothstep(-1, 1, side)), blooms=1)
    sheet.wash(shadow, INK, 0.36 * strength * clear, dry=0.4)
    count = int(shadow.sum() / 260) + 4
    fall = np.pi / 2 - 0.55 * np.clip(side, -1, 1)
    _ink(sheet, touches(rng, shadow, count // 5, 60, 14, fall, 0.2) * mask, 1.3 * strength**2 * clear, dry=1.1)
    _ink(sheet, touches(rng, shadow, count, 36, 1.9, fall, 0.14) * mask, 2.2 * strength * clear)
    _ink(sheet, touches(rng, mask * clear > 0.2, count, 30, 1.7, fall, 0.25) * mask, 1.1 * strength * clear, dry=0.8)
    _ink(sheet, contour(rng, folds > 0.1, 3 * strength, 70, share=0.55) * mask, 3 * strength * clear, dry=0.6)
    _ink(sheet, contour(rng, depth > 0, 5.5 * strength**2, 70), 3.4 * strength * clear, dry=0.95)
    moss = (np.abs(depth - 8) < 20) & (clear > 0.4) & (noise(rng, 36) > 0.3)
    _ink(sheet, touches(rng, moss, int(moss.sum() / 120), 10, 4.5, 0, 0.4), 3.6 * strength * seen)
    return mask


def _pine(rng: Generator, sheet: Sheet) -> Field:
    wood = tree(rng, curve((1160, 720), (1115, 590), (1135, 460), (1070, 320), (1090, 170)), 46, PADS)
    pads = np.max([mound(x, y - 14, half_width, 0.3 * half_width) for x, y, half_width in PADS], axis=0)
    sheet.wash(touches(rng, pads > 0.1, 130, 44, 20, 0, 0.2), INK, 0.38, blooms=2)
    rows, cols = np.nonzero(pads > 0)
    for strength in (0.8, 3.2):
        needles = [
            Stroke(cols[pick] + 15 * np.cos(angle), rows[pick] + 8 + 14 * np.sin(angle), angle, 32, 1.8)
            for pick in rng.integers(len(rows), size=70)
            for angle in np.linspace(-2.9, -0.25, 9) + rng.normal(0, 0.15)
        ]
        _ink(sheet, dabs(rng, needles), strength)
    sheet.wash(wood, INK, 0.3 + 1.5 * (1 - np.roll(blur(wood, 5), -5, 1)), dry=0.3)
    _ink(sheet, touches(rng, wood > 0, 200, 14, 3, 1.2, 0.6) * wood, 3)
    _ink(sheet, contour(rng, wood, 3.4, 50), 3.4, dry=0.8)
    return wood
