"""Between RGB, other YCbCr matrices, and the BT.709 limited-range planes of a frame."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from vidstyle.core.frame import BLACK, NEUTRAL, WHITE, Frame
from vidstyle.core.kernels import helper
from vidstyle.core.planes import with_full_chroma
from vidstyle.core.resample import doubled
from vidstyle.errors import VidstyleError

Pixels = NDArray[np.uint8]  # (height, width, 3 or 4): sRGB, with straight alpha
Weights = tuple[float, float]  # of red and of blue in luma

CHROMA_WEIGHT = 1.6  # a step in Cb or Cr against the same step in Y
BT709, BT601, BT2020 = (0.2126, 0.0722), (0.299, 0.114), (0.2627, 0.0593)
YCGCO = (0.25, 0.25)  # its chroma is green and orange, not blue and red
_TAGGED = {1: BT709, 4: (0.30, 0.11), 5: BT601, 6: BT601, 7: (0.212, 0.087), 8: YCGCO, 9: BT2020, 10: BT2020}  # H.273


def encoding(weights: Weights = BT709) -> NDArray[np.float64]:
    """The 4x4 affine map from RGB in 0..255 to limited-range YCbCr."""
    red, blue = weights
    luma = np.array([red, 1 - red - blue, blue])
    matrix = np.eye(4)
    matrix[0] = [*luma * (WHITE - BLACK) / 255, BLACK]
    matrix[1] = [*([0, 0, 1] - luma) / (1 - blue) * 112 / 255, NEUTRAL]
    matrix[2] = [*([1, 0, 0] - luma) / (1 - red) * 112 / 255, NEUTRAL]
    if weights == YCGCO:
        matrix[1:3, :3] = np.array([[-0.5, 1, -0.5], [1, 0, -1]]) * 112 / 255
    return matrix


def weights_of(tag: int, width: int, height: int) -> Weights:
    """The matrix that a stream names or, as players do, the usual one for its size."""
    return _TAGGED.get(tag, BT709 if width >= 1280 or height > 576 else BT601)


def as_pixels(array: ArrayLike) -> Pixels:
    pixels = np.asarray(array)
    if pixels.ndim == 2:
        pixels = np.dstack([pixels] * 3)
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] not in (3, 4) or pixels.size == 0:
        raise VidstyleError(f"a picture must be uint8 grey, RGB or RGBA, not {pixels.dtype} of shape {np.shape(array)}")
    return np.ascontiguousarray(pixels)


def from_rgb(pixels: Pixels, time: Fraction = Fraction(0)) -> Frame:
    alpha = np.ascontiguousarray(pixels[..., 3]) if pixels.shape[2] == 4 else None
    rgb = pixels if alpha is None else cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB)
    y, cb, cr = (np.asarray(plane, np.uint8) for plane in cv2.split(cv2.transform(rgb, encoding()[:3])))
    return Frame(y, cb, cr, alpha, time)


def to_rgb(frame: Frame) -> Pixels:
    frame = with_full_chroma(frame)
    rgb = np.asarray(cv2.transform(cv2.merge([frame.y, frame.cb, frame.cr]), np.linalg.inv(encoding())[:3]), np.uint8)
    return rgb if frame.alpha is None else np.dstack([rgb, frame.alpha])


def with_matrix(frame: Frame, weights: Weights, wanted: Weights = BT709) -> Frame:
    """Change the matrix without passing through RGB. Grey stays grey, so chroma alone decides the change."""
    if weights == wanted:
        return frame
    change = encoding(wanted) @ np.linalg.inv(encoding(weights))

    def mixed(row: int, depth: int) -> np.ndarray:
        _, of_cb, of_cr, offset = change[row]
        return cv2.addWeighted(frame.cb, of_cb, frame.cr, of_cr, offset, dtype=depth)

    y = np.asarray(cv2.add(frame.y, doubled(mixed(0, cv2.CV_16S), frame.y.shape), dtype=cv2.CV_8U), np.uint8)
    return replace(frame, y=y, cb=mixed(1, cv2.CV_8U), cr=mixed(2, cv2.CV_8U))


@helper
def colour_gap(dy: Any, dcb: Any, dcr: Any) -> Any:
    """Squared length of a colour difference, for numbers or lanes."""
    return dy * dy + (dcb * dcb + dcr * dcr) * np.float32(CHROMA_WEIGHT**2)
