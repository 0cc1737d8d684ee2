"""A painting, analysed once and used for any number of pictures."""

from dataclasses import dataclass, field
from functools import cached_property
from math import log2

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.sheet import blur, resize
from vidstyle.errors import VidstyleError
from vidstyle.frame import NEUTRAL, Floats, Frame, Plane
from vidstyle.transfer.brushwork import Brushwork
from vidstyle.transfer.cells import Cells
from vidstyle.transfer.edge import Edgework
from vidstyle.transfer.medium import Medium
from vidstyle.transfer.palette import Palette
from vidstyle.transfer.recipe import RECIPES, Recipe
from vidstyle.transfer.surround import without_surround
from vidstyle.transfer.template import Template, rescale, soft_clip

LEAST_SIDE = 64
MOST_ASPECT = 24
LEAST_GRAIN = 0.25  # levels
ZOOM_STEPS = 4  # textures per doubling of the scale


class Style:
    def __init__(self, painting: Frame, natural: Frame | None = None) -> None:
        height, width = painting.y.shape
        if min(height, width) < LEAST_SIDE:
            raise VidstyleError(
                f"the template is too small to have a style: {width}x{height}, under {LEAST_SIDE} pixels a side"
            )
        whole = Frame(painting.y, resize(painting.cb, (height, width)), resize(painting.cr, (height, width)))
        self.painting = without_surround(whole)
        self.natural = natural
        self._analyses: dict[Recipe, Analysis] = {}

    @cached_property
    def palette(self) -> Palette:
        return Palette.of(self.painting)

    def analysis(self, preset: str) -> "Analysis":
        recipe = RECIPES[preset]
        if recipe not in self._analyses:
            self._analyses[recipe] = Analysis.of(self.painting, recipe)
        return self._analyses[recipe]


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    recipe: Recipe
    medium: Medium
    brushwork: Brushwork
    edgework: Edgework
    cells: Cells
    tints: Floats  # (cells, 2): each cell's paint in chroma
    tips: NDArray[np.intp]  # the cells that serve as fine strokes
    tip_gain: float
    luma: Plane  # the painting at its own size
    draft: Floats  # its luma draft, in dots
    textures: dict[int, Plane] = field(default_factory=dict)

    @classmethod
    def of(cls, painting: Frame, recipe: Recipe) -> "Analysis":
        template = Template.of(painting, recipe)
        brushwork = Brushwork.of(template, recipe)
        medium = Medium.of(template)
        cells = Cells.of(template, medium)
        tints = cells.paint[:, 1:] * recipe.coloured
        length = np.hypot(*tints.T)[:, None] + 1e-6
        tints *= soft_clip(length, 1.5 * medium.tint + 1e-3) / length
        at = (brushwork.centres * 4).astype(np.intp)
        used = np.unique(cells.labels[at[:, 1], at[:, 0]])
        tips = used[cells.radii[used, 1] >= np.median(cells.radii[used, 1])]
        edgework = Edgework.of(template.components, recipe)
        gain = float(np.median(brushwork.gains))
        return cls(recipe, medium, brushwork, edgework, cells, tints, tips, gain, painting.y, template.draft[0])

    def texture(self, zoom: float) -> Plane:
        """The luma paint around NEUTRAL, at about `zoom` pixels a dot."""
        step = round(log2(zoom) * ZOOM_STEPS)
        if step not in self.textures:
            rows, cols = (round(side * 2 ** (step / ZOOM_STEPS)) for side in self.draft.shape)
            paint = rescale(self.luma, (rows, cols)) - resize(self.draft, (rows, cols))
            if self.recipe.normalised:
                paint = soft_clip(paint, 3 * self.medium.amplitude)
            # Makes up for the two interpolations between here and the frame.
            paint = cv2.addWeighted(paint, 1.9, blur(paint, 0.7), -0.9, NEUTRAL)
            self.textures[step] = np.asarray(cv2.convertScaleAbs(np.maximum(paint, 0)))
        return self.textures[step]
