"""The pencil drawing: a jug, a bottle and fruit on a table."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy.interpolate import PchipInterpolator

from .fields import Field, Picture, X, Y, blur, mound, noise, smoothstep
from .lines import contour, curve, ribbon
from .pencil import Sketch

TABLE = 575
# Half widths, evenly spaced from top to bottom.
JUG = (96, 76, 70, 88, 128, 158, 168, 160, 134, 96)
BOTTLE = (27, 25, 26, 31, 66, 84, 85, 85, 85, 85, 84)
BOWL = (172, 166, 150, 120, 68, 72)
PEAR = (1, 24, 30, 36, 48, 64, 75, 78, 72, 54, 1)
APPLE = tuple(70 * np.sqrt(1 - np.abs(np.linspace(-1, 1, 25)) ** 2.3) + 0.5)

Solid = tuple[Field, Field]  # its mask and its shade


def paint(rng: Generator) -> Picture:
    sketch = Sketch(rng)
    solids = list(_solids())
    hidden = np.zeros_like(X)
    for index, (mask, shade) in enumerate(reversed(solids)):
        sketch.shade(shade * mask * (1 - hidden), (-1.0, -0.7, -1.2)[index % 3])
        weight = 1.1 + 1.6 * blur(shade * mask, 8) / (blur(mask, 8) + 1e-3)
        sketch.draw(contour(rng, mask, 3.8, 170, 0.9) * (1 - hidden), weight)
        sketch.draw(contour(rng, mask, 1.4, 210, 3.5, 0.75) * (1 - hidden), 0.45)
        hidden = np.maximum(hidden, mask)

    wall = 1.25 * np.maximum(mound(670, 500, 560, 440), 0.8 * mound(330, 560, 300, 330)) + 0.05 * noise(rng, 130)
    sketch.shade(np.minimum(wall, 0.62) * (Y < TABLE) * (1 - hidden), -0.9)
    shadows = ((650, 668, 290, 62), (900, 622, 200, 40), (1060, 745, 200, 42), (330, 772, 165, 34), (615, 812, 150, 30))
    cast = np.max([1.15 * smoothstep(-0.25, 0.75, mound(*shadow)) for shadow in shadows], axis=0)
    sketch.shade(np.maximum(cast, 0.4 * mound(700, 630, 640, 150)) * (Y > TABLE) * (1 - hidden), -0.14)
    sketch.draw(
        ribbon(np.zeros_like(X), curve((30, TABLE + 2), (600, TABLE - 1), (1240, TABLE + 1)), 2) * (1 - hidden),
        smoothstep(640, 400, np.abs(X - 640)),
    )
    for x, y in ((250, 592), (545, 700), (905, 500), (1020, 512)):
        stalk = curve((x, y), (x + 3, y - 18), (x + 14, y - 36))
        sketch.draw(ribbon(np.zeros_like(X), stalk, np.linspace(3, 7, len(stalk))), 2.2)
    return sketch.photograph()


def _solids() -> Iterator[Solid]:
    """From the back to the front."""
    yield _turned(760, 95, 620, BOTTLE, dark=0.62)
    yield _mouth(760, 95, 27)
    handle = ribbon(np.zeros_like(X), curve((410, 245), (320, 225), (250, 290), (262, 390), (335, 470)), 30)
    yield handle, 0.2 + 1.1 * (handle - np.roll(blur(handle, 6), (-7, -9), (0, 1)))
    yield _turned(480, 190, 675, JUG)
    yield _mouth(480, 190, 96)
    yield _mouth(960, 600, 172)
    yield _turned(1020, 500, 630, APPLE, dark=0.25)
    yield _turned(900, 488, 630, APPLE)
    bowl, shade = _turned(960, 600, 735, BOWL)
    yield bowl * (1 - _mouth(960, 600, 172)[0]), shade
    yield _turned(250, 590, 785, PEAR, dark=0.06)
    yield _turned(545, 688, 820, APPLE, dark=0.16)


def _turned(x: float, top: float, foot: float, profile: tuple[float, ...], dark: float = 0) -> Solid:
    """A solid of revolution, seen from a little above and lit from the upper left."""
    outline = PchipInterpolator(np.linspace(top, foot, len(profile)), profile)
    rows = np.clip(Y[:, :1], top, foot)
    side, flare = (X - x) / outline(rows), np.arctan(outline(rows, 1))
    mask = ((np.abs(side) < 1) & (rows == Y)) | (_mouth(x, foot, profile[-1])[0] > 0)
    front = np.sqrt(np.maximum(1 - side**2, 0))
    facing = (0.55 * front - 0.68 * side) * np.cos(flare) + 0.48 * np.sin(flare)
    reflected = 0.3 * smoothstep(-0.15, -0.7, facing)
    shade = dark + (0.88 - 0.6 * dark) * smoothstep(1.08, -0.25, facing) - reflected
    shade *= smoothstep(0.06, 0.13, np.hypot(side + 0.5, 0.35 * np.minimum(facing - 0.8, 0)))
    return mask.astype(np.float32), blur(shade.astype(np.float32), 3)


def _mouth(x: float, y: float, half_width: float) -> Solid:
    return (mound(x, y, half_width, 0.22 * half_width) > 0).astype(np.float32), 0.65 - 0.45 * (X - x) / half_width
