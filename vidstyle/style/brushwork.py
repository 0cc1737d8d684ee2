"""The dictionary of paint patches (eq. 7-8). A patch is matched as samples of eight dots each."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.direction import coherence, heading, row_heading, squared
from vidstyle.core.curves import ranks
from vidstyle.core.frame import NEUTRAL, Floats
from vidstyle.core.resample import MAX_REMAPPED, resize_fast
from vidstyle.style.cells import ANGLES, TURNS
from vidstyle.style.subject import only_brushwork
from vidstyle.style.technique import Technique
from vidstyle.transfer.dictionary import Dictionary
from vidstyle.transfer.recipe import Recipe

Indices = NDArray[np.intp]

SAMPLE = 8  # dots
STRIDE, SIZE = 8, 12  # samples
SPACING = 2  # samples between the patches taken from the template
BORDER = 9  # room for a turned patch
KINDS = 4  # of passage, from calm to loud
SHAPE_WEIGHT = 0.9 / SIZE  # of a sample of paint, against the features
COLOUR_WEIGHTS = np.array([1 / 50, 1 / 20, 1 / 20], np.float32)  # for each level of Y, Cb and Cr
BUSY_WEIGHT, COHERENCE_WEIGHT = 1.8, 0.6


@dataclass(frozen=True, slots=True, eq=False)
class Brushwork:
    dictionary: Dictionary  # of median-filtered paint, for matching
    paint: Floats  # (2, rows, columns), for quilting: the paint, and how loud it is
    centres: Floats  # (n, 2): x, y in samples
    headings: NDArray[np.intp]  # which of the TURNS each patch's own marks run in
    energies: Floats  # of each patch's paint, against a typical one's

    @classmethod
    def of(
        cls, scan: Floats, draft: Floats, paint: Floats, tensor: Floats, technique: Technique, recipe: Recipe
    ) -> "Brushwork":
        """`paint` is in luma. `draft` and `tensor` are at quarter size."""
        shape = paint.shape[0] // SAMPLE, paint.shape[1] // SAMPLE
        rows, cols = np.mgrid[BORDER : shape[0] - BORDER : SPACING, BORDER : shape[1] - BORDER : SPACING].reshape(2, -1)

        def per_patch(plane: Floats) -> Floats:
            return np.asarray(cv2.blur(resize_fast(plane, shape), (STRIDE, STRIDE))[rows, cols])

        median = cv2.medianBlur(paint, 5)  # eq. 7
        quality = per_patch(np.abs(median - paint))  # eq. 8
        energy, tensors = np.sqrt(per_patch(median * median) + 0.01, dtype=np.float32), per_patch(tensor)
        if recipe.published:
            kept = _above(np.arange(len(rows)), quality, 1 / 2)
        else:
            kept = _chosen(
                only_brushwork(scan, draft, rows, cols, SIZE), quality, energy, coherence(tensors), technique
            )

        centres = np.stack([cols[kept], rows[kept]], axis=1).astype(np.float32) - 0.5
        filtered, headings = resize_fast(median, shape), np.zeros(len(kept), np.intp)
        if recipe.published:
            patches, features = turned(filtered, centres, headings)[None], np.zeros((len(kept), 0), np.float32)
        else:
            angles = row_heading(per_patch(squared(tensor))[kept]) if technique.tiled else heading(tensors[kept])
            # Every other patch is upside down, which doubles what the eye takes for different marks.
            headings = nearest_turn(angles) + np.arange(len(kept)) % 2 * (TURNS // 2)
            patches = normalised(np.stack([turned(filtered, centres, turn - headings) for turn in range(TURNS // 2)]))
            colours = np.stack([per_patch(plane)[kept] for plane in draft], axis=1)
            features = features_of(colours, ranks(energy[kept]), ranks(coherence(tensors[kept])))
        quilted = np.stack([resize_fast(paint, shape), np.sqrt(resize_fast(paint**2, shape))])
        energies = energy[kept] / np.median(energy[kept])
        return cls(Dictionary.of(patches[:, :, None], features), quilted, centres, headings, energies)


def _above(indices: Indices, values: Floats, share: float) -> Indices:
    """In order of their values, without the lowest `share`."""
    return indices[np.argsort(values[indices], kind="stable")[int(len(indices) * share) :]]


def _chosen(usable: Indices, quality: Floats, energy: Floats, coherent: Floats, technique: Technique) -> Indices:
    if technique.streaked:  # where the brush has a direction, what has none is a thing
        usable = _above(usable, coherent, 0.4)
    elif technique.medium == "oil":  # and the other way around
        usable = _above(usable, -coherent, 0.3)
    if technique.medium == "print":  # only its grain is wanted
        usable = _above(usable, -energy, 0.5)
    # Calm passages compete only with each other, or a painting's flat areas would all be dropped.
    kinds = np.array_split(_above(usable, energy, 0.3 * technique.dabs), KINDS)
    return np.concatenate([_above(kind, quality, 0.25) for kind in kinds])


def features_of(colours: Floats, busyness: Floats, coherent: Floats) -> Floats:
    """What a patch is matched on besides its samples, as (n, 5). The last two go from 0 to 1."""
    columns = (colours - NEUTRAL) * COLOUR_WEIGHTS, busyness * BUSY_WEIGHT, coherent * COHERENCE_WEIGHT
    return np.column_stack(columns).astype(np.float32)


def turned(plane: Floats, centres: Floats, turns: NDArray[np.intp]) -> Floats:
    """The patch around each centre as it looks once turned by its number of TURNS: (n, SIZE, SIZE)."""
    down, across = np.mgrid[:SIZE, :SIZE].reshape(2, 1, -1).astype(np.float32) - (SIZE - 1) / 2
    angles = ANGLES[turns % TURNS, None].astype(np.float32)
    cos, sin = np.cos(angles), np.sin(angles)
    x, y = centres[:, :1] + cos * across + sin * down, centres[:, 1:] - sin * across + cos * down
    parts = (np.s_[first : first + MAX_REMAPPED] for first in range(0, len(x), MAX_REMAPPED))
    patches = np.concatenate([cv2.remap(plane, x[part], y[part], cv2.INTER_LINEAR) for part in parts])
    return np.asarray(patches, np.float32).reshape(-1, SIZE, SIZE)


def nearest_turn(angles: Floats) -> NDArray[np.intp]:
    """Headings as one of the first half of the TURNS."""
    return np.rint(angles * (TURNS / (2 * np.pi))).astype(np.intp) % (TURNS // 2)


def normalised(patches: Floats, noise: float = 0.1) -> Floats:
    """Scale square patches to an RMS of SHAPE_WEIGHT, or less for those not well above `noise`."""
    rms = np.sqrt(np.square(patches).mean(axis=(-2, -1), keepdims=True) + np.float32(noise**2))
    return patches * (np.float32(SHAPE_WEIGHT) / rms)
