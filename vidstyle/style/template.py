"""The template's components, at the reference scale of one pixel a dot."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from vidstyle.components.decompose import Components, decompose
from vidstyle.components.direction import structure
from vidstyle.core.frame import Floats, Frame, Plane
from vidstyle.core.layout import REFERENCE_AREA, Layout, runs_of
from vidstyle.core.resample import blur, resize_fast, resize_fine
from vidstyle.transfer.recipe import Recipe

SLOW = 9.0  # sheet pixels; colour that changes more slowly than this blur is subject, not brushwork


@dataclass(frozen=True, slots=True, eq=False)
class TemplateComponents:
    components: Components  # on the sheet
    picture: NDArray[np.uint8]  # (3, height, width) in dots, as are the rest
    draft: Floats
    paint: Floats  # B_P+
    tensor: Floats  # of the paint, on the grid

    @classmethod
    def of(cls, painting: Frame, recipe: Recipe) -> "TemplateComponents":
        zoom = sqrt(REFERENCE_AREA / painting.y.size)
        height, width = (4 * round(side * zoom / 4) for side in painting.y.shape)
        picture = np.stack([resize_fine(plane, (height, width)) for plane in (painting.y, painting.cb, painting.cr)])
        layout = Layout(width, height, 1.0)
        components = decompose(layout.shrink(Frame(*picture)), runs_of(layout.all_tiles()), recipe.template)
        draft = components.draft[:, *layout.inside]
        if recipe.normalised:
            draft = np.stack(
                [_without_subject(*planes) for planes in zip(components.picture[:, *layout.inside], draft, strict=True)]
            )
        draft = np.stack([resize_fast(plane, (height, width)) for plane in draft])
        paint = picture - draft
        tensor = resize_fast(structure(blur(paint[0], 0.8)), (height // 4, width // 4))
        return cls(components, picture, draft, paint, tensor)


def _without_subject(picture: Plane, draft: Floats) -> Floats:
    """A draft that leaves nothing but marks in the paint.

    Its steps are softened, or they would be left as false marks, and it takes all the slow changes of colour.
    """
    softened = blur(draft, 2.5)
    return softened + blur(picture - softened, SLOW)


def soft_clip(values: Floats, limit: float) -> Floats:
    """Leave small values alone and bend large ones toward ±limit."""
    squares = np.square(values / np.float32(limit))
    return values / np.sqrt(np.sqrt(1 + squares * squares))
