"""The oil: wheat and poplars under a summer sky."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from .fields import Picture, X, Y, along_contours, billows, blur, colours, fractal, fray, mound, noise, polygon, skyline
from .oil import Canvas
from .strokes import Passage, outline

UPRIGHT = np.pi / 2


def paint(rng: Generator) -> Picture:
    canvas = Canvas(rng)
    for passage in _sky(rng):
        canvas.work(passage)
    for passage in _distance(rng):
        canvas.work(passage)
        dark, less_dark = colours(passage.palette)[:2]
        for stroke in outline(rng, passage.mask, 48, 6, share=0.5):
            canvas.brush(stroke, 0.85 * dark, less_dark, 0.6)
    for passage in (*_trees(rng), *_foreground(rng)):
        canvas.work(passage)
    return canvas.photograph()


def _sky(rng: Generator) -> Iterator[Passage]:
    heaps = [(240, 195, 230, 42), (300, 140, 100, 45), (720, 285, 200, 26), (690, 245, 80, 34), (1130, 100, 190, 30)]
    clouds, light = billows(rng, heaps, 34)
    wind = along_contours(Y + 0.15 * X + 24 * noise(rng, 190, 1.5) - 34 * blur(clouds, 24), 12)
    tone = Y / 520 + 0.08 * fractal(rng, 90, 3) + 0.3 * blur(clouds, 25)
    yield Passage(Y < 520, "24489c 4478c4 74a8d8 a8d0d8 f0e8bc", tone, wind, "9a94cc 72b4b4 d0dcdc 3c5ca4", 48, 10.5)
    tone = blur(light, 6) / (blur(clouds, 6) + 1e-3) + 0.14
    palette = "7388b8 9ca4c8 e0ccc8 faecd0 fffcf0"
    curl = wind + 0.3 * noise(rng, 60) - 0.15
    yield Passage(fray(rng, clouds, 22, 3), palette, tone, curl, "f0d9a0 e2bdb4 a8c4dc", 38, 10.5)


def _distance(rng: Generator) -> Iterator[Passage]:
    ridge = skyline(440, 395, 345, 385, 372, 425, 450, 420, 400, 425, 410)
    folds = fractal(rng, 70, 2, 2)
    slope = along_contours(Y - ridge + 12 * folds, 8)
    tone = 0.25 + (Y - ridge) / 330 + 0.17 * folds
    yield Passage((ridge < Y) & (Y < 570), "28306c 4c5ca4 8888c0 d8b4bc", tone, slope, "b48fae 5c9498", 36, 9)
    for edge, palette in (
        (skyline(500, 478, 496, 515, 492, 480), "34563f 5c8350 8ca85c bcc276"),
        (skyline(520, 540, 528, 520, 540, 545), "94602c c49040 dfba62 eddc96"),
        (skyline(590, 572, 560, 566, 575, 560), "2f5535 55803f 86a548 bcc45e"),
    ):
        tone = 0.55 + 0.2 * fractal(rng, 30, 6, 2)
        mask = (edge < Y) & (edge + 110 > Y)
        yield Passage(mask, palette, tone, along_contours(Y - edge, 4), "d0a060 6c9c94", 52, 8, 0.08)


def _trees(rng: Generator) -> Iterator[Passage]:
    greens = "080e1c 10281f 2c5830 6c9438 c8c858"
    hedge, light = billows(rng, [(90, 520, 110, 16), (610, 515, 70, 16), (1210, 560, 80, 30), (300, 530, 45, 42)], 17)
    yield Passage(hedge, greens, light, -0.7 + 0.5 * noise(rng, 40), "35507c a88838", 20, 7.5, 0.4)
    wall = polygon((372, 532), (470, 532), (470, 578), (372, 580))
    yield Passage(wall, "c8a878 ead6a4 f8eecb", 0.6 + 0.2 * noise(rng, 30), UPRIGHT, "e8b880", 20, 5, 0.05)
    gable = polygon((470, 534), (490, 504), (512, 534), (512, 574), (470, 578))
    yield Passage(gable, "6c6890 9890a8", 0.5 + 0.2 * noise(rng, 30), UPRIGHT, "b09078", 18, 4.5, 0.05)
    roof = polygon((362, 536), (388, 500), (490, 500), (468, 536))
    yield Passage(roof, "8c3824 c45c30 e08c50", 0.5 + 0.2 * noise(rng, 30), -0.95, "e0b070", 20, 4.5, 0.06)
    openings = sum(polygon((x, 550), (x + 4, 550), (x + 4, foot), (x, foot)) for x, foot in ((392, 559), (440, 574)))
    yield Passage(openings, "283048 44506c", 0.5 + 0.2 * noise(rng, 30), UPRIGHT, "584030", 9, 4, 0.04)
    for x, top, half_width in ((868, 290, 30), (1085, 205, 42), (972, 105, 56)):
        sway = 6 * noise(rng, 90)
        girth = half_width * np.clip((Y - top) / (520 - top), 0.01, 1) ** 0.6
        side = (X - x + sway) / girth
        crown = (np.abs(side) < 1 + 0.18 * noise(rng, 26, 0.6)) & (top < Y) & (650 - 45 * side**2 > Y)
        flames = UPRIGHT + 0.3 * np.clip(side, -1, 1) + 0.25 * noise(rng, 45)
        yield Passage(crown, greens, 0.34 - 0.24 * side + 0.13 * noise(rng, 30, 0.6), flames, "1c3070 805820", 32, 8.5)


def _foreground(rng: Generator) -> Iterator[Passage]:
    edge = skyline(622, 604, 612, 630, 640, 622)
    waves = fractal(rng, 70, 3.5, 2)
    lean = -0.1 - np.clip((Y - edge) / 130, 0, 1) * (0.95 + 0.28 * noise(rng, 130, 1.5))
    tone = 0.78 - (Y - edge) / 750 + 0.1 * waves - 0.8 * np.clip(mound(1130, 660, 260, 34), 0, 1)
    yield Passage(
        edge < Y, "3c2018 98541c d4942c f0c850 fcf0b0", tone, lean, "8c9838 c8582c f4c4a0 e8a888", 38, 9.5, 0.18
    )
    verge = skyline(745, 775, 835, 890, 880, 815) + 16 * noise(rng, 40, 0.7)
    tone = 0.52 + 0.2 * fractal(rng, 70, 1.5, 2)
    grass = -1.25 + 0.35 * noise(rng, 70)
    yield Passage(verge < Y, "0c1c24 24523c 5c9048 b8c868", tone, grass, "c8a838 5888a0", 38, 9, 0.25)
    poppies = (np.abs(Y - verge - 15) < 55) & (noise(rng, 10) + 0.4 * noise(rng, 110) > 2.0)
    yield Passage(poppies, "9c2418 d4401e ec7840", 0.5 + 0.2 * noise(rng, 20), -0.3, "e89060", 14, 9, 0.6)
