"""Noise, colours and shapes, as arrays the size of the canvas."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.interpolate import PchipInterpolator

Field = NDArray[np.float32]  # (height, width)
Picture = NDArray[np.float32]  # (height, width, 3), RGB from 0 to 1
Point = tuple[float, float]  # (x, y)

WIDTH, HEIGHT = 1280, 900
Y, X = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)


def blur(field: Field, sigma: float) -> Field:
    return cv2.GaussianBlur(field, (0, 0), sigma)


def smoothstep(low: float, high: float, value: Field) -> Field:
    t = np.clip((value - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def noise(rng: Generator, size: float, stretch: float = 1, shape: tuple[int, int] = X.shape) -> Field:
    """Unit-variance noise with bumps `size` pixels high and `stretch` times as wide."""
    height, width = shape
    coarse = rng.standard_normal((int(2 * height / size) + 4, int(2 * width / size / stretch) + 4), np.float32)
    field = cv2.resize(blur(coarse, 0.8), (width, height), interpolation=cv2.INTER_CUBIC)
    return (field - field.mean()) / field.std()


def fractal(rng: Generator, size: float, stretch: float = 1, octaves: int = 4, falloff: float = 0.55) -> Field:
    field = sum(falloff**octave * noise(rng, size / 2**octave, stretch) for octave in range(octaves))
    return field / field.std()


def colours(codes: str) -> NDArray[np.float32]:
    """RGB rows from hex codes separated by spaces."""
    return np.array([list(bytes.fromhex(code)) for code in codes.split()], np.float32) / 255


def ramp(palette: NDArray[np.float32], tone: Field | float) -> Picture:
    """The colour that lies `tone` (0 to 1) of the way along a palette."""
    stops = np.linspace(0, 1, len(palette))
    return np.stack([np.interp(tone, stops, channel) for channel in palette.T], -1).astype(np.float32)


def skyline(*heights: float) -> Field:
    """The y, at every pixel's x, of a curve through evenly spaced heights."""
    curve = PchipInterpolator(np.linspace(0, WIDTH, len(heights)), heights)
    return np.broadcast_to(curve(X[0]).astype(np.float32), X.shape)


def polygon(*corners: Point) -> Field:
    return cv2.fillPoly(np.zeros_like(X), [np.array(corners, np.int32)], 1.0)


def mound(x: float, y: float, half_width: float, half_height: float) -> Field:
    """1 at the centre of an ellipse, 0 on its outline and negative outside."""
    return 1 - np.hypot((X - x) / half_width, (Y - y) / half_height)


def billows(
    rng: Generator, ellipses: Sequence[tuple[float, float, float, float]], radius: float
) -> tuple[Field, Field]:
    """A cloud or a tree's crown, heaped from balls inside the ellipses: its mask, and its light from the upper left."""
    depth, light = np.zeros_like(X), np.zeros_like(X)
    for x, y, half_width, half_height in ellipses:
        for _ in range(int(4 * half_width * half_height / radius**2) + 2):
            reach, turn = np.sqrt(rng.random()), rng.uniform(0, 2 * np.pi)
            right, down = reach * np.cos(turn), reach * np.sin(turn)
            size = radius * rng.uniform(0.6, 1.4) * (1.2 - 0.5 * reach)
            ball_x, ball_y = x + right * half_width, y + down * half_height
            window = around(ball_x, ball_y, size, size)
            dx, dy = (X[window] - ball_x) / size, (Y[window] - ball_y) / size
            dome = np.sqrt(np.maximum(1 - dx**2 - dy**2, 0))
            nearness = (dome > 0) * (dome + 2 * np.sqrt(1 - reach**2))
            lit = 0.5 - 0.14 * dx - 0.22 * dy - 0.17 * right - 0.24 * down
            light[window] = np.where(nearness > depth[window], lit, light[window])
            depth[window] = np.maximum(depth[window], nearness)
    return (depth > 0).astype(np.float32), light


def around(x: float, y: float, reach_x: float, reach_y: float) -> tuple[slice, slice]:
    rows = slice(max(int(y - reach_y), 0), max(int(y + reach_y) + 2, 0))
    return rows, slice(max(int(x - reach_x), 0), max(int(x + reach_x) + 2, 0))


def fray(rng: Generator, mask: Field, size: float, stretch: float = 1) -> Field:
    """The shape with its border broken into scraps about `size` pixels high."""
    soft = blur(mask.astype(np.float32), size / 2)
    return (soft > 0.04) & (soft + 0.24 * fractal(rng, size, stretch, 3) > 0.5)


def along_contours(field: Field, sigma: float) -> Field:
    """The angle of the field's level lines, smoothed through the structure tensor."""
    dy, dx = np.gradient(blur(field, 3))
    return 0.5 * np.arctan2(blur(2 * dx * dy, sigma), blur(dx * dx - dy * dy, sigma)) + np.pi / 2


def raking_light(relief: Field) -> Field:
    """How much each pixel faces a lamp at the upper left."""
    dy, dx = np.gradient(relief)
    return (0.55 * dx + 0.83 * dy) / np.sqrt(1 + dx * dx + dy * dy)
