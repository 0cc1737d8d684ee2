"""Cut the template into stroke cells: one brush mark each, long in the direction of the brush."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.direction import coherence, heading
from vidstyle.core.colour import colour_gap
from vidstyle.core.frame import Floats, Plane
from vidstyle.core.kernels import helper, kernel
from vidstyle.core.lanes import LANES, RAMP, Lanes, below, load, store
from vidstyle.core.resample import blur
from vidstyle.style.medium import Medium
from vidstyle.style.template import TemplateComponents

TURNS = 32  # strokes are laid at multiples of this share of a full turn
ANGLES = np.arange(TURNS) * (2 * np.pi / TURNS)
REACH = 32  # dots from a cell's centre to the side of its square in `Cells.shapes`
SIDE = 2 * REACH
OUTLINE = 72  # the level in `Cells.shapes` at which a stroke ends; under half, so that neighbours overlap
FAINT = 36  # the level below which nothing is drawn
COLOUR_PULL = 0.9  # how much a cell's border follows the paint rather than its ellipse


@dataclass(frozen=True, slots=True, eq=False)
class Cells:
    labels: NDArray[np.int32]  # (height, width), in dots
    centres: NDArray[np.int32]  # (n, 2): x, y
    shapes: Plane  # (n, SIDE, SIDE): each cell's blurred mask
    extents: Floats  # (n, TURNS): how far the mask reaches in each direction
    headings: Floats
    radii: Floats  # (n, 2): along and across the heading
    paint: Floats  # (n, 3): mean paint

    @classmethod
    def of(cls, template: TemplateComponents, medium: Medium) -> "Cells":
        tensor = blur(template.tensor, 1.5)
        stretch = 1 + medium.elongation * coherence(tensor)
        turn = heading(tensor)
        # The rows of a matrix that takes an offset to one on the unit circle of the local stroke.
        along, across = 2 / (medium.width * stretch), np.float32(2 / medium.width)
        metric = np.dstack([np.cos(turn) * along, np.sin(turn) * along, -np.sin(turn) * across, np.cos(turn) * across])
        spread = np.float32(COLOUR_PULL / medium.amplitude)
        paint = np.pad(np.stack([blur(plane, 1.3) for plane in template.paint]) * spread, ((0, 0), *[(SIDE, SIDE)] * 2))
        height, width = template.paint.shape[1:]

        places = np.random.default_rng(0).permutation(height * width // 4)
        seeds = np.empty((len(places), 2), np.int32)
        seeds = seeds[: _scatter(places, metric, np.zeros(paint.shape[1:], np.float32), seeds)]
        colours = np.zeros((len(seeds), 3), np.float32)
        for round_ in range(3):
            nearest = np.zeros(paint.shape[1:], np.float32)
            _assign(paint, metric, seeds, colours, min(round_, 1), np.full_like(nearest, 1e9), nearest)
            labels = nearest[SIDE:-SIDE, SIDE:-SIDE].astype(np.int32)
            sums = np.zeros((len(seeds), 6))
            _add_up(labels, template.paint, sums)
            means = (sums[:, 1:] / np.maximum(sums[:, :1], 1)).astype(np.float32)
            seeds = np.where(sums[:, :1] > 0, np.rint(means[:, :2]), seeds).astype(np.int32)
            colours = np.ascontiguousarray(means[:, 2:] * spread)

        shapes, extents = np.zeros((len(seeds), SIDE, SIDE), np.uint8), np.zeros((len(seeds), TURNS), np.float32)
        _cut_out(labels, seeds, shapes)
        shapes = np.asarray(cv2.GaussianBlur(shapes.reshape(-1, SIDE), (7, 7), 1.7), np.uint8).reshape(shapes.shape)
        _measure(shapes, np.stack([np.cos(ANGLES), np.sin(ANGLES)]).astype(np.float32), extents)
        rows, cols = (seeds // 4).T[::-1]
        radius = np.sqrt(sums[:, 0] / np.pi / stretch[rows, cols])
        radii = np.stack([radius * stretch[rows, cols], radius], axis=1).astype(np.float32)
        return cls(labels, seeds, shapes, extents, turn[rows, cols], radii, means[:, 2:])


@helper
def _elliptic(metric: Floats, x: int, y: int, dx: Lanes, dy: int) -> Lanes:
    """Squared distance from (x, y), 1 on the outline of the stroke there."""
    along = dx * metric[y // 4, x // 4, 0] + dy * metric[y // 4, x // 4, 1]
    across = dx * metric[y // 4, x // 4, 2] + dy * metric[y // 4, x // 4, 3]
    return along * along + across * across


@kernel
def _scatter(places: NDArray[np.int64], metric: Floats, taken: Floats, seeds: NDArray[np.int32]) -> int:
    """Drop a seed on each of `places` that no earlier seed's stroke is near."""
    count, per_row = 0, metric.shape[1] * 2
    for index in range(len(places)):
        x, y = places[index] % per_row * 2, places[index] // per_row * 2
        if taken[y + SIDE, x + SIDE] == 0:
            seeds[count, 0], seeds[count, 1] = x, y
            count += 1
            for dy in range(-REACH, REACH, 2):
                for dx in range(-REACH, REACH, LANES):
                    at = (y + dy + SIDE, x + dx + SIDE)
                    store(taken, at, load(taken, at) + below(_elliptic(metric, x, y, load(RAMP, 0) + dx, dy), 2.2))
    return count


@kernel
def _assign(
    paint: Floats, metric: Floats, seeds: NDArray[np.int32], colours: Floats, pull: int, best: Floats, nearest: Floats
) -> None:
    """Give each dot to the seed nearest in place and, if `pull` is 1, in paint."""
    for seed in range(len(seeds)):
        x, y = seeds[seed, 0], seeds[seed, 1]
        for dy in range(-REACH, REACH):
            for dx in range(-REACH, REACH, LANES):
                row, col = y + dy + SIDE, x + dx + SIDE
                gap = colour_gap(
                    load(paint, (0, row, col)) - colours[seed, 0],
                    load(paint, (1, row, col)) - colours[seed, 1],
                    load(paint, (2, row, col)) - colours[seed, 2],
                )
                cost = _elliptic(metric, x, y, load(RAMP, 0) + dx, dy) + min(gap, 3) * pull
                held, owner = load(best, (row, col)), load(nearest, (row, col))
                store(nearest, (row, col), owner + (seed - owner) * below(cost, held))
                store(best, (row, col), min(cost, held))


@kernel
def _add_up(labels: NDArray[np.int32], paint: Floats, sums: NDArray[np.float64]) -> None:
    """For each cell: its area, and the sums of x, y and the three planes of paint."""
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            cell = labels[y, x]
            sums[cell, 0] += 1
            sums[cell, 1] += x
            sums[cell, 2] += y
            for channel in range(3):
                sums[cell, 3 + channel] += paint[channel, y, x]


@kernel
def _cut_out(labels: NDArray[np.int32], seeds: NDArray[np.int32], shapes: Plane) -> None:
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            cell = labels[y, x]
            dx, dy = x - seeds[cell, 0], y - seeds[cell, 1]
            if max(abs(dx), abs(dy)) < REACH - 6:  # clear of the square's sides, even when blurred
                shapes[cell, REACH + dy, REACH + dx] = 255


@kernel
def _measure(shapes: Plane, directions: Floats, extents: Floats) -> None:
    for cell in range(len(shapes)):
        for row in range(SIDE):
            for col in range(SIDE):
                if shapes[cell, row, col] > FAINT:
                    dx, dy = col - REACH, row - REACH
                    for turn in range(0, TURNS, LANES):
                        reach = load(directions, (0, turn)) * dx + load(directions, (1, turn)) * dy
                        store(extents, (cell, turn), max(load(extents, (cell, turn)), reach))
