"""Keep what the template depicts out of its brushwork."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.colour import CHROMA_WEIGHT
from vidstyle.core.curves import ranks
from vidstyle.core.frame import Floats, Plane
from vidstyle.core.resample import blur, halve, resize_fast

SIGNATURE_CORNER = 0.1, 0.22  # height and width, as shares of the painting's
RARE = 0.03  # of the count of a typical colour
KEPT = 0.6  # of the patches
BLOB = 2.5  # σ in pixels of quarter size: a star, a flower, an eye


def only_brushwork(
    scan: Floats, draft: Floats, rows: NDArray[np.intp], cols: NDArray[np.intp], size: int
) -> NDArray[np.intp]:
    """Which patches hold no outline of an object, no speck unlike its surroundings, no seal and no signature.

    `draft` is at quarter size, and the patches at half of that.
    """
    shape, window = halve(draft[0]).shape, np.ones((size, size), np.uint8)
    weights = 1, CHROMA_WEIGHT, CHROMA_WEIGHT
    picture = np.stack([resize_fast(plane, draft.shape[1:]) for plane in scan])
    energy = halve(np.einsum("c,chw->hw", np.square(weights, dtype=np.float32), np.square(picture - draft)))
    typical = cv2.medianBlur(cv2.convertScaleAbs(np.sqrt(energy), alpha=4), size + 1) / np.float32(4) + 1.5
    outline = sum(
        w * cv2.morphologyEx(halve(p), cv2.MORPH_GRADIENT, window) for w, p in zip(weights, draft, strict=True)
    )
    speck = np.sqrt(cv2.dilate(blur(energy, 0.8), window)) / typical
    blobs = np.sum([weight**2 * _blobs(plane) for weight, plane in zip(weights, picture, strict=True)], axis=0)
    blobs = np.sqrt(cv2.dilate(halve(blobs), window)) / np.sqrt(typical)
    suspicion = np.max([ranks(sign[rows, cols]) for sign in (outline / typical, speck, blobs)], axis=0)
    suspicion[halve(cv2.dilate(_rare_colour(picture), window, iterations=2))[rows, cols] > 0] += 1
    from_side = np.minimum(cols, shape[1] - cols) / shape[1]
    suspicion[(rows > (1 - SIGNATURE_CORNER[0]) * shape[0] - size) & (from_side < SIGNATURE_CORNER[1])] += 1
    return np.argsort(suspicion, kind="stable")[: int(KEPT * len(rows))]


def _blobs(plane: Floats) -> Floats:
    """The Hessian's determinant, which is high on something round and nil along a stroke."""
    smooth = blur(plane, BLOB)
    xx, yy, xy = (cv2.Sobel(smooth, -1, x, 2 - x) for x in (2, 0, 1))
    return np.maximum(xx * yy - xy * xy, 0)


def _rare_colour(picture: Floats) -> Plane:
    """Where the painting has a colour that it has almost nowhere else: a seal, a lamp, a poppy."""
    cb, cr = (np.asarray(cv2.convertScaleAbs(plane), np.uint8) for plane in picture[1:])
    common = blur(cv2.calcHist([cb, cr], [0, 1], None, [256, 256], [0, 256, 0, 256]), 3)[cb, cr]
    return np.asarray(cv2.medianBlur((common < RARE * np.median(common)).astype(np.uint8), 3))
