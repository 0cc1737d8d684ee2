"""Where to look for new faces: many tiles at the start of a shot, then one tile every few frames."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from vidstyle.faces.detect import discover
from vidstyle.faces.sighting import Sighting
from vidstyle.faces.square import Square
from vidstyle.frame import Floats, Frame

FRAMES_PER_LOOK = 3  # sets the cost of a video without faces
# A detector sees faces down to about a tenth of its tile. Sides are shares of the root of the frame's area.
COARSE, FINE, FINEST = 0.58, 0.36, 0.22
OVERLAP = 0.2
LEAST_TILE = 128  # pixels; a smaller tile has no more detail to show
LARGE_TILE = 600  # pixels; a frame with fine tiles this large is slow to paint, and can afford them all at once
FINE_URGENCY = 0.2  # how often a fine tile is visited, against a coarse one
MOTION_URGENCY = 20  # the same for a tile that is all in motion, against a still one
MOVING = 0.25  # flow pixels a frame


@dataclass(frozen=True, slots=True)
class Tile:
    square: Square
    at_start: bool  # searched on the first frame of a shot
    urgency: float


@dataclass(frozen=True, slots=True)
class Search:
    ages: tuple[int, ...]  # for each tile, the looks that went elsewhere since its own
    wait: int  # frames until the next look


def start(frame: Frame) -> tuple[Search, list[Sighting]]:
    tiles = tiles_of(*frame.y.shape)
    faces, _ = discover(frame, [tile.square for tile in tiles if tile.at_start], ())
    return Search(tuple(0 if tile.at_start else len(tiles) for tile in tiles), FRAMES_PER_LOOK), faces


def resume(search: Search, frame: Frame, flow: Floats, known: Iterable[Square]) -> tuple[Search, list[Sighting]]:
    """Look at the most neglected tile, if the last look has been paid for."""
    if search.wait > 1:
        return replace(search, wait=search.wait - 1), []
    tiles = tiles_of(*frame.y.shape)
    moving = np.hypot(flow[::4, ::4, 0], flow[::4, ::4, 1]) > MOVING
    scale = moving.shape[1] / frame.y.shape[1]
    neglect = [
        (age + 1) * tile.urgency * (1 + MOTION_URGENCY * _share(moving, tile.square, scale))
        for age, tile in zip(search.ages, tiles, strict=True)
    ]
    chosen = int(np.argmax(neglect))
    faces, looks = discover(frame, [tiles[chosen].square], known)
    ages = tuple(0 if index == chosen else age + 1 for index, age in enumerate(search.ages))
    return Search(ages, looks * FRAMES_PER_LOOK), faces


@lru_cache(maxsize=16)
def tiles_of(height: int, width: int) -> tuple[Tile, ...]:
    """The whole frame, then grids of ever smaller overlapping squares."""
    tiles = [Tile(Square(complex(width, height) / 2, max(height, width)), True, 1)]
    scale = max(math.sqrt(height * width), max(height, width) / 3)  # a panorama gets no more tiles for its length
    for share, urgency in ((COARSE, 1), (FINE, FINE_URGENCY), (FINEST, 0)):
        side = share * scale
        if side < 1.25 * min(height, width):
            side = min(side, height, width)
        if side >= LEAST_TILE:
            centres = [complex(x, y) for y in _centres(height, side) for x in _centres(width, side)]
            tiles += [Tile(Square(centre, side), share == COARSE or side >= LARGE_TILE, urgency) for centre in centres]
    return tuple(tile for tile in tiles if tile.at_start or tile.urgency)


def _centres(length: int, side: float) -> list[float]:
    if length <= side:
        return [length / 2]
    return np.linspace(side / 2, length - side / 2, math.ceil((length - side) / (side * (1 - OVERLAP))) + 1).tolist()


def _share(mask: np.ndarray, square: Square, scale: float) -> float:
    start, end = square.to_frame(np.array([0, 1 + 1j])) * scale
    return mask[max(int(start.imag), 0) : math.ceil(end.imag), max(int(start.real), 0) : math.ceil(end.real)].mean()
