"""All that is learned from a template under one recipe."""

from dataclasses import dataclass, field, replace
from math import log2

import numpy as np
from numpy.typing import NDArray

from vidstyle.components.decompose import Coarseness, Components
from vidstyle.core.frame import Floats, Frame, Plane
from vidstyle.style.brushwork import Brushwork
from vidstyle.style.cells import Cells
from vidstyle.style.medium import Medium
from vidstyle.style.template import TemplateComponents
from vidstyle.style.texture import accents, texture, tints
from vidstyle.style.washes import glaze
from vidstyle.transfer.edge import Edgework
from vidstyle.transfer.recipe import Recipe

ZOOM_STEPS = 4  # textures per doubling of the scale
MAX_ZOOM = 5.5  # a texture is then 30 megapixels; larger strokes enlarge it as they are drawn


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    recipe: Recipe
    components: Components  # the template's own, on its sheet
    medium: Medium
    brushwork: Brushwork
    edgework: Edgework
    cells: Cells
    tints: Plane
    accents: Floats
    tips: NDArray[np.intp]  # the cells that serve as fine strokes
    tip_gain: float
    washes: Floats | None
    luma: Plane  # the painting at its own size
    draft: Floats  # its luma draft, in dots
    textures: dict[int, Plane] = field(default_factory=dict)

    @classmethod
    def of(cls, painting: Frame, recipe: Recipe) -> "Analysis":
        template = TemplateComponents.of(painting, recipe)
        medium = Medium.of(template)
        if not recipe.carried:
            # Small cells keep close to the seams, and the draft shows through them whole.
            medium = replace(medium, width=8.0, elongation=0.0, wetness=1.0, wash=0.0, line=0.0, bleach=0.0)
        brushwork = Brushwork.of(template, medium, recipe)
        cells = Cells.of(template, medium)
        at = (brushwork.centres * 4).astype(np.intp)
        used = np.unique(cells.labels[at[:, 1], at[:, 0]])
        return cls(
            recipe=recipe,
            components=template.components,
            medium=medium,
            brushwork=brushwork,
            edgework=Edgework.of(template.components, recipe),
            cells=cells,
            tints=tints(template.paint[1:] * recipe.coloured, medium),
            accents=accents(cells.paint, medium) * recipe.carried,
            tips=used[cells.radii[used, 1] >= np.median(cells.radii[used, 1])],
            tip_gain=float(np.median(brushwork.gains)),
            washes=glaze(medium) if medium.wash else None,
            luma=painting.y,
            draft=template.draft[0].copy(),
        )

    @property
    def coarseness(self) -> Coarseness:
        """How the source is drafted: in few, level washes, or in passages whose strokes still differ."""
        source, level = self.recipe.source, max(self.medium.wash, self.medium.line)
        if not self.recipe.carried:
            return source
        return replace(source, bandwidth=source.bandwidth + 7 * level, flatness=0.4 + 0.6 * level)

    def texture(self, zoom: float) -> Plane:
        """The luma paint around NEUTRAL, at about `zoom` pixels a dot, up to MAX_ZOOM."""
        step = round(log2(min(zoom, MAX_ZOOM)) * ZOOM_STEPS)
        if step not in self.textures:
            medium = self.medium if self.recipe.normalised else None
            self.textures[step] = texture(self.luma, self.draft, 2 ** (step / ZOOM_STEPS), medium)
        return self.textures[step]
