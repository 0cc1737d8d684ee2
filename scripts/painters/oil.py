"""Oil on linen: opaque strokes of a bristle brush, with a relief that is lit at the end."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .fields import Picture, X, Y, blur, colours, noise, raking_light, ramp, smoothstep
from .strokes import Passage, Stroke, streaks


class Canvas:
    def __init__(self, rng: Generator) -> None:
        self.rng = rng
        warp, weft = np.sin(1.9 * X + 1.6 * noise(rng, 16)), np.sin(1.8 * Y + 1.6 * noise(rng, 16))
        self.weave = 0.5 * (warp + weft) + 0.5 * noise(rng, 2.5)
        self.paint = ramp(colours("b08a5c d8c096"), 0.5 + 0.2 * noise(rng, 60))
        self.relief = 0.15 * self.weave
        self.bristles = 0.8 * noise(rng, 2.0, 18) + 0.6 * noise(rng, 4.5, 9)
        self.lumps = 0.85 * noise(rng, 12, 1.6) + 0.5 * noise(rng, 3.5, 1.3)

    def work(self, passage: Passage) -> None:
        """Stain the passage, lay it in thinly, cover it with body colour, and finish with a few loaded touches."""
        stain = 0.85 * blur(passage.mask.astype(np.float32), 3)[..., None] ** 3
        self.paint += stain * (ramp(colours(passage.palette), passage.tone - 0.15) - self.paint)
        for coats, scale, thickness, spread in ((2.0, 1.7, 0.3, 0.08), (1.3, 1.55, 1.6, 0.17), (0.25, 1.3, 2.4, 0.23)):
            for stroke in passage.strokes(self.rng, coats, scale):
                colour = passage.colour(self.rng, stroke, spread, accent=0.9)
                unmixed = passage.colour(self.rng, stroke, spread)
                self.brush(stroke, colour, unmixed, thickness * self.rng.uniform(0.4, 1.5))

    def brush(
        self, stroke: Stroke, colour: NDArray[np.float32], unmixed: NDArray[np.float32], thickness: float
    ) -> None:
        """One stroke, streaked with a colour that was not quite mixed in."""
        rng = self.rng
        window, along, across = stroke.footprint()
        along *= int(rng.choice((-1, 1)))
        travelled = along / stroke.length + 0.5
        bristles, lumps = streaks(rng, self.bristles, along, across), streaks(rng, self.lumps, along, across)

        # The brush lands blunt, and narrows as it lifts.
        landing = np.sqrt(np.clip(travelled * stroke.length / (0.5 * stroke.width), 0, 1))
        half_width = stroke.width / 2 * landing * (1 - rng.uniform(0.05, 0.45) * np.clip(travelled, 0, 1) ** 3)
        inside = np.minimum(half_width - np.abs(across), travelled * stroke.length + bristles) + 0.8 * lumps
        load = (1 - travelled) * rng.uniform(4, 12) - 0.5 + 0.8 * bristles + 0.45 * self.weave[window]
        cover = smoothstep(-0.6, 0.7, inside) * smoothstep(-0.3, 0.6, load) * (travelled < 1.1)

        marbling = smoothstep(-0.4, 1.4, streaks(rng, self.bristles, along, 0.6 * across))
        paint = colour + 0.5 * marbling[..., None] * (unmixed - colour)
        # Wet into wet: the further the brush goes, the more of the paint beneath it drags along.
        dragged = np.clip(rng.uniform(0, 0.35) * travelled * (1 - 0.6 * bristles), 0, 0.8)
        self.paint[window] += (cover * (1 - dragged))[..., None] * (paint - self.paint[window])

        squeezed = np.exp(-(((inside - 1.1) / 1.1) ** 2)) * np.clip(0.5 + 0.45 * lumps + 0.12 * across, 0, 1.6)
        body = smoothstep(-0.5, 2.5, inside) * (1.25 - 0.9 * travelled)
        height = thickness * (body + 0.7 * squeezed + rng.uniform(0.18, 0.5) * bristles + 0.22 * lumps)
        self.relief[window] += cover * (height - 0.7 * self.relief[window])

    def photograph(self) -> Picture:
        relief = self.relief + 0.09 * self.weave * smoothstep(1.3, 0.1, self.relief) + 0.05 * noise(self.rng, 2.2)
        light = raking_light(relief)
        hollows = np.minimum(relief - blur(relief, 2.0), 0)
        gloss = 0.28 * smoothstep(0.3, 0.85, light) * (1 + 0.4 * noise(self.rng, 2.5))
        lit = self.paint * (1 + 0.27 * light + 0.14 * hollows)[..., None]
        lit += gloss[..., None] * (1 - lit)
        varnished = 0.9 * lit + 0.1 * lit.mean(-1, keepdims=True) * colours("fff0d0")[0]
        return (varnished + 0.5 * (varnished - blur(varnished, 1.0))) * colours("fdfaf0")[0]
