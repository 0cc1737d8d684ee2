"""Mean-shift filtering in five dimensions: two of position and three of colour (Comaniciu and Meer)."""

import numpy as np

from vidstyle.core.colour import colour_gap
from vidstyle.core.kernels import kernel
from vidstyle.core.lanes import RAMP, below, load, splat, total
from vidstyle.core.layout import Runs, Sheet

RADIUS = 4  # h_s, in sheet pixels
SETTLED = 2  # levels; a shorter step in luma is the last
MAX_STEPS = 3  # a window then stays between the sheet's first and last rows


@kernel
def find_modes(sheet: Sheet, runs: Runs, bandwidth: float, modes: Sheet) -> None:
    """Write, for each pixel of `runs`, the colour of the density peak that it climbs to. `bandwidth` is h_r."""
    offsets = load(RAMP, 0) - RADIUS
    window = below(abs(offsets), RADIUS + 0.5)
    points, climbing = np.empty((sheet.shape[2], 5), np.float32), np.empty(sheet.shape[2], np.uint32)
    for run in range(len(runs)):
        row, start, end = runs[run, 0], runs[run, 1], runs[run, 2]
        for col in range(start, end):
            climbing[col - start], points[col, 3], points[col, 4] = col, col, row
            for channel in range(3):
                points[col, channel] = sheet[channel, row, col]
        # A whole run takes each step together: one pixel's steps depend on each other, and would stall the CPU.
        left = end - start
        for _ in range(MAX_STEPS):
            stepping, left = left, 0
            for index in range(stepping):
                point = climbing[index]
                x, y = int(points[point, 3]) - RADIUS, int(points[point, 4])
                count = down = to_luma = to_cb = to_cr = splat(0)
                # Every other row: the estimate is as good, at half the cost.
                for dy in range(-RADIUS, RADIUS + 1, 2):
                    d_luma = load(sheet, (0, y + dy, x)) - points[point, 0]
                    d_cb = load(sheet, (1, y + dy, x)) - points[point, 1]
                    d_cr = load(sheet, (2, y + dy, x)) - points[point, 2]
                    near = below(colour_gap(d_luma, d_cb, d_cr), bandwidth * bandwidth) * window
                    count += near
                    down += near * dy
                    to_luma += near * d_luma
                    to_cb += near * d_cb
                    to_cr += near * d_cr
                share = np.float32(1) / max(total(count), np.float32(1))
                shift = total(to_luma) * share
                step_x, step_y = np.rint(total(count * offsets) * share), np.rint(total(down) * share)
                points[point, 0] += shift
                points[point, 1] += total(to_cb) * share
                points[point, 2] += total(to_cr) * share
                points[point, 3] += step_x
                points[point, 4] += step_y
                climbing[left] = point
                left += (step_x != 0) | (step_y != 0) | (abs(shift) >= SETTLED)
        for channel in range(3):
            for col in range(start, end):
                modes[channel, row, col] = points[col, channel] + 0.5
