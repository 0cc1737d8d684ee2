"""Motion between two frames: optical flow, occlusions, bilateral diffusion and cuts."""

from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats, Plane
from vidstyle.core.resample import doubled, pixel_places, warp
from vidstyle.motion.diffusion import diffused
from vidstyle.motion.inverse_search import optical_flow

WINDOW = 5, 5  # over which an error is averaged
LIGHT = 17, 17  # a change that is even over this window is one of lighting
NOISE = 0.07  # levels of error that mean nothing
OCCLUDED = 16.0  # levels of error that the best motion leaves where a surface is gone
SENSOR_SHARE = 0.4  # of the median error, which is taken for the sensor's noise
SOFTENING = 0.6  # σ in pixels, before errors are measured
LIGHT_PENALTY = 1.5  # on the error that is left once the lighting is taken out
DISCONTINUITY_WINDOW = np.ones((7, 7), np.uint8)

CAMERA_POINTS, MIN_CAMERA_POINTS, MIN_POINT_SPACING = 400, 12, 4
CAMERA_SMOOTHING = 9, 9
RANSAC_TOLERANCE, RANSAC_ROUNDS = 0.2, 60  # pixels
CLEAR_GAIN, MIN_MARGIN = 0.9, 0.02  # a pixel prefers a motion whose error is this share of the other's, less a margin
MARGIN_PER_PIXEL = 0.5  # levels, for each pixel that the camera is said to have moved
MAJORITY, MIN_LEAD = 1.2, 0.03  # the camera needs this ratio of votes, and this share of all pixels besides

CUT_CORRELATION, CUT_CHANGE = 0.47, 10.0  # of the detail; mean levels
CUT_DETAIL = 15, 15  # the window below which a picture's variation is detail
BLANK_VARIANCE = 2  # squared levels; makes two blank frames alike


@dataclass(frozen=True, slots=True, eq=False)
class Motion:
    """Maps over the earlier frame, in its own pixels."""

    flow: Floats  # (height, width, 2): where each pixel went, in x and y
    discontinuity: Floats  # how far the motions around each pixel differ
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
    maps = 2 * motion.flow, motion.discontinuity, motion.occluded.view(np.uint8)
    flow, discontinuity, occluded = (np.ascontiguousarray(doubled(plane, before.shape)) for plane in maps)
    return Motion(flow, discontinuity, occluded.view(np.bool_), (2 * motion.drift[0], 2 * motion.drift[1]))


def estimate(before: Plane, after: Plane) -> Motion | None:
    """The motion between two small luma planes, or None across a cut.

    The camera's motion is preferred wherever it explains the picture, so that a background does not swim.
    """
    if np.array_equal(before, after):
        return Motion.none(before.shape)
    dense = optical_flow(before, after)
    then, now = _softened(before), _softened(after)
    followed = warp(now, dense)
    if _is_cut(then, now, followed):
        return None
    dense_error = _error(then, followed)
    camera, camera_error = _camera(dense, then, now)
    drift = cv2.mean(camera)[:2]
    # Against a still background the least stir shows, so there the sensor's noise is allowed for too.
    noise = NOISE if any(drift) else NOISE + SENSOR_SHARE * float(np.median(dense_error[::4, ::4]))
    own = diffused(dense - camera, dense_error, camera_error, noise, before)
    spread = cv2.morphologyEx(own, cv2.MORPH_GRADIENT, DISCONTINUITY_WINDOW)
    return Motion(
        camera + own,
        spread[..., 0] + spread[..., 1],
        np.minimum(dense_error, camera_error) > OCCLUDED,
        (drift[0], drift[1]),
    )


def _softened(luma: Plane) -> Floats:
    return np.asarray(cv2.GaussianBlur(luma.astype(np.float32), (3, 3), SOFTENING))


class _Fit(NamedTuple):
    flow: Floats
    error: Floats


def _camera(dense: Floats, then: Floats, now: Floats) -> _Fit:
    """The camera's flow and the error that it leaves: one homography, if more pixels prefer that to standing still."""
    still = _Fit(np.zeros_like(dense), _error(then, now))
    places = pixel_places(*then.shape)
    step = max(MIN_POINT_SPACING, round(sqrt(then.size / CAMERA_POINTS)))
    chosen = np.s_[step // 2 :: step, step // 2 :: step]
    start, moved = places[chosen].reshape(-1, 2), cv2.blur(dense, CAMERA_SMOOTHING)[chosen].reshape(-1, 2)
    if len(start) < MIN_CAMERA_POINTS or np.count_nonzero(still.error < 2 * NOISE) > 0.5 * then.size:
        return still
    homography, _ = cv2.findHomography(start, start + moved, cv2.RANSAC, RANSAC_TOLERANCE, maxIters=RANSAC_ROUNDS)
    if homography is None:
        return still
    flow = cv2.perspectiveTransform(places, homography) - places
    if not cv2.norm(flow, cv2.NORM_INF) < max(then.shape) / 2:
        return still
    error = _error(then, warp(now, flow))
    # The further the camera is said to have moved, the more clearly a pixel must prefer that.
    margin = MIN_MARGIN + MARGIN_PER_PIXEL * min(cv2.norm(flow, cv2.NORM_L1) / flow.size, 1)
    better = np.count_nonzero(error < CLEAR_GAIN * still.error - margin)
    worse = np.count_nonzero(still.error < CLEAR_GAIN * error - MIN_MARGIN)
    return _Fit(flow, error) if better > MAJORITY * worse + MIN_LEAD * error.size else still


def _is_cut(then: Floats, now: Floats, followed: Floats) -> bool:
    """The picture changed a lot, and no motion makes its detail line up. Light alone never makes a cut."""
    if cv2.norm(then, now, cv2.NORM_L1) < CUT_CHANGE * then.size:
        return False
    old, new = (plane - cv2.blur(plane, CUT_DETAIL) for plane in (then, followed))
    floor = BLANK_VARIANCE * old.size
    return float(np.einsum("ij,ij", old, new)) + floor < CUT_CORRELATION * (cv2.norm(old) * cv2.norm(new) + floor)


def _error(then: Floats, now: Floats) -> Floats:
    """A smooth change is light, not motion: on a plain wall, the flow would explain it by sliding the shading along."""
    change = now - then
    return np.asarray(
        cv2.blur(cv2.min(np.abs(change), LIGHT_PENALTY * cv2.absdiff(change, cv2.blur(change, LIGHT))), WINDOW)
    )
