"""The source in few, large shapes: the draft of eq. 2, before it takes the painter's colours. At quarter size."""

import cv2
import numpy as np

from vidstyle.components.decompose import segmented
from vidstyle.components.direction import clutter
from vidstyle.components.meanshift import find_modes
from vidstyle.core.curves import ramp
from vidstyle.core.frame import Floats, Planes
from vidstyle.style.analysis import Analysis

CAREFUL_BANDWIDTH = 14.0  # levels
CLUTTER = 2.0, 6.0  # levels a pixel of edges that run every way: foliage and gravel


def simplified(quarter: Planes, care: Floats, analysis: Analysis) -> tuple[Planes, Floats]:
    """The shapes, and how far each place was merged into a mass, from 0 to 1."""
    if analysis.recipe.published:
        return segmented(quarter), np.zeros_like(care)
    technique = analysis.technique
    massed = ramp(clutter(quarter[0], 1.5), *CLUTTER) * (1 - care) * np.float32(technique.decluttering)
    shapes: Planes = np.stack(
        [cv2.blendLinear(cv2.medianBlur(plane, 5), plane, massed, 1 - massed) for plane in quarter]
    )
    shapes = find_modes(shapes, technique.bandwidth + care * (CAREFUL_BANDWIDTH - technique.bandwidth))
    return shapes, massed
