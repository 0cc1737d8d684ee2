"""The paper and the inks that a picture is made with, and how they are used."""

from typing import NamedTuple

import numpy as np

from vidstyle.core.frame import BLACK, WHITE, Floats
from vidstyle.style.analysis import Analysis


class Materials(NamedTuple):
    """Colours are Y, and Cb and Cr around 0."""

    paper: Floats
    darkest: Floats
    inks: Floats  # (n, 3)
    palette: float  # how far those are the template's
    zoom: float  # frame pixels per dot
    shading: float  # these three are the technique's
    dabs: float
    breadth: float

    @classmethod
    def of(cls, analysis: Analysis, amount: float, zoom: float) -> "Materials":
        """The template's, or at an `amount` of 0 plain black, white and greys."""

        def taken(colours: Floats, greys: np.ndarray | int) -> Floats:
            plain = np.multiply.outer(greys, [1, 0, 0])
            return (plain + (colours - plain) * amount).astype(np.float32)

        palette, technique = analysis.palette, analysis.technique
        inks = taken(palette.inks[palette.inks[:, 0].argsort()], np.linspace(BLACK, WHITE, len(palette.inks)))
        amounts = map(float, (amount, zoom, technique.shading, technique.dabs, technique.breadth))
        return cls(taken(palette.paper, WHITE), taken(palette.darkest, BLACK), inks, *amounts)
