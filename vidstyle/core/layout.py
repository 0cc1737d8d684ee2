"""The reduced picture on which all analysis runs.

Lengths are in one of three units. A *dot* is a pixel of a 720p frame at stroke size 1, and of the
template scaled to that area. A pixel of the *sheet* is two dots. A pixel of the *grid*, which holds
flow and paint patches, is four. A stroke is the same number of dots at any frame size, so a draft
and a final render look alike.
"""

from dataclasses import dataclass
from math import ceil, sqrt

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Frame
from vidstyle.core.kernels import helper
from vidstyle.core.resample import resize_fast

Sheet = NDArray[np.uint8]  # (3, height, width): Y, Cb, Cr
Tiles = NDArray[np.bool_]  # one flag for each tile of a sheet
Runs = NDArray[np.int32]  # (n, 3): row, first column, end column

REFERENCE_AREA = 1280 * 720
MIN_ZOOM = 0.5  # any smaller and a stroke is too few pixels to read as one
MIN_INNER = 4  # sheet pixels a side: two of the grid, between which the flow can be interpolated
TILE = 16  # sheet pixels; the unit of reuse, and the stride of paint patches
MARGIN = TILE  # a ring of tiles that are never analysed, so that kernels need no border cases


@dataclass(frozen=True, slots=True)
class Layout:
    """How frames of one size map onto a sheet."""

    width: int
    height: int
    zoom: float  # frame pixels per dot

    @classmethod
    def of(cls, frame: Frame, stroke_size: float) -> "Layout":
        height, width = frame.y.shape
        return cls(width, height, max(MIN_ZOOM, stroke_size * sqrt(width * height / REFERENCE_AREA)))

    @property
    def inner(self) -> tuple[int, int]:
        """Rows and columns of the sheet that show the frame."""
        rows, cols = round(self.height / self.zoom / 2), round(self.width / self.zoom / 2)
        return max(MIN_INNER, rows), max(MIN_INNER, cols)

    @property
    def inside(self) -> tuple[slice, slice]:
        rows, cols = self.inner
        return slice(MARGIN, MARGIN + rows), slice(MARGIN, MARGIN + cols)

    @property
    def inside_grid(self) -> tuple[slice, slice]:
        rows, cols = self.inside
        return slice(rows.start // 2, (rows.stop + 1) // 2), slice(cols.start // 2, (cols.stop + 1) // 2)

    @property
    def scale(self) -> tuple[float, float]:
        """Frame pixels per sheet pixel, in x and y."""
        return self.width / self.inner[1], self.height / self.inner[0]

    @property
    def tiles(self) -> tuple[int, int]:
        return ceil(self.inner[0] / TILE) + 2, ceil(self.inner[1] / TILE) + 2

    def all_tiles(self) -> Tiles:
        tiles = np.zeros(self.tiles, np.bool_)
        tiles[1:-1, 1:-1] = True
        return tiles

    def shrink(self, frame: Frame) -> Sheet:
        rows, cols = self.inner
        sheet = np.empty((3, self.tiles[0] * TILE, self.tiles[1] * TILE), np.uint8)
        below, right = sheet.shape[1] - rows - MARGIN, sheet.shape[2] - cols - MARGIN
        for plane, target in zip((frame.y, frame.cb, frame.cr), sheet, strict=True):
            cv2.copyMakeBorder(
                resize_fast(plane, (rows, cols)), MARGIN, below, MARGIN, right, cv2.BORDER_REPLICATE, target
            )
        return sheet


def grown(tiles: Tiles) -> Tiles:
    """The tiles and their eight neighbours."""
    return cv2.dilate(tiles.view(np.uint8), np.ones((3, 3), np.uint8)).view(np.bool_)


def on_grid(tiles: Tiles) -> NDArray[np.bool_]:
    return tiles.repeat(TILE // 2, axis=1).repeat(TILE // 2, axis=0)


def runs_of(tiles: Tiles) -> Runs:
    """The pixels of the flagged tiles, and of half a tile around for strokes that stick out, top row first."""
    half = TILE // 2
    wide = np.pad(tiles[:, :-1] | tiles[:, 1:], ((0, 0), (1, 1)))
    rows, cols = np.nonzero(np.diff(wide[:-1] | wide[1:], axis=1))
    spans = np.stack([rows[::2], cols[::2], cols[1::2]], axis=1) * TILE + half
    runs = (spans[:, None] + np.outer(np.arange(TILE), [1, 0, 0])).reshape(-1, 3)
    runs = runs[(runs[:, 0] >= MARGIN) & (runs[:, 0] < len(tiles) * TILE - MARGIN)]
    return runs[np.argsort(runs[:, 0], kind="stable")].astype(np.int32)


@helper
def to_grid(coordinate: float) -> float:
    return coordinate / 2 - 0.25
