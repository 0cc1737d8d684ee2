"""Move a picture's colours and tones toward the painting's."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.colour import CHROMA_WEIGHT
from vidstyle.core.frame import BLACK, NEUTRAL, WHITE, Floats, Frame, Plane
from vidstyle.core.kernels import kernel
from vidstyle.core.resample import resize_fast

SHARES = np.linspace(0.01, 0.99, 17)
SAMPLE_SHAPE = (48, 64)
MAX_CONTRAST, MAX_SATURATION = 3.0, 2.0  # gains past which noise would be all that grows
PIGMENTS = 256  # colours of the painting that the others are drawn to
CELL = 4  # levels a step, in the table of that pull


@dataclass(frozen=True, slots=True, eq=False)
class Tones:
    """A picture's colours in a few numbers, which can be averaged over time."""

    quantiles: Floats  # of luma, at SHARES
    hue: Floats  # mean Cb and Cr
    saturation: float  # RMS distance from that mean

    @classmethod
    def of(cls, frame: Frame) -> "Tones":
        colours = _colours(frame)
        hue = colours[:, 1:].mean(axis=0)
        return cls(np.quantile(colours[:, 0], SHARES).astype(np.float32), hue, float((colours[:, 1:] - hue).std()))

    def toward(self, other: "Tones", share: float) -> "Tones":
        return Tones(
            self.quantiles + (other.quantiles - self.quantiles) * share,
            self.hue + (other.hue - self.hue) * share,
            self.saturation + (other.saturation - self.saturation) * share,
        )


@dataclass(frozen=True, slots=True, eq=False)
class Palette:
    tones: Tones
    pull: Floats  # (Y, Cb, Cr, 2) in steps of CELL: from a colour's chroma to that of the pigments near it

    @classmethod
    def of(cls, painting: Frame) -> "Palette":
        colours = _colours(painting)
        pigments = colours[np.random.default_rng(0).permutation(len(colours))[:PIGMENTS]]
        steps = (np.arange(16, dtype=np.float32) + 0.5) * 16
        grid = np.stack(np.meshgrid(steps, steps, steps, indexing="ij"), axis=-1)
        axes = np.array([0.5, CHROMA_WEIGHT, CHROMA_WEIGHT], np.float32)
        gaps = np.square((grid[..., None, :] - pigments) * axes).sum(axis=-1)
        weights = 1 / (gaps + 150) ** 3
        weights /= weights.sum(axis=-1, keepdims=True)
        pull = np.einsum("...k,kc->...c", weights, pigments[:, 1:]) - grid[..., 1:]
        size = 256 // CELL
        pull = np.stack([cv2.resize(plane, (size, size)) for plane in pull])
        pull = cv2.resize(pull.reshape(16, -1), (size * size * 2, size)).reshape(size, size, size, 2)
        return cls(Tones.of(painting), 0.75 * pull)


def recolour(frame: Frame, tones: Tones, palette: Palette, amount: float) -> Frame:
    """`tones` are those of the frame's shot. An `amount` of 0 keeps them, and 1 gives the palette's."""
    curve = _tone_curve(tones.quantiles, palette.tones.quantiles)
    saturation = min(palette.tones.saturation / (tones.saturation + 1e-3), MAX_SATURATION)
    cb, cr = np.empty(frame.cb.shape, np.uint8), np.empty(frame.cr.shape, np.uint8)
    luma = resize_fast(cv2.LUT(frame.y, np.rint(curve).astype(np.uint8)), cb.shape)
    shift = palette.tones.hue - tones.hue * saturation
    _move_chroma(luma, frame.cb.copy(), frame.cr.copy(), saturation, shift, palette.pull, amount, cb, cr)
    eased = np.rint(np.arange(256) * (1 - amount) + curve * amount).astype(np.uint8)
    return replace(frame, y=np.asarray(cv2.LUT(frame.y, eased)), cb=cb, cr=cr)


def _colours(frame: Frame) -> Floats:
    planes = [resize_fast(plane, SAMPLE_SHAPE).ravel() for plane in (frame.y, frame.cb, frame.cr)]
    return np.stack(planes, axis=1).astype(np.float32)


def _tone_curve(have: Floats, want: Floats) -> NDArray[np.float64]:
    """Match quantiles, with the slope smoothed and bounded so that gradients neither band nor vanish."""
    levels = np.arange(256.0)
    matched = np.interp(levels, have + SHARES, want)
    slope = np.clip(cv2.GaussianBlur(np.gradient(matched)[None], (0, 0), 12)[0], 0.45, MAX_CONTRAST)
    curve = np.cumsum(slope)
    return np.clip(curve + (want - np.interp(have, levels, curve)).mean(), BLACK, WHITE)


@kernel
def _move_chroma(
    luma: Plane,
    cb: Plane,
    cr: Plane,
    saturation: float,
    shift: Floats,
    pull: Floats,
    amount: float,
    new_cb: Plane,
    new_cr: Plane,
) -> None:
    for row in range(cb.shape[0]):
        for col in range(cb.shape[1]):
            blue = min(max(cb[row, col] * saturation + shift[0], NEUTRAL - 112), NEUTRAL + 112)
            red = min(max(cr[row, col] * saturation + shift[1], NEUTRAL - 112), NEUTRAL + 112)
            at = (luma[row, col] // CELL, int(blue) // CELL, int(red) // CELL)
            new_cb[row, col] = cb[row, col] + (blue + pull[(*at, 0)] - cb[row, col]) * amount + 0.5
            new_cr[row, col] = cr[row, col] + (red + pull[(*at, 1)] - cr[row, col]) * amount + 0.5
