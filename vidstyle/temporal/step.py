"""One frame of the method. A still, a first frame and a cut are all a step from no state."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vidstyle.frame import NEUTRAL, Frame
from vidstyle.options import Options
from vidstyle.stopwatch import Stopwatch
from vidstyle.tbvq.twin import Twin
from vidstyle.temporal.canvas import Canvas, update
from vidstyle.temporal.portrait import keep_faces
from vidstyle.temporal.scene import Scene, observe
from vidstyle.transfer.render import Painting, render
from vidstyle.transfer.style import Style


@dataclass(frozen=True, slots=True, eq=False)
class State:
    """All that survives a frame. Its arrays are replaced, never written to."""

    painted: Frame
    scene: Scene | None = None  # the flow field, the face region and the tones
    canvas: Canvas | None = None  # the strokes
    cut: bool = False
    reused: float = 0.0  # share of the tiles
    seconds: dict[str, float] = field(default_factory=dict)


def step(state: State | None, frame: Frame, style: Style, options: Options) -> State:
    if options.strength == 0:
        return State(frame)
    return advance(state, observe(state.scene if state else None, frame, style, options), style, options)


def advance(state: State | None, scene: Scene, style: Style, options: Options) -> State:
    """The part of a step that needs the paint so far."""
    watch = Stopwatch()
    analysis = style.analysis(options.preset)
    watch.lap("template")
    canvas, reused = None, 0.0
    if options.fast and options.preset == "paper":
        painting = _as_printed(scene.subject, style.twin(options.preset), options.strength)
    else:
        canvas = update(state.canvas if state else None, scene, style, options, watch)
        reused = 1 - canvas.redrafted.sum() / scene.layout.all_tiles().sum()
        painting = render(
            scene.subject, scene.sheet, (canvas.broad, canvas.fine), scene.layout, analysis, options.strength
        )
    watch.lap("render")
    for region in scene.faces.regions if scene.faces else ():
        keep_faces(painting, scene, region, analysis, options.keep_faces * options.strength)
        watch.lap("blend")
    return State(
        painting.frame, scene, canvas, state is not None and not scene.motion, reused, scene.seconds | watch.seconds
    )


def _as_printed(frame: Frame, twin: Twin, strength: float) -> Painting:
    """TBVQ alone: luminance, block by block, with no strokes."""
    luma = cv2.addWeighted(twin.restyle(frame.y), strength, frame.y, 1 - strength, 0)
    return Painting(replace(frame, y=luma, cb=frame.cb.copy(), cr=frame.cr.copy()), np.full_like(luma, NEUTRAL))
