"""A woodblock print: flat inks from one block each, a little out of register with the key block's line."""

import numpy as np
from numpy.random import Generator
from scipy.ndimage import shift

from .fields import Field, Picture, X, Y, blur, colours, fractal, noise, smoothstep
from .lines import borders, ribbon, waver

PAPER = colours("f3e7cb")[0]
INKS = {
    "indigo": "24446c",
    "blue": "84acbc",
    "pine": "3c6050",
    "green": "a8b484",
    "yellow": "e8cc8c",
    "peach": "f0bc9c",
    "red": "b85238",
    "key": "20242e",
}


class Print:
    def __init__(self, rng: Generator) -> None:
        self.rng = rng
        self.blocks = {ink: np.zeros_like(X) for ink in INKS}

    def cut(self, mask: Field, keyline: float = 2.6, **inks: Field | float) -> None:
        """A shape in front of all so far. An ink's amount may be a gradation, as wiped onto the block."""
        mask = mask.astype(np.float32)
        for ink, block in self.blocks.items():
            block += mask * (inks.get(ink, 0) - block)
        if keyline:
            for border in borders(mask):
                ribbon(self.blocks["key"], border, 0.85 * keyline * np.exp(0.25 * waver(self.rng, len(border), 14)))

    def photograph(self) -> Picture:
        rng = self.rng
        fibres = 0.7 * noise(rng, 2, 4) + 0.7 * noise(rng, 6, 0.35)
        picture = PAPER * (1 + 0.009 * fibres + 0.008 * fractal(rng, 120))[..., None]
        for ink, block in self.blocks.items():
            if ink != "key":
                block = shift(block, rng.integers(-1, 2, 2), order=0, mode="nearest")
            rings = np.sin(0.6 * Y + 7 * noise(rng, 120, 4) + 0.7 * noise(rng, 12, 12))
            starved = 0.04 * rings + 0.035 * fractal(rng, 50, 3) + 0.1 * smoothstep(0.8, 2.5, fibres + noise(rng, 2.5))
            cover = np.clip(blur(block, 0.7) * (0.96 - starved), 0, 1)
            picture *= (colours(INKS[ink])[0] / PAPER) ** cover[..., None]
        return picture
