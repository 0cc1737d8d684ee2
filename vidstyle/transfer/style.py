"""A painting, analysed once and used for any number of pictures."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import log2

import numpy as np
from numpy.typing import NDArray

from vidstyle.components.decompose import Coarseness
from vidstyle.components.sheet import resize
from vidstyle.errors import VidstyleError
from vidstyle.frame import Floats, Frame, Plane
from vidstyle.transfer.brushwork import Brushwork
from vidstyle.transfer.cells import Cells
from vidstyle.transfer.edge import Edgework
from vidstyle.transfer.medium import Medium
from vidstyle.transfer.palette import Palette
from vidstyle.transfer.recipe import RECIPES, Recipe
from vidstyle.transfer.surround import without_surround
from vidstyle.transfer.template import Template, soft_clip
from vidstyle.transfer.texture import texture
from vidstyle.transfer.washes import glaze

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
    washes: Floats | None
    luma: Plane  # the painting at its own size
    draft: Floats  # its luma draft, in dots
    textures: dict[int, Plane] = field(default_factory=dict)

    @classmethod
    def of(cls, painting: Frame, recipe: Recipe) -> "Analysis":
        template = Template.of(painting, recipe)
        medium = Medium.of(template)
        brushwork = Brushwork.of(template, medium, recipe)
        cells = Cells.of(template, medium)
        tints = cells.paint[:, 1:] * recipe.coloured
        length = np.hypot(*tints.T)[:, None] + 1e-6
        tints *= soft_clip(length, 1.5 * medium.tint + 1e-3) / length
        at = (brushwork.centres * 4).astype(np.intp)
        used = np.unique(cells.labels[at[:, 1], at[:, 0]])
        tips = used[cells.radii[used, 1] >= np.median(cells.radii[used, 1])]
        edgework = Edgework.of(template.components, recipe)
        washes = glaze(medium) if medium.wash and recipe.carried else None
        gain = float(np.median(brushwork.gains))
        return cls(recipe, medium, brushwork, edgework, cells, tints, tips, gain, washes, painting.y, template.draft[0])

    @property
    def coarseness(self) -> Coarseness:
        """How the source is drafted: in few, level washes, or in passages whose strokes still differ."""
        source, wetness = self.recipe.source, self.medium.wetness
        if not self.recipe.carried:
            return source
        return replace(source, bandwidth=source.bandwidth + 7 * wetness, flatness=0.4 + 0.6 * wetness)

    def texture(self, zoom: float) -> Plane:
        """The luma paint around NEUTRAL, at about `zoom` pixels a dot."""
        step = round(log2(zoom) * ZOOM_STEPS)
        if step not in self.textures:
            medium = self.medium if self.recipe.normalised else None
            self.textures[step] = texture(self.luma, self.draft, 2 ** (step / ZOOM_STEPS), medium)
        return self.textures[step]
