"""One frame of the method. A still, a first frame and a cut are all a step from no state."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np

from vidstyle.core.frame import Frame
from vidstyle.core.stopwatch import Stopwatch
from vidstyle.engine.canvas import Canvas, update
from vidstyle.engine.portrait import keep_faces
from vidstyle.engine.scene import Scene, observe
from vidstyle.options import Options
from vidstyle.render.renderer import Renderer, Subject
from vidstyle.render.strokes import Rendering, StrokeRenderer
from vidstyle.style.model import StyleModel


@dataclass(frozen=True, slots=True, eq=False)
class State:
    """All that survives a frame. Its arrays are replaced, never written to."""

    source: Frame
    painted: Frame
    scene: Scene | None = None  # the flow field, the face region and the tones
    canvas: Canvas | None = None  # the strokes
    painting: Rendering | None = None  # the stylized frame before faces were blended in
    cut: bool = False
    reused: float = 0.0  # share of the tiles
    seconds: dict[str, float] = field(default_factory=dict)


def steps(
    frames: Iterable[Frame],
    style: StyleModel,
    options: Options,
    state: State | None = None,
    ahead: Callable[[Iterator[Any]], Iterator[Any]] = iter,
) -> Iterator[State]:
    """The state after each frame, going on from `state`.

    Each of the three stages needs only its own last result, so `ahead` may run them on different frames at once.
    """
    if options.strength == 0:
        yield from (State(frame, frame) for frame in frames)
        return

    def scenes(scene: Scene | None) -> Iterator[Scene]:
        for frame in frames:
            yield (scene := observe(scene, frame, style, options))

    def canvases(seen: Iterator[Scene], canvas: Canvas | None) -> Iterator[tuple[Scene, Canvas | None]]:
        for scene in seen:
            yield scene, (canvas := update(canvas, scene, style, options))

    for scene, canvas in ahead(
        canvases(ahead(scenes(state.scene if state else None)), state.canvas if state else None)
    ):
        yield (state := finish(state, scene, canvas, style, options))


def step(state: State | None, frame: Frame, style: StyleModel, options: Options) -> State:
    return next(steps([frame], style, options, state))


def finish(state: State | None, scene: Scene, canvas: Canvas | None, style: StyleModel, options: Options) -> State:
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
        renderer: Renderer[Rendering] = StrokeRenderer(analysis)
        painting, painted = renderer(last, Subject(subject, scene.sheet, layers, scene.layout, options.strength))
    watch.lap("render")
    if scene.faces and scene.faces.regions:
        relief = painting.relief if painting and analysis.recipe.carried else None
        painted = keep_faces(painted, relief, scene, analysis.medium, options.keep_faces * options.strength)
        watch.lap("blend")
    seconds = scene.seconds | (canvas.seconds if canvas else {}) | watch.seconds
    return State(scene.source, painted, scene, canvas, painting, state is not None and not shot, reused, seconds)
