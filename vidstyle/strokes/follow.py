"""Carry strokes along the flow, and test each against the source as it was when the stroke was laid."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.colour import colour_gap
from vidstyle.core.frame import Floats, Plane, Planes
from vidstyle.core.kernels import clamp, helper, kernel, sample
from vidstyle.core.lanes import LANES, RAMP, Lanes, floor, load, sample_lanes, store, total
from vidstyle.core.layout import to_quarter
from vidstyle.strokes.stroke import Stroke, Strokes

REPLACED = 30.0  # RMS levels by which the source under a stroke changes when it shows something else
LIGHT_SHARE = 0.9  # of a change in brightness that is put down to the light
MISMATCHED = 75.0  # levels from the colour that a stroke was chosen for
TORN = 0.7  # pixels by which neighbouring motions differ at an outline
MAX_ATTENUATION, RECOVERY = 0.43, 0.4  # the latter against a fade
MAX_TWIST, MAX_CURL = 0.6, 0.05  # radians: in all, and in one frame
MAX_HIDDEN = 2  # searches
BEYOND = 44  # pixels of half size that a stroke may stand outside the frame
DEADBAND, ABRUPT, MIN_PACE = 3.0, 36.0, 0.2  # levels: a colour ignores a smaller change, and follows a larger at once


@helper
def _witnesses(luma: Plane, stroke: Stroke) -> Lanes:
    """A square of four by four pixels around the stroke."""
    down = floor(load(RAMP, 0) * 0.25)
    across = load(RAMP, 0) - down * 4
    return sample_lanes(luma, across + (to_quarter(stroke.x) - 1.5), down + (to_quarter(stroke.y) - 1.5))


@kernel
def follow(
    strokes: Strokes,
    flow: Floats,
    discontinuity: Floats,
    occluded: NDArray[np.bool_],
    draft: Planes,
    luma: Plane,
    light: float,
    fade: float,
) -> None:
    """Move, fade and recolour strokes in place. The `draft` is at half size, and the rest at quarter size."""
    flow_x, flow_y = flow[:, :, 0], flow[:, :, 1]
    for index in range(len(strokes)):
        stroke = strokes[index]
        x, y = to_quarter(stroke.x), to_quarter(stroke.y)
        col, row = int(clamp(x, 0.0, flow.shape[1] - 2.0)), int(clamp(y, 0.0, flow.shape[0] - 2.0))
        curl = flow_y[row, col + 1] - flow_y[row, col] - flow_x[row + 1, col] + flow_x[row, col]
        stroke.twist += clamp(curl / 2, -MAX_CURL, MAX_CURL)
        attenuation = clamp((discontinuity[row, col] - TORN) / TORN, 0.0, 1.0) * MAX_ATTENUATION
        stroke.attenuation += clamp(attenuation - stroke.attenuation, -RECOVERY * fade, fade)
        stroke.x += 2 * sample(flow_x, x, y)
        stroke.y += 2 * sample(flow_y, x, y)
        near = -BEYOND < stroke.x < draft.shape[2] + BEYOND and -BEYOND < stroke.y < draft.shape[1] + BEYOND
        if not near:
            stroke.opacity, stroke.leaving = 0, True
            continue

        gap = _witnesses(luma, stroke) - load(stroke.seen, 0)
        squares = total(gap * gap) / LANES - LIGHT_SHARE * (total(gap) / LANES) ** 2
        colour, matched = stroke.colour, stroke.matched
        colour[0] += light
        matched[0] += light
        strayed = colour_gap(colour[0] - matched[0], colour[1] - matched[1], colour[2] - matched[2])
        stale = squares > REPLACED**2 or strayed > MISMATCHED**2 or abs(stroke.twist) > MAX_TWIST
        if stale or occluded[row, col] or stroke.hidden > MAX_HIDDEN:
            stroke.leaving = True
        stroke.opacity = stroke.opacity - fade if stroke.leaving else min(1.0, stroke.opacity + fade)
        stroke.presence = min(stroke.presence + RECOVERY * fade, stroke.opacity)

        d_luma = sample(draft[0], stroke.x, stroke.y) - colour[0]
        d_cb = sample(draft[1], stroke.x, stroke.y) - colour[1]
        d_cr = sample(draft[2], stroke.x, stroke.y) - colour[2]
        behind = np.sqrt(colour_gap(d_luma, d_cb, d_cr))
        # A stroke whose colour rests need not be drawn again.
        pace = 0.0 if behind < DEADBAND else clamp(behind / ABRUPT, MIN_PACE, 1.0)
        colour[0] += d_luma * pace
        colour[1] += d_cb * pace
        colour[2] += d_cr * pace


@kernel
def dip(strokes: Strokes, draft: Planes, luma: Plane) -> None:
    """Give new strokes their colour, and note what they lie on."""
    for index in range(len(strokes)):
        stroke = strokes[index]
        for channel in range(3):
            stroke.colour[channel] = stroke.matched[channel] = sample(draft[channel], stroke.x, stroke.y)
        store(stroke.seen, 0, _witnesses(luma, stroke))
