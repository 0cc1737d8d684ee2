"""Joining two paintings of one shot, whose strokes have nothing in common."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from math import cos, pi, sin

import cv2
import numpy as np

from vidstyle.core.frame import Floats, Frame, Plane
from vidstyle.core.layout import Layout
from vidstyle.core.resample import resize_fine
from vidstyle.jobs.report import Painted

FADE = 16  # frames
REACH = 56  # dots: what is finer than this is paint


def fade(old: Iterable[Frame], new: Iterable[Frame], stroke_size: float) -> Iterator[Frame]:
    """From one painting of `FADE` frames to another."""
    for index, (before, after) in enumerate(zip(old, new, strict=True)):
        yield _mixed(before, after, index, stroke_size)


def fade_from_saved(saved: deque[Frame], new: Iterator[Painted], stroke_size: float) -> Iterator[Painted]:
    """`new`, fading in over frames that were read back: they are timed from zero, and a GIF may have left some out."""
    begin = None
    for index, painted in enumerate(islice(new, FADE if saved else 0)):
        after = painted.frame
        begin = after.time if begin is None else begin
        while len(saved) > 1 and abs(saved[1].time + begin - after.time) < abs(saved[0].time + begin - after.time):
            saved.popleft()
        yield replace(painted, frame=_mixed(_fitted(saved[0], after), after, index, stroke_size))
    saved.clear()
    yield from new


def _fitted(saved: Frame, like: Frame) -> Frame:
    rows, columns = like.y.shape
    cb, cr = (resize_fine(plane, like.cb.shape) for plane in (saved.cb, saved.cr))
    return Frame(saved.y[:rows, :columns], cb, cr)


def _mixed(before: Frame, after: Frame, index: int, stroke_size: float) -> Frame:
    angle = pi / 2 * (index + 1) / (FADE + 1)  # at constant contrast, equal angles are equal changes
    share = sin(angle) / (sin(angle) + cos(angle))
    pairs = (before.y, after.y), (before.cb, after.cb), (before.cr, after.cr)
    zoom = Layout.of(after, stroke_size).zoom / len(after.y)
    y, cb, cr = (_mixed_plane(old, new, share, zoom * len(new)) for old, new in pairs)
    return replace(after, y=y, cb=cb, cr=cr)


def _mixed_plane(old: Plane, new: Plane, share: float, zoom: float) -> Plane:
    """Unlike textures cancel in a plain average, so its detail is raised to the contrast that the two had."""
    box = 2 * max(1, round(REACH * zoom / 2)) + 1

    def around(plane: np.ndarray) -> Floats:
        return np.asarray(cv2.blur(cv2.blur(plane, (box, box)), (box, box)))

    change = new.astype(np.float32) - old
    average = old + np.float32(share) * change
    detail = average - around(average)
    cancelled = share * (1 - share) * around((change - around(change)) ** 2)
    gain = np.sqrt(1 + np.clip(cancelled / (around(detail**2) + 1e-3), 0, 1))
    mixed = np.clip(average + (gain - 1) * detail + 0.5, 0, 255).astype(np.uint8)
    agreed = cv2.dilate(cv2.absdiff(old, new), np.ones((3, 3), np.uint8)) == 0  # as where a mask keeps paint off
    return np.where(agreed, new, mixed)
