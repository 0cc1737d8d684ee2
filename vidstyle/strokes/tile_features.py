"""What each tile of a picture asks of its paint, beyond the SSD of eq. 5."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.direction import coherence, heading, structure
from vidstyle.core.frame import BLACK, WHITE, Floats, Plane
from vidstyle.core.layout import Tiles
from vidstyle.core.resample import blur, resize_fast
from vidstyle.style.brushwork import FEATURE_WEIGHTS, nearest_turn
from vidstyle.style.medium import Medium

RESTING = np.array([-0.9, 0.45, 2.5], np.float32)  # the tensor of a slight slant, which decides where nothing else does
WHIM = 0.22  # spread of the features asked for, or a plain area would draw on one cluster and repeat
PAPER_TONE = 0.72  # from black to white
OWN_CONTRAST = 1.8  # what a level of the picture's own contrast counts for against the paint's


@dataclass(frozen=True, slots=True, eq=False)
class TileFeatures:
    """One row for each tile that is to be painted."""

    turns: NDArray[np.intp]  # which way its forms run
    features: Floats  # tone, busyness and coherence, to be matched with a patch's
    gains: Floats

    @classmethod
    def plain(cls, count: int) -> "TileFeatures":
        return cls(np.zeros(count, np.intp), np.zeros((count, 3), np.float32), np.ones(count, np.float32))

    @classmethod
    def of(cls, luma: Plane, tiles: Tiles, medium: Medium, rng: np.random.Generator) -> "TileFeatures":
        """`luma` is on the grid."""
        tensor = _forms(luma, tiles.shape)[tiles]
        contrast = np.asarray(cv2.absdiff(luma, cv2.blur(luma, (5, 5))), np.uint8)
        tone = (resize_fast(luma, tiles.shape)[tiles] - np.float32(BLACK)) / (WHITE - BLACK)
        busyness = 0.3 - 0.15 * medium.mottle + 0.2 * medium.line + 0.6 * _crowding(contrast, tiles, rng)
        # Dabs on bare paper come in crowds or not at all: a few alone would be stains.
        busyness += (np.where(tone < PAPER_TONE, 1.0, 0.1) - busyness) * 0.8 * (medium.wash - medium.mottle)
        features = np.stack([tone, busyness, coherence(tensor) + 0.2], axis=1) * FEATURE_WEIGHTS
        # Where the picture has contrast of its own, it takes less paint to reach the template's.
        gains = 1.0 / np.hypot(
            1, resize_fast(contrast, tiles.shape)[tiles] * np.float32(OWN_CONTRAST / medium.amplitude)
        )
        return cls(nearest_turn(heading(tensor)), rng.normal(features, WHIM).astype(np.float32), gains)


def _forms(luma: Plane, shape: tuple[int, ...]) -> Floats:
    """The structure tensor of each tile. Flat areas borrow their direction from further and further away."""
    tensor = resize_fast(structure(cv2.blur(luma, (3, 3))), shape)
    tensor /= np.sqrt(tensor[..., 2:] + 4)  # or one hard edge would rule its whole neighbourhood
    return tensor + blur(tensor, 1) + 0.5 * blur(tensor, 3) + 0.01 * RESTING


def _crowding(contrast: Plane, tiles: Tiles, rng: np.random.Generator) -> NDArray[np.float64]:
    """From 0 to 1, ranked within the picture, so that a plain scene still draws on the painting's whole range."""
    # Eroded, so that one edge does not make a tile busy.
    crowding = resize_fast(
        cv2.erode(cv2.blur(contrast.astype(np.float32), (3, 3)), np.ones((7, 7), np.uint8)), tiles.shape
    )
    ordered = np.sort(crowding[1:-1, 1:-1], axis=None)
    lowest, highest = np.searchsorted(ordered, crowding[tiles]), np.searchsorted(ordered, crowding[tiles], "right")
    return rng.uniform(lowest, highest) / len(ordered)
