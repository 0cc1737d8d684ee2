"""The method's constants. A preset is one set of them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Recipe:
    smoothness: float  # λ of eq. 5
    screening: float  # γ of eq. 10, at quarter size: sixteen times what it is at full size
    variety: float  # random cost added to E1
    published: bool  # luminance only, flat segments, plain SSD, and patches as they lie in the template


RECIPES = {
    "default": Recipe(smoothness=1.0, screening=0.12, variety=1.1, published=False),
    "paper": Recipe(smoothness=5.0, screening=0.01 * 4**2, variety=0.0, published=True),
}
