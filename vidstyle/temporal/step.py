"""One frame of the method. A still, a first frame and a cut are all a step from no state."""

from dataclasses import dataclass, field

from vidstyle.frame import Frame
from vidstyle.options import Options
from vidstyle.stopwatch import Stopwatch
from vidstyle.temporal.canvas import Canvas, update
from vidstyle.temporal.portrait import keep_faces
from vidstyle.temporal.scene import Scene, observe
from vidstyle.transfer.render import render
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
    canvas = update(state.canvas if state else None, scene, analysis, options, watch)
    layers = canvas.broad, canvas.fine
    painting = render(scene.subject, scene.sheet, layers, scene.layout, analysis, options.strength)
    watch.lap("render")
    painted = painting.frame
    if scene.faces and scene.faces.regions:
        painted = keep_faces(painting, scene.subject, scene.faces, analysis, options.keep_faces)
        watch.lap("blend")
    reused = 1 - canvas.redrafted.sum() / scene.layout.all_tiles().sum()
    return State(painted, scene, canvas, state is not None and not scene.motion, reused, scene.seconds | watch.seconds)
