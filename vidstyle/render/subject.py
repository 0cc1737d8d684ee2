"""What a renderer is given."""

from dataclasses import dataclass

from vidstyle.core.frame import Floats, Planes
from vidstyle.core.layout import Layout
from vidstyle.render.underpainting import Inset
from vidstyle.strokes.layer import Layer


@dataclass(frozen=True, slots=True, eq=False)
class Subject:
    """None of it is the photograph."""

    draft: Planes  # at half size
    layers: tuple[Layer, ...]
    insets: tuple[Inset, ...]
    care: Floats  # at quarter size
    skin: Floats
    layout: Layout
    palette: float  # how far the paper and the inks are the template's
