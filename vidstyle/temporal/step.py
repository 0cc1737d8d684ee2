"""One frame of the method. A still, a first frame and a cut are all a step from no state."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vidstyle.frame import Frame
from vidstyle.options import Options
from vidstyle.stopwatch import Stopwatch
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
    painting: Painting | None = None  # the stylized frame before faces were blended in
    cut: bool = False
    reused: float = 0.0  # share of the tiles
    seconds: dict[str, float] = field(default_factory=dict)


def step(state: State | None, frame: Frame, style: Style, options: Options) -> State:
    """Each of the three stages needs only its own last result, so a job may run them on different frames at once."""
    if options.strength == 0:
        return State(frame)
    scene = observe(state.scene if state else None, frame, style, options)
    return finish(state, scene, update(state.canvas if state else None, scene, style, options), style, options)


def finish(state: State | None, scene: Scene, canvas: Canvas | None, style: Style, options: Options) -> State:
    """Draw the strokes and blend the faces."""
    watch, subject, shot = Stopwatch(), scene.subject, state if scene.motion else None
    analysis = style.analysis(options.preset)
    painting, reused = None, 0.0
    if canvas is None:
        luma = style.twin(options.preset).restyle(subject.y)
        mixed = cv2.addWeighted(luma, options.strength, subject.y, 1 - options.strength, 0)
        painted = replace(subject, y=np.asarray(mixed))
    else:
        reused = 1 - (canvas.unmatched.redrafted[1:-1, 1:-1].mean() if canvas.unmatched else 0)
        last, layers = shot.painting if shot else None, (canvas.broad, canvas.fine)
        painting = render(last, subject.y, scene.sheet, layers, scene.layout, analysis, options.strength)
        painted = painting.like(subject)
        if not analysis.recipe.coloured:
            painted = replace(subject, y=painted.y)
    watch.lap("render")
    if scene.faces and scene.faces.regions:
        relief = painting.relief if painting and analysis.recipe.carried else None
        painted = keep_faces(painted, relief, scene, analysis.medium, options.keep_faces * options.strength)
        watch.lap("blend")
    seconds = scene.seconds | (canvas.seconds if canvas else {}) | watch.seconds
    return State(painted, scene, canvas, painting, state is not None and not shot, reused, seconds)
