"""Each part that is vidstyle's own, beside the library or plain loop that could stand in for it, on one core."""

import cv2
import numpy as np
from numba import njit
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

from benchmarks.footage import Footage, Picture
from benchmarks.timing import timed
from vidstyle.components.meanshift import MAX_STEPS, RADIUS, SETTLED, find_modes
from vidstyle.core.colour import CHROMA_WEIGHT
from vidstyle.motion.inverse_search import optical_flow
from vidstyle.transfer.mincut import FREE, NEW, OLD, minimum_cut

LAPS = 25
SHIFT = 2.3, -1.4  # pixels
BANDWIDTH = 12.0
MARGIN = 32  # pixels, which keeps every window inside the picture
PATCH, OVERLAP = 16, 6


def parts(footage: Footage) -> None:
    photo, threads = footage.photo((640, 360)), cv2.getNumThreads()
    cv2.setNumThreads(1)
    for compare in _flow, _lanes, _cut:
        compare(photo)
    cv2.setNumThreads(threads)


def _show(name: str, ours: float, other: str, theirs: float, agreement: str) -> None:
    print(f"{name}: {1000 * ours:.3f} ms; {other}: {1000 * theirs:.3f} ms, {theirs / ours:.1f}x; {agreement}")


def _flow(photo: Picture) -> None:
    """At quarter size of 720p, on a known shift."""
    grey = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)
    moved = cv2.warpAffine(grey, np.column_stack([np.eye(2), 2 * np.array(SHIFT)]), grey.shape[::-1])
    before, after = cv2.pyrDown(grey), cv2.pyrDown(moved)

    def error(flow: np.ndarray) -> float:
        return float(np.linalg.norm(flow - SHIFT, axis=2)[16:-16, 16:-16].mean())

    own_error = error(optical_flow(before, after))
    ours = timed(lambda: optical_flow(before, after), LAPS)
    for preset in "ULTRAFAST", "FAST", "MEDIUM":
        dis = cv2.DISOpticalFlow_create(getattr(cv2, f"DISOPTICAL_FLOW_PRESET_{preset}"))
        errors = f"mean error {own_error:.3f} against {error(dis.calc(before, after, None)):.3f} px"
        _show("flow", ours, f"DIS {preset.lower()}", timed(lambda dis=dis: dis.calc(before, after, None), LAPS), errors)


def _lanes(photo: Picture) -> None:
    planes = np.ascontiguousarray(np.moveaxis(cv2.cvtColor(photo, cv2.COLOR_RGB2YCrCb), 2, 0))
    _, height, width = planes.shape
    runs = np.array([(row, MARGIN, width - MARGIN) for row in range(MARGIN, height - MARGIN)], np.int32)
    seconds, results = [], []
    for method in find_modes, _plain_modes:
        results.append(modes := np.zeros_like(planes))
        method(planes, runs, BANDWIDTH, modes)
        seconds.append(timed(lambda method=method, modes=modes: method(planes, runs, BANDWIDTH, modes), LAPS))
    _show("mean shift on lanes", seconds[0], "a plain loop", seconds[1], f"{np.equal(*results).mean():.1%} the same")


@njit(fastmath=True, error_model="numpy")
def _plain_modes(planes: np.ndarray, runs: np.ndarray, bandwidth: float, modes: np.ndarray) -> None:
    zero, reach, weight = np.float32(0), np.float32(bandwidth**2), np.float32(CHROMA_WEIGHT**2)
    for row, start, end in runs:
        for col in range(start, end):
            x, y = np.int64(col), np.int64(row)
            luma, cb, cr = np.float32(planes[0, y, x]), np.float32(planes[1, y, x]), np.float32(planes[2, y, x])
            for _ in range(MAX_STEPS):
                count = right = down = to_luma = to_cb = to_cr = zero
                for dy in range(-RADIUS, RADIUS + 1, 2):
                    for dx in range(-RADIUS, RADIUS + 1):
                        j, i = np.uint64(y + dy), np.uint64(x + dx)
                        d_luma, d_cb, d_cr = planes[0, j, i] - luma, planes[1, j, i] - cb, planes[2, j, i] - cr
                        near = np.float32(d_luma * d_luma + (d_cb * d_cb + d_cr * d_cr) * weight < reach)
                        count, right, down = count + near, right + near * np.float32(dx), down + near * np.float32(dy)
                        to_luma, to_cb, to_cr = to_luma + near * d_luma, to_cb + near * d_cb, to_cr + near * d_cr
                share = np.float32(1) / max(count, np.float32(1))
                step_x, step_y = int(np.rint(right * share)), int(np.rint(down * share))
                luma, cb, cr, x, y = (
                    luma + to_luma * share,
                    cb + to_cb * share,
                    cr + to_cr * share,
                    x + step_x,
                    y + step_y,
                )
                if step_x == 0 and step_y == 0 and abs(to_luma * share) < SETTLED:
                    break
            modes[0, row, col], modes[1, row, col], modes[2, row, col] = luma + 0.5, cb + 0.5, cr + 0.5


def _cut(photo: Picture) -> None:
    """One patch that overlaps the paint above it and to its left. SciPy is not charged for building its graph."""
    grey = photo[..., 1].astype(np.float32)
    mismatch = np.square(
        grey[100 : 100 + PATCH, 200 : 200 + PATCH] - grey[200 : 200 + PATCH, 300 : 300 + PATCH]
    ).ravel()
    sides = np.full((PATCH, PATCH), OLD, np.uint8)
    sides[1:-1, 1:-1], sides[OVERLAP:, OVERLAP:] = FREE, NEW
    sides, pixels = sides.ravel(), np.arange(PATCH**2).reshape(PATCH, PATCH)
    scratch = np.empty((PATCH**2, 4), np.float32), np.empty((2, PATCH**2), np.int32)

    def cut() -> np.ndarray:
        minimum_cut(mismatch, chosen := sides.copy(), PATCH, *scratch)
        return chosen

    a, b = np.hstack([[part[:-1].ravel(), part[1:].ravel()] for part in (pixels, pixels.T)])
    cost = ((mismatch[a] + mismatch[b]) * ((sides[a] == FREE) | (sides[b] == FREE))).astype(np.int32)
    source, sink = PATCH**2, PATCH**2 + 1
    node = np.select([sides == OLD, sides == NEW], [source, sink], pixels.ravel())
    graph = csr_array((np.tile(cost, 2), (np.r_[node[a], node[b]], np.r_[node[b], node[a]])), shape=(sink + 1,) * 2)
    costs = f"the seam costs {cost[cut()[a] != cut()[b]].sum()} against {maximum_flow(graph, source, sink).flow_value}"
    _show(
        "minimum cut", timed(cut, LAPS), "maximum_flow", timed(lambda: maximum_flow(graph, source, sink), LAPS), costs
    )
