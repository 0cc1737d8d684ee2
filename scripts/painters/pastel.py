"""Soft pastel on toned paper: chalk stays where the pressure is enough to reach the paper's tooth."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .fields import Field, Picture, Y, blur, colours, fractal, noise, raking_light, ramp, smoothstep
from .strokes import Passage, Stroke, streaks


class Paper:
    def __init__(self, rng: Generator, tint: str) -> None:
        self.rng = rng
        laid_lines = np.sin(1.8 * Y + 0.8 * noise(rng, 25))
        tooth = noise(rng, 2.1) + 0.5 * noise(rng, 3.6) + 0.3 * laid_lines
        self.tooth = tooth / tooth.std()
        self.bare = colours(tint)[0] * (1 + 0.015 * fractal(rng, 60))[..., None]
        self.chalk = self.bare.copy()
        self.scratches = 0.7 * noise(rng, 2.5, 25) + 0.7 * noise(rng, 8, 4)

    def work(self, passage: Passage) -> None:
        """Rub a first layer in with a finger, drag the side of the stick over it, then hatch with its tip."""
        rng = self.rng
        self._rub_in(passage)
        for stroke in passage.strokes(rng, 1.5, scale=2.4):
            broad = replace(stroke, length=0.6 * stroke.length)
            self.draw(broad, passage.colour(rng, stroke, 0.12), rng.uniform(0.35, 0.75))
        self._smudge(passage)
        for first in passage.strokes(rng, 0.46, scale=1.25):
            self._hatch(first, passage)
        # Darks are gone over again, or the paper would grey them.
        darks = (passage.mask > 0.5) & (ramp(colours(passage.palette), passage.tone).mean(-1) < 0.22)
        if darks.any():
            for first in replace(passage, mask=darks).strokes(rng, 0.4, scale=1.25):
                self._hatch(first, passage)
        for stroke in passage.strokes(rng, 0.16, scale=1.2):
            self.draw(stroke, passage.colour(rng, stroke, 0.17), rng.uniform(0.7, 1.1))

    def draw(self, stroke: Stroke, colour: NDArray[np.float32], pressure: float) -> None:
        window, along, across = stroke.footprint()
        if not along.size:
            return
        travelled = along / stroke.length + 0.5
        scratches = streaks(self.rng, self.scratches, along, across)
        # The stick bites at once and lifts slowly, and one side of it presses harder.
        lengthwise = smoothstep(-0.03, 0.06, travelled) * smoothstep(1.08, 0.55, travelled)
        side = across / (stroke.width / 2)
        crosswise = smoothstep(1.35, 0.65, np.abs(side)) * (1 + self.rng.uniform(-0.3, 0.3) * side)
        force = pressure * lengthwise * crosswise * (1 + 0.2 * scratches)
        grain = 0.9 * self.tooth[window] + 0.3 * self.rng.standard_normal(along.shape, np.float32)
        caught = smoothstep(-1.3, 1.3, grain + 3.9 * force - 2.15) * smoothstep(0, 0.2, force)
        self.chalk[window] += 0.96 * caught[..., None] * (colour - self.chalk[window])

    def photograph(self) -> Picture:
        # The deepest hollows never fill.
        hollows = 0.26 * smoothstep(-0.7, -2.2, self.tooth + 0.3 * noise(self.rng, 50))
        chalk = self.chalk + hollows[..., None] * (self.bare - self.chalk)
        return chalk * (1 + 0.07 * raking_light(self.tooth))[..., None]

    def _rub_in(self, passage: Passage) -> None:
        combing = self._combing(passage)
        soft = blur(passage.mask.astype(np.float32), 5)
        mask = smoothstep(0.3, 0.85, soft + 0.16 * combing + 0.12 * self.tooth) * smoothstep(0.05, 0.3, soft)
        self.chalk += 0.85 * mask[..., None] * (self.bare - self.chalk)
        cover = mask * smoothstep(-3.2, 1.4, 0.7 * self.tooth + 0.6 * combing + 0.25 * fractal(self.rng, 70))
        colour = ramp(colours(passage.palette), blur(passage.tone, 3) + 0.04 * combing)
        self.chalk += 0.72 * cover[..., None] * (colour - self.chalk)

    def _combing(self, passage: Passage) -> Field:
        """The streaks that rubbing leaves along the passage's strokes."""
        combing = np.zeros_like(self.tooth)
        for stroke in passage.strokes(self.rng, 1.0, scale=2):
            window, along, across = stroke.footprint()
            touched = (np.abs(along) < 0.7 * stroke.length) & (np.abs(across) < stroke.width)
            combing[window] = np.where(touched, streaks(self.rng, self.scratches, along, across), combing[window])
        return combing

    def _smudge(self, passage: Passage) -> None:
        rubbed = blur(passage.mask.astype(np.float32), 6) ** 4 * smoothstep(-0.4, 1.2, noise(self.rng, 90))
        self.chalk += 0.35 * rubbed[..., None] * (blur(self.chalk, 3) - self.chalk)

    def _hatch(self, first: Stroke, passage: Passage) -> None:
        """A run of near-parallel strokes with one stick."""
        rng = self.rng
        colour, pressure = passage.colour(rng, first, 0.13, accent=0.85), rng.uniform(0.6, 1.05)
        stroke = first
        for _ in range(rng.integers(3, 8)):
            self.draw(stroke, colour, pressure * rng.uniform(0.8, 1.15))
            step, slip = first.width * rng.uniform(1.3, 2.0), rng.normal(0, 0.1 * first.length)
            cos, sin = np.cos(first.angle), np.sin(first.angle)
            x, y = stroke.x - step * sin + slip * cos, stroke.y + step * cos + slip * sin
            if not (0 <= y < Y.shape[0] and 0 <= x < Y.shape[1] and passage.mask[int(y), int(x)]):
                return
            angle, length = first.angle + rng.normal(0, 0.06), first.length * rng.uniform(0.75, 1.15)
            stroke = replace(first, x=x, y=y, angle=angle, length=length)
