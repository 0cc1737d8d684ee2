"""Bilateral diffusion of the flow, into the pixels that show no motion of their own."""

from typing import Any

import cv2
import numpy as np

from vidstyle.core.frame import Floats, Plane
from vidstyle.core.kernels import clamp, kernel
from vidstyle.core.resample import resize_fast

REACH, STOPPING_STEP = 5, 12  # pixels of half size; levels
TEXTURE_WINDOW = np.ones((3, 3), np.uint8)
DOUBT_PER_PIXEL, LONG_MOVE = 0.1, 4  # levels of proof needed for each pixel moved, up to so many pixels
OWN_PENALTY = 1.08  # on the error of a pixel's own motion, against the camera's
REST_BASE, REST_PER_TEXTURE, REST_PER_ERROR, MIN_REST = 0.8, 0.15, 2, 0.05  # the weight of a vote for resting
MIN_MOVING_SHARE, CERTAINTY_SLOPE = 0.225, 4  # from the share of votes for moving to the certainty of it
MAX_OWN_TRUST = 0.5  # in a pixel's own motion, against its neighbourhood's
MOVING, RESTING = 2, 3  # channels of the votes, after x and y


def diffused(own: Floats, own_error: Floats, camera_error: Floats, noise: float, luma: Plane) -> Floats:
    """Flat and occluded pixels show no motion of their `own`: they take that of neighbours of like tone, or none."""
    texture = np.asarray(cv2.morphologyEx(luma, cv2.MORPH_GRADIENT, TEXTURE_WINDOW), np.uint8)
    votes = _votes(own, own_error, camera_error, texture, noise)
    half = (luma.shape[0] + 1) // 2, (luma.shape[1] + 1) // 2
    pooled: Any = cv2.ximgproc.dtFilter(
        resize_fast(luma, half), resize_fast(votes, half), REACH, STOPPING_STEP, mode=cv2.ximgproc.DTF_RF, numIters=2
    )
    return _agreed(own, votes, resize_fast(_verdicts(pooled), luma.shape))


@kernel
def _votes(own: Floats, own_error: Floats, camera_error: Floats, texture: Plane, noise: float) -> Floats:
    """For each pixel: its motion in x and y, weighted by its say for moving; that say; and its say for resting."""
    votes = np.empty((*texture.shape, 4), np.float32)
    for row in range(texture.shape[0]):
        for col in range(texture.shape[1]):
            x, y, error = own[row, col, 0], own[row, col, 1], camera_error[row, col]
            # A long move needs more proof than a short one, or a faint shadow would sweep the paint along.
            doubt = noise + DOUBT_PER_PIXEL * min(abs(x) + abs(y), LONG_MOVE)
            moving = clamp((error - OWN_PENALTY * own_error[row, col]) / doubt - 1, 0.0, 1.0)
            votes[row, col, 0], votes[row, col, 1], votes[row, col, MOVING] = x * moving, y * moving, moving
            resting = REST_PER_TEXTURE * texture[row, col] - REST_PER_ERROR * error + REST_BASE
            votes[row, col, RESTING] = clamp(resting, MIN_REST, 1.0) * (1 - moving)
    return votes


@kernel
def _verdicts(pooled: Floats) -> Floats:
    """The motion in x and y that a neighbourhood's votes agree on, and how sure they are that it moves."""
    verdicts = np.empty((pooled.shape[0], pooled.shape[1], 3), np.float32)
    for row in range(pooled.shape[0]):
        for col in range(pooled.shape[1]):
            moving, resting = pooled[row, col, MOVING] + 1e-6, pooled[row, col, RESTING]
            sure = verdicts[row, col, MOVING] = clamp(
                (moving / (moving + resting + 1e-6) - MIN_MOVING_SHARE) * CERTAINTY_SLOPE, 0.0, 1.0
            )
            for axis in range(2):
                verdicts[row, col, axis] = pooled[row, col, axis] * sure / moving
    return verdicts


@kernel
def _agreed(own: Floats, votes: Floats, verdicts: Floats) -> Floats:
    agreed = np.empty_like(own)
    for row in range(own.shape[0]):
        for col in range(own.shape[1]):
            trust = votes[row, col, MOVING] * verdicts[row, col, MOVING] * np.float32(MAX_OWN_TRUST)
            for axis in range(2):
                agreed[row, col, axis] = (
                    verdicts[row, col, axis] + (own[row, col, axis] - verdicts[row, col, axis]) * trust
                )
    return agreed
