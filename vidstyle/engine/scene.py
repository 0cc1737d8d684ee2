"""What is known about a source frame whatever the template: its motion, its people and its exposure.

None of it depends on the painting so far, so the next frame's scene can be worked out while this one is painted.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vidstyle.core.frame import Frame, Plane, Planes
from vidstyle.core.layout import Layout
from vidstyle.core.resample import halve, resize_fast
from vidstyle.core.stopwatch import Stopwatch
from vidstyle.engine.exposure import Exposure
from vidstyle.engine.framing import Bars, filled
from vidstyle.motion.flow import Motion, estimate, estimate_coarsely
from vidstyle.options import Options
from vidstyle.people.matte import Matte, follow_people
from vidstyle.people.track import Faces, track

MIN_ELAPSED = 1 / 120  # seconds; keeps fades going when timestamps repeat


@dataclass(frozen=True, slots=True, eq=False)
class Scene:
    source: Frame
    picture: Frame  # the source well lit, with its bars and its transparency filled in
    layout: Layout
    half: Planes  # of the picture
    luma: Plane  # of the picture, at quarter size
    unlit: Plane  # the same, at the source's own exposure
    counted: np.ndarray  # which pixels of quarter size show the picture
    bars: Bars
    exposure: Exposure
    motion: Motion | None  # from the last frame; None where a shot starts
    elapsed: float
    faces: Faces | None
    matte: Matte | None
    seconds: dict[str, float]


def observe(last: Scene | None, frame: Frame, options: Options) -> Scene:
    watch = Stopwatch()
    layout = Layout.of(frame, options.stroke_size)
    last = last if last and last.layout == layout else None
    bars = Bars.of(frame.y, last.bars if last else Bars())
    picture, counted = filled(frame, bars), _counted(frame, bars, layout)
    half = layout.shrink(picture)
    unlit = halve(cv2.GaussianBlur(half[0], (3, 3), 0))
    exposure, motion, elapsed = Exposure.of(unlit[counted]), None, 0.0
    if last:
        motion = (estimate_coarsely if options.fast else estimate)(exposure.lift(last.unlit), exposure.lift(unlit))
        elapsed = max(float(frame.time - last.source.time), MIN_ELAPSED)
        if motion is None and bars != Bars.of(frame.y, Bars()):
            return observe(None, frame, options)
    shot = last if motion else None
    if shot:
        exposure = Exposure.of(unlit[counted], shot.exposure, elapsed)
    if exposure.gain > 1:
        half = layout.shrink(picture := exposure.lifted(picture))
    watch.lap("flow")

    faces = matte = None
    if options.keep_faces:
        backward = motion.backward() if motion else None
        faces = track(shot.faces if shot else None, picture, backward, elapsed)
        matte = follow_people(shot.matte if shot else None, half, backward, elapsed)
        watch.lap("faces")
    luma = exposure.lift(unlit)
    return Scene(
        frame, picture, layout, half, luma, unlit, counted, bars, exposure, motion, elapsed, faces, matte, watch.seconds
    )


def _counted(frame: Frame, bars: Bars, layout: Layout) -> np.ndarray:
    counted = np.zeros(layout.quarter, np.bool_)
    counted[bars.inside(frame, layout.quarter)] = True
    if frame.alpha is not None:
        counted &= resize_fast(frame.alpha, layout.quarter) > 127
    return counted if counted.any() else ~counted
