"""The pastel: a river winding through marsh at dusk."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from .fields import Picture, X, Y, billows, blur, colours, fractal, mound, noise, skyline
from .pastel import Paper
from .strokes import Passage, outline, through

HORIZON = 500
CHARCOAL = colours("2a2234")[0]


def paint(rng: Generator) -> Picture:
    paper = Paper(rng, "a8927c")
    for passage in _sky(rng):
        paper.work(passage)
    for passage in _land(rng):
        paper.work(passage)
        for stroke in outline(rng, passage.mask, 56, 3.2, share=0.55):
            paper.draw(stroke, CHARCOAL, rng.uniform(0.5, 0.9))
    _trunks(rng, paper)
    _reeds(rng, paper)
    return paper.photograph()


def _sky(rng: Generator) -> Iterator[Passage]:
    tone = Y / 640 + 0.3 * np.clip(mound(800, 450, 620, 300), 0, 1) + 0.05 * fractal(rng, 60, 5)
    slant = -0.72 + 0.5 * (Y / HORIZON) ** 2 + 0.1 * noise(rng, 200)
    palette = "5676ac 7c9cc6 aebfd2 e6c9b8 f6cd92 fdeeb8"
    yield Passage(Y < HORIZON, palette, tone, slant, "b8a0cc 94c4c8 f4e0cc", 66, 6, 0.09)
    clouds, light = billows(
        rng, [(960, 130, 240, 34), (1040, 95, 110, 36), (620, 250, 170, 16), (1130, 300, 150, 13)], 30
    )
    # The sun is low, so the clouds are lit from beneath.
    yield Passage(clouds, "77709f a58cb0 e0a4a0 f9d0a8", 1.05 - blur(light, 5), -0.45, "f8e4c8 8c90c0", 50, 6.5)


def _land(rng: Generator) -> Iterator[Passage]:
    ridge = skyline(430, 410, 440, 455, 470, 462, 420, 396, 420)
    tone = 0.3 + (Y - ridge) / 160 + 0.12 * noise(rng, 60, 2)
    yield Passage((ridge < Y) & (Y < HORIZON + 15), "55558c 7974a6 ac92b0", tone, -0.5, "5c84a8 d09c9c", 42, 5.5)

    nearness = np.clip((Y - HORIZON) / 400, 0, 1)
    tone = 0.8 - 0.42 * nearness + 0.16 * fractal(rng, 40, 6, 3) - 0.6 * np.clip(mound(230, 640, 330, 60), 0, 1)
    growth = -0.08 - 1.05 * nearness**1.3 + 0.1 * noise(rng, 90)
    palette = "28343c 3f5a48 6f8248 b0a050 e0b868"
    yield Passage(Y > HORIZON, palette, tone, growth, "b8643c 6c5890 4c8478", 52, 5.5)

    course = 800 + (30 + 170 * nearness) * np.sin(8.5 * nearness**0.65 + 2.2) - 70 * nearness
    river = (Y > HORIZON + 6) & (np.abs(X - course) < (34 + 230 * nearness) * (1 + 0.13 * noise(rng, 14, 9)))
    tone = 1 - 0.85 * nearness + 0.12 * noise(rng, 12, 12)
    yield Passage(river, "5c7cb0 94acd0 e0c4bc f6cd92 fdeeb8", tone, 0, "f8e8d0 a890c0", 62, 5.5, 0.04)

    copse, light = billows(rng, [(1120, 500, 130, 18), (1190, 478, 50, 28), (540, 500, 70, 9)], 16)
    yield Passage(copse, "303450 44586c 74846c", light, -0.9, "7c5c88", 26, 5)
    crowns, light = billows(rng, [(200, 290, 130, 140), (375, 385, 85, 95), (70, 440, 80, 80), (230, 600, 200, 16)], 34)
    palette = "1f2838 2c4646 4c6c4c 94964c e0a850"
    yield Passage(crowns, palette, light, -0.95 + 0.25 * noise(rng, 70), "b8603c 584c88 3c7c78", 36, 5.5, 0.2)


def _trunks(rng: Generator, paper: Paper) -> None:
    for x, fork, width in ((205, 450, 11), (368, 490, 8), (85, 520, 7)):
        for colour, offset in ((CHARCOAL, 0), (CHARCOAL, -3), (colours("b87c50")[0], width / 2)):
            foot, top = (x - 8 + offset, 630), (x + offset, fork - 70)
            paper.draw(through(foot, (x + 2 + offset, fork + 50), top, width - offset), colour, 0.9)
        for _ in range(6):
            start, reach, rise = fork + rng.uniform(-25, 35), rng.normal(0, 55), rng.uniform(70, 150)
            middle = (x + 0.62 * reach, start - 0.45 * rise)
            paper.draw(through((x, start), middle, (x + reach, start - rise), 0.4 * width), CHARCOAL, 0.85)


def _reeds(rng: Generator, paper: Paper) -> None:
    sticks = colours("2a2234 2f4840 7c4830 c89c54 e4c884")
    for clump_x, clump_y in ((90, 880), (260, 850), (400, 905), (1180, 860), (1240, 770), (1090, 910)):
        for _ in range(26):
            x, y = clump_x + rng.normal(0, 38), clump_y + rng.normal(0, 16)
            lean, rise = rng.normal(22, 22), rng.uniform(50, 135)
            reed = through((x, y), (x + 0.35 * lean, y - rise / 2), (x + lean, y - rise), rng.uniform(2.5, 4.5))
            paper.draw(reed, rng.choice(sticks), rng.uniform(0.65, 1.0))
