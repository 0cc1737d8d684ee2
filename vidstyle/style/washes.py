"""What water does over distances larger than a patch: overlapping washes, and the dark edges they dry with."""

import cv2
import numpy as np

from vidstyle.core.frame import Floats
from vidstyle.style.medium import Medium

SHAPE = 448, 704  # sheet pixels, after which the washes repeat
SIZES = 44.0, 26.0, 14.0  # of the shapes in each layer, in sheet pixels
DEPTH = 0.44  # of one layer, against the paint's amplitude
RIM = 1.7  # of the darkening at an edge, likewise


def glaze(medium: Medium) -> Floats:
    """Layers of irregular flat washes as a change in luma, which tiles without a seam."""
    rng = np.random.default_rng(0)
    rows, cols = np.fft.fftfreq(SHAPE[0])[:, None], np.fft.rfftfreq(SHAPE[1])
    frequency = np.hypot(rows, 1.7 * cols).astype(np.float32)  # a brush sweeps sideways
    layers = np.zeros(SHAPE, np.float32)
    for index, size in enumerate(SIZES):
        phases = np.exp(2j * np.pi * rng.random(frequency.shape, np.float32))
        spectrum = phases / (1 + (frequency * size * 4) ** 2) ** 1.1
        field = np.fft.irfft2(spectrum, SHAPE)
        height = field / field.std() - 0.45 * index
        # Pigment pools toward the edge, and thins toward the middle.
        layers -= np.clip(height * size * 1.3, 0, 1) * (0.75 + 0.5 * np.exp(-4 * np.maximum(height, 0)))
    return (layers - layers.mean()) * np.float32(DEPTH * _pigment(medium))


def _pigment(medium: Medium) -> float:
    return min(3 + 0.75 * medium.amplitude, 17) * medium.wash


def wet(draft: Floats, washes: Floats, origin: tuple[float, float], medium: Medium) -> Floats:
    """The change in luma that `washes` and wet edges make to a `draft` whose corner has drifted to `origin` (x, y)."""
    rows, cols = (np.arange(side) - round(shift) for side, shift in zip(draft.shape, origin[::-1], strict=True))
    change = washes.take(rows, axis=0, mode="wrap").take(cols, axis=1, mode="wrap")
    washed = draft + change
    step = np.maximum(cv2.dilate(washed, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))) - washed - 2, 0)
    return change - step / (step + 8) * np.float32(RIM * _pigment(medium))
