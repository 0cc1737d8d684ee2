"""Where a painter would take care: on people, on what moves, and on what stands out."""

from dataclasses import dataclass

import cv2
import numpy as np

from vidstyle.components.direction import clutter
from vidstyle.core.colour import CHROMA_WEIGHT
from vidstyle.core.curves import ramp
from vidstyle.core.frame import NEUTRAL, Floats, Planes
from vidstyle.core.resample import blur, blur_widely, halve, resize_fast, warp
from vidstyle.engine.scene import Scene
from vidstyle.motion.flow import Motion
from vidstyle.people.blend import weight_map

THING_CARE, FACE_CARE = 0.85, 0.55  # against a small figure's
FIGURE = 8.0  # σ in pixels of an eighth size
BROAD, BROAD_SHARE = (0.5, 0.85), 0.85  # the share of that which a large figure fills; the care that it then drops

MOVING = 6.0, 20.0  # pixels of quarter size a second against the camera
MAX_MOVING = 0.12  # of the picture; where more moves, it is water or parallax
NOTICING, FORGETTING = 0.3, 2.5  # seconds

SURROUNDINGS = 14.0  # σ in pixels of an eighth size
COLOUR_AXES = np.array([0.3, CHROMA_WEIGHT, CHROMA_WEIGHT], np.float32)
STANDING_OUT, UNLIKE = (22.0, 55.0), (4.0, 14.0)  # levels from them at which a thing gets care, and keeps its colour
ISOLATED, USUAL_DETAIL = (0.15, 1.5), 1.5  # levels of detail, beyond so many times that of its surroundings
THING_KEPT = 1.4  # of its own colour, against a person's
CHANGED, MAX_PACE = (0.7, 8.0), 0.4  # levels at which a place is judged again; the share in one frame

SKIN_RED, SKIN_YELLOW = (2.0, 7.0), (-3.0, 1.0)  # Cr and -Cb around 0, from which a person's colour may be skin
MAX_SKIN_CHROMA = 52.0, 40.0
FACE_CORE = 0.85, 1.0  # of a face's weight


@dataclass(frozen=True, slots=True, eq=False)
class Attention:
    """From 0 to 1, at quarter size."""

    care: Floats
    kept: Floats  # how far a place keeps its own colour
    person: Floats
    skin: Floats
    # The rest is at an eighth size.
    moving: Floats  # of late
    distinct: Floats  # (rows, columns, 2): how far a place stands out, and how far its colour is its own
    luma: Floats


def attend(last: Attention | None, scene: Scene, quarter: Planes) -> Attention:
    shape, motion = quarter.shape[1:], scene.motion
    person = skin = face = weight_map(scene.faces.regions if scene.faces else (), scene.source.y.shape, shape)
    if scene.matte and cv2.hasNonZero(scene.matte.shown):
        # The blend around a face takes in some of the wall, which the matte knows better.
        face = person * np.maximum(scene.matte.shown, ramp(person, *FACE_CORE))
        person = np.maximum(scene.matte.shown, face)
        skin = np.maximum(face, person * _skin_colour(quarter))

    eighth = cv2.merge([halve(plane) for plane in quarter]).astype(np.float32)
    luma, distinct = eighth[..., 0].copy(), _distinct(eighth)
    moving = np.zeros_like(luma)
    if last and motion:
        backward = halve(motion.flow) * np.float32(-0.5)
        moving = _moving(warp(last.moving, backward), motion, scene.elapsed)
        # A place that has not changed is not judged again, or it would stir whenever something passed nearby.
        pace = ramp(blur(np.abs(luma - last.luma), 1.5), *CHANGED)[..., None] * np.float32(MAX_PACE)
        before = warp(last.distinct, backward)
        distinct = before + (distinct - before) * pace
    things = np.maximum(moving * _smallness(moving), distinct[..., 0]) * np.float32(THING_CARE)
    figure = np.maximum(person * resize_fast(_smallness(halve(person)), shape), face * np.float32(FACE_CARE))
    kept = np.maximum(person, resize_fast(things * distinct[..., 1], shape) * np.float32(THING_KEPT))
    return Attention(np.maximum(figure, resize_fast(things, shape)), kept, person, skin, moving, distinct, luma)


def _smallness(figure: Floats) -> Floats:
    """A figure that fills the frame has room for broad marks."""
    return 1 - BROAD_SHARE * ramp(blur_widely(figure, FIGURE), *BROAD)


def _skin_colour(quarter: Planes) -> Floats:
    cb, cr = quarter[1:] - np.float32(NEUTRAL)
    return ramp(cr, *SKIN_RED) * ramp(-cb, *SKIN_YELLOW) * ramp(cv2.magnitude(cb, cr), *MAX_SKIN_CHROMA)


def _moving(before: Floats, motion: Motion, elapsed: float) -> Floats:
    own = halve(motion.flow) - np.array(motion.drift, np.float32)
    now = ramp(cv2.magnitude(*cv2.split(own)) / elapsed, *MOVING)
    now *= min(1, MAX_MOVING / (float(now.mean()) + 1e-6)) ** 2
    return before + np.clip(blur(now, 1) - before, -elapsed / FORGETTING, elapsed / NOTICING)


def _distinct(eighth: np.ndarray) -> Floats:
    gap = cv2.transform(cv2.absdiff(blur(eighth, 2), blur_widely(eighth, SURROUNDINGS)), COLOUR_AXES[None])
    # A dog on a plain path differs little in colour, but it is the only detail around.
    detail = clutter(eighth[..., 0], 1.2)
    isolated = ramp(blur(detail - USUAL_DETAIL * blur_widely(detail, SURROUNDINGS), 1.5), *ISOLATED)
    standing_out = np.maximum(ramp(gap, *STANDING_OUT), isolated)
    return np.dstack([standing_out * _smallness(standing_out), ramp(gap, *UNLIKE)])
