"""The pointillist painting: sails in a bay, seen from under a pine."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from .fields import Picture, X, Y, billows, blur, fractal, mound, noise, skyline
from .lines import boat, curve, tree
from .pointillism import stipple
from .strokes import Passage

HORIZON = 490
UPRIGHT = np.pi / 2


def paint(rng: Generator) -> Picture:
    return stipple(rng, [*_bay(rng), *_boats(rng), *_shore(rng)])


def _bay(rng: Generator) -> Iterator[Passage]:
    tone = 0.08 + Y / 800 + 0.5 * np.clip(mound(930, 380, 650, 340), 0, 1) + 0.05 * fractal(rng, 70, 4, 2)
    palette = "4f86d6 78aae6 a6c4ee dcc0e2 f8c4b4 fbdc8c fdf2c0"
    yield Passage(
        Y >= 0, palette, tone, -0.3 + 0.3 * noise(rng, 150), "9c94dc 8cd4d0 f4b0c0 fcecc8 b8e0e8 f8c070", scatter=0.3
    )
    ridge = skyline(400, 370, 335, 365, 430, 470, 455, 400, 375)
    tone = 0.15 + (Y - ridge) / 190 + 0.12 * noise(rng, 50, 2)
    yield Passage((ridge < Y) & (Y < HORIZON), "4450b4 6c6cc8 a484d0 e49cbc", tone, -0.4, "3c88c0 60b0a8 f0a880")
    glitter = np.exp(-(((X - 900) / (90 + 0.3 * np.abs(Y - HORIZON))) ** 2))
    tone = 0.52 - (Y - HORIZON) / 1000 + 0.5 * glitter + 0.1 * noise(rng, 16, 8)
    palette = "1c3c9c 2464c4 3498d0 70c8d4 c4e0dc f8d4b0 fcec9c"
    yield Passage(Y >= HORIZON, palette, tone, 0, "1c9080 7c68c8 58c098 eca8c4")


def _boats(rng: Generator) -> Iterator[Passage]:
    for x, y, size, palette in (
        (1130, 640, 210, "b8a8e0 f4d8d0 fdf4dc fffcf0"),
        (715, 655, 390, "b42434 e03c28 f47428 fca838"),
    ):
        hull, sails = boat(x, y, size)
        mirrored = np.roll((sails + hull)[::-1], int(2 * y + 0.2 * size) - len(Y), 0) * (y < Y)
        ripples = noise(rng, 13, 6)
        tone = 0.55 - 1.1 * (X - x) / size + 0.1 * noise(rng, 70, 0.5)
        yield Passage(mirrored * (ripples > (Y - y) / size * 3 - 1.3), palette, tone - 0.1, 0, "7c58b0 e888a0")
        yield Passage(sails, palette, tone, UPRIGHT, f"{palette} e86888 fcd060")
        yield Passage(hull, "161a54 242c84 5c3490", 0.3 + 0.2 * ripples, 0, "14505c 8c2450")


def _shore(rng: Generator) -> Iterator[Passage]:
    edge = skyline(620, 660, 735, 830, 875, 860, 800)
    tone = 0.68 + 0.13 * fractal(rng, 60, 3, 2) - 0.9 * np.clip(mound(230, 820, 330, 75), 0, 1)
    yield Passage(edge < Y, "443c98 9c509c d86c54 f09c50 f4bc94 fce088", tone, 0.25, "3068b0 70b050 f09ca8")
    pads = [(130, 130, 150), (400, 120, 150), (300, 235, 110), (50, 290, 80)]
    wood = tree(rng, curve((140, 810), (185, 590), (175, 380), (235, 150)), 58, pads)
    tone = 0.1 + 1.5 * (1 - np.roll(blur(wood, 9), -12, 1))
    yield Passage(wood, "201c5c 4c2878 a03448 e06c38", 0.6 * tone, UPRIGHT, "203c90 c84858")
    crowns = [(x, y - 30, half_width, 0.33 * half_width) for x, y, half_width in pads]
    leaves, light = billows(rng, [*crowns, (20, 680, 110, 70), (1230, 860, 130, 50)], 28)
    palette = "121c50 10484c 187858 40a458 98c848 e4dc58"
    yield Passage(leaves, palette, 1.25 * light - 0.15, -0.6, "24389c 5c3c9c 2c88b8 e88c38", scatter=0.5)
