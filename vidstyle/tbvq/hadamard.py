"""Exact nearest-codeword search in the Hadamard domain (Lu, Pan and Sun)."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats
from vidstyle.core.kernels import kernel


def nearest(vectors: Floats, codebook: Floats) -> NDArray[np.intp]:
    """The index of each vector's closest codeword, the lowest on a tie. The first four columns are a 2x2 block.

    The transform keeps distances, and puts most of a block's energy in one coefficient, which rules out most words.
    """
    words = _transformed(codebook)
    order = np.argsort(words[:, 0], kind="stable")
    points, words = _transformed(vectors), words[order]
    found = np.searchsorted(words[:, 0], points[:, 0])
    _search(points, words, order, found)
    return found


def _transformed(vectors: Floats) -> NDArray[np.float64]:
    result = vectors.astype(np.float64, order="C")
    a, b, c, d = result[:, :4].T / 2
    result[:, 0], result[:, 1], result[:, 2], result[:, 3] = a + b + c + d, a - b + c - d, a + b - c - d, a - b - c + d
    return result


@kernel
def _search(
    points: NDArray[np.float64], words: NDArray[np.float64], order: NDArray[np.intp], found: NDArray[np.intp]
) -> None:
    """Walk up and then down from where `found` says each point's first coefficient falls, and put the answer there."""
    for point in range(len(points)):
        start, best = found[point], 1e30
        for step in (1, -1):
            word = start if step == 1 else start - 1
            while 0 <= word < len(words):
                distance = (points[point, 0] - words[word, 0]) ** 2
                if distance > best:
                    break
                for axis in range(1, words.shape[1]):
                    distance += (points[point, axis] - words[word, axis]) ** 2
                if distance < best or (distance == best and order[word] < found[point]):
                    best, found[point] = distance, order[word]
                word += step
