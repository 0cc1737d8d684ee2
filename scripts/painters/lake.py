"""The watercolour: autumn trees by a mountain lake."""

import numpy as np
from numpy.random import Generator

from .fields import Field, Picture, X, Y, billows, blur, fractal, fray, noise, skyline, smoothstep
from .strokes import Stroke, through
from .watercolor import Sheet, dabs

SHORE = 560


def paint(rng: Generator) -> Picture:
    sheet = Sheet(rng)
    crowns, light = billows(
        rng, [(1040, 300, 150, 170), (1190, 450, 110, 130), (880, 480, 80, 70), (1090, 590, 210, 30)], 26
    )
    foliage = np.maximum(fray(rng, blur(crowns, 9) > 0.8, 24), _touches(rng, crowns > 0, 1100, 17, 9, -0.5, 0.7))
    foliage *= fractal(rng, 30, octaves=2) < 1.7
    bank = skyline(800, 775, 800, 780, 715, 645, 612, 600) + 5 * fractal(rng, 30, 2) < Y
    # Transparent paint cannot cover, so what lies behind is painted around what stands in front.
    behind = (blur(foliage, 2) < 0.55) & ~bank
    _sky(rng, sheet, behind)
    _mountains(rng, sheet, behind)
    _water(rng, sheet, behind)
    _bank(rng, sheet, bank)
    _trees(rng, sheet, foliage, light)
    return sheet.photograph()


def _touches(
    rng: Generator, where: Field, count: int, length: float, width: float, angle: float, scatter: float
) -> Field:
    rows, cols = np.nonzero(where)
    strokes = []
    for pick in rng.integers(len(rows), size=count):
        size, lean = rng.lognormal(0, 0.38), rng.normal(angle, scatter)
        bend = rng.normal(0, min(2 * scatter, 0.7)) / (size * length)
        strokes.append(Stroke(cols[pick], rows[pick], lean, size * length, size * width * rng.uniform(0.7, 1.3), bend))
    return dabs(rng, strokes)


def _sky(rng: Generator, sheet: Sheet, behind: Field) -> None:
    sky = behind & (Y < SHORE)
    clouds, light = billows(rng, [(230, 150, 190, 45), (300, 105, 70, 40), (690, 215, 170, 30), (820, 50, 130, 22)], 34)
    clouds = fray(rng, clouds, 28, 2.5)
    fading = smoothstep(470, 0, Y)
    sheet.drop_in(sky * smoothstep(60, 330, Y) * smoothstep(470, 380, Y) * 0.5, "f4d9a0 f2c8b0")
    sheet.wash(sky & ~clouds, "7fb4d8 86a4d8", 0.05 + 0.68 * fading, dry=0.3, blooms=5)
    sheet.wash(
        _touches(rng, sky, 60, 150, 36, -0.12, 0.12) * sky * ~clouds, "8cb0d8 a4a0cc", 0.1 + 0.36 * fading, blooms=2
    )
    sheet.wash(_touches(rng, sky, 190, 62, 21, -0.2, 0.3) * sky * ~clouds, "98bcd8 c0b4d0", 0.25, dry=0.35)
    sheet.drop_in(clouds * sky * blur(smoothstep(0.65, 0.2, light), 9) * 0.3, "b0acc8 dcc0b0")
    sheet.wash(_touches(rng, clouds & (light < 0.42), 40, 65, 22, -0.1, 0.25) * sky, "a0acd0 c0b4c8", 0.36)


def _mountains(rng: Generator, sheet: Sheet, behind: Field) -> None:
    land = behind & (Y < SHORE)
    peaks = skyline(350, 300, 245, 300, 280, 345, 385, 340, 320, 360, 380, 360) + 7 * fractal(rng, 60)
    far = land & (peaks < Y)
    mist = 0.25 + 0.75 * smoothstep(210, 10, Y - peaks)
    sheet.wash(far, "7c94c0 9c8cb8", 0.72 * mist, blooms=4)
    sheet.wash(_touches(rng, far, 60, 85, 24, 0.65, 0.22) * far, "7088b8 8c84b0", 0.5 * mist, dry=0.42)
    sheet.wash(_touches(rng, far, 50, 50, 14, -0.5, 0.3) * far, "8090b8 c0a090", 0.4 * mist, dry=0.3)
    hills = land & (skyline(410, 430, 480, 500, 455, 430, 450, 470) + 5 * fractal(rng, 30) < Y)
    sheet.wash(hills, "689ca4 8cac84 c8bc70", 0.72, dry=0.3, blooms=3)
    sheet.wash(_touches(rng, hills, 90, 52, 15, 0.1, 0.25) * hills, "5c8c98 88a070", 0.5)
    woods = land & (Y > SHORE - 28) & (noise(rng, 90) > -0.6)
    sheet.wash(_touches(rng, woods, 260, 26, 14, np.pi / 2, 0.5) * land, "4c7488 68906c c09c58", 0.62)
    sheet.wash(_touches(rng, woods, 60, 32, 9, np.pi / 2, 0.12) * land, "486078 54786c", 0.5)


def _water(rng: Generator, sheet: Sheet, behind: Field) -> None:
    lake = behind & (SHORE + 1.5 + 2.5 * noise(rng, 30, 3) < Y)
    water = lake * (1 - _touches(rng, lake, 34, 110, 4.5, 0, 0.015))
    sheet.wash(water, "8cc0d0 90acd8", 0.35 + 0.5 * smoothstep(SHORE, 800, Y), dry=0.45, blooms=3)
    reflection = smoothstep(95, 0, Y - SHORE - 22 * noise(rng, 130, 0.15))
    sheet.drop_in(blur(water, 0.8) * reflection * 0.6, "5c8494 7c9870")
    sheet.wash(_touches(rng, lake, 60, 150, 17, 0, 0.025) * water, "78a4c8 9c9cc8", 0.42, dry=0.35)
    sheet.wash(_touches(rng, lake, 70, 70, 7, 0, 0.035) * water, "5880a8 58908c", 0.5)


def _bank(rng: Generator, sheet: Sheet, bank: Field) -> None:
    sheet.wash(bank, "a8bc70 e4cc78 dcb078", 0.75, dry=0.4, blooms=4)
    sheet.wash(_touches(rng, bank, 55, 120, 28, -0.2, 0.15) * bank, "78a060 b0ac50 c88c58", 0.6, dry=0.45, blooms=2)
    shade = bank & (X > 850) & (Y < 720)
    sheet.wash(_touches(rng, shade, 40, 85, 14, -0.06, 0.1) * bank, "587890 608060", 0.65, dry=0.3)
    sheet.wash(_touches(rng, bank, 170, 34, 13, -0.3, 0.4), "6c9060 b88c58", 0.42)
    for pigments in ("5c8450 a08040", "486868 8c6040"):
        tufts = bank & (Y > 740) & (noise(rng, 50) > 1.1)
        sheet.wash(_touches(rng, tufts, 70, 48, 4.5, -1.35, 0.3), pigments, 0.52)


def _trees(rng: Generator, sheet: Sheet, foliage: Field, light: Field) -> None:
    leaves = foliage > 0.5
    sheet.wash(foliage, "b8c070 f0d068 ecac68", 0.8, dry=0.35, blooms=3)
    sheet.drop_in(blur(foliage, 1) * blur(smoothstep(0.55, 0.1, light), 12) * 0.5, "60907c c07848")
    for darker_than, count, length, pigments, strength in (
        (0.9, 300, 25, "e8a048 d88c58 b4b050", 0.48),
        (0.55, 260, 24, "c07850 8c9c50 60906c", 0.52),
        (0.36, 190, 20, "486c78 58784c 886058", 0.58),
        (0.7, 200, 12, "b86c40 688058", 0.45),
    ):
        shadow = leaves & (light < darker_than) & (light != 0)
        sheet.wash(_touches(rng, shadow, count, length, 0.55 * length, -0.5, 0.7), pigments, strength)
    wood = []
    for x, foot, fork, width in ((1035, 660, 440, 16), (1185, 620, 510, 11), (890, 700, 540, 11)):
        wood.append(through((x - 8, foot + 15), (x + 3, (foot + fork) / 2), (x - 4, fork - 70), width))
        for _ in range(6):
            start, reach, rise = fork + rng.uniform(-40, 50), width * rng.uniform(-7, 7), rng.uniform(5, 12) * width
            middle = (x + 0.6 * reach, start - 0.45 * rise)
            wood.append(through((x, start), middle, (x + reach, start - rise), 0.4 * width))
    sheet.wash(dabs(rng, wood) * ~(leaves & (noise(rng, 34) > 0.4)), "584c60 7c5840", 0.8, dry=0.2)
