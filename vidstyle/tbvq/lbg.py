"""Codebook design by splitting (Linde, Buzo and Gray)."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats
from vidstyle.tbvq.hadamard import nearest

SPLIT = 0.5  # levels by which the two halves of a codeword start apart
MAX_ROUNDS = 6
SETTLED = 0.02  # relative fall in distortion below which a size is done


def design(vectors: Floats, size: int) -> Floats:
    """A codebook of up to `size` words, a power of two, none of them unused."""
    codebook = vectors.mean(axis=0, keepdims=True)
    for _ in range(size.bit_length() - 1):
        codebook, last = np.concatenate([codebook - SPLIT, codebook + SPLIT]), np.inf
        for _ in range(MAX_ROUNDS):
            cells = nearest(vectors, codebook)
            distortion = float(np.square(vectors - codebook[cells]).mean())
            codebook = centroids(vectors, cells)
            if distortion >= last * (1 - SETTLED):
                break
            last = distortion
    return codebook


def centroids(vectors: Floats, cells: NDArray[np.intp]) -> Floats:
    """The mean vector of each cell that has any, in the order of the cells."""
    counts = np.bincount(cells)
    sums = np.stack([np.bincount(cells, column) for column in vectors.T], axis=1)
    return (sums[counts > 0] / counts[counts > 0, None]).astype(np.float32)
