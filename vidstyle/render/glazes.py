"""Transparent glazes, each laid where the draft is darker than its threshold.

Tone is how far a colour is from the paper, from 0 to 1.
"""

import numpy as np

from vidstyle.core.kernels import helper
from vidstyle.core.lanes import Lanes, between, soft_step, splat
from vidstyle.render.surface import Surface, drift

Drifts = tuple[Lanes, ...]

GLAZES = 5
THRESHOLDS = np.array([0.085, 0.225, 0.385, 0.575, 0.76], np.float32)
STEPS = np.array([0.14, 0.165, 0.18, 0.18, 0.14], np.float32)  # the tone that each adds
WANDER = np.array([0.02, 0.03, 0.035, 0.035, 0.03], np.float32)  # of each threshold
SHARPNESS = 1.5  # pixels across a dry edge
LOST_FROM, LOST_WIDTH = 0.35, 0.17  # the drift at which an edge is wet in wet; the tone over which it then spreads
POOLING = 0.17  # of a glaze, for each deviation of its drift
BLOOM_FROM, BLOOM_FRILL = 1.2, 1.5  # the drift at which water runs back; what the paint adds to it
BLOOM, BLOOM_RIM = 0.28, 0.22  # shares of the pigment that it pushes out, and leaves around it
BLOOM_SHARPNESS, FRINGE_SHARPNESS = 14, 5


@helper
def drifts_at(surface: Surface, row: int, col: int) -> Drifts:
    """Two for each glaze, mixed from the four that the strokes carry: one moves its edge, and one wets it."""
    a, b = drift(surface, 0, row, col), drift(surface, 1, row, col)
    c, d = drift(surface, 2, row, col), drift(surface, 3, row, col)
    return a * 0.4 + c * 0.9, b, (d - a) * 0.7, 0 - b, a, d, 0 - c, (b + c) * 0.7, 0 - d, c


@helper
def glazed(tone: Lanes, steep: Lanes, drifts: Drifts, free: Lanes, rim_width: float, axis: int) -> tuple[Lanes, ...]:
    """The pigment, its dried rims, whether the paper is wet at all, and how far its hue has drifted along `axis`.

    `steep` is in tone a pixel. The less `free` a place is, the closer the glazes keep to the draft.
    """
    pigment = rims = hue = wetted = splat(0)
    per_rim = 1 / (steep * rim_width)
    for index in range(GLAZES):
        depth = tone + drifts[index] * free * WANDER[index] - THRESHOLDS[index]
        lost = between(drifts[GLAZES + index] * free - LOST_FROM, 0, 1)
        cover = soft_step(depth / (steep * SHARPNESS + lost * LOST_WIDTH))
        pigment += cover * (drifts[(index + 2) % GLAZES] * POOLING + 1) * STEPS[index]
        rims += between(1 - depth * per_rim, 0, 1) * cover * max(1 - 2 * lost, 0)
        hue += cover * (drifts[GLAZES + (index + 1) % GLAZES] if axis else drifts[(index + 1) % GLAZES])
        wetted = max(wetted, cover)
    return pigment, rims, wetted, hue


@helper
def bloom(drifts: Drifts, paint: Lanes) -> Lanes:
    """The change in the pigment, as a share of it."""
    depth = (drifts[1] - drifts[GLAZES]) * 0.7 + paint * BLOOM_FRILL - BLOOM_FROM
    inside = soft_step(depth * BLOOM_SHARPNESS)
    fringe = between(depth * FRINGE_SHARPNESS + 1, 0, 1) * (1 - inside)
    return fringe * fringe * BLOOM_RIM - inside * BLOOM
