"""Graphite on toothed paper: light strokes catch only the ridges, and heavy ones fill the hollows."""

import numpy as np
from numpy.random import Generator

from .fields import HEIGHT, WIDTH, Field, Picture, X, blur, colours, noise, raking_light, smoothstep
from .strokes import Stroke, value_at

# Each layer goes wherever the shade is deeper than its first number: (shade, turn, spacing, width, pressure).
LAYERS = (
    (0.10, 0.0, 8.0, 2.8, 0.3),
    (0.26, 0.16, 9.0, 3.2, 0.42),
    (0.42, 1.25, 9.5, 3.0, 0.58),
    (0.58, -0.35, 9.0, 3.4, 0.82),
    (0.74, 0.75, 8.0, 3.8, 1.1),
    (0.88, 0.05, 7.0, 4.4, 1.4),
)
RUN = 84  # pixels that a run of hatching covers before the hand moves on


class Sketch:
    def __init__(self, rng: Generator) -> None:
        self.rng = rng
        self.tooth = 0.85 * noise(rng, 1.9) + 0.5 * noise(rng, 3.4)
        self.pressure = np.zeros_like(X)

    def shade(self, shade: Field, angle: float) -> None:
        """Build up a shade, from 0 to 1, with the side of the lead and then in layers of hatching that cross."""
        rng = self.rng
        self.pressure += 0.2 * blur(np.maximum(shade, 0), 1.5) * np.exp(0.2 * noise(rng, 40))
        for level, turn, spacing, width, pressure in LAYERS:
            for y, x in np.ndindex(HEIGHT // RUN + 2, WIDTH // RUN + 2):
                centre = RUN * (np.array([x, y]) + rng.uniform(-0.08, 0.08, 2))
                lean, bow = angle + turn + rng.normal(0, 0.055), rng.normal(0.0012, 0.0008)
                cos, sin = np.cos(lean), np.sin(lean)
                for offset in np.arange(-RUN / 2, RUN / 2, spacing):
                    at = centre + rng.normal((0, offset), (6, 0.7)) @ [(cos, sin), (-sin, cos)]
                    length = RUN * rng.uniform(1.3, 1.7)
                    stroke = Stroke(*at, lean + rng.normal(0, 0.02), length, width * rng.uniform(0.8, 1.2), bow)
                    self._hatch(stroke, shade, level + rng.normal(0, 0.025), pressure * rng.uniform(0.7, 1.25))

    def draw(self, line: Field, pressure: Field | float) -> None:
        self.pressure += blur(line, 0.7) * pressure * np.exp(0.25 * noise(self.rng, 50))

    def photograph(self) -> Picture:
        smudged = self.pressure + 0.16 * blur(self.pressure, 5)
        graphite = 1 - np.exp(-1.05 * smudged * np.exp(0.48 * self.tooth / (1 + 0.4 * smudged)))
        paper = colours("f4f2ec")[0] * (1 + 0.022 * raking_light(self.tooth))[..., None]
        return paper + graphite[..., None] * (colours("19191a")[0] - paper)

    def _hatch(self, stroke: Stroke, shade: Field, level: float, pressure: float) -> None:
        """One line, which lifts about where the shade gets too light for it."""
        window, along, across = stroke.footprint()
        if not along.size or shade[window].max() < level:
            return
        steps = np.linspace(-0.5, 0.5, 32) * stroke.length
        cos, sin = np.cos(stroke.angle), np.sin(stroke.angle)
        depth = np.array([value_at(shade, stroke.x + step * cos, stroke.y + step * sin) for step in steps])
        force = np.interp(along + self.rng.normal(0, 2), steps, (depth > level) * (1 + 0.7 * (depth - level)))
        travelled = along / stroke.length + 0.5
        force *= smoothstep(0, 0.08, travelled) * smoothstep(1, 0.6, travelled)
        self.pressure[window] += pressure * force * smoothstep(stroke.width / 2 + 0.7, 0.1, np.abs(across))
