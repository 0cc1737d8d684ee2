"""Pointillism: separate dabs of unmixed colour, side by side on a white ground."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.spatial import KDTree

from .fields import HEIGHT, WIDTH, Picture, X, Y, blur, colours, noise, raking_light, ramp, smoothstep
from .strokes import Passage, Stroke, streaks, value_at

SPACING = 12
ACCENT_SHARE = 0.3


def stipple(rng: Generator, passages: Sequence[Passage]) -> Picture:
    """Each dab takes its colour from the last passage that covers its centre."""
    paint = np.ones((*X.shape, 3), np.float32)
    for passage in passages:
        paint = np.where(passage.mask[..., None] > 0.5, ramp(colours(passage.palette), passage.tone), paint)
    # A thin stain keeps the ground from greying the darks.
    paint = blur(paint, 3)
    paint += (0.12 + 0.8 * paint.mean(-1, keepdims=True)) * (colours("faf3e0")[0] - paint)
    relief, bristles, lumps = 0.1 * noise(rng, 2.5), noise(rng, 2.5, 8), noise(rng, 7)
    for x, y in rng.permutation(_even_scatter(rng)):
        passage = next(passage for passage in reversed(passages) if value_at(passage.mask, x, y) > 0.5)
        palette = colours(passage.palette)
        tone = np.clip(value_at(passage.tone, x, y) + rng.normal(0, 0.12), 0, 1)
        colour = palette[round(tone * (len(palette) - 1))]
        if rng.random() < ACCENT_SHARE:
            accents = colours(passage.accents)
            colour = accents[np.abs(accents.mean(1) - colour.mean() + rng.normal(0, 0.1, len(accents))).argmin()]
        angle = value_at(np.broadcast_to(passage.direction, X.shape), x, y) + rng.normal(0, passage.scatter)
        dab = Stroke(x, y, angle, rng.uniform(12, 14.5), rng.uniform(9.4, 11.2))
        window, along, across = dab.footprint()
        reach = (np.abs(2 * along / dab.length) ** 2.8 + np.abs(2 * across / dab.width) ** 2.8) ** (1 / 2.8)
        cover = smoothstep(1.1, 0.9, reach + 0.06 * streaks(rng, lumps, along, across))
        combed = streaks(rng, bristles, along, across)
        loaded = (0.88 * colour + 0.1 * colour.mean()) * rng.normal(1, 0.025, 3) + (
            0.016 * combed + rng.normal(0, 0.025)
        )[..., None]
        paint[window] += cover[..., None] * (loaded - paint[window])
        relief[window] += cover * (0.9 - 0.04 * along + 0.15 * combed - relief[window])
    return paint * (1 + 0.1 * raking_light(relief))[..., None]


def _even_scatter(rng: Generator) -> NDArray[np.float64]:
    """Points about SPACING apart but in no rows, by Lloyd's relaxation."""
    pixels = np.column_stack([X[1::3, 1::3].ravel(), Y[1::3, 1::3].ravel()])
    points = SPACING * (np.argwhere(np.ones((WIDTH // SPACING + 1, HEIGHT // SPACING))) + 0.5)
    points += rng.uniform(-0.5, 0.5, points.shape) * SPACING
    for _ in range(8):
        nearest = KDTree(points).query(pixels)[1]
        totals = points.copy()
        np.add.at(totals, nearest, pixels)
        points = totals / (1 + np.bincount(nearest, minlength=len(points)))[:, None]
    return points
