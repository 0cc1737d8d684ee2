"""Small functions of one value, for arrays."""

import numpy as np
from numpy.typing import ArrayLike

from vidstyle.core.frame import Floats


def ramp(values: ArrayLike, none: float, full: float) -> Floats:
    """0 at `none`, 1 at `full`, and level beyond them."""
    return np.clip((np.asarray(values, np.float32) - np.float32(none)) * np.float32(1 / (full - none)), 0, 1)


def soft_clip(values: Floats, limit: float) -> Floats:
    """Leave small values alone and bend large ones toward ±limit."""
    squares = np.square(values / np.float32(limit))
    return values / np.sqrt(np.sqrt(1 + squares * squares))


def ranks(values: Floats) -> Floats:
    """Each value's place among them all, from 0 to 1."""
    return (values.argsort(kind="stable").argsort() / len(values)).astype(np.float32)
