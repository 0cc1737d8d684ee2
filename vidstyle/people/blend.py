"""Mixing faces into the painting: eq. 14-15."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats, Plane

Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True, eq=False)
class Region:
    box: tuple[float, float, float, float]  # left, top, right, bottom in frame pixels; may stick out of the frame
    weight: Floats  # eq. 15 times the fade, covering the box
    features: Floats  # 1 on eyes, brows, nostrils and lips, covering the box
    landmarks: Floats | None  # (n, 2): x, y in frame pixels


def distance_to(mask: Mask) -> Floats:
    return cast(Floats, cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5))


def border_weight(face: Mask, band: float) -> Floats:
    """The face's share in eq. 15, D' / (D + D'), where the non-facial region starts `band` pixels from the face."""
    to_face = distance_to(face)
    to_rest = distance_to(to_face >= band)
    return to_rest / (to_face + to_rest)


def weight_map(regions: Iterable[Region], frame_shape: tuple[int, ...], map_shape: tuple[int, ...]) -> Floats:
    """The weight of all the faces, on a map of any (height, width) that covers the frame."""
    height, width = map_shape[:2]
    combined = np.zeros((height, width), np.float32)
    scale = np.array([width / frame_shape[1], height / frame_shape[0]] * 2)
    for region in regions:
        left, top, right, bottom = region.box * scale
        column, row = max(math.floor(left), 0), max(math.floor(top), 0)
        covered = combined[row : max(math.ceil(bottom), 0), column : max(math.ceil(right), 0)]
        if covered.size:
            box = left - column, top - row, right - column, bottom - row
            np.maximum(covered, stretched(region.weight, box, covered.shape), out=covered)
    return combined


def stretched(values: Floats, box: tuple[float, ...], shape: tuple[int, ...]) -> Floats:
    """A map of (height, width) with `values` spread over `box` (left, top, right, bottom), and 0 outside."""
    left, top, right, bottom = box
    step_x, step_y = values.shape[1] / (right - left), values.shape[0] / (bottom - top)
    matrix = np.array([[step_x, 0, (0.5 - left) * step_x - 0.5], [0, step_y, (0.5 - top) * step_y - 0.5]])
    return cast(Floats, cv2.warpAffine(values, matrix, shape[::-1], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP))


def blend(painted: Plane, clear: Plane, weight: Floats, gamma: float) -> Plane:
    """Eq. 14 put into eq. 15: `clear` is F, and `painted` is both F' and A+. All three have one shape."""
    share = np.float32(gamma) * weight
    return cast(Plane, cv2.blendLinear(clear, painted, share, 1 - share))
