"""Carry strokes along the flow, and test each against the source as it was when the stroke was drafted."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.colour import colour_gap
from vidstyle.core.frame import Floats, Plane
from vidstyle.core.kernels import clamp, helper, kernel, sample
from vidstyle.core.lanes import LANES, RAMP, Lanes, floor, load, sample_lanes, store, total
from vidstyle.core.layout import MARGIN, TILE, Sheet, Tiles, to_grid
from vidstyle.strokes.stroke import Stroke, Strokes

SSD, WEAR, SLIPPED, COUNT = range(4)
REPLACED = 30.0  # RMS levels by which the source under a stroke changes when it shows something else
FADED = 8.0  # the same, when the piece of the draft that a wet stroke holds is out of date
SLIP, TORN = 0.2, 0.7  # grid pixels by which neighbouring motions differ: through noise alone, and at an outline
MAX_ATTENUATION = 0.43
MAX_TWIST = 0.6  # radians
MAX_HIDDEN = 2  # surveys
DEADBAND, ABRUPT = 4.0, 22.0  # levels: a colour ignores a smaller change, and follows a larger one at once


@helper
def _witnesses(luma: Plane, stroke: Stroke) -> Lanes:
    """A square of four by four grid pixels around the stroke."""
    down = floor(load(RAMP, 0) * 0.25)
    across = load(RAMP, 0) - down * 4
    return sample_lanes(luma, across + (to_grid(stroke.x) - 1.5), down + (to_grid(stroke.y) - 1.5))


@kernel
def follow(
    strokes: Strokes,
    flow: Floats,
    discontinuity: Floats,
    occluded: NDArray[np.bool_],
    sheet: Sheet,
    luma: Plane,
    fade: float,
    tallies: Floats,
) -> None:
    """Move, fade and recolour strokes in place, and add each one's SSD, wear, slip and count to its tile's `tallies`.

    `flow` and `occluded` cover the frame on the grid; `luma` is the whole grid.
    """
    flow_x, flow_y = flow[:, :, 0], flow[:, :, 1]
    for index in range(len(strokes)):
        stroke = strokes[index]
        x, y = to_grid(stroke.x - MARGIN), to_grid(stroke.y - MARGIN)
        dx, dy = 2 * sample(flow_x, x, y), 2 * sample(flow_y, x, y)
        col, row = int(clamp(x, 0.0, flow.shape[1] - 2.0)), int(clamp(y, 0.0, flow.shape[0] - 2.0))
        curl = flow_y[row, col + 1] - flow_y[row, col] - flow_x[row + 1, col] + flow_x[row, col]
        stroke.twist += clamp(curl / 2, -0.05, 0.05)
        stroke.wear += max(discontinuity[row, col] - SLIP, 0)
        attenuation = clamp((discontinuity[row, col] - TORN) / TORN, 0.0, 1.0) * MAX_ATTENUATION
        stroke.attenuation += clamp(attenuation - stroke.attenuation, -0.4 * fade, fade)
        stroke.x += dx
        stroke.y += dy
        on_sheet = 0 <= stroke.x < sheet.shape[2] - 1 and 0 <= stroke.y < sheet.shape[1] - 1
        if stroke.hidden > MAX_HIDDEN or not on_sheet:
            stroke.opacity, stroke.leaving = 0, True
            continue

        gap = _witnesses(luma, stroke) - load(stroke.seen, 0)
        # The colour follows the light by itself, so a change of brightness counts for little.
        squares = total(gap * gap) / LANES - 0.9 * (total(gap) / LANES) ** 2
        tile_row, tile_col = int(stroke.y) // TILE, int(stroke.x) // TILE
        stroke.wear += squares > FADED**2
        tally = tallies[tile_row, tile_col]
        if not stroke.leaving:
            tally[SSD] += squares
            tally[WEAR] += min(stroke.wear, 10)
            tally[COUNT] += 1
        if occluded[row, col] or squares > REPLACED**2 or abs(stroke.twist) > MAX_TWIST:
            stroke.leaving = True
        # Gaps open between strokes that part or leave, at the frame's edge, and slowly under any motion.
        at_edge = min(x, y, flow.shape[1] - x, flow.shape[0] - y) < TILE // 2
        slip = discontinuity[row, col] + (abs(dx) + abs(dy)) * (0.5 if at_edge else 0.03) + stroke.leaving
        tally[SLIPPED] = max(tally[SLIPPED], slip)
        stroke.opacity = stroke.opacity - fade if stroke.leaving else min(1.0, stroke.opacity + fade)

        d_luma = sample(sheet[0], stroke.x, stroke.y) + stroke.offset[0] - stroke.colour[0]
        d_cb = sample(sheet[1], stroke.x, stroke.y) + stroke.offset[1] - stroke.colour[1]
        d_cr = sample(sheet[2], stroke.x, stroke.y) + stroke.offset[2] - stroke.colour[2]
        behind = np.sqrt(colour_gap(d_luma, d_cb, d_cr))
        # Never a creep: a stroke that rests need not be drawn again.
        pace = 0.0 if behind < DEADBAND else clamp(behind / ABRUPT, 0.25, 1.0)
        stroke.colour[0] += d_luma * pace
        stroke.colour[1] += d_cb * pace
        stroke.colour[2] += d_cr * pace


@kernel
def redraft(strokes: Strokes, tiles: Tiles, draft: Floats, sheet: Sheet, luma: Plane, new: bool) -> None:
    """Tie strokes to the draft as it is now: `new` ones at once, and old ones in `tiles` as their colour follows."""
    for index in range(len(strokes)):
        stroke = strokes[index]
        col = int(clamp(stroke.x + 0.5, 0.0, sheet.shape[2] - 1.0))
        row = int(clamp(stroke.y + 0.5, 0.0, sheet.shape[1] - 1.0))
        if new or tiles[row // TILE, col // TILE]:
            for channel in range(3):
                stroke.offset[channel] = draft[channel, row, col] - sample(sheet[channel], stroke.x, stroke.y)
                stroke.wanted[channel] = draft[channel, row, col]
                if new:
                    stroke.colour[channel] = draft[channel, row, col]
            store(stroke.seen, 0, _witnesses(luma, stroke))
