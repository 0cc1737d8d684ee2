"""Motion between two frames: optical flow, occlusions, bilateral diffusion and cuts."""

from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.sheet import resize
from vidstyle.frame import Floats, Plane
from vidstyle.kernels import clamp, kernel
from vidstyle.media.planes import doubled
from vidstyle.temporal.search import optical_flow

WINDOW = 5, 5  # over which an error is averaged
LIGHT = 17, 17  # a change that is even over this window is one of lighting
NOISE = 0.07  # levels of error that mean nothing
OCCLUDED = 16.0  # levels of error that the best motion leaves where a surface is gone
DIFFUSION = 5, 12  # reach in pixels of half size, and the step in levels that stops it
CAMERA_POINTS = 400
CUT_LIKENESS, CUT_CHANGE = 0.47, 10.0
TEAR_WINDOW, TEXTURE_WINDOW = np.ones((7, 7), np.uint8), np.ones((3, 3), np.uint8)


@dataclass(frozen=True, slots=True, eq=False)
class Motion:
    """Maps over the earlier frame, in its own pixels."""

    flow: Floats  # (height, width, 2): where each pixel went, in x and y
    tear: Floats  # how far the motions around each pixel differ
    occluded: NDArray[np.bool_]
    drift: tuple[float, float]  # the camera's share of the flow, on average

    @classmethod
    def none(cls, shape: tuple[int, ...]) -> "Motion":
        return cls(np.zeros((*shape, 2), np.float32), np.zeros(shape, np.float32), np.zeros(shape, np.bool_), (0, 0))

    def backward(self) -> Floats:
        """Where each pixel of the later frame came from, to first order."""
        return -self.flow


def estimate_coarsely(before: Plane, after: Plane) -> Motion | None:
    """The same as `estimate`, from pictures of half the size."""
    if (motion := estimate(np.asarray(cv2.pyrDown(before)), np.asarray(cv2.pyrDown(after)))) is None:
        return None
    maps = 2 * motion.flow, motion.tear, motion.occluded.view(np.uint8)
    flow, tear, occluded = (np.ascontiguousarray(doubled(plane, before.shape)) for plane in maps)
    return Motion(flow, tear, occluded.view(np.bool_), (2 * motion.drift[0], 2 * motion.drift[1]))


def estimate(before: Plane, after: Plane) -> Motion | None:
    """The motion between two small luma planes, or None across a cut.

    The camera's motion is preferred wherever it explains the picture, so that a background does not swim.
    """
    if np.array_equal(before, after):
        return Motion.none(before.shape)
    dense = optical_flow(before, after)
    then, now = _softened(before), _softened(after)
    followed = _warp(now, dense)
    if _is_cut(then, now, followed):
        return None
    dense_error = _error(then, followed)
    camera, camera_error = _camera(dense, then, now)
    drift = cv2.mean(camera)[:2]
    # Against a still background the least stir shows, so there the sensor's noise is allowed for too.
    noise = NOISE if any(drift) else NOISE + 0.4 * float(np.median(dense_error[::4, ::4]))
    own = _diffused(dense - camera, dense_error, camera_error, noise, before)
    spread = cv2.morphologyEx(own, cv2.MORPH_GRADIENT, TEAR_WINDOW)
    return Motion(
        camera + own,
        spread[..., 0] + spread[..., 1],
        np.minimum(dense_error, camera_error) > OCCLUDED,
        (drift[0], drift[1]),
    )


def _softened(luma: Plane) -> Floats:
    return np.asarray(cv2.GaussianBlur(luma.astype(np.float32), (3, 3), 0.6))


def _camera(dense: Floats, then: Floats, now: Floats) -> tuple[Floats, Floats]:
    """The camera's flow and the error that it leaves: one homography, if more pixels prefer that to standing still."""
    still = np.zeros_like(dense), _error(then, now)
    places = _places(*then.shape)
    step = max(4, round(sqrt(then.size / CAMERA_POINTS)))
    chosen = np.s_[step // 2 :: step, step // 2 :: step]
    start, moved = places[chosen].reshape(-1, 2), cv2.blur(dense, (9, 9))[chosen].reshape(-1, 2)
    if len(start) < 12 or np.count_nonzero(still[1] < 2 * NOISE) > 0.5 * then.size:
        return still
    homography, _ = cv2.findHomography(start, start + moved, cv2.RANSAC, 0.2, maxIters=60)
    if homography is None:
        return still
    flow = cv2.perspectiveTransform(places, homography) - places
    if not cv2.norm(flow, cv2.NORM_INF) < max(then.shape) / 2:
        return still
    error = _error(then, _warp(now, flow))
    # The further the camera is said to have moved, the more clearly a pixel must prefer that.
    margin = 0.02 + 0.5 * min(cv2.norm(flow, cv2.NORM_L1) / flow.size, 1)
    better, worse = np.count_nonzero(error < 0.9 * still[1] - margin), np.count_nonzero(still[1] < 0.9 * error - 0.02)
    return (flow, error) if better > 1.2 * worse + 0.03 * error.size else still


def _diffused(own: Floats, own_error: Floats, camera_error: Floats, noise: float, luma: Plane) -> Floats:
    """Flat and occluded pixels show no motion of their `own`: they take that of neighbours of like tone, or none."""
    texture = np.asarray(cv2.morphologyEx(luma, cv2.MORPH_GRADIENT, TEXTURE_WINDOW), np.uint8)
    votes = _votes(own, own_error, camera_error, texture, noise)
    half = (luma.shape[0] + 1) // 2, (luma.shape[1] + 1) // 2
    pooled: Any = cv2.ximgproc.dtFilter(
        resize(luma, half), resize(votes, half), *DIFFUSION, mode=cv2.ximgproc.DTF_RF, numIters=2
    )
    return _agreed(own, votes, resize(_verdicts(pooled), luma.shape))


@kernel
def _votes(own: Floats, own_error: Floats, camera_error: Floats, texture: Plane, noise: float) -> Floats:
    """For each pixel: its motion in x and y, weighted by its say for moving; that say; and its say for resting."""
    votes = np.empty((*texture.shape, 4), np.float32)
    for row in range(texture.shape[0]):
        for col in range(texture.shape[1]):
            x, y, error = own[row, col, 0], own[row, col, 1], camera_error[row, col]
            # A long move needs more proof than a short one, or a faint shadow would sweep the paint along.
            doubt = noise + 0.1 * min(abs(x) + abs(y), 4)
            moving = clamp((error - 1.08 * own_error[row, col]) / doubt - 1, 0.0, 1.0)
            votes[row, col, 0], votes[row, col, 1], votes[row, col, 2] = x * moving, y * moving, moving
            votes[row, col, 3] = clamp(0.15 * texture[row, col] - 2 * error + 0.8, 0.05, 1.0) * (1 - moving)
    return votes


@kernel
def _verdicts(pooled: Floats) -> Floats:
    """The motion in x and y that a neighbourhood's votes agree on, and how sure they are that it moves."""
    verdicts = np.empty((pooled.shape[0], pooled.shape[1], 3), np.float32)
    for row in range(pooled.shape[0]):
        for col in range(pooled.shape[1]):
            moving, resting = pooled[row, col, 2] + 1e-6, pooled[row, col, 3]
            sure = verdicts[row, col, 2] = clamp((moving / (moving + resting + 1e-6) - 0.225) * 4, 0.0, 1.0)
            for axis in range(2):
                verdicts[row, col, axis] = pooled[row, col, axis] * sure / moving
    return verdicts


@kernel
def _agreed(own: Floats, votes: Floats, verdicts: Floats) -> Floats:
    agreed = np.empty_like(own)
    for row in range(own.shape[0]):
        for col in range(own.shape[1]):
            trust = votes[row, col, 2] * verdicts[row, col, 2] * np.float32(0.5)
            for axis in range(2):
                agreed[row, col, axis] = (
                    verdicts[row, col, axis] + (own[row, col, axis] - verdicts[row, col, axis]) * trust
                )
    return agreed


def _is_cut(then: Floats, now: Floats, followed: Floats) -> bool:
    """The picture changed a lot, and no motion makes its detail line up. Light alone never makes a cut."""
    if cv2.norm(then, now, cv2.NORM_L1) < CUT_CHANGE * then.size:
        return False
    old, new = (plane - cv2.blur(plane, (15, 15)) for plane in (then, followed))
    floor = 2 * old.size  # makes two blank frames alike
    return float(np.einsum("ij,ij", old, new)) + floor < CUT_LIKENESS * (cv2.norm(old) * cv2.norm(new) + floor)


def _error(then: Floats, now: Floats) -> Floats:
    """A smooth change is light, not motion: on a plain wall, the flow would explain it by sliding the shading along."""
    change = now - then
    return np.asarray(cv2.blur(cv2.min(np.abs(change), 1.5 * cv2.absdiff(change, cv2.blur(change, LIGHT))), WINDOW))


def _warp(plane: Floats, flow: Floats) -> Floats:
    places = _places(*plane.shape) + flow
    return np.asarray(cv2.remap(plane, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))


@lru_cache(maxsize=4)
def _places(height: int, width: int) -> Floats:
    return np.ascontiguousarray(np.dstack(np.meshgrid(np.arange(width), np.arange(height))), np.float32)
