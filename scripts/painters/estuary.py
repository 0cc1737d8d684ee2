"""The pastel: a river winding through marsh at dusk."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from .fields import Picture, X, Y, billows, blur, colours, fractal, fray, mound, noise, skyline
from .pastel import Paper
from .strokes import Passage, outline, through

HORIZON = 500
CHARCOAL = colours("181424")[0]


def paint(rng: Generator) -> Picture:
    paper = Paper(rng, "a48c78")
    for passage in _sky(rng):
        paper.work(passage)
    for passage in _land(rng):
        paper.work(passage)
        for stroke in outline(rng, passage.mask, 44, 3.6, share=0.42):
            paper.draw(stroke, (CHARCOAL + colours(passage.palette)[0]) / 2, rng.uniform(0.4, 0.85))
    _trunks(rng, paper)
    _reeds(rng, paper)
    return paper.photograph()


def _sky(rng: Generator) -> Iterator[Passage]:
    tone = 0.08 + Y / 640 + 0.3 * np.clip(mound(800, 450, 620, 300), 0, 1) + 0.05 * fractal(rng, 60, 5)
    slant = -0.72 + 0.5 * (Y / HORIZON) ** 2 + 0.1 * noise(rng, 200)
    palette = "3c68b8 68a0dc a8cce8 f8c8b4 fcd088 fffad8"
    yield Passage(Y < HORIZON, palette, tone, slant, "b8a0cc 94c4c8 f4e0cc", 66, 6, 0.09)
    banks = np.max([mound(*bank) for bank in ((980, 140, 380, 85), (700, 270, 330, 40), (300, 60, 330, 45))], axis=0)
    clouds = (banks > 0) & (banks + 0.3 * fractal(rng, 34, 4, 3) > 0.45)
    # The sun is low, so the clouds are lit from beneath.
    tone = 0.6 - 14 * np.gradient(blur(clouds.astype(np.float32), 12), axis=0)
    yield Passage(clouds, "7870b0 c088b8 f4a098 ffe0c0", tone, -0.35, "f8e4c8 8c90c0", 54, 6.5)


def _land(rng: Generator) -> Iterator[Passage]:
    ridge = skyline(430, 410, 440, 455, 470, 462, 420, 396, 420)
    tone = 0.3 + (Y - ridge) / 160 + 0.12 * noise(rng, 60, 2)
    yield Passage((ridge < Y) & (Y < HORIZON + 15), "383c88 6864b0 b890c0", tone, -0.5, "5c84a8 d09c9c", 42, 5.5)

    nearness = np.clip((Y - HORIZON) / 400, 0, 1)
    tone = 0.72 - 0.45 * nearness + 0.16 * fractal(rng, 40, 6, 3) - 0.6 * np.clip(mound(230, 640, 330, 60), 0, 1)
    growth = -0.08 - 1.05 * nearness**1.3 + 0.1 * noise(rng, 90)
    palette = "141c2c 28584c 648c50 c4ac58 f8c878"
    yield Passage(Y > HORIZON, palette, tone, growth, "d0502c 6c5098 3c9484 e89868", 52, 5.5)

    course = 800 + (50 + 150 * nearness) * np.sin(10.5 * nearness**0.55 + 0.6) - 70 * nearness
    river = (Y > HORIZON + 6) & (np.abs(X - course) < (22 + 240 * nearness) * (1 + 0.2 * noise(rng, 12, 9)))
    banks = (np.roll(river, -13, axis=0) | river) & (Y > HORIZON + 20)
    yield Passage(banks, "2c2c3c 4c4048 80603c", 0.4 + 0.2 * noise(rng, 30), -0.1, "3c5048", 36, 5)
    tone = 1 - 0.85 * nearness + 0.12 * noise(rng, 12, 12)
    yield Passage(river, "4078c8 88b8e8 f0d0c8 fcdc98 fffce8", tone, 0, "f8e8d0 a890c0", 62, 5.5, 0.04)

    copse, light = billows(rng, [(1120, 500, 130, 18), (1190, 478, 50, 28), (540, 500, 70, 9)], 16)
    yield Passage(fray(rng, copse, 12), "303450 44586c 74846c", light, -0.9, "7c5c88", 26, 5)
    crowns, light = billows(
        rng, [(200, 280, 160, 125), (385, 385, 95, 85), (60, 450, 80, 110), (190, 570, 230, 40)], 24
    )
    tone = blur(light, 3) / (blur(crowns, 3) + 1e-3) - 0.14 + 0.14 * noise(rng, 30)
    palette = "0c1020 183838 3c7448 9ca840 f4b048"
    yield Passage(
        fray(rng, crowns, 18), palette, tone, -0.95 + 0.25 * noise(rng, 70), "b8603c 584c88 3c7c78", 36, 5.5, 0.2
    )


def _trunks(rng: Generator, paper: Paper) -> None:
    for x, fork, width in ((205, 440, 11), (368, 480, 8)):
        for colour, offset in ((CHARCOAL, 0), (CHARCOAL, -3), (colours("a87850")[0], width / 2)):
            foot, top = (x - 14 + offset, 625), (x - 6 + offset, fork - 70)
            paper.draw(through(foot, (x + 2 + offset, fork + 50), top, width - offset), colour, 0.68)
        for reach in (-60, -30, 25, 55):
            start, rise = fork + rng.uniform(-45, 35), rng.uniform(70, 120)
            middle = (x + 0.62 * reach, start - 0.45 * rise)
            paper.draw(through((x, start), middle, (x + reach, start - rise), 0.4 * width), CHARCOAL, 0.7)


def _reeds(rng: Generator, paper: Paper) -> None:
    sticks = colours("181424 2f4840 7c4830 c89c54 e4c884")
    for clump_x, clump_y in ((90, 880), (260, 850), (400, 905), (1180, 860), (1240, 770), (1090, 910)):
        for _ in range(26):
            x, y = clump_x + rng.normal(0, 38), clump_y + rng.normal(0, 16)
            lean, rise = rng.normal(22, 22), rng.uniform(50, 135)
            reed = through((x, y), (x + 0.35 * lean, y - rise / 2), (x + lean, y - rise), rng.uniform(2.5, 4.5))
            paper.draw(reed, rng.choice(sticks), rng.uniform(0.55, 0.9))
