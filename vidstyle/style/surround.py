"""Find the painting inside a photograph that also shows its frame, mount or wall."""

from math import sqrt

import cv2
import numpy as np

from vidstyle.core.frame import Frame
from vidstyle.core.resample import blur, resize_fast

SEARCH_AREA = 256 * 256
MIN_LINE = 0.5  # of the side
MAX_TILT = np.radians(4)
MOUNT_REACH, FRAME_REACH = 0.1, 0.36  # how far in a border may lie: on its own, and as one of three or four


def without_surround(painting: Frame) -> Frame:
    """Crop to the innermost long straight lines near the sides. Chroma must be at the luma's size."""
    height, width = painting.y.shape
    shrink = sqrt(SEARCH_AREA / (height * width))
    shape = max(8, round(height * shrink)), max(8, round(width * shrink))
    small = cv2.merge([blur(resize_fast(plane, shape), 1) for plane in (painting.y, painting.cb, painting.cr)])
    edges = cv2.Canny(small, 20, 50)
    sides = [_lines(np.ascontiguousarray(view)) for view in (edges, edges[::-1], edges.T, edges.T[::-1])]
    reach = FRAME_REACH if sum((lines < FRAME_REACH).any() for lines in sides) >= 3 else MOUNT_REACH
    top, bottom, left, right = (lines[lines < reach].max(initial=0) for lines in sides)
    kept = np.s_[round(top * height) : round((1 - bottom) * height), round(left * width) : round((1 - right) * width)]
    return Frame(painting.y[kept], painting.cb[kept], painting.cr[kept])


def _lines(edges: np.ndarray) -> np.ndarray:
    """How far down the lower end of each long, nearly level line is, as a share of the height."""
    height, width = edges.shape
    tilts = {"min_theta": np.pi / 2 - MAX_TILT, "max_theta": np.pi / 2 + MAX_TILT}
    found = cv2.HoughLines(edges, 1, np.radians(0.25), int(MIN_LINE * width), **tilts)
    distance, angle = np.reshape([] if found is None else found, (-1, 2)).T
    return (distance - np.minimum(0, width * np.cos(angle)) + 2) / height
