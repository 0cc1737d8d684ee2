"""Mean-shift filtering in five dimensions: two of position and three of colour (Comaniciu and Meer)."""

import numpy as np

from vidstyle.components.sheet import Runs, Sheet, colour_gap
from vidstyle.kernels import kernel
from vidstyle.lanes import RAMP, below, load, splat, total

RADIUS = 4  # h_s, in sheet pixels
MOST_STEPS = 3  # a window then stays inside the sheet's margin


@kernel
def find_modes(sheet: Sheet, runs: Runs, bandwidth: float, modes: Sheet) -> None:
    """Write, for each pixel of `runs`, the colour of the density peak that it climbs to. `bandwidth` is h_r."""
    offsets = load(RAMP, 0) - RADIUS
    window = below(abs(offsets), RADIUS + 0.5)
    for run in range(len(runs)):
        row = runs[run, 0]
        for col in range(runs[run, 1], runs[run, 2]):
            x, y = np.int64(col), np.int64(row)
            luma, cb, cr = np.float32(sheet[0, y, x]), np.float32(sheet[1, y, x]), np.float32(sheet[2, y, x])
            for _ in range(MOST_STEPS):
                count = down = to_luma = to_cb = to_cr = splat(0)
                # Every other row: the estimate is as good, at half the cost.
                for dy in range(-RADIUS, RADIUS + 1, 2):
                    d_luma = load(sheet, (0, y + dy, x - RADIUS)) - luma
                    d_cb = load(sheet, (1, y + dy, x - RADIUS)) - cb
                    d_cr = load(sheet, (2, y + dy, x - RADIUS)) - cr
                    near = below(colour_gap(d_luma, d_cb, d_cr), bandwidth * bandwidth) * window
                    count += near
                    down += near * dy
                    to_luma += near * d_luma
                    to_cb += near * d_cb
                    to_cr += near * d_cr
                share = np.float32(1) / max(total(count), np.float32(1))
                shift = total(to_luma) * share
                luma, cb, cr = luma + shift, cb + total(to_cb) * share, cr + total(to_cr) * share
                step_x, step_y = round(total(count * offsets) * share), round(total(down) * share)
                if step_x == 0 and step_y == 0 and abs(shift) < 2:
                    break
                x, y = x + step_x, y + step_y
            modes[0, row, col], modes[1, row, col], modes[2, row, col] = luma + 0.5, cb + 0.5, cr + 0.5
