"""What kind of paint a template is made with, as a few measured amounts."""

from dataclasses import dataclass

import numpy as np

from vidstyle.transfer.template import Template


@dataclass(frozen=True, slots=True)
class Medium:
    amplitude: float  # RMS of the luma paint
    tint: float  # RMS of the chroma paint
    width: float  # of a stroke, in dots
    elongation: float  # how many widths longer a stroke is where the brush has one direction
    wetness: float  # 0: each stroke is one flat colour; 1: strokes melt into the draft
    rim: float  # levels of darkening where two colours meet
    line: float  # levels of darkening along the subject's contours
    bleach: float  # how far light marks are bare paper rather than light paint

    @classmethod
    def of(cls, template: Template) -> "Medium":
        return cls(float(template.paint[0].std()), float(template.paint[1:].std()), 8, 4, 0.2, 0, 0, 0)
