"""Changing the size of a plane, and blurring it."""

from functools import lru_cache
from math import ceil, log2
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats, Plane

MAX_REMAPPED = 32_766  # rows or columns that OpenCV's `remap` accepts


def resize_fast(plane: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """Resample to (rows, columns). Exact halvings are OpenCV's fast case, so they come first."""
    while plane.shape[0] >= 2 * shape[0] and plane.shape[1] >= 2 * shape[1]:
        rows, cols = plane.shape[0] // 2, plane.shape[1] // 2
        exact = plane.shape[:2] == (2 * rows, 2 * cols)
        plane = cv2.resize(plane, (cols, rows), interpolation=cv2.INTER_AREA if exact else cv2.INTER_LINEAR)
    return plane if plane.shape[:2] == shape[:2] else cv2.resize(plane, (shape[1], shape[0]))


def resize_fine(plane: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """Resample to (rows, columns), with care for the finest grain."""
    if plane.shape[:2] == shape:
        return plane
    method = cv2.INTER_AREA if shape[0] <= plane.shape[0] and shape[1] <= plane.shape[1] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(plane, (shape[1], shape[0]), interpolation=method))


def halve(plane: NDArray[Any]) -> NDArray[Any]:
    return resize_fast(plane, (max(1, plane.shape[0] // 2), max(1, plane.shape[1] // 2)))


def doubled(chroma: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """A chroma-sized plane at the luma's `shape`."""
    if chroma.shape == shape:
        return chroma
    return cv2.resize(chroma, None, fx=2, fy=2, interpolation=cv2.INTER_LINEAR)[: shape[0], : shape[1]]


def padded(plane: Plane, shape: tuple[int, ...]) -> Plane:
    """Grow a plane to `shape` by repeating its last row and column."""
    if plane.shape == shape:
        return plane
    return np.pad(plane, ((0, shape[0] - plane.shape[0]), (0, shape[1] - plane.shape[1])), "edge")


def blur(plane: NDArray[Any], sigma: float) -> NDArray[Any]:
    return cv2.GaussianBlur(plane, (0, 0), sigma)


def blur_widely(plane: NDArray[Any], sigma: float) -> NDArray[Any]:
    """A Gaussian blur whose cost does not grow with `sigma`."""
    shrink = 2 ** max(0, int(log2(sigma / 1.5)))
    small = resize_fast(plane, (ceil(plane.shape[0] / shrink), ceil(plane.shape[1] / shrink)))
    return resize_fast(blur(small, sigma / shrink), plane.shape)


def warp(plane: NDArray[Any], flow: Floats) -> NDArray[Any]:
    """Each pixel takes the value that lies `flow` away from it."""
    places = pixel_places(*flow.shape[:2]) + flow
    return cv2.remap(plane, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


@lru_cache(maxsize=4)
def pixel_places(height: int, width: int) -> Floats:
    return np.ascontiguousarray(np.dstack(np.meshgrid(np.arange(width), np.arange(height))), np.float32)


def as_levels(shares: Floats) -> Plane:
    """From 0 to 1, as 0 to 255."""
    return np.asarray(cv2.convertScaleAbs(shares, alpha=255), np.uint8)


def as_bytes(levels: NDArray[Any]) -> NDArray[np.uint8]:
    return np.rint(np.clip(levels, 0, 255)).astype(np.uint8)
