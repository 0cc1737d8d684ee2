"""The twin codebooks: encode with the natural picture's, decode with the styled picture's (Chen et al., section 2)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats, Plane
from vidstyle.tbvq.hadamard import nearest
from vidstyle.tbvq.lbg import centroids, design

MAX_TRAINING = 20_000  # blocks that LBG sees; the twin is made from all of them


@dataclass(frozen=True, slots=True, eq=False)
class Twin:
    natural: Floats  # C_n
    styled: Floats  # C_s

    @classmethod
    def learn(cls, natural: Floats, styled: Floats, size: int) -> "Twin":
        """From the blocks of two pictures that line up."""
        codebook = design(natural[np.random.default_rng(0).permutation(len(natural))[:MAX_TRAINING]], size)
        cells = nearest(natural, codebook)  # eq. 1, and eq. 2 for the styled blocks
        return cls(codebook[np.unique(cells)], centroids(styled, cells))

    def restyle(self, luma: Plane) -> Plane:
        """The method as printed, on a plane of any size."""
        height, width = luma.shape
        even = np.pad(luma, ((0, height % 2), (0, width % 2)), "edge")
        words = np.rint(self.styled).astype(np.uint8)[nearest(blocks(even), self.natural)]
        return words.reshape(len(even) // 2, -1, 2, 2).swapaxes(1, 2).reshape(even.shape)[:height, :width]


def blocks(planes: NDArray) -> Floats:
    """The 2x2 blocks of the last two axes, whose lengths are even, as rows of four."""
    *lead, height, width = planes.shape
    return planes.reshape(*lead, height // 2, 2, width // 2, 2).swapaxes(-3, -2).reshape(-1, 4).astype(np.float32)
