"""A dictionary of patches, clustered for coarse-to-fine search."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats
from vidstyle.transfer.belief import LABELS

CLUSTERING_ROUNDS = 8


@dataclass(frozen=True, slots=True, eq=False)
class Dictionary:
    """Patches in *pages* of sixteen, the labels of one round of belief propagation.

    Page 0 holds the k-means centres; every other page holds patches of one cluster.
    """

    pages: Floats  # (turns, pages, channels, size, size, LABELS)
    features: Floats  # (pages, features, LABELS): what else a patch is matched on
    entries: NDArray[np.intp]  # (pages, LABELS): which patch each label is
    first_page: NDArray[np.intp]  # (LABELS + 1,): where each cluster's pages start

    @classmethod
    def of(cls, patches: Floats, features: Floats) -> "Dictionary":
        """`patches` is (turns, n, channels, size, size) and `features` is (n, features)."""
        rng = np.random.default_rng(0)
        count = patches.shape[1]
        clusters = _cluster(np.hstack([patches[0].reshape(count, -1), features]), rng)
        # A cluster fills its last page by repeating itself.
        members = [np.resize(rng.permutation(group), (-(-len(group) // LABELS), LABELS)) for group in clusters]
        entries = np.concatenate([[[group[0] for group in clusters]], *members])
        pages, page_features = patches[:, entries], features[entries]
        for label, group in enumerate(clusters):
            pages[:, 0, label], page_features[0, label] = patches[:, group].mean(axis=1), features[group].mean(axis=0)
        return cls(
            np.ascontiguousarray(np.moveaxis(pages, 2, -1)),
            np.ascontiguousarray(np.moveaxis(page_features, 1, -1)),
            entries,
            np.cumsum([1, *map(len, members)]),
        )


def _cluster(points: Floats, rng: np.random.Generator) -> list[NDArray[np.intp]]:
    """Sixteen k-means clusters, none of them empty."""
    seeds = np.resize(rng.permutation(len(points)), LABELS)
    if len(points) < LABELS:
        return list(seeds[:, None])
    _, nearest = cv2.batchDistance(points, points[seeds], cv2.CV_32F, normType=cv2.NORM_L2SQR, K=1)
    rounds = cv2.TERM_CRITERIA_MAX_ITER, CLUSTERING_ROUNDS, 0
    _, labels, _ = cv2.kmeans(points, LABELS, nearest, rounds, 1, cv2.KMEANS_USE_INITIAL_LABELS)
    return [np.flatnonzero(labels == label) for label in range(LABELS)]
