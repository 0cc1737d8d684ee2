"""One face through time: carried by the flow, corrected by detections, faded in and out."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vidstyle.core.frame import Floats, Frame
from vidstyle.people.blend import Mask, Region, border_weight
from vidstyle.people.detection import Detection
from vidstyle.people.skin import whole_face
from vidstyle.people.square import Points, Square, as_xy, crop, resample

MAP_SIDE = 64
MAP_VIEW = 2.2  # face sizes across a map
SKIN_REACH = 0.2  # face sizes beyond the outline
BORDER = 0.25  # face sizes across the blending region of eq. 15
# Time constants of a correction to each map, in seconds. Skin is noisy, and would make the border shimmer.
SETTLE = np.array([0.12, 0.4, 0.06], np.float32)
CORE, SKIN, FEATURES = range(3)
FADE_IN = 0.2  # seconds
HOLD = 1.0  # seconds that a lost face stays at full weight
FADE_OUT = 0.4  # seconds
MAX_TWIST = 0.1  # turn and zoom in one frame; more is an error in the flow

_FACE_PIXELS = MAP_SIDE / MAP_VIEW
_PROBES = 0.5 + 0.5j + np.add.outer(np.linspace(-0.25, 0.25, 6), np.linspace(-0.3j, 0.3j, 6)).ravel()
_RAMP = np.clip(np.minimum(np.arange(MAP_SIDE), np.arange(MAP_SIDE)[::-1]) / 4, 0, 1).astype(np.float32)
_VIGNETTE = np.outer(_RAMP, _RAMP)  # so that a map never ends in a hard edge, however far a correction moved it


@dataclass(frozen=True, slots=True, eq=False)
class Face:
    """Maps ride on `square`, so carrying a face moves the square and does not wear them by resampling."""

    square: Square
    core: Mask  # inside the outline
    aim: Floats  # (side, side, 3), as last measured: eq. 15 around the core and around the skin, and the features
    shown: Floats  # the same, on their way to the aim
    landmarks: Points | None  # in the square's units
    opacity: float
    unchecked: int = 0  # frames since it was last looked for
    lost_for: float | None = None  # seconds

    @property
    def gone(self) -> bool:
        return self.opacity == 0 and self.lost_for is not None

    def region(self) -> Region:
        view = self.square.scaled(MAP_VIEW)
        maps = resample(self.shown, view, view.upright())
        landmarks = None if self.landmarks is None else as_xy(self.square.to_frame(self.landmarks))
        weight = np.maximum(maps[..., CORE], maps[..., SKIN]) * _VIGNETTE * self.opacity
        return Region(view.box, weight, maps[..., FEATURES].copy(), landmarks)


def meet(frame: Frame, seen: Detection, opacity: float) -> Face:
    view = seen.square.scaled(MAP_VIEW)
    core = _draw((seen.outline,), view) > 0.5
    features = np.minimum(1.5 * cv2.GaussianBlur(_draw(seen.features, view), (0, 0), 0.8), 1)
    aim = _measure(frame, view, core, features)
    landmarks = None if seen.landmarks is None else seen.square.from_frame(seen.landmarks)
    return Face(seen.square, core, aim, aim, landmarks, opacity)


def carry(face: Face, frame: Frame, flow: Floats) -> Face:
    """Move, turn and zoom the face as the flow inside it does."""
    pixel = np.divide(frame.y.shape[::-1], flow.shape[1::-1]).astype(np.float32)
    before = face.square.to_frame(_PROBES)
    after = before
    for _ in range(2):  # the flow is known where a point arrives, so the first reading is only a guess
        places = (as_xy(after) / pixel - 0.5)[None]
        back = cv2.remap(flow, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        after = before - (back[0] * pixel) @ np.array([1, 1j])
    offsets, shifts = before - face.square.centre, after - before
    twist = complex(np.vdot(offsets, shifts) / np.vdot(offsets, offsets))  # least squares
    twist *= MAX_TWIST / max(abs(twist), MAX_TWIST)
    shift = complex(*np.median(as_xy(shifts - twist * offsets), axis=0))
    square = Square(face.square.centre + shift, face.square.side * (1 + twist))
    return replace(face, square=square, unchecked=face.unchecked + 1)


def correct(face: Face, frame: Frame, seen: Detection | None) -> Face:
    """Aim at the detection, or without one at the skin around the carried core. What is shown does not change yet."""
    view = face.square.scaled(MAP_VIEW)
    if seen is None:
        aim = _measure(frame, view, face.core, face.aim[..., FEATURES])
        return replace(face, aim=aim, landmarks=None, unchecked=0, lost_for=face.lost_for or 0.0)
    return replace(meet(frame, seen, face.opacity), shown=resample(face.shown, view, seen.square.scaled(MAP_VIEW)))


def ease(face: Face, elapsed: float) -> Face:
    """Let time pass: corrections settle and fades go on."""
    lost_for = None if face.lost_for is None else face.lost_for + elapsed
    fade = -elapsed / FADE_OUT if lost_for and lost_for > HOLD else elapsed / FADE_IN
    shown = face.aim + (face.shown - face.aim) * np.exp(-np.float32(elapsed) / SETTLE)
    return replace(face, shown=shown, opacity=min(max(face.opacity + fade, 0), 1), lost_for=lost_for)


def _measure(frame: Frame, view: Square, core: Mask, features: Floats) -> Floats:
    region = whole_face(crop(frame, view, MAP_SIDE), core, features > 0.5, SKIN_REACH * _FACE_PIXELS)
    band = BORDER * _FACE_PIXELS
    return np.dstack([border_weight(core, band), border_weight(region, band), features])


def _draw(shapes: tuple[Points, ...], view: Square) -> Floats:
    """The convex hulls of the shapes, drawn large and reduced for smooth edges."""
    side = 4 * MAP_SIDE
    canvas = np.zeros((side, side), np.uint8)
    for shape in shapes:
        cv2.fillConvexPoly(canvas, cv2.convexHull(as_xy(view.from_frame(shape) * side).astype(np.int32)), 255)
    return cv2.resize(canvas, (MAP_SIDE, MAP_SIDE), interpolation=cv2.INTER_AREA).astype(np.float32) / np.float32(255)
