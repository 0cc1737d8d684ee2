"""Where to look for new faces: many tiles at the start of a shot, then one tile every few frames."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from vidstyle.core.frame import Floats, Frame
from vidstyle.people.detect import discover
from vidstyle.people.detection import Detection
from vidstyle.people.square import Square

FRAMES_PER_LOOK = 3  # sets the cost of a video without faces
MIN_SCORE = 0.69
MIN_FINE_SCORE = 0.78  # in the fine tiles, whose number gives a clock or a ball many chances
# A detector sees faces down to about a tenth of its tile. Sides are shares of the root of the frame's area.
COARSE, FINE, FINEST = 0.58, 0.36, 0.22
OVERLAP = 0.2
MIN_TILE = 128  # pixels; a smaller tile has no more detail to show
LARGE_TILE = 700  # pixels; a frame with fine tiles this large is slow to paint, and can afford them all at once
TURNS_PER_FINE_TILE = 3  # the other turns go to the tiles of the first frame
MOTION_URGENCY = 20  # how much more often a tile all in motion is visited than a still one
MOVING = 0.25  # flow pixels a frame


@dataclass(frozen=True, slots=True)
class Tile:
    square: Square
    least_score: float
    at_start: bool  # searched on the first frame of a shot


@dataclass(frozen=True, slots=True)
class Search:
    last_turns: tuple[int, ...]  # for each tile, the turn at which it was last searched
    wait: int  # frames until the next look


def start(frame: Frame) -> tuple[Search, list[Detection]]:
    tiles = tiles_of(*frame.y.shape)
    faces: list[Detection] = []
    for score in (MIN_SCORE, MIN_FINE_SCORE):
        windows = [tile.square for tile in tiles if tile.at_start and tile.least_score == score]
        faces += discover(frame, windows, [face.square for face in faces], score)[0]
    return Search((0,) * len(tiles), FRAMES_PER_LOOK), faces


def resume(search: Search, frame: Frame, flow: Floats, known: Iterable[Square]) -> tuple[Search, list[Detection]]:
    """Controls at the most neglected tile, if the last look has been paid for."""
    if search.wait > 1:
        return replace(search, wait=search.wait - 1), []
    tiles = tiles_of(*frame.y.shape)
    moving = np.hypot(flow[::4, ::4, 0], flow[::4, ::4, 1]) > MOVING
    turn = max(search.last_turns) + 1

    def neglect(index: int) -> float:
        return (turn - search.last_turns[index]) * (1 + MOTION_URGENCY * _share(moving, tiles[index].square, frame))

    in_turn = [index for index, tile in enumerate(tiles) if tile.at_start == bool(turn % TURNS_PER_FINE_TILE)]
    chosen = max(in_turn or range(len(tiles)), key=neglect)
    tile = tiles[chosen]
    faces, looks = discover(frame, [tile.square], known, tile.least_score)
    last_turns = tuple(turn if index == chosen else last for index, last in enumerate(search.last_turns))
    return Search(last_turns, looks * FRAMES_PER_LOOK), faces


@lru_cache(maxsize=16)
def tiles_of(height: int, width: int) -> tuple[Tile, ...]:
    """The whole frame, then grids of ever smaller overlapping squares."""
    tiles = [Tile(Square(complex(width, height) / 2, max(height, width)), MIN_SCORE, True)]
    scale = max(math.sqrt(height * width), max(height, width) / 3)  # a panorama gets no more tiles for its length
    for share, least_side in ((COARSE, MIN_TILE), (FINE, MIN_TILE), (FINEST, LARGE_TILE)):
        side = share * scale
        if 0.8 < side / min(height, width) < 1.25:  # one row is enough
            side = min(height, width)
        if side >= least_side:
            centres = [complex(x, y) for y in _centres(height, side) for x in _centres(width, side)]
            score = MIN_SCORE if share == COARSE else MIN_FINE_SCORE
            tiles += [Tile(Square(centre, side), score, share == COARSE or side >= LARGE_TILE) for centre in centres]
    return tuple(tiles)


def _centres(length: int, side: float) -> list[float]:
    if length <= side:
        return [length / 2]
    return np.linspace(side / 2, length - side / 2, math.ceil((length - side) / (side * (1 - OVERLAP))) + 1).tolist()


def _share(mask: np.ndarray, square: Square, frame: Frame) -> float:
    """How much of the square is set, in a mask of any size that covers the frame."""
    left, top, right, bottom = np.maximum(square.box, 0) * np.tile(np.divide(mask.shape, frame.y.shape)[::-1], 2)
    return mask[int(top) : math.ceil(bottom), int(left) : math.ceil(right)].mean()
