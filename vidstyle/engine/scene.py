"""What is known about a source frame before any paint: its motion, its faces and its tones.

None of it depends on the painting so far, so the next frame's scene can be worked out while this one is painted.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vidstyle.core.frame import Frame, Plane
from vidstyle.core.layout import Layout, Sheet
from vidstyle.core.resample import halve
from vidstyle.core.stopwatch import Stopwatch
from vidstyle.motion.flow import Motion, estimate, estimate_coarsely
from vidstyle.options import Options
from vidstyle.people.track import Faces, track
from vidstyle.style.model import StyleModel
from vidstyle.style.palette import Tones, recolour

PALETTE_LAG = 3.0  # seconds over which the palette adapts to a shot
MIN_ELAPSED = 1 / 120  # seconds; keeps fades going when timestamps repeat


@dataclass(frozen=True, slots=True, eq=False)
class Scene:
    source: Frame
    subject: Frame  # the source in the colours to be painted
    layout: Layout
    sheet: Sheet  # of the subject
    soft: Sheet  # the same, blurred so that a stroke's colour does not hang on one pixel
    luma: Plane  # of the source, on the grid
    motion: Motion | None  # from the last frame; None where a shot starts
    origin: tuple[float, float]  # how far the shot has drifted, in sheet pixels
    elapsed: float
    faces: Faces | None
    tones: Tones | None
    seconds: dict[str, float]


def observe(last: Scene | None, frame: Frame, style: StyleModel, options: Options) -> Scene:
    watch = Stopwatch()
    layout = Layout.of(frame, options.stroke_size)
    sheet = layout.shrink(frame)
    luma = halve(_soften(sheet[0]))
    motion, elapsed = None, 0.0
    if last is not None and last.layout == layout:
        inside = layout.inside_grid
        motion = (estimate_coarsely if options.fast else estimate)(last.luma[inside], luma[inside])
        elapsed = max(float(frame.time - last.source.time), MIN_ELAPSED)
    shot = last if motion else None
    origin = 0.0, 0.0
    if shot and motion:
        origin = shot.origin[0] + 2 * motion.drift[0], shot.origin[1] + 2 * motion.drift[1]
    watch.lap("flow")

    faces = None
    if options.keep_faces:
        faces = track(shot.faces if shot else None, frame, motion.backward() if motion else None, elapsed)
        watch.lap("faces")

    subject, tones = frame, None
    if options.palette:
        tones = Tones.of(frame)
        if shot and shot.tones:
            tones = shot.tones.toward(tones, min(elapsed / PALETTE_LAG, 1))
        subject = recolour(frame, tones, style.palette(), options.palette)
        sheet = layout.shrink(subject)
        watch.lap("palette")
    soft = _soften(sheet.reshape(-1, sheet.shape[2])).reshape(sheet.shape)
    return Scene(frame, subject, layout, sheet, soft, luma, motion, origin, elapsed, faces, tones, watch.seconds)


def _soften(plane: Plane) -> Plane:
    return np.asarray(cv2.GaussianBlur(plane, (3, 3), 0))
