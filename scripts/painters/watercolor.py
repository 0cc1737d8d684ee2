"""Watercolour on cold-press paper: transparent glazes that add up in optical density."""

import cv2
import numpy as np
from numpy.random import Generator

from .fields import Field, Picture, X, Y, blur, colours, fractal, noise, raking_light, ramp, smoothstep


class Sheet:
    def __init__(self, rng: Generator, tint: str, grain: float = 1) -> None:
        self.rng, self.tint, self.grain = rng, tint, grain
        tooth = noise(rng, 4.2, 1.2) + 0.6 * noise(rng, 2.3) + 0.35 * noise(rng, 8)
        self.tooth = tooth / tooth.std()
        self.density = np.zeros((*X.shape, 3), np.float32)

    def wash(
        self,
        shape: Field,
        pigments: str,
        strength: Field | float,
        *,
        dry: float = 0.2,
        blooms: int = 0,
        crisp: bool = False,
    ) -> None:
        """Flood a shape with pigments that mingle while wet. The drier the brush, the more hollows it skips.

        A crisp wash keeps its whole edge; any other loses part of it.
        """
        rng = self.rng
        wobble = 0.085 * fractal(rng, 18, octaves=3, falloff=0.65) + 0.06 * self.tooth
        drift_x, drift_y = (1.5 * fractal(rng, 26, octaves=3, falloff=0.6) for _ in range(2))
        spread = cv2.remap(
            shape.astype(np.float32), X + drift_x, Y + drift_y, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
        )
        reach = blur(spread, 1.8)
        wet = smoothstep(0.42, 0.58, reach + wobble) * (reach > 0.1)
        starved = dry * (1.3 + 1.1 * fractal(rng, 45, 2.5, 3) + 3.6 * (1 - blur(wet, 5)))
        wet *= smoothstep(-0.3, 0.3, self.tooth + 3.5 - 2 * starved)

        # As a puddle dries, pigment is carried to its rim.
        rim = 2.0 * (1 - blur(wet, 1.3)) + 0.7 * (1 - blur(wet, 5))
        pooling = np.exp(0.2 * fractal(rng, 85, 1.4, 5)) + rim * np.clip(0.95 + 0.5 * noise(rng, 60), 0, 2)
        for _ in range(blooms):
            pooling *= self._bloom(wet)
        # Where clean water touched the rim, the edge is lost.
        lost = 0 if crisp else smoothstep(0.5, 1.4, noise(rng, 80))
        amount = wet * pooling
        self._settle((amount + lost * (blur(amount, 6) - amount)) * strength, pigments)

    def drop_in(self, amount: Field, pigments: str) -> None:
        """Colour touched into a wet wash, where it spreads without an edge."""
        self._settle(amount * np.exp(0.25 * fractal(self.rng, 40, octaves=5, falloff=0.65)), pigments)

    def photograph(self) -> Picture:
        paper = colours(self.tint)[0] * (1 + 0.04 * self.grain * raking_light(0.8 * self.tooth))[..., None]
        return paper * (0.05 + 0.95 * np.exp(-0.85 * self.density))

    def _settle(self, amount: Field, pigments: str) -> None:
        rng = self.rng
        grains = -0.8 * self.tooth + 0.55 * noise(rng, 2.2)
        granulation = np.exp(np.clip(0.125 + 0.05 * noise(rng, 120), 0.04, 0.22) * self.grain * grains)
        absorption = ramp(-np.log(colours(pigments)), 0.5 + 0.3 * fractal(rng, 100, 1.3) + 0.03 * grains)
        self.density += (amount * granulation)[..., None] * absorption

    def _bloom(self, wet: Field) -> Field:
        """A backrun: water creeping into a damp wash pushes the pigment ahead of it into a frilled line."""
        rng = self.rng
        rows, cols = np.nonzero(wet > 0.5)
        pick, radius = rng.integers(len(rows)), rng.uniform(35, 85)
        distance = np.hypot((X - int(cols[pick])) / 1.4, Y - int(rows[pick]))
        beyond = distance - radius + 9 * noise(rng, 55) - 6 * np.abs(fractal(rng, 20, octaves=3))
        inside = smoothstep(1.2, -1.2, beyond)
        frill = 0.8 * (1 - inside) * np.exp(-np.abs(beyond) / 5) - 0.62 * inside * np.exp(-np.abs(beyond) / radius)
        return 1 + frill * smoothstep(-1.2, 0.6, noise(rng, 90))
