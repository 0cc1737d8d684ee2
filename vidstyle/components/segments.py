"""Group mean-shift modes into segments, and average over them."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.components.sheet import Runs, Sheet, colour_gap
from vidstyle.frame import Floats
from vidstyle.kernels import helper, kernel

Labels = NDArray[np.int32]  # (height, width); 0 where nothing was analysed
MERGE_ROUNDS = 3


@helper
def _root(parents: Labels, label: int) -> int:
    while parents[label] != label:
        parents[label] = parents[parents[label]]
        label = parents[label]
    return label


@helper
def _alike(modes: Sheet, row: int, col: int, other_row: int, other_col: int, tolerance: float) -> bool:
    dy = np.float32(modes[0, row, col]) - np.float32(modes[0, other_row, other_col])
    dcb = np.float32(modes[1, row, col]) - np.float32(modes[1, other_row, other_col])
    dcr = np.float32(modes[2, row, col]) - np.float32(modes[2, other_row, other_col])
    return colour_gap(dy, dcb, dcr) <= tolerance * tolerance


@kernel
def _connect(modes: Sheet, runs: Runs, tolerance: float, labels: Labels, parents: Labels) -> int:
    count = 1
    for run in range(len(runs)):
        row = runs[run, 0]
        for col in range(runs[run, 1], runs[run, 2]):
            left = labels[row, col - 1] if _alike(modes, row, col, row, col - 1, tolerance) else 0
            above = labels[row - 1, col] if _alike(modes, row, col, row - 1, col, tolerance) else 0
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
def _absorb(
    runs: Runs, labels: Labels, parents: Labels, means: Floats, least_area: float, contrast: float, closest: Floats
) -> None:
    """Join each small segment to its most similar neighbour, unless it stands out from them all."""
    for run in range(len(runs)):
        row = runs[run, 0]
        for col in range(runs[run, 1], runs[run, 2]):
            a = labels[row, col]
            for b in (labels[row, col - 1], labels[row - 1, col]):
                if a != b and b:
                    gap = colour_gap(means[a, 0] - means[b, 0], means[a, 1] - means[b, 1], means[a, 2] - means[b, 2])
                    if gap < closest[a, 0]:
                        closest[a, 0], closest[a, 1] = gap, b
                    if gap < closest[b, 0]:
                        closest[b, 0], closest[b, 1] = gap, a
    for label in range(len(means)):
        area, gap = means[label, 3], closest[label, 0]
        if 0 < area < least_area and gap * area < contrast * contrast * least_area:
            parents[_root(parents, label)] = _root(parents, int(closest[label, 1]))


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
            _absorb(runs, labels, parents, means, least_area, contrast, np.full((count, 2), 1e30, np.float32))
    return labels, means


@kernel
def fill(labels: Labels, means: NDArray[np.float64], runs: Runs, flat: Floats) -> None:
    for run in range(len(runs)):
        row = runs[run, 0]
        for channel in range(len(flat)):
            for col in range(runs[run, 1], runs[run, 2]):
                flat[channel, row, col] = means[labels[row, col], channel]


@kernel
def smooth_within(labels: Labels, runs: Runs, memory: float, planes: Floats) -> None:
    """Low-pass three planes in place, never across a segment's border. `memory`, under 1, sets the reach."""
    for step in (1, -1):
        for index in range(len(runs)):
            run = index if step == 1 else len(runs) - 1 - index
            row, start, end = runs[run, 0], runs[run, 1], runs[run, 2]
            for offset in range(end - start):
                col = start + offset if step == 1 else end - 1 - offset
                beside = np.float32(memory) * (labels[row, col] == labels[row, col - step])
                over = np.float32(memory) * (labels[row, col] == labels[row - step, col])
                share = np.float32(1) / (np.float32(1 - memory) + beside + over)
                for channel in range(3):
                    own = planes[channel, row, col] * np.float32(1 - memory) + planes[channel, row - step, col] * over
                    planes[channel, row, col] = (own + planes[channel, row, col - step] * beside) * share
