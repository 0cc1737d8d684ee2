"""Check that a photograph and a painting show the same thing in the same place."""

import numpy as np

from vidstyle.core.frame import Frame, Plane
from vidstyle.core.resample import blur, resize_fast
from vidstyle.errors import VidstyleError

SHAPE = 192, 192
MAX_STRETCH = 0.02
MIN_LIKENESS = 0.45  # correlation of the two pictures' forms


def check_pair(natural: Frame, styled: Frame) -> None:
    (height, width), (rows, cols) = natural.y.shape, styled.y.shape
    if abs(width * rows / (height * cols) - 1) > MAX_STRETCH:
        raise VidstyleError(f"the pair does not line up: the photo is {width}x{height} and the template {cols}x{rows}")
    ours, theirs = _forms(natural.y), _forms(styled.y)
    if (ours * theirs).sum() <= MIN_LIKENESS * np.sqrt(np.square(ours).sum() * np.square(theirs).sum()):
        raise VidstyleError("the pair does not line up: the photo must show the template's scene, framed the same way")


def _forms(luma: Plane) -> np.ndarray:
    small = resize_fast(luma, SHAPE).astype(np.float32)
    return blur(small, 1) - blur(small, 4)
