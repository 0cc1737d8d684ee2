"""Motion between two frames: optical flow, occlusions, bilateral diffusion and cuts."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from vidstyle.components.sheet import blur, resize
from vidstyle.frame import Floats, Plane

WINDOW = (5, 5)
LEAST_SIDE, MOST_WIDTH = 24, 1024  # what the optical flow can work on
STILL = 0.03  # grid pixels: a camera that moves less than this is not moving
NOISE = 0.6  # levels of error that mean nothing
OCCLUDED = 14.0  # levels of error left by the best motion where the surface is gone
CUT_LIKENESS, CUT_CHANGE = 0.35, 10.0


@dataclass(frozen=True, slots=True, eq=False)
class Motion:
    flow: Floats  # (height, width, 2): where each pixel of the earlier frame went, in x and y
    occluded: np.ndarray  # (height, width): where it is no longer to be seen

    def backward(self) -> Floats:
        """Where each pixel of the later frame came from, to first order."""
        return -self.flow


def estimate(before: Plane, after: Plane) -> Motion | None:
    """The motion between two small luma planes, or None across a cut.

    The camera's motion is preferred wherever it explains the picture, so that a background does not swim.
    """
    if np.array_equal(before, after):
        return Motion(np.zeros((*before.shape, 2), np.float32), np.zeros(before.shape, np.bool_))
    dense = _optical_flow(before, after)
    camera = _camera(dense, before)
    then, now = (_detail(plane) for plane in (before, after))
    followed = _warp(now, dense)
    if _is_cut(before, after, then, followed):
        return None
    dense_error = cv2.blur(cv2.absdiff(then, followed), WINDOW)
    camera_error = cv2.blur(cv2.absdiff(then, _warp(now, camera)), WINDOW)
    occluded = np.minimum(dense_error, camera_error) > OCCLUDED
    moving = np.clip((camera_error - 1.3 * dense_error - NOISE) / NOISE, 0, 1)
    if not moving.any():
        return Motion(camera, occluded)

    # Flat and occluded pixels have no motion of their own: they take that of neighbours of like tone.
    own = dense - camera
    resting = np.clip(cv2.blur(np.abs(then), WINDOW) / 3 - camera_error, 0.02, 1) * (1 - moving)
    votes = cv2.merge([own[..., 0] * moving, own[..., 1] * moving, moving, resting])
    half = (before.shape[0] + 1) // 2, (before.shape[1] + 1) // 2
    votes = cv2.ximgproc.dtFilter(
        resize(before, half), resize(votes, half), 6, 18, mode=cv2.ximgproc.DTF_RF, numIters=2
    )
    x, y, for_moving, for_resting = cv2.split(votes)
    share = np.clip(4 * for_moving / (for_moving + for_resting + 1e-6) - 1.2, 0, 1) / (for_moving + 1e-6)
    diffused = resize(cv2.merge([x * share, y * share]), before.shape)
    trust = moving * resize(share * for_moving, before.shape) * 0.7
    return Motion(camera + cv2.blendLinear(own, diffused, trust, 1 - trust), occluded)


def _optical_flow(before: Plane, after: Plane) -> Floats:
    height, width = before.shape
    padding = 0, max(0, LEAST_SIDE * 2 - height), 0, max(0, LEAST_SIDE * 2 - width), cv2.BORDER_REPLICATE
    dis = cv2.DISOpticalFlow.create(cv2.DISOpticalFlow_PRESET_ULTRAFAST)
    dis.setFinestScale(0)
    dis.setPatchStride(6)
    dis.setGradientDescentIterations(8)
    flow = dis.calc(cv2.copyMakeBorder(before, *padding), cv2.copyMakeBorder(after, *padding), None)
    return np.ascontiguousarray(flow[:height, :width])


def _camera(dense: Floats, before: Plane) -> Floats:
    """The flow of the one homography that most textured pixels agree on."""
    places = _places(*before.shape)
    every = np.s_[4::8, 4::8]
    textured = cv2.morphologyEx(before, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))[every] > 6
    start, moved = places[every][textured], dense[every][textured]
    if len(start) < 12 or (np.abs(moved).max(axis=1) < 2 * STILL).mean() > 0.5:
        return np.zeros_like(dense)
    homography, _ = cv2.findHomography(start, start + moved, cv2.RANSAC, 0.25, maxIters=60)
    if homography is None:
        return np.zeros_like(dense)
    flow = cv2.perspectiveTransform(places, homography) - places
    return flow if STILL < cv2.norm(flow, cv2.NORM_INF) < max(before.shape) / 2 else np.zeros_like(dense)


def _is_cut(before: Plane, after: Plane, then: Floats, followed: Floats) -> bool:
    """The picture changed a lot, and no motion makes its detail line up. Light alone never makes a cut."""
    energy = cv2.norm(then) * cv2.norm(followed) + 2 * then.size
    likeness = (float(np.einsum("ij,ij", then, followed)) + 2 * then.size) / energy
    return likeness < CUT_LIKENESS and cv2.norm(before, after, cv2.NORM_L1) > CUT_CHANGE * before.size


def _detail(plane: Plane) -> Floats:
    """The picture without its lighting."""
    floats = plane.astype(np.float32)
    return blur(floats, 0.6) - cv2.blur(floats, (15, 15))


def _warp(plane: Floats, flow: Floats) -> Floats:
    return np.asarray(
        cv2.remap(plane, _places(*plane.shape) + flow, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    )


@lru_cache(maxsize=4)
def _places(height: int, width: int) -> Floats:
    return np.ascontiguousarray(np.dstack(np.mgrid[:height, :width][::-1]), np.float32)
