"""HDR and wide-gamut video to SDR BT.709, through one table from YCbCr to YCbCr."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.colour import BT2020, Pixels, Weights, encoding, to_rgb
from vidstyle.core.frame import Floats, Frame, Plane
from vidstyle.core.kernels import kernel

Doubles = NDArray[np.float64]
Deep = NDArray[np.uint16]  # a 10-bit plane

PQ, HLG = 16, 18  # transfer functions in ITU-T H.273
_BT2020_TO_709 = [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
_P3_TO_709 = [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0982]]
WIDE_PRIMARIES = {9: _BT2020_TO_709, 11: _P3_TO_709, 12: _P3_TO_709}

DIFFUSE_WHITE = 203  # cd/m², ITU-R BT.2408
KNEE = 0.3  # light below this share of diffuse white is left as it is
GAMMA = 2.4  # ITU-R BT.1886
STEP = 16  # 10-bit codes between the table's nodes


def to_sdr(planes: Sequence[Deep], weights: Weights, transfer: int, primaries: int) -> Frame:
    """Map 10-bit limited-range Y, Cb, Cr and perhaps alpha."""
    y, cb, cr, *alpha = planes
    result = np.empty(y.shape, np.uint8), np.empty(cb.shape, np.uint8), np.empty(cb.shape, np.uint8)
    _look_up(_table(weights, transfer, primaries), y, cb, cr, *result)
    return Frame(*result, (alpha[0] >> 2).astype(np.uint8) if alpha else None)


def rgb_to_sdr(rgb: Pixels, transfer: int, primaries: int) -> Pixels:
    """The same for a still."""
    planes = cv2.split(cv2.transform(rgb.astype(np.uint16), 4 * encoding(BT2020)[:3]))
    return to_rgb(to_sdr([np.asarray(plane, np.uint16) for plane in planes], BT2020, transfer, primaries))


@lru_cache(4)
def _table(weights: Weights, transfer: int, primaries: int) -> Floats:
    """The SDR Y, Cb and Cr at each node, indexed by the source's Cb, Cr and Y."""
    nodes = np.arange(0, 1024 + STEP, STEP) / 4
    cb, cr, y = np.meshgrid(nodes, nodes, nodes, indexing="ij")
    signal = (_affine(np.linalg.inv(encoding(weights)), np.stack([y, cb, cr], -1)) / 255).clip(0, 1)
    light = _pq_light(signal) if transfer == PQ else _hlg_light(signal) if transfer == HLG else signal**GAMMA
    if primaries != 1:
        light = (light @ np.transpose(WIDE_PRIMARIES.get(primaries, _BT2020_TO_709))).clip(0)
    if transfer in (PQ, HLG):
        light = _compressed(light / DIFFUSE_WHITE)
    return _affine(encoding(), 255 * light.clip(0, 1) ** (1 / GAMMA)).astype(np.float32)


def _affine(matrix: NDArray[np.floating], colours: Doubles) -> Doubles:
    return colours @ matrix[:3, :3].T + matrix[:3, 3]


def _pq_light(signal: Doubles) -> Doubles:
    """cd/m², by ITU-R BT.2100 table 4."""
    root = signal ** (1 / 78.84375)
    return 10_000 * ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)


def _hlg_light(signal: Doubles) -> Doubles:
    """cd/m² on a 1000 cd/m² display, by ITU-R BT.2100 table 5."""
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    red, blue = BT2020
    return 1000 * scene * (scene @ [red, 1 - red - blue, blue])[..., None] ** 0.2


def _compressed(light: Doubles) -> Doubles:
    """Roll highlights off toward white. The curve is fixed, so brightness never pumps."""

    def curve(level: Doubles) -> Doubles:
        over = (level - KNEE).clip(0)
        return np.minimum(level, KNEE) + over / (1 + over / (1 - KNEE))

    brightest = light.max(-1, keepdims=True).clip(1e-9)
    # Scaling the channels together keeps hue but makes lamps look dull; curving each turns a blue sky cyan.
    return 0.8 * light * curve(brightest) / brightest + 0.2 * curve(light)


@kernel
def _look_up(table: Floats, y: Deep, cb: Deep, cr: Deep, new_y: Plane, new_cb: Plane, new_cr: Plane) -> None:
    """Trilinear interpolation. A chroma sample is mapped with the mean of the luma that it covers."""
    height, width = y.shape
    span = 1 if cb.shape == y.shape else 2

    def read(luma: int, blue: int, red: int, channel: int) -> int:
        i, j, k = blue // STEP, red // STEP, luma // STEP
        u, v, w = blue % STEP, red % STEP, luma % STEP
        total = 0.0
        for di in range(2):
            for dj in range(2):
                along = table[i + di, j + dj, k, channel] * (STEP - w) + table[i + di, j + dj, k + 1, channel] * w
                total += along * (u if di else STEP - u) * (v if dj else STEP - v)
        return int(total / STEP**3 + 0.5)

    for row in range(cb.shape[0]):
        for column in range(cb.shape[1]):
            blue, red = min(cb[row, column], 1023), min(cr[row, column], 1023)
            total = count = 0
            for luma_row in range(span * row, min(span * (row + 1), height)):
                for luma_column in range(span * column, min(span * (column + 1), width)):
                    luma = min(y[luma_row, luma_column], 1023)
                    new_y[luma_row, luma_column] = read(luma, blue, red, 0)
                    total, count = total + luma, count + 1
            new_cb[row, column] = read(total // count, blue, red, 1)
            new_cr[row, column] = read(total // count, blue, red, 2)
