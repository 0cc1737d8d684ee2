"""Cut the template into cells: one whole mark each, or a few fine ones that run together. All at half size."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.segmentation import watershed

from vidstyle.components.direction import coherence, heading, structure
from vidstyle.core.colour import CHROMA_WEIGHT
from vidstyle.core.frame import Floats, Plane
from vidstyle.core.kernels import helper, kernel
from vidstyle.core.resample import blur, halve

TURNS = 32  # strokes are laid at multiples of this share of a full turn
ANGLES = np.arange(TURNS) * (2 * np.pi / TURNS)
REACH = 28  # pixels from a cell's centre to the side of its square in `Cells.shapes`
SIDE = 2 * REACH
OUTLINE = 90  # the level in `Cells.shapes` at which a stroke ends; under half, so that neighbours overlap
FAINT = 40  # the level below which nothing is drawn
SPACING = 0.8  # widths between two seeds, at least
CORE = 0.6  # of a stroke's length beyond its width: the line from which it is flooded
COMPACTNESS = 1.2  # mean heights of the relief for each width from the core


@dataclass(frozen=True, slots=True, eq=False)
class Cells:
    labels: NDArray[np.int32]
    centres: NDArray[np.int32]  # (n, 2): x, y
    shapes: Plane  # (n, SIDE, SIDE): each cell's blurred mask
    extents: Floats  # (n, TURNS): how far the mask reaches in each direction

    @classmethod
    def of(cls, paint: Floats, tensor: Floats, width: float, elongation: float) -> "Cells":
        """`paint` is in dots. A stroke is `elongation` widths longer where `tensor` has one direction."""
        width /= 2
        steps = [structure(blur(halve(plane), 0.6))[..., 2] for plane in paint]
        # Blurred, so that a joint between two tiles is one ridge rather than a valley between two.
        relief = blur(np.sqrt(steps[0] + CHROMA_WEIGHT**2 * (steps[1] + steps[2])), max(0.6, width / 12))
        relief /= blur(relief, width) + 0.1
        order = np.argsort(blur(relief, width / 5)[::2, ::2], axis=None, kind="stable")
        markers = np.zeros(relief.shape, np.int32)
        count = _seed(order, heading(tensor), 1 + elongation * coherence(tensor), width, markers)
        distance = cv2.distanceTransform((markers == 0).view(np.uint8), cv2.DIST_L2, 3)
        labels = watershed(relief + distance * np.float32(COMPACTNESS / width), markers).astype(np.int32) - 1

        places = np.indices(labels.shape).reshape(2, -1)[::-1]
        areas = np.maximum(np.bincount(labels.ravel(), minlength=count), 1)
        centres = np.stack([np.bincount(labels.ravel(), axis, count) / areas + 0.5 for axis in places], 1).astype(
            np.int32
        )
        shapes, extents = np.zeros((count, SIDE, SIDE), np.uint8), np.zeros((count, TURNS), np.float32)
        _cut_out(labels, centres, shapes)
        shapes = np.asarray(cv2.GaussianBlur(shapes.reshape(-1, SIDE), (5, 5), 1.1), np.uint8).reshape(shapes.shape)
        _measure(shapes, np.stack([np.cos(ANGLES), np.sin(ANGLES)]).astype(np.float32), extents)
        return cls(labels, centres, shapes, extents)


@helper
def _inside(plane: NDArray, x: int, y: int) -> bool:
    return 0 <= x < plane.shape[1] and 0 <= y < plane.shape[0]


@kernel
def _seed(order: NDArray[np.intp], turns: Floats, stretches: Floats, width: float, markers: NDArray[np.int32]) -> int:
    """Mark the core of a stroke at each place in `order` that no earlier one is near. Maps are at quarter size."""
    taken, count = np.zeros(turns.shape, np.bool_), 0
    for place in order:
        row, col = divmod(place, turns.shape[1])
        if taken[row, col]:
            continue
        count += 1
        cos, sin, stretch = np.cos(turns[row, col]), np.sin(turns[row, col]), stretches[row, col]
        radius = SPACING * width / 2
        reach = int(radius * stretch) + 1
        for dy in range(-reach, reach + 1):
            for dx in range(-reach, reach + 1):
                along, across = (dx * cos + dy * sin) / stretch, dy * cos - dx * sin
                if along * along + across * across < radius * radius and _inside(taken, col + dx, row + dy):
                    taken[row + dy, col + dx] = True
        core = int(CORE * (stretch - 1) * width / 2)
        for step in range(-core, core + 1):
            x, y = round(2 * col + step * cos), round(2 * row + step * sin)
            if _inside(markers, x, y):
                markers[y, x] = count
    return count


@kernel
def _cut_out(labels: NDArray[np.int32], centres: NDArray[np.int32], shapes: Plane) -> None:
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            cell = labels[y, x]
            dx, dy = x - centres[cell, 0], y - centres[cell, 1]
            if max(abs(dx), abs(dy)) < REACH - 6:  # clear of the square's sides, even when blurred
                shapes[cell, REACH + dy, REACH + dx] = 255


@kernel
def _measure(shapes: Plane, directions: Floats, extents: Floats) -> None:
    for cell in range(len(shapes)):
        for row in range(SIDE):
            for col in range(SIDE):
                if shapes[cell, row, col] > FAINT:
                    for turn in range(TURNS):
                        reach = directions[0, turn] * (col - REACH) + directions[1, turn] * (row - REACH)
                        extents[cell, turn] = max(extents[cell, turn], reach)
