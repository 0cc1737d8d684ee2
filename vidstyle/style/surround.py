"""Find the painting inside a picture that also shows a margin, a frame, a mount or a wall."""

from math import sqrt
from typing import Any

import cv2
import numpy as np

from vidstyle.core.frame import Frame
from vidstyle.core.resample import blur, resize_fast

MIN_SIDE = 64  # pixels; anything smaller has no style
MAX_MARGINS = 2  # one inside the other
MARGIN_NOISE = 3  # levels
RINGING = 8  # pixels that a JPEG's blocks may add around the painting
MIN_STRAIGHT = 0.8  # of three of its sides
SEARCH_AREA = 256 * 256
MIN_LINE = 0.5  # of the side
MAX_TILT = np.radians(4)
MOUNT_REACH, FRAME_REACH = 0.1, 0.36  # how far in a border may lie: on its own, and as one of three or four


def without_surround(painting: Frame) -> Frame:
    """Chroma must be at the luma's size."""
    for _ in range(MAX_MARGINS):
        painting = _without_margin(painting)
    return _without_frame(painting)


def _without_margin(painting: Frame) -> Frame:
    """Crop to the largest block that differs from the picture's rim, if it is a rectangle. A bare sky is not one."""
    planes = np.dstack([painting.y, painting.cb, painting.cr])
    rim = np.median(np.concatenate([planes[0], planes[-1], planes[:, 0], planes[:, -1]]), axis=0)
    marked = cv2.bitwise_not(cv2.inRange(planes, rim - MARGIN_NOISE, rim + MARGIN_NOISE))
    marked = np.asarray(cv2.morphologyEx(marked, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)))
    blocks = cv2.connectedComponentsWithStats(marked)[2][1:]
    if not len(blocks):
        return painting
    left, top, width, height, _ = blocks[blocks[:, cv2.CC_STAT_AREA].argmax()]
    if min(width, height) < MIN_SIDE:
        return painting
    kept = np.s_[top : top + height, left : left + width]
    block = marked[kept][RINGING:-RINGING, RINGING:-RINGING] > 0
    sides = sorted(side.mean() for side in (block[0], block[-1], block[:, 0], block[:, -1]))
    return _cropped(painting, kept) if sides[1] > MIN_STRAIGHT else painting


def _cropped(painting: Frame, kept: Any) -> Frame:
    return Frame(painting.y[kept], painting.cb[kept], painting.cr[kept])


def _without_frame(painting: Frame) -> Frame:
    """Crop to the innermost long straight lines near the sides."""
    height, width = painting.y.shape
    shrink = sqrt(SEARCH_AREA / (height * width))
    shape = max(8, round(height * shrink)), max(8, round(width * shrink))
    small = cv2.merge([blur(resize_fast(plane, shape), 1) for plane in (painting.y, painting.cb, painting.cr)])
    edges = cv2.Canny(small, 20, 50)
    sides = [_lines(np.ascontiguousarray(view)) for view in (edges, edges[::-1], edges.T, edges.T[::-1])]
    reach = FRAME_REACH if sum((lines < FRAME_REACH).any() for lines in sides) >= 3 else MOUNT_REACH
    top, bottom, left, right = (lines[lines < reach].max(initial=0) for lines in sides)
    kept = np.s_[round(top * height) : round((1 - bottom) * height), round(left * width) : round((1 - right) * width)]
    return _cropped(painting, kept)


def _lines(edges: np.ndarray) -> np.ndarray:
    """How far down the lower end of each long, nearly level line is, as a share of the height."""
    height, width = edges.shape
    tilts = {"min_theta": np.pi / 2 - MAX_TILT, "max_theta": np.pi / 2 + MAX_TILT}
    found = cv2.HoughLines(edges, 1, np.radians(0.25), int(MIN_LINE * width), **tilts)
    distance, angle = np.reshape([] if found is None else found, (-1, 2)).T
    return (distance - np.minimum(0, width * np.cos(angle)) + 2) / height
