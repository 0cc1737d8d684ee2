"""Changes to a frame's geometry."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from vidstyle.core.frame import BLACK, NEUTRAL, Frame, Plane
from vidstyle.core.resample import doubled, padded, resize_fine


def each_plane(frame: Frame, change: Callable[[Plane], Plane]) -> Frame:
    alpha = None if frame.alpha is None else change(frame.alpha)
    return Frame(change(frame.y), change(frame.cb), change(frame.cr), alpha, frame.time)


def with_full_chroma(frame: Frame) -> Frame:
    return replace(frame, cb=doubled(frame.cb, frame.y.shape), cr=doubled(frame.cr, frame.y.shape))


def with_half_chroma(frame: Frame) -> Frame:
    if frame.cb.shape != frame.y.shape:
        return frame
    rows, columns = ((side + 1) // 2 for side in frame.y.shape)
    cb, cr = (resize_fine(padded(plane, (2 * rows, 2 * columns)), (rows, columns)) for plane in (frame.cb, frame.cr))
    return replace(frame, cb=cb, cr=cr)


def on_black(frame: Frame) -> Frame:
    """The frame without its alpha, as a player shows it."""
    if frame.alpha is None:
        return frame

    def faded(plane: Plane, black: int, alpha: Plane) -> Plane:
        weight = resize_fine(alpha, plane.shape) / np.float32(255)
        return np.asarray(cv2.blendLinear(plane, np.full_like(plane, black), weight, 1 - weight))

    cb, cr = (faded(plane, NEUTRAL, frame.alpha) for plane in (frame.cb, frame.cr))
    return Frame(faded(frame.y, BLACK, frame.alpha), cb, cr, None, frame.time)


def side_by_side(left: Frame, right: Frame) -> Frame:
    if left.y.shape[1] % 2:  # the join would fall inside a chroma sample
        left, right = with_full_chroma(left), with_full_chroma(right)
    y, cb, cr = (np.hstack(pair) for pair in ((left.y, right.y), (left.cb, right.cb), (left.cr, right.cr)))
    return Frame(y, cb, cr, None if left.alpha is None else np.hstack((left.alpha, left.alpha)), left.time)


def mixed(one: Frame, other: Frame, share: float) -> Frame:
    """`one`, taken `share` of the way to `other`."""
    if share == 1:
        return other
    pairs = (one.y, other.y), (one.cb, other.cb), (one.cr, other.cr)
    y, cb, cr = (np.asarray(cv2.addWeighted(ours, 1 - share, theirs, share, 0), np.uint8) for ours, theirs in pairs)
    return replace(one, y=y, cb=cb, cr=cr)
