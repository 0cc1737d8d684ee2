"""Where the people are: mediapipe's person matte, run every few frames and carried by the flow between."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import cv2
import numpy as np

from vidstyle.core.colour import to_rgb
from vidstyle.core.curves import ramp
from vidstyle.core.frame import Floats, Frame, Planes
from vidstyle.core.resample import halve, resize_fast, warp
from vidstyle.errors import VidstyleError, notice, record
from vidstyle.people import model
from vidstyle.people.runtime import import_mediapipe, once_per_process, start_task

SIDE = 256  # the network's own input
INTERVAL, EMPTY_INTERVAL = 0.15, 0.4  # seconds between two runs: with people in view, and with none
SETTLING = 0.1  # seconds
EDGE_REACH, EDGE_STEP = 6, 14  # pixels and levels, over which the matte's edge is drawn to the picture's
DOUBTFUL, CERTAIN = 0.3, 0.7
BLANK = 2.0  # a picture whose luma deviates less holds nobody


@dataclass(frozen=True, slots=True, eq=False)
class Matte:
    """From 0 to 1, at quarter size."""

    shown: Floats
    aim: Floats  # as last measured
    age: float  # seconds since then


class Segmenter:
    def __init__(self, path: Path) -> None:
        self._mediapipe, self._lock = import_mediapipe(), Lock()
        vision, base = self._mediapipe.tasks.vision, self._mediapipe.tasks.BaseOptions
        options = vision.ImageSegmenterOptions(base(model_asset_buffer=path.read_bytes()))
        try:
            self._task = start_task(
                lambda: vision.ImageSegmenter.create_from_options(options),
                lambda task: self._run(task, np.zeros((SIDE, SIDE, 3), np.uint8)),
            )
        except (RuntimeError, ValueError) as error:
            raise VidstyleError(f"the person model {path} is damaged") from error

    def __call__(self, picture: Planes) -> Floats:
        y, cb, cr = (resize_fast(plane, (SIDE, SIDE)) for plane in picture)
        return self._run(self._task, to_rgb(Frame(y, cb, cr)))

    def _run(self, task: Any, rgb: np.ndarray) -> Floats:
        with self._lock:
            result = task.segment(self._mediapipe.Image(self._mediapipe.ImageFormat.SRGB, rgb))
            return np.array(result.confidence_masks[-1].numpy_view(), np.float32).reshape(SIDE, SIDE)


def segmenter() -> Segmenter | None:
    loaded, shortcoming = _load()
    if shortcoming:
        record(shortcoming)
    return loaded


@once_per_process
def _load() -> tuple[Segmenter | None, str | None]:
    try:
        if find_spec("mediapipe") is None:
            raise model.ModelUnavailable("mediapipe is not installed")
        return Segmenter(model.locate(model.PERSON)), None
    except (model.ModelUnavailable, ImportError, OSError) as reason:
        notice(shortcoming := f"{reason}: people are known only by their faces")
        return None, shortcoming


def follow_people(last: Matte | None, half: Planes, backward: Floats | None, elapsed: float) -> Matte | None:
    """The matte of a picture at half size, given the last frame's and the flow back to it. None without a model."""
    if last is None or backward is None:
        return None if (found := _measured(half)) is None else Matte(found, found, 0.0)
    shown, aim, age, anybody = last.shown, last.aim, last.age + elapsed, cv2.hasNonZero(last.aim)
    if anybody or cv2.hasNonZero(shown):
        shown, aim = warp(shown, backward), warp(aim, backward)
    if age > (INTERVAL if anybody else EMPTY_INTERVAL) and (found := _measured(half)) is not None:
        aim, age = found, 0.0
    step = np.float32(elapsed / SETTLING / 2)
    return Matte(shown + np.clip(aim - shown, -step, step), aim, age)


def _measured(half: Planes) -> Floats | None:
    if half[0, ::4, ::4].std() < BLANK or (segment := segmenter()) is None:
        return None
    guide = cv2.merge([halve(plane) for plane in half])
    found = resize_fast(segment(half), guide.shape)
    if found.max() > DOUBTFUL:
        found = cv2.ximgproc.dtFilter(guide, found, EDGE_REACH, EDGE_STEP, mode=cv2.ximgproc.DTF_RF, numIters=2)
    return ramp(found, DOUBTFUL, CERTAIN)
