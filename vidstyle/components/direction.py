"""Which way forms and brush marks run, from the structure tensor."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats
from vidstyle.core.resample import blur, halve, resize_fast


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
    return np.sqrt(tensor[..., 0] ** 2 + tensor[..., 1] ** 2) / (tensor[..., 2] + 1e-3)


def squared(tensor: Floats) -> Floats:
    """A form in which directions at right angles add up, as the sides of tiles do."""
    a, b = tensor[..., 0], tensor[..., 1]
    return np.dstack([a * a - b * b, 2 * a * b]) / (tensor[..., 2:] + 1e-3)


def row_heading(squares: Floats) -> Floats:
    """One of the two directions in which tiles lie."""
    return np.asarray(np.arctan2(squares[..., 1], squares[..., 0]) / 4)


def clutter(plane: NDArray, sigma: float) -> Floats:
    """The levels a pixel of edges that run every way. `sigma` is in pixels of half the plane's size."""
    tensor = blur(halve(structure(plane)), sigma)
    return resize_fast(np.sqrt(np.maximum(tensor[..., 2] * (1 - coherence(tensor)), 0)), plane.shape)
