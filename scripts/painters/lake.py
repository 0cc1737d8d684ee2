"""The watercolour: autumn trees by a mountain lake."""

import numpy as np
from numpy.random import Generator

from .fields import Field, Picture, X, Y, billows, blur, fractal, fray, mound, noise, skyline, smoothstep
from .lines import boat, curve, tree
from .strokes import touches
from .watercolor import Sheet

SHORE = 560


def paint(rng: Generator) -> Picture:
    sheet = Sheet(rng, "fcfaf4")
    crowns, light = billows(rng, [(1030, 270, 165, 160), (1190, 430, 100, 115), (875, 450, 80, 60)], 30)
    foliage = np.maximum(fray(rng, blur(crowns, 9) > 0.8, 30), touches(rng, crowns > 0, 420, 26, 13, -0.5, 0.7))
    foliage *= fractal(rng, 40, octaves=2) < 1.35
    bank = skyline(830, 815, 840, 815, 725, 650, 612, 600) + 5 * fractal(rng, 30, 2) < Y
    hull, sails = boat(560, 650, 175)
    # Transparent paint cannot cover, so what lies behind is painted around what stands in front.
    behind = (blur(foliage, 2) < 0.4) & ~bank & (hull + sails == 0)
    peaks = skyline(370, 310, 245, 310, 285, 355, 400, 360, 340, 380, 400, 380) + 7 * fractal(rng, 60)
    _sky(rng, sheet, behind & (peaks > Y))
    _mountains(rng, sheet, behind & (Y < SHORE), Y - peaks)
    _water(rng, sheet, behind & (SHORE + 4 + 2.5 * noise(rng, 30, 3) < Y))
    sheet.wash(hull, "d05038 a83840", 1.15, dry=0, crisp=True)
    sheet.wash(sails, "f8d0a8 f4b098", 0.45 + 0.6 * smoothstep(560, 630, X), dry=0.1, crisp=True)
    sheet.wash((np.abs(X - 558) < 2) & (np.abs(Y - 562) < 90), "605070 806050", 0.7, dry=0, crisp=True)
    sheet.wash(touches(rng, mound(555, 695, 70, 24) > 0, 12, 60, 6, 0, 0.03), "e87860 d86070", 0.7)
    _bank(rng, sheet, bank)
    _trees(rng, sheet, foliage, light)
    return sheet.photograph()


def _sky(rng: Generator, sheet: Sheet, sky: Field) -> None:
    heaps = [(170, 200, 250, 60), (270, 125, 110, 50), (660, 260, 230, 60), (700, 170, 100, 50), (1220, 170, 120, 110)]
    clouds, light = billows(rng, heaps, 40)
    clouds = fray(rng, clouds, 30, 2.5)
    fading = smoothstep(340, -20, Y)
    sheet.wash(sky & ~clouds, "74b8e0 78a0dc", 0.9 * fading, dry=0.35, blooms=6)
    sheet.wash(touches(rng, sky & (Y < 130), 6, 340, 70, -0.15, 0.1) * sky * ~clouds, "88b4ec a8a8e4", 0.42, blooms=2)
    sheet.drop_in(blur((sky & ~clouds).astype(np.float32), 2) * smoothstep(230, 400, Y) * 0.6, "fce4a8 fcc8b4")
    sheet.wash(
        touches(rng, clouds & (light < 0.36) & (light > 0), 9, 130, 30, -0.1, 0.15) * sky,
        "b0bce0 dcc4c8",
        0.25,
        blooms=1,
    )
    undersides = blur(clouds * (light > 0) * smoothstep(0.42, 0.15, light), 12)
    sheet.drop_in(0.26 * undersides * blur(sky.astype(np.float32), 1), "a8b8e0 e0c0c0")


def _mountains(rng: Generator, sheet: Sheet, land: Field, depth: Field) -> None:
    far = land & (depth > 0)
    mist = smoothstep(230, 20, depth)
    sheet.wash(far, "7ca4d4 a09ccc e8b8a8", 0.8 * mist, blooms=4)
    flanks = fractal(rng, 120, 0.6, 4, 0.45) > 0.15
    sheet.wash(far & flanks, "7090c8 8888b8", 0.65 * smoothstep(170, 0, depth), dry=0.42, blooms=1)
    hills = land & (skyline(420, 445, 495, 515, 480, 455, 470, 490) + 5 * fractal(rng, 30) < Y)
    sheet.wash(hills, "68b4c0 94cc88 e4d868", 0.75, dry=0.3, blooms=3)
    sheet.wash(touches(rng, hills, 20, 140, 30, 0.1, 0.15) * hills, "68a8b8 88b870", 0.55)
    woods = land & (Y > SHORE - 32) & ((X < 330) | (np.abs(X - 740) < 90) | (X > 1080))
    sheet.wash(touches(rng, woods, 130, 42, 17, np.pi / 2, 0.3) * land, "4878a8 489078", 0.85, blooms=1)
    sheet.wash(touches(rng, woods & (X < 250), 22, 85, 14, np.pi / 2, 0.05) * land, "385080 386860", 0.95, crisp=True)


def _water(rng: Generator, sheet: Sheet, lake: Field) -> None:
    glare = mound(570, 720, 470, 300) + 0.25 * fractal(rng, 22, 12, 3) > 0.45
    water = lake * ~glare * (Y + 14 * fractal(rng, 20, 10, 3) < 790) * (1 - touches(rng, lake, 14, 170, 7, 0, 0.015))
    sheet.wash(water, "80d0e0 84b0ec", 0.4 + 0.4 * smoothstep(SHORE, 800, Y), dry=0.45, blooms=4)
    reflection = smoothstep(130, 0, Y - SHORE - 22 * noise(rng, 130, 0.15)) * smoothstep(420, 220, X)
    sheet.drop_in(blur(water, 0.8) * reflection * 0.95, "487898 60a080")
    sheet.wash(touches(rng, water > 0, 14, 260, 26, 0, 0.02) * lake, "78b0e0 a0a4e4", 0.48, dry=0.4)
    sheet.wash(touches(rng, water > 0, 18, 90, 8, 0, 0.03) * lake, "5080c0 4898a8", 0.6)


def _bank(rng: Generator, sheet: Sheet, bank: Field) -> None:
    # The wash runs dry before it reaches the foot of the sheet.
    ground = bank & (Y + 0.1 * X + 28 * fractal(rng, 50, 4) < 925)
    sheet.wash(ground, "b4cc70 f4d878 f0b890", 0.78, dry=0.45, blooms=4)
    sheet.wash(touches(rng, ground, 14, 210, 44, -0.2, 0.12) * bank, "88bc68 d0c050 e09060", 0.62, dry=0.45, blooms=2)
    shade = bank & (X > 880) & (Y < 720)
    sheet.wash(touches(rng, shade, 16, 150, 22, -0.06, 0.08) * bank, "5878b8 508878", 0.85, dry=0.3)
    tufts = ground & (Y > 740) & (noise(rng, 60) > 1.1)
    sheet.wash(touches(rng, tufts, 36, 44, 5, -1.35, 0.3), "609868 b88050", 0.55, crisp=True)
    sheet.wash(touches(rng, bank & (Y > 760), 40, 7, 7, 0, 1), "e06850 d89040", 0.8)


def _trees(rng: Generator, sheet: Sheet, foliage: Field, light: Field) -> None:
    leaves = foliage > 0.5
    sheet.wash(foliage, "c4d868 fcdc58 fcb070", 0.8, dry=0.35, blooms=4)
    for darker_than, count, length, pigments, strength in (
        (0.7, 60, 56, "f8a848 f08868 e86060", 0.6),
        (0.45, 70, 44, "d88050 88b058 58a080", 0.65),
        (0.3, 55, 32, "406098 407868 885070", 0.8),
        (0.6, 70, 16, "d06840 689050", 0.55),
    ):
        shadow = leaves & (light < darker_than) & (light != 0)
        glaze = touches(rng, shadow, count, length, 0.55 * length, -0.5, 0.6) * (blur(foliage, 3) > 0.2)
        sheet.wash(glaze, pigments, strength, blooms=1)
    wood = np.maximum(
        tree(rng, curve((1025, 680), (1040, 520), (1025, 240)), 24, [(900, 430, 45), (1120, 300, 50), (950, 270, 50)]),
        tree(rng, curve((1190, 640), (1180, 540), (1195, 390)), 15, [(1245, 440, 30)]),
    )
    sheet.wash(wood * ~(leaves & (noise(rng, 44) > 0.2)), "484878 805040", 1.2, dry=0.2, crisp=True)
