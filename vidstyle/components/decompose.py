"""Split a picture into draft, paint and edge (eq. 1-4)."""

from dataclasses import dataclass

import numpy as np

from vidstyle.components.meanshift import find_modes
from vidstyle.components.segments import flatten, group
from vidstyle.core.frame import Floats
from vidstyle.core.kernels import spread_range
from vidstyle.core.layout import Runs, Sheet

BATCH = 48  # runs
BIN_SHARE = 0.7  # of the bandwidth: modes in one bin of this size are one segment


@dataclass(frozen=True, slots=True)
class Coarseness:
    """How much a segmentation simplifies."""

    bandwidth: float  # h_r of the mean shift, in 8-bit levels
    least_area: float  # sheet pixels
    contrast: float  # a smaller segment is kept if it stands out this much
    shaded: bool  # smooth segments keep their slow gradients
    flatness: float = 1.0  # how far the other segments are levelled


@dataclass(frozen=True, slots=True, eq=False)
class Components:
    """Outside the runs that were analysed, the draft is the picture itself."""

    picture: Sheet
    draft: Floats  # A_S: (3, height, width)

    def paint(self) -> Floats:
        """A_P of eq. 3, in luma."""
        return self.picture[0] - self.draft[0]

    def edge(self) -> Floats:
        """A_E of eq. 4."""
        return gradient(self.draft[0])


def gradient(plane: Floats) -> Floats:
    """Forward differences in x and y, as (2, height, width)."""
    steps = np.zeros((2, *plane.shape), np.float32)
    np.subtract(plane[:, 1:], plane[:, :-1], out=steps[0, :, :-1])
    np.subtract(plane[1:], plane[:-1], out=steps[1, :-1])
    return steps


def decompose(sheet: Sheet, runs: Runs, coarseness: Coarseness) -> Components:
    modes = sheet.copy()
    spread_range(lambda first, end: find_modes(sheet, runs[first:end], coarseness.bandwidth, modes), len(runs), BATCH)
    labels, means = group(
        sheet, modes, runs, coarseness.bandwidth * BIN_SHARE, coarseness.least_area, coarseness.contrast
    )
    return Components(sheet, flatten(sheet, modes, labels, means, runs, coarseness.shaded, coarseness.flatness))
