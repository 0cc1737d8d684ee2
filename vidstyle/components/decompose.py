"""Split a picture into draft, paint and edge (eq. 1-4)."""

from dataclasses import dataclass

import numpy as np

from vidstyle.components.meanshift import BORDER, bordered, find_modes
from vidstyle.components.segments import group
from vidstyle.core.frame import Floats, Planes

BANDWIDTH = 20.0  # h_r, in levels
BIN_SHARE = 0.5  # of the bandwidth: modes in one bin of this size are one segment
MIN_AREA = 8.0  # pixels


@dataclass(frozen=True, slots=True, eq=False)
class Components:
    """Of a luma plane."""

    picture: Floats
    draft: Floats  # A_S

    def paint(self) -> Floats:
        """A_P of eq. 3."""
        return self.picture - self.draft

    def edge(self) -> Floats:
        """A_E of eq. 4."""
        return gradient(self.draft)


def gradient(plane: Floats) -> Floats:
    """Forward differences in x and y, as (2, height, width)."""
    steps = np.zeros((2, *plane.shape), np.float32)
    np.subtract(plane[:, 1:], plane[:, :-1], out=steps[0, :, :-1])
    np.subtract(plane[1:], plane[:-1], out=steps[1, :-1])
    return steps


def segmented(picture: Planes) -> Planes:
    """Eq. 2: each mean-shift segment in its mean colour."""
    modes = find_modes(picture, np.full(picture.shape[1:], BANDWIDTH, np.float32))
    labels, means = group(bordered(picture), bordered(modes), BANDWIDTH * BIN_SHARE, MIN_AREA)
    return np.rint(means.T[:3]).astype(np.uint8).take(labels[BORDER:-BORDER, BORDER:-BORDER], axis=1)
