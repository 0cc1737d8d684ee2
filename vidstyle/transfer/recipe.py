"""The method's constants. A preset is one set of them."""

from dataclasses import dataclass

from vidstyle.components.decompose import Coarseness


@dataclass(frozen=True, slots=True)
class Recipe:
    source: Coarseness
    template: Coarseness
    smoothness: float  # λ of eq. 5
    screening: float  # γ of eq. 10
    variety: float  # random cost added to E1
    normalised: bool  # match patches by shape, not amplitude, and keep the template's subject out of them
    turned: bool  # turn patches to follow the picture
    carried: bool  # strokes carry one colour each, with finer strokes for detail
    coloured: bool  # paint is transferred in chroma too


RECIPES = {
    "default": Recipe(
        source=Coarseness(bandwidth=20, least_area=60, contrast=16, shaded=True),
        template=Coarseness(bandwidth=36, least_area=600, contrast=40, shaded=True),
        smoothness=1.0,
        screening=0.3,
        variety=0.6,
        normalised=True,
        turned=True,
        carried=True,
        coloured=True,
    ),
    "paper": Recipe(
        source=Coarseness(bandwidth=14, least_area=20, contrast=255, shaded=False),
        template=Coarseness(bandwidth=14, least_area=20, contrast=255, shaded=False),
        smoothness=5.0,
        screening=0.01,
        variety=0.0,
        normalised=False,
        turned=False,
        carried=False,
        coloured=False,
    ),
}
