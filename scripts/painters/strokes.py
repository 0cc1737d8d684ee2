"""Where the strokes of a picture go, whatever they are made of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .fields import Field, Point, X, Y, around, colours, ramp
from .lines import borders


@dataclass(frozen=True)
class Stroke:
    """A shallow arc, centred on (x, y)."""

    x: float
    y: float
    angle: float
    length: float
    width: float
    curvature: float = 0

    def footprint(self) -> tuple[tuple[slice, slice], Field, Field]:
        """A window of the canvas, and each of its pixels' distance along and across the stroke."""
        cos, sin = float(np.cos(self.angle)), float(np.sin(self.angle))
        margin = self.width + abs(self.curvature) * self.length**2 / 8 + 2
        window = around(self.x, self.y, abs(cos) * self.length / 2 + margin, abs(sin) * self.length / 2 + margin)
        dx, dy = X[window] - float(self.x), Y[window] - float(self.y)
        along = dx * cos + dy * sin
        return window, along, dy * cos - dx * sin - float(self.curvature) * along**2 / 2


@dataclass(frozen=True)
class Passage:
    """A part of the picture that is worked with one palette and one movement of the hand."""

    mask: Field
    palette: str  # hex codes, from tone 0 to tone 1
    tone: Field
    direction: Field | float
    accents: str  # colours that a few strokes are mixed with
    length: float = 48
    width: float = 10
    scatter: float = 0.14  # of the strokes' angles, in radians

    def strokes(self, rng: Generator, coats: float, scale: float = 1) -> Iterator[Stroke]:
        """Enough strokes to cover the passage `coats` times, cut short where they would leave it."""
        rows, cols = np.nonzero(self.mask > 0.5)
        direction = np.broadcast_to(self.direction, X.shape)
        for pick in rng.integers(len(rows), size=int(coats * len(rows) / (self.length * self.width * scale**2)) + 1):
            x, y = float(cols[pick]), float(rows[pick])
            angle = value_at(direction, x, y) + rng.normal(0, self.scatter)
            length, width = scale * self.length * rng.uniform(0.55, 1.45), scale * self.width * rng.uniform(0.65, 1.3)
            while length > 1.8 * width and not all(
                value_at(self.mask, *end) > 0.5 for end in _ends(x, y, angle, length)
            ):
                length *= 0.8
            behind, ahead = (value_at(direction, *end) for end in _ends(x, y, angle, length))
            turn = np.sin(2 * (ahead - behind)) / 2 + rng.normal(0, 0.3)
            yield Stroke(x, y, angle, length, width, turn / length)

    def colour(self, rng: Generator, stroke: Stroke, spread: float, accent: float = 0.65) -> NDArray[np.float32]:
        """The local colour, mixed afresh and so never quite the same. A few take up to `accent` of an accent."""
        colour = ramp(colours(self.palette), value_at(self.tone, stroke.x, stroke.y) + rng.normal(0, spread))
        if rng.random() < 0.25:
            colour += rng.uniform(0.15, accent) * (rng.choice(colours(self.accents)) - colour)
        return colour * (1 + rng.normal(0, 0.018) + rng.normal(0, 0.01, 3)).astype(np.float32)


def outline(rng: Generator, mask: Field, length: float, width: float, share: float) -> Iterator[Stroke]:
    """Searching lines along about `share` of a shape's border."""
    half = int(length / 2)
    for points in borders(mask):
        for index in range(half, len(points) - half, half):
            start, middle, end = points[[index - half, index, index + half]]
            if rng.random() < share:
                yield through(start + rng.normal(0, 1.5, 2), middle, end + rng.normal(0, 1.5, 2), width)


def through(start: Point, middle: Point, end: Point, width: float) -> Stroke:
    dx, dy = np.subtract(end, start)
    length = max(float(np.hypot(dx, dy)), 2 * width)
    sag_x, sag_y = np.add(start, end) / 2 - middle
    sag = np.clip((sag_y * dx - sag_x * dy) / length, -length / 5, length / 5)
    return Stroke(middle[0], middle[1], np.arctan2(dy, dx), length, width, 8 * sag / length**2)


def dabs(rng: Generator, strokes: Iterable[Stroke]) -> Field:
    """The puddle that touches of a round brush leave: each has a belly and a point, and those that meet merge."""
    puddle = np.zeros_like(X)
    for stroke in strokes:
        window, along, across = stroke.footprint()
        travelled = np.clip(along / stroke.length + 0.5, 0, 1)
        belly = np.abs(np.sin(np.pi * travelled ** rng.uniform(0.55, 1.4))) ** 0.6
        belly *= 1 + 0.2 * np.sin(rng.uniform(5, 14) * travelled + rng.uniform(0, 6))
        puddle[window] = np.maximum(puddle[window], np.abs(across) < stroke.width / 2 * belly - 0.1)
    return puddle


def touches(
    rng: Generator, where: Field, count: int, length: float, width: float, angle: Field | float, scatter: float
) -> Field:
    """Dabs of about one size and direction, strewn over a region."""
    rows, cols = np.nonzero(where)
    strokes = []
    for pick in rng.integers(len(rows), size=count):
        x, y, size = cols[pick], rows[pick], rng.lognormal(0, 0.38)
        lean = rng.normal(value_at(np.broadcast_to(angle, X.shape), x, y), scatter)
        bend = rng.normal(0, min(2 * scatter, 0.7)) / (size * length)
        strokes.append(Stroke(x, y, lean, size * length, size * width * rng.uniform(0.7, 1.3), bend))
    return dabs(rng, strokes)


def streaks(rng: Generator, texture: Field, along: Field, across: Field) -> Field:
    """A random piece of a texture, bent to follow a stroke."""
    x, y = (float(rng.uniform(0.25, 0.75) * side) for side in texture.shape[::-1])
    return cv2.remap(texture, along + x, across + y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def _ends(x: float, y: float, angle: float, length: float) -> tuple[Point, Point]:
    dx, dy = 0.4 * length * np.cos(angle), 0.4 * length * np.sin(angle)
    return (x - dx, y - dy), (x + dx, y + dy)


def value_at(field: Field, x: float, y: float) -> float:
    height, width = field.shape
    return float(field[min(max(int(y), 0), height - 1), min(max(int(x), 0), width - 1)])
