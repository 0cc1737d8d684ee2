"""The clear version of a face, F of eq. 14.

F is not the photograph, which would look pasted on. It is a finer draft, with the eyes, brows, lips and teeth put in
firmly, and the renderer then paints it as it does the rest.
"""

from dataclasses import replace
from math import ceil, floor

import numpy as np

from vidstyle.core.frame import Floats, Frame
from vidstyle.core.resample import blur, resize_fast
from vidstyle.engine.scene import Scene
from vidstyle.people.blend import Region, blend, stretched, weight_map
from vidstyle.render.underpainting import Inset
from vidstyle.style.analysis import Analysis

MODELLING = 440  # pixels across a face's box, at most, at which its features are found
FEATURE_SIZE = 1 / 45  # σ, as a share of the box
ACCENT, NOISE = 0.8, 2.0  # the gain on a feature's own contrast; levels that are none
SMALL_ACCENT = 1.2  # the same, all over a face too small for marks to model it
FINE_GAIN = 0.6  # on what is too fine for the draft
STROKES_ACROSS = 9, 24  # of the finest strokes across the box: too few to paint a face, and enough
SKIN_CLARITY = 0.75, 0.0  # in those two cases


def portrait(region: Region, scene: Scene, analysis: Analysis, gamma: float) -> Inset | None:
    picture, (height, width) = scene.picture, scene.picture.y.shape
    left, top = (max(floor(side), 0) for side in region.box[:2])
    right, bottom = min(ceil(region.box[2]), width), min(ceil(region.box[3]), height)
    if right - left < 2 or bottom - top < 2:
        return None
    luma, across = picture.y[top:bottom, left:right], region.box[2] - region.box[0]
    shrink = min(1, MODELLING / across)
    small = resize_fast(luma, (ceil(luma.shape[0] * shrink), ceil(luma.shape[1] * shrink))).astype(np.float32)
    box = tuple(np.subtract(region.box, (left, top, left, top)) * shrink)
    weight, features = stretched(region.weight, box, small.shape), stretched(region.features, box, small.shape)

    fine = _cored(small - blur(small, max(0.6, 1.3 * scene.layout.zoom * shrink)))
    accents = _cored(blur(small, 0.6) - blur(small, max(2.2, FEATURE_SIZE * across * shrink)))
    strokes = across / (analysis.technique.width * analysis.technique.sizes[-1] * scene.layout.zoom)
    skin = np.interp(strokes, STROKES_ACROSS, SKIN_CLARITY).astype(np.float32)
    weight *= np.float32(gamma / 0.75)
    detail = (fine * FINE_GAIN * (features + skin) + accents * (ACCENT * features + SMALL_ACCENT * skin)) * weight
    clarity = np.minimum((skin * weight**3 + (1 - skin) * features) * weight, 1)
    return Inset(top, left, resize_fast(detail, luma.shape), resize_fast(clarity, luma.shape))


def as_published(painted: Frame, scene: Scene, palette: float, gamma: float) -> Frame:
    """The paper's last steps: F is the photograph, and the colours are restored unless a `palette` changed them."""
    picture = scene.picture
    if scene.faces and scene.faces.regions:
        weight = weight_map(scene.faces.regions, picture.y.shape, picture.y.shape)
        painted = replace(painted, y=blend(painted.y, picture.y, weight, gamma))
    return painted if palette else replace(picture, y=painted.y)


def _cored(detail: Floats) -> Floats:
    return detail - np.clip(detail, -NOISE, NOISE)
