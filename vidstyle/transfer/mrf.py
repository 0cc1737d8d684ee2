"""Choose a patch for each node of a Markov random field (eq. 5), coarse to fine."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats
from vidstyle.core.kernels import kernel
from vidstyle.core.lanes import load, splat, store
from vidstyle.transfer.belief import LABELS, propagate
from vidstyle.transfer.dictionary import Dictionary

Indices = NDArray[np.intp]


@dataclass(frozen=True, slots=True, eq=False)
class Field:
    """The nodes to label, in reading order. Each covers a window of the target."""

    rows: Indices
    cols: Indices
    stride: int
    targets: Floats  # (nodes, channels, size, size)
    weights: Floats  # (nodes, size, size): what each pixel counts for in E1
    features: Floats  # (nodes, features)
    turns: Indices


def choose(
    field: Field, dictionary: Dictionary, smoothness: float, variety: float | Floats, rng: np.random.Generator
) -> Indices:
    """The dictionary entry for each node: first a cluster, then a patch on one of that cluster's pages.

    `smoothness` is λ. `variety` is the spread of a random cost that keeps near ties from all going one way.
    """
    links, upright = _links(field.rows, field.cols)

    def solve(pages: Indices) -> Indices:
        unary = rng.random((len(pages), LABELS), np.float32) * np.asarray(variety, np.float32)
        _add_unary(
            dictionary.pages,
            dictionary.features,
            field.turns,
            pages,
            field.targets,
            field.weights,
            field.features,
            unary,
        )
        pairwise = np.empty((len(links), LABELS, LABELS), np.float32)
        _pairwise(dictionary.pages, field.turns, pages, links, upright, field.stride, smoothness, pairwise)
        return propagate(unary, links, pairwise)

    clusters = solve(np.zeros(len(field.rows), np.intp))
    pages = rng.integers(dictionary.first_page[clusters], dictionary.first_page[clusters + 1])
    return dictionary.entries[pages, solve(pages)]


def _links(rows: Indices, cols: Indices) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """Each node's link to the one on its right and the one below, and which links are the upright ones."""
    index = np.full((rows.max() + 2, cols.max() + 2), -1, np.int32)
    index[rows, cols] = np.arange(len(rows))
    neighbours = np.stack([index[rows, cols + 1], index[rows + 1, cols]], axis=1)
    nodes, upright = np.nonzero(neighbours >= 0)
    return np.stack([nodes, neighbours[nodes, upright]], axis=1).astype(np.int32), np.ascontiguousarray(upright)


@kernel
def _add_unary(
    patches: Floats,
    patch_features: Floats,
    turns: Indices,
    pages: Indices,
    targets: Floats,
    weights: Floats,
    features: Floats,
    unary: Floats,
) -> None:
    """E1: the weighted SSD between each patch of a node's page and the window it would cover."""
    _, channels, size, _ = targets.shape
    for node in range(len(pages)):
        cost = load(unary, (node, 0))
        for channel in range(channels):
            for row in range(size):
                for col in range(size):
                    gap = (
                        load(patches, (turns[node], pages[node], channel, row, col, 0))
                        - targets[node, channel, row, col]
                    )
                    cost += gap * gap * weights[node, row, col]
        for feature in range(features.shape[1]):
            gap = load(patch_features, (pages[node], feature, 0)) - features[node, feature]
            cost += gap * gap
        store(unary, (node, 0), cost)


@kernel
def _pairwise(
    patches: Floats,
    turns: Indices,
    pages: Indices,
    links: NDArray[np.int32],
    upright: Indices,
    stride: int,
    smoothness: float,
    pairwise: Floats,
) -> None:
    """λ E2: the SSD over the overlap, for every pair of patches on two neighbours' pages."""
    channels, size = patches.shape[2], patches.shape[3]
    for link in range(len(links)):
        first = patches[turns[links[link, 0]], pages[links[link, 0]]]
        second = patches[turns[links[link, 1]], pages[links[link, 1]]]
        down, across = stride * upright[link], stride * (1 - upright[link])
        # Four labels at a time share each load of the second page.
        for label in range(0, LABELS, 4):
            a = b = c = d = splat(0)
            for channel in range(channels):
                for row in range(size - down):
                    for col in range(size - across):
                        theirs = load(second, (channel, row, col, 0))
                        at = (channel, row + down, col + across)
                        gap_a, gap_b = theirs - first[(*at, label)], theirs - first[(*at, label + 1)]
                        gap_c, gap_d = theirs - first[(*at, label + 2)], theirs - first[(*at, label + 3)]
                        a, b, c, d = a + gap_a * gap_a, b + gap_b * gap_b, c + gap_c * gap_c, d + gap_d * gap_d
            store(pairwise, (link, label, 0), a * smoothness)
            store(pairwise, (link, label + 1, 0), b * smoothness)
            store(pairwise, (link, label + 2, 0), c * smoothness)
            store(pairwise, (link, label + 3, 0), d * smoothness)
