"""Group mean-shift modes into segments, and average over them."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.colour import CHROMA_WEIGHT, colour_gap
from vidstyle.core.frame import Floats
from vidstyle.core.kernels import helper, kernel
from vidstyle.core.layout import Runs, Sheet

Labels = NDArray[np.int32]  # (height, width); 0 where nothing was analysed
MERGE_ROUNDS = 3
SLOPE_SPAN, MAX_SLOPE, MAX_ROUGHNESS = 3, 8, 6  # pixels; levels; levels
SMOOTH_TO_ROUGH = 1.6, 2.6  # mean levels of grain and slope in a segment


@helper
def _root(parents: Labels, label: int) -> int:
    while parents[label] != label:
        parents[label] = parents[parents[label]]
        label = parents[label]
    return label


@helper
def _bin(modes: Sheet, row: int, col: int, fineness: float) -> int:
    luma, cb, cr = modes[0, row, col] * fineness, modes[1, row, col] * fineness, modes[2, row, col] * fineness
    return int(luma) << 16 | int(cb * CHROMA_WEIGHT) << 8 | int(cr * CHROMA_WEIGHT)


@kernel
def _connect(modes: Sheet, runs: Runs, tolerance: float, labels: Labels, parents: Labels) -> int:
    """Join neighbours whose modes share a bin. Joining all that are merely close would chain across the picture."""
    count, bins = 1, np.zeros(modes.shape[2], np.int64)
    for run in range(len(runs)):
        row = runs[run, 0]
        for col in range(runs[run, 1], runs[run, 2]):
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
def _tally(sheet: Sheet, runs: Runs, labels: Labels, parents: Labels, sums: Floats) -> None:
    """Give each pixel its segment's root label, and add up colour and area for each."""
    for run in range(len(runs)):
        row = runs[run, 0]
        for col in range(runs[run, 1], runs[run, 2]):
            label = labels[row, col] = _root(parents, labels[row, col])
            for channel in range(3):
                sums[label, channel] += sheet[channel, row, col]
            sums[label, 3] += 1
    for label in range(len(sums)):
        for channel in range(3):
            sums[label, channel] /= max(sums[label, 3], 1)


@kernel
def _absorb(runs: Runs, labels: Labels, parents: Labels, means: Floats, least_area: float, contrast: float) -> None:
    """Join each small segment to its most similar neighbour, unless it stands out from them all."""
    gaps, closest = np.full(len(means), 1e30, np.float32), np.zeros(len(means), np.int32)
    for run in range(len(runs)):
        row = runs[run, 0]
        for col in range(runs[run, 1], runs[run, 2]):
            a = labels[row, col]
            for b in (labels[row, col - 1], labels[row - 1, col]):
                if a != b and b:
                    gap = colour_gap(means[a, 0] - means[b, 0], means[a, 1] - means[b, 1], means[a, 2] - means[b, 2])
                    if gap < gaps[a]:
                        gaps[a], closest[a] = gap, b
                    if gap < gaps[b]:
                        gaps[b], closest[b] = gap, a
    for label in range(len(means)):
        area, gap = means[label, 3], gaps[label]
        if 0 < area < least_area and gap * area < contrast * contrast * least_area:
            parents[_root(parents, label)] = _root(parents, closest[label])


def group(
    sheet: Sheet, modes: Sheet, runs: Runs, tolerance: float, least_area: float, contrast: float
) -> tuple[Labels, NDArray[np.float64]]:
    """Label the segments inside `runs`; also return each label's mean Y, Cb, Cr and its area.

    A segment under `least_area` survives if it is as conspicuous as one of that area at `contrast`.
    """
    labels = np.zeros(sheet.shape[1:], np.int32)
    parents = np.empty(labels.size, np.int32)
    count = _connect(modes, runs, tolerance, labels, parents)
    for remaining in reversed(range(MERGE_ROUNDS + 1)):
        means: NDArray = np.zeros((count, 4))
        _tally(sheet, runs, labels, parents, means)
        if remaining:
            _absorb(runs, labels, parents, means, least_area, contrast)
    return labels, means


@kernel
def _add_roughness(sheet: Sheet, modes: Sheet, labels: Labels, runs: Runs, roughness: Floats) -> None:
    for run in range(len(runs)):
        row = runs[run, 0]
        for col in range(runs[run, 1], runs[run, 2]):
            mode = np.int32(modes[0, row, col])
            slope = abs(mode - modes[0, row, col + SLOPE_SPAN]) + abs(mode - modes[0, row + SLOPE_SPAN, col])
            roughness[labels[row, col]] += min(
                abs(mode - sheet[0, row, col]) + min(slope, MAX_SLOPE) / 2, MAX_ROUGHNESS
            )


@kernel
def _fill(
    modes: Sheet, labels: Labels, means: NDArray[np.float64], flatness: Floats, runs: Runs, draft: Floats
) -> None:
    for run in range(len(runs)):
        row = runs[run, 0]
        for col in range(runs[run, 1], runs[run, 2]):
            label = labels[row, col]
            for channel in range(3):
                mode = modes[channel, row, col]
                draft[channel, row, col] = mode + (means[label, channel] - mode) * flatness[label]


def flatten(
    sheet: Sheet, modes: Sheet, labels: Labels, means: NDArray[np.float64], runs: Runs, shaded: bool, most: float
) -> Floats:
    """Each segment in its mean colour. If `shaded`, smooth segments keep their slow gradients, or a sky would band."""
    flatness = np.ones(len(means), np.float32)
    if shaded:
        roughness = np.zeros(len(means), np.float32)
        _add_roughness(sheet, modes, labels, runs, roughness)
        flatness[:] = np.interp(roughness / np.maximum(means[:, 3], 1), SMOOTH_TO_ROUGH, (0, most))
    draft = sheet.astype(np.float32)
    _fill(modes, labels, means, flatness, runs, draft)
    return draft
