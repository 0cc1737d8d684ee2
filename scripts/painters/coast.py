"""The woodblock print: a red volcano beyond a bay, with waves and a pine."""

import numpy as np
from numpy.random import Generator

from .fields import Picture, X, Y, blur, fractal, mound, noise, skyline, smoothstep
from .lines import SQUARE_RIG, boat, contour, curve, tree
from .strokes import Stroke, dabs, touches
from .woodblock import Print

HORIZON = 545


def paint(rng: Generator) -> Picture:
    sheet = Print(rng)
    _distance(rng, sheet)
    _sea(rng, sheet)
    _headland(rng, sheet)
    return sheet.photograph()


def _distance(rng: Generator, sheet: Print) -> None:
    sheet.cut(Y >= 0, 0, indigo=smoothstep(110, -40, Y), blue=smoothstep(220, 0, Y), peach=smoothstep(260, 520, Y))
    sheet.cut(fractal(rng, 13, 9, 2) + 3.2 * mound(1000, 120, 620, 70) > 1.9, 0)
    flank = np.maximum(np.abs(X - 830) - 36, 0)
    depth = Y - 150 - 470 * (1 - np.exp(-flank / 350)) + 2.5 * fractal(rng, 30, octaves=2)
    fall = np.arctan2(Y - 60, X - 830)
    sheet.cut(depth > 0, 3, red=smoothstep(540, 370, Y), green=smoothstep(400, 520, Y))
    gullies = touches(rng, (depth > 12) & (Y < 420), 46, 60, 2.6, fall, 0.05)
    sheet.cut(gullies * (depth > 0), 0, key=0.8)
    sheet.cut((depth > 0) & (250 + 17 * np.sin(31 * fall) + 15 * np.sin(73 * fall) + 7 * noise(rng, 40, 0.2) > Y), 2.2)
    bands = ((1230, 372, 190), (1150, 394, 190), (1240, 416, 160), (400, 372, 170), (500, 394, 170), (380, 416, 190))
    mist = np.any([np.hypot(np.maximum(np.abs(X - x) - reach, 0), Y - y) < 12 for x, y, reach in bands], axis=0)
    sheet.cut(mist, 0, peach=0.7 * smoothstep(370, 440, Y))
    for heights, inks in (
        ((450, 425, 470, 455, 510, 540, 500, 470, 490), {"green": 1}),
        ((490, 510, 485, 525, 560, 560, 545, 505, 520), {"pine": 0.85}),
    ):
        ridge = skyline(*heights) + 2 * noise(rng, 30)
        sheet.cut(ridge < Y, **inks)
        sheet.cut(touches(rng, (ridge < Y) & (ridge + 14 > Y), 110, 17, 5, np.pi / 2, 0.05), 0, pine=1, key=0.3)


def _sea(rng: Generator, sheet: Print) -> None:
    sheet.cut(Y > HORIZON, 2, blue=0.45 + 0.55 * smoothstep(590, 720, Y), indigo=0.7 * smoothstep(600, 520, Y))
    sheet.cut(touches(rng, Y > HORIZON + 35, 130, 90, 2.4, 0, 0.02), 0, indigo=0.9)
    for x, y, size in ((640, 580, 60), (1130, 600, 85), (900, 635, 120)):
        hull, sails = boat(x, y, size, SQUARE_RIG)
        sheet.cut(sails, 2.2, yellow=0.2)
        sheet.cut(sails * (np.sin((X - 0.4 * (Y - y + 0.45 * size) ** 2 / size) * 60 / size) > 0.9), 0, key=0.7)
        sheet.cut(hull, 2.2, yellow=1, red=0.3)
    for level, height, period in ((735, 42, 250), (800, 66, 330), (885, 90, 420)):
        phase = 2 * np.pi * (X + 0.7 * (Y - level)) / period + rng.uniform(0, 6) + 0.25 * noise(rng, 260)
        swell = (1.01 - np.sqrt(np.sin(phase / 2) ** 2 + 0.015)) ** 1.3
        depth = Y - level + 1.3 * height * swell
        sheet.cut(depth > 0, 0, indigo=1)
        sheet.cut((depth > 0) & (np.sin(depth * 14 / height) > 0.55), 1.5, blue=1)
        fingers = np.abs(np.sin(X / 7 + Y / 11 + 0.8 * noise(rng, 36)))
        sheet.cut((depth > 0) & (depth < 5 + height * swell * (0.5 + 0.45 * fingers)), 2.4)
        sheet.cut(touches(rng, (np.abs(depth) < 40) & (swell > 0.4), 60, 6, 6, 0, 1), 0)


def _headland(rng: Generator, sheet: Print) -> None:
    for heights, inks in (
        ((590, 610, 700, 930, 1100, 1100, 1100, 1100), {"green": 1}),
        ((720, 735, 810, 905, 1100, 1100, 1100), {"yellow": 0.7, "peach": 0.3}),
    ):
        depth = Y - skyline(*heights) + 9 * np.abs(noise(rng, 60))
        sheet.cut(depth > 0, 3.4, pine=0.55 * (depth < 22 + 7 * noise(rng, 30, 0.4)), **inks)
        sheet.cut(contour(rng, depth + 16 * noise(rng, 90) > 70, 3, 90, share=0.8), 0, key=1)
        sheet.cut(touches(rng, (depth > 15) & (noise(rng, 30) > 1), 130, 18, 2.2, -1.4, 0.35), 0, pine=1, key=0.4)
    pads = [(230, 105, 125), (60, 200, 100), (390, 235, 115), (215, 320, 90), (45, 410, 85), (320, 480, 80)]
    wood = tree(rng, curve((120, 790), (165, 640), (125, 480), (175, 290), (215, 120)), 54, pads)
    sheet.cut(wood, 3, red=0.65, key=0.2)
    sheet.cut(touches(rng, wood > 0, 170, 20, 3, 1.5, 0.3) * wood, 0, key=1)
    for x, y, half_width in pads:
        for shift, rise in ((0, 36), (-0.55, 14), (0.55, 12)):
            centre, level, reach = x + shift * half_width, y - rise, 0.6 * half_width
            scallops = 0.13 * np.abs(np.sin(X / 8 + rng.uniform(0, 3)))
            pad = blur(mound(centre, level + 8, reach, 36) + scallops - smoothstep(8, 30, Y - level), 1) > 0.1
            sheet.cut(pad, 2.4, pine=0.45 + 0.55 * smoothstep(15, -20, Y - level), green=0.6)
            needles = [
                Stroke(root + 12 * np.cos(angle), level + 12 + 14 * np.sin(angle), angle, 22, 1.9)
                for root in centre + reach * np.array([-0.6, 0, 0.6])
                for angle in np.linspace(-2.7, -0.45, 7)
            ]
            sheet.cut(dabs(rng, needles) * pad, 0, key=0.9)
