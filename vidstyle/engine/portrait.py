"""The clear version of a face, F of eq. 14, and its place in the painting.

F is not the photograph, which would look pasted on: it is the face in level planes of colour,
under the same brushwork as its surroundings, thinned over the eyes and the mouth.
"""

from dataclasses import replace
from math import ceil, floor

import cv2
import numpy as np

from vidstyle.core.frame import BLACK, NEUTRAL, WHITE, Frame, Plane
from vidstyle.core.resample import resize_fast
from vidstyle.engine.scene import Scene
from vidstyle.people.blend import Region, blend, stretched
from vidstyle.style.medium import Medium

MODELLING = 200  # pixels across a face's box at which its planes are levelled
LEVELLING = 14  # levels of difference that are smoothed away
FULL_BRUSH = 420  # dots across a face's box from which it can take the whole texture
BROAD_SKIN = 0.45
COLOUR_SHARE = 0.75  # of γ, in chroma: tinted strokes cost no likeness
MAX_RELIEF = 12.0  # levels RMS; any more hides a likeness


def keep_faces(painted: Frame, relief: Plane | None, scene: Scene, medium: Medium, gamma: float) -> Frame:
    """`relief` is the painting's texture; without it, F is the photograph, as in the paper."""
    painted = replace(painted, y=painted.y.copy(), cb=painted.cb.copy(), cr=painted.cr.copy())
    for region in scene.faces.regions if scene.faces else ():
        _keep_face(painted, relief, scene, region, medium, gamma)
    return painted


def _keep_face(
    painted: Frame, relief: Plane | None, scene: Scene, region: Region, medium: Medium, gamma: float
) -> None:
    subject = scene.subject
    height, width = subject.y.shape
    left, top = (max(floor(side / 2) * 2, 0) for side in region.box[:2])
    right, bottom = min(ceil(region.box[2] / 2) * 2, width), min(ceil(region.box[3] / 2) * 2, height)
    if right - left < 2 or bottom - top < 2:
        return
    crop, shape = np.s_[top:bottom, left:right], (bottom - top, right - left)
    box = tuple(np.subtract(region.box, (left, top, left, top)))
    weight, clear = stretched(region.weight, box, shape), subject.y[crop]
    if relief is not None:
        across = box[2] - box[0]
        room = min(max(across / scene.layout.zoom / FULL_BRUSH, 0.4), 1)
        brush = min(0.9, MAX_RELIEF / medium.amplitude) * room
        features = stretched(region.features, box, shape)
        texture = (relief[crop] - np.float32(NEUTRAL)) * (np.float32(brush) * (1 - 0.7 * features))
        clear = np.clip(_levelled(clear, across) + texture + 0.5, BLACK, WHITE).astype(np.uint8)
        # Cheeks and a forehead large enough for whole strokes keep some.
        clear = blend(clear, painted.y[crop], 1 - features, BROAD_SKIN * room)
    painted.y[crop] = blend(painted.y[crop], clear, weight, gamma)

    step = 1 if subject.cb.shape == subject.y.shape else 2
    crop = np.s_[top // step : ceil(bottom / step), left // step : ceil(right / step)]
    weight = resize_fast(weight, subject.cb[crop].shape)
    for plane, own in (painted.cb, subject.cb), (painted.cr, subject.cr):
        plane[crop] = blend(plane[crop], own[crop], weight, gamma * (1 if relief is None else COLOUR_SHARE))


def _levelled(luma: Plane, across: float) -> Plane:
    """Smooth the skin and sharpen what is left, at a cost that does not grow with the face."""
    shrink = min(1, MODELLING / across)
    small = resize_fast(luma, (ceil(luma.shape[0] * shrink), ceil(luma.shape[1] * shrink)))
    level = small
    for _ in range(2):
        level = cv2.bilateralFilter(level, 5, LEVELLING, 3)
    level = cv2.addWeighted(level, 1.7, cv2.blur(level, (5, 5)), -0.7, 0)
    return resize_fast(level, luma.shape)
