"""Changes to a frame's geometry."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from vidstyle.frame import BLACK, NEUTRAL, Frame, Plane


def each_plane(frame: Frame, change: Callable[[Plane], Plane]) -> Frame:
    alpha = None if frame.alpha is None else change(frame.alpha)
    return Frame(change(frame.y), change(frame.cb), change(frame.cr), alpha, frame.time)


def resized(plane: Plane, shape: tuple[int, ...]) -> Plane:
    if plane.shape[:2] == shape:
        return plane
    method = cv2.INTER_AREA if shape[0] <= plane.shape[0] and shape[1] <= plane.shape[1] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(plane, (shape[1], shape[0]), interpolation=method))


def padded(plane: Plane, shape: tuple[int, ...]) -> Plane:
    """Grow a plane to `shape` by repeating its last row and column."""
    if plane.shape == shape:
        return plane
    return np.pad(plane, ((0, shape[0] - plane.shape[0]), (0, shape[1] - plane.shape[1])), "edge")


def doubled(chroma: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """A chroma-sized plane at the luma's `shape`."""
    if chroma.shape == shape:
        return chroma
    return cv2.resize(chroma, None, fx=2, fy=2, interpolation=cv2.INTER_LINEAR)[: shape[0], : shape[1]]


def with_full_chroma(frame: Frame) -> Frame:
    return replace(frame, cb=doubled(frame.cb, frame.y.shape), cr=doubled(frame.cr, frame.y.shape))


def with_half_chroma(frame: Frame) -> Frame:
    if frame.cb.shape != frame.y.shape:
        return frame
    rows, columns = ((side + 1) // 2 for side in frame.y.shape)
    cb, cr = (resized(padded(plane, (2 * rows, 2 * columns)), (rows, columns)) for plane in (frame.cb, frame.cr))
    return replace(frame, cb=cb, cr=cr)


def on_black(frame: Frame) -> Frame:
    """The frame without its alpha, as a player shows it."""
    if frame.alpha is None:
        return frame

    def faded(plane: Plane, black: int, alpha: Plane) -> Plane:
        weight = resized(alpha, plane.shape) / np.float32(255)
        return np.asarray(cv2.blendLinear(plane, np.full_like(plane, black), weight, 1 - weight))

    cb, cr = (faded(plane, NEUTRAL, frame.alpha) for plane in (frame.cb, frame.cr))
    return Frame(faded(frame.y, BLACK, frame.alpha), cb, cr, None, frame.time)


def side_by_side(left: Frame, right: Frame) -> Frame:
    if left.y.shape[1] % 2:  # the join would fall inside a chroma sample
        left, right = with_full_chroma(left), with_full_chroma(right)
    y, cb, cr = (np.hstack(pair) for pair in ((left.y, right.y), (left.cb, right.cb), (left.cr, right.cr)))
    return Frame(y, cb, cr, None if left.alpha is None else np.hstack((left.alpha, left.alpha)), left.time)
