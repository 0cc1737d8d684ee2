"""Group mean-shift modes into segments, and average over them."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.components.meanshift import BORDER
from vidstyle.core.colour import CHROMA_WEIGHT, colour_gap
from vidstyle.core.frame import Floats, Planes
from vidstyle.core.kernels import helper, kernel

Labels = NDArray[np.int32]  # (height, width); 0 in the border
MERGE_ROUNDS = 3


@helper
def _root(parents: Labels, label: int) -> int:
    while parents[label] != label:
        parents[label] = parents[parents[label]]
        label = parents[label]
    return label


@helper
def _bin(modes: Planes, row: int, col: int, fineness: float) -> int:
    luma, cb, cr = modes[0, row, col] * fineness, modes[1, row, col] * fineness, modes[2, row, col] * fineness
    return int(luma) << 16 | int(cb * CHROMA_WEIGHT) << 8 | int(cr * CHROMA_WEIGHT)


@kernel
def _connect(modes: Planes, tolerance: float, labels: Labels, parents: Labels) -> int:
    """Join neighbours whose modes share a bin. Joining all that are merely close would chain across the picture."""
    count, bins = 1, np.zeros(modes.shape[2], np.int64)
    for row in range(BORDER, labels.shape[0] - BORDER):
        for col in range(BORDER, labels.shape[1] - BORDER):
            here = _bin(modes, row, col, 1 / tolerance)
            left = labels[row, col - 1] if bins[col - 1] == here else 0
            above = labels[row - 1, col] if bins[col] == here else 0
            bins[col] = here
            if left and above and left != above:
                parents[_root(parents, left)] = _root(parents, above)
            if left or above:
                labels[row, col] = max(left, above)
            else:
                labels[row, col] = parents[count] = count
                count += 1
    return count


@kernel
def _tally(picture: Planes, labels: Labels, parents: Labels, sums: Floats) -> None:
    """Give each pixel its segment's root label, and add up colour and area for each."""
    for row in range(BORDER, labels.shape[0] - BORDER):
        for col in range(BORDER, labels.shape[1] - BORDER):
            label = labels[row, col] = _root(parents, labels[row, col])
            for channel in range(3):
                sums[label, channel] += picture[channel, row, col]
            sums[label, 3] += 1
    for label in range(len(sums)):
        for channel in range(3):
            sums[label, channel] /= max(sums[label, 3], 1)


@kernel
def _absorb(labels: Labels, parents: Labels, means: Floats, min_area: float) -> None:
    """Join each small segment to its most similar neighbour."""
    gaps, closest = np.full(len(means), 1e30, np.float32), np.zeros(len(means), np.int32)
    for row in range(BORDER, labels.shape[0] - BORDER):
        for col in range(BORDER, labels.shape[1] - BORDER):
            a = labels[row, col]
            for b in (labels[row, col - 1], labels[row - 1, col]):
                if a != b and b:
                    gap = colour_gap(means[a, 0] - means[b, 0], means[a, 1] - means[b, 1], means[a, 2] - means[b, 2])
                    if gap < gaps[a]:
                        gaps[a], closest[a] = gap, b
                    if gap < gaps[b]:
                        gaps[b], closest[b] = gap, a
    for label in range(len(means)):
        if 0 < means[label, 3] < min_area:
            parents[_root(parents, label)] = _root(parents, closest[label])


def group(picture: Planes, modes: Planes, tolerance: float, min_area: float) -> tuple[Labels, NDArray[np.float64]]:
    """Label the segments of bordered planes; also return each label's mean Y, Cb, Cr and its area."""
    labels = np.zeros(picture.shape[1:], np.int32)
    parents = np.empty(labels.size, np.int32)
    count = _connect(modes, tolerance, labels, parents)
    for remaining in reversed(range(MERGE_ROUNDS + 1)):
        means: NDArray = np.zeros((count, 4))
        _tally(picture, labels, parents, means)
        if remaining:
            _absorb(labels, parents, means, min_area)
    return labels, means
