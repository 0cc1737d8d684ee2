"""Each part that is vidstyle's own, beside the library or plain loop that could stand in for it, on one core."""

import cv2
import numpy as np
from numba import njit
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

from benchmarks.footage import Footage, Picture
from benchmarks.timing import timed
from vidstyle.components.meanshift import BORDER, RADIUS, SPACING, STEPS, bordered, find_modes
from vidstyle.core.colour import CHROMA_WEIGHT
from vidstyle.motion.inverse_search import optical_flow
from vidstyle.transfer.mincut import FREE, NEW, OLD, minimum_cut

LAPS = 25
SHIFT = 2.3, -1.4  # pixels
BANDWIDTH = 12.0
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
    planes = np.ascontiguousarray(np.moveaxis(cv2.cvtColor(cv2.pyrDown(photo), cv2.COLOR_RGB2YCrCb), 2, 0))
    bandwidths, padded = np.full(planes.shape[1:], BANDWIDTH, np.float32), bordered(planes).astype(np.float32)
    same = np.equal(find_modes(planes, bandwidths), _plain_modes(padded)).mean()
    ours, theirs = timed(lambda: find_modes(planes, bandwidths), LAPS), timed(lambda: _plain_modes(padded), LAPS)
    _show("mean shift on lanes", ours, "a plain loop", theirs, f"{same:.1%} the same")


@njit(fastmath=True, error_model="numpy")
def _plain_modes(planes: np.ndarray) -> np.ndarray:
    zero, one, falloff, chroma = np.float32(0), np.float32(1), np.float32(BANDWIDTH**-2), np.float32(CHROMA_WEIGHT**2)
    modes = np.empty((3, planes.shape[1] - 2 * BORDER, planes.shape[2] - 2 * BORDER), np.uint8)
    for y in range(BORDER, planes.shape[1] - BORDER):
        for x in range(BORDER, planes.shape[2] - BORDER):
            luma, cb, cr = planes[0, y, x], planes[1, y, x], planes[2, y, x]
            for _ in range(STEPS):
                count, to_luma, to_cb, to_cr = np.float32(1e-3), zero, zero, zero
                for row in range(y - RADIUS, y + RADIUS + 1, SPACING):
                    for col in range(np.uint32(x - RADIUS), np.uint32(x + RADIUS + 1)):
                        a, b, c = planes[0, row, col] - luma, planes[1, row, col] - cb, planes[2, row, col] - cr
                        weight = max(one - (a * a + (b * b + c * c) * chroma) * falloff, zero)
                        count, to_luma = count + weight, to_luma + weight * a
                        to_cb, to_cr = to_cb + weight * b, to_cr + weight * c
                luma, cb, cr = luma + to_luma / count, cb + to_cb / count, cr + to_cr / count
            for plane, level in enumerate((luma, cb, cr)):
                modes[plane, y - BORDER, x - BORDER] = np.rint(level)
    return modes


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
