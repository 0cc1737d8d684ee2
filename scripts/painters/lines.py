"""Long lines that swell and taper, and the trees and boats that are made of them."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.interpolate import make_interp_spline
from scipy.ndimage import gaussian_filter1d

from .fields import Field, Point, X, Y, polygon

Curve = NDArray[np.float64]  # (count, 2), points (x, y) about a pixel apart
Rig = list[list[list[Point]]]  # sails, each a list of curved edges
SUBPIXEL_BITS = 4
HULL = [[(-0.56, -0.1), (0, 0), (0.46, -0.05)], [(0.38, 0.09), (-0.1, 0.11), (-0.36, 0.07)]]
SLOOP = [
    [[(-0.03, 0), (0, -1)], [(0, -1), (0.28, -0.55), (0.41, -0.1)]],
    [[(-0.08, -0.07), (-0.09, -0.45), (-0.04, -0.85)], [(-0.04, -0.85), (-0.31, -0.45), (-0.47, -0.12)]],
]
SQUARE_RIG = [[[(-0.2, -0.05), (-0.31, -0.45), (-0.2, -0.85)], [(0.27, -0.9), (0.17, -0.45), (0.24, -0.05)]]]


def curve(*points: Point) -> Curve:
    distances = np.cumsum([0, *np.hypot(*np.diff(points, axis=0).T)])
    return make_interp_spline(distances, points, k=min(2, len(points) - 1))(np.arange(distances[-1]))


def waver(rng: Generator, count: int, period: float) -> NDArray[np.float64]:
    """Smooth noise along a line, of about unit variance."""
    return gaussian_filter1d(rng.standard_normal(count), period) * np.sqrt(3.5 * period)


def ribbon(onto: Field, line: Curve, widths: NDArray[np.float64] | float) -> Field:
    """Add a line of varying width to a mask."""
    scale = 2**SUBPIXEL_BITS
    for (x, y), width in zip(line, np.broadcast_to(widths, len(line)), strict=True):
        cv2.circle(onto, (int(x * scale), int(y * scale)), int(max(width, 0) * scale / 2), 1.0, -1, shift=SUBPIXEL_BITS)
    return onto


def borders(mask: Field) -> Iterator[Curve]:
    """A shape's outlines, but for where they run along the edge of the canvas."""
    for border in cv2.findContours((mask > 0.5).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        points = border[:, 0].astype(float)
        on_edge = ((points < 1) | (points > np.array(X.shape[::-1]) - 2)).any(1)
        for run in np.split(points, np.flatnonzero(on_edge)):
            if len(run) > 20:
                yield gaussian_filter1d(run, 1.5, axis=0, mode="nearest")


def contour(rng: Generator, mask: Field, width: float, length: float, stray: float = 1, share: float = 1) -> Field:
    """A shape's outline in overlapping pulls of the hand, each of which swells, tapers and strays a little."""
    drawn = np.zeros_like(X)
    for border in borders(mask):
        for start in range(0, len(border) - 10, int(0.8 * length)):
            if rng.random() < share:
                pull = border[start : start + int(length * rng.uniform(0.85, 1.3))]
                count = len(pull)
                swell = np.sin(np.linspace(0.1, 3.1, count)) ** 0.6 * np.exp(0.28 * waver(rng, count, 9))
                ribbon(drawn, pull + stray * np.column_stack([waver(rng, count, 25) for _ in "xy"]), width * swell)
    return drawn


def tree(rng: Generator, trunk: Curve, width: float, pads: list[tuple[float, float, float]]) -> Field:
    """The wood of a tree, with a crooked bough to each pad of foliage (x, y, half width)."""
    wood = ribbon(np.zeros_like(X), trunk, np.linspace(width, 0.22 * width, len(trunk)) + waver(rng, len(trunk), 6))
    for x, y, half_width in pads:
        fork = trunk[np.abs(trunk[:, 1] - y - 45).argmin()]
        bends = np.linspace(fork, (x, y), 4)
        bends[1:3] += rng.normal((0, 8), 9, (2, 2))
        bough = curve(*bends)
        ribbon(wood, bough, np.linspace(0.36 * width, 0.13 * width, len(bough)))
        for reach in (-0.7, -0.3, 0.35, 0.7):
            twig = curve(bough[len(bough) * 3 // 4], (x + 0.6 * reach * half_width, y + 9), (x + reach * half_width, y))
            ribbon(wood, twig, np.linspace(0.14 * width, 2, len(twig)))
    return wood * (trunk[0, 1] > Y)


def boat(x: float, y: float, size: float, rig: Rig = SLOOP) -> tuple[Field, Field]:
    """The hull and the sails of a boat that is `size` pixels tall, with the foot of its mast at (x, y)."""

    def shape(edges: list[list[Point]]) -> Field:
        return polygon(*np.concatenate([curve(*(size * np.array(edge) + (x, y))) for edge in edges]))

    return shape(HULL), np.max([shape(sail) for sail in rig], axis=0)
