"""All that is learned from a template, for one technique and recipe."""

from dataclasses import dataclass, field
from math import log2

import cv2
import numpy as np

from vidstyle.components.decompose import Components, segmented
from vidstyle.components.direction import structure
from vidstyle.components.meanshift import find_modes
from vidstyle.core.frame import NEUTRAL, Floats, Plane
from vidstyle.core.resample import as_bytes, blur, halve, resize_fast, resize_fine
from vidstyle.style.brushwork import Brushwork
from vidstyle.style.cells import Cells
from vidstyle.style.paint import draft_of, paint_of
from vidstyle.style.palette import Palette
from vidstyle.style.technique import Technique
from vidstyle.transfer.edge import Edgework
from vidstyle.transfer.recipe import Recipe

ZOOM_STEPS = 4  # textures per doubling of the scale
MAX_ZOOM = 4.0  # larger strokes enlarge the texture as they are drawn
EDGE_BANDWIDTH = 60.0  # levels
# Lifts what the two interpolations on the way to the frame will dull, and drops what they would alias.
SHARPEN = np.array([-0.12, 0.27, 0.7, 0.27, -0.12])


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    recipe: Recipe
    technique: Technique
    palette: Palette
    components: Components  # the template's own, at quarter size
    brushwork: Brushwork
    edgework: Edgework
    cells: Cells
    paint: Floats  # in luma, at one pixel a dot
    tints: Plane  # the paint in chroma around NEUTRAL, with Cb and Cr taking turns along each row
    textures: dict[int, Plane] = field(default_factory=dict)

    @classmethod
    def of(cls, scan: Floats, monochrome: bool, technique: Technique, recipe: Recipe) -> "Analysis":
        palette = Palette.of(scan, monochrome, technique.medium == "print")
        quarter = as_bytes(np.stack([resize_fast(plane, (len(plane) // 4, plane.shape[1] // 4)) for plane in scan]))
        if recipe.published:
            draft = level = segmented(quarter).astype(np.float32)
            segments = segmented(as_bytes(np.stack([halve(plane) for plane in scan])))
            paint = scan - np.stack([resize_fast(plane, scan.shape[1:]) for plane in segments])
        else:
            draft = draft_of(scan, technique.width)
            smoothed = as_bytes(np.stack([cv2.medianBlur(plane, 5) for plane in quarter]))
            level = find_modes(smoothed, np.full(quarter.shape[1:], EDGE_BANDWIDTH, np.float32)).astype(np.float32)
            paint = paint_of(scan, draft, technique, float(palette.paper[0]))
        if recipe.published or (monochrome and technique.medium != "oil"):
            paint[1:] = 0
        tensor = resize_fast(structure(blur(paint[0], 1)), quarter.shape[1:])
        components = Components(quarter[0].astype(np.float32), level[0])
        return cls(
            recipe=recipe,
            technique=technique,
            palette=palette,
            components=components,
            brushwork=Brushwork.of(scan, draft, paint[0], tensor, technique, recipe),
            edgework=Edgework.of(components, recipe),
            cells=Cells.of(paint, blur(tensor, technique.width / 8), technique.width, technique.elongation),
            paint=paint[0].copy(),
            tints=as_bytes(NEUTRAL + np.dstack([blur(plane, 0.8) for plane in paint[1:]]).reshape(len(paint[0]), -1)),
        )

    def texture(self, zoom: float) -> Plane:
        """The luma paint around NEUTRAL, at about `zoom` pixels a dot, up to MAX_ZOOM."""
        step = round(log2(min(zoom, MAX_ZOOM)) * ZOOM_STEPS)
        if step not in self.textures:
            shape = tuple(round(side * 2 ** (step / ZOOM_STEPS)) for side in self.paint.shape)
            sharpened = cv2.sepFilter2D(resize_fine(self.paint, shape), -1, SHARPEN, SHARPEN, delta=NEUTRAL)
            self.textures[step] = as_bytes(sharpened)
        return self.textures[step]
