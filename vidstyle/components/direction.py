"""Which way forms and brush marks run, from the structure tensor."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats


def structure(plane: NDArray) -> Floats:
    """The tensor at each pixel as (Jxx - Jyy, 2 Jxy, Jxx + Jyy), a form that can be averaged."""
    dx, dy = (cv2.Scharr(plane, cv2.CV_32F, x, 1 - x, scale=1 / 32) for x in (1, 0))
    xx, yy = dx * dx, dy * dy
    return np.asarray(cv2.merge([xx - yy, 2 * dx * dy, xx + yy]))


def heading(tensor: Floats) -> Floats:
    """The direction of least change, 0 to π from the x axis toward y."""
    return np.asarray((np.arctan2(tensor[..., 1], tensor[..., 0]) + np.float32(np.pi)) / 2)


def coherence(tensor: Floats) -> Floats:
    """0 where all directions are alike, 1 where there is only one."""
    return np.hypot(tensor[..., 0], tensor[..., 1]) / (tensor[..., 2] + 1e-3)
