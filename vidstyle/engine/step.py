"""One frame of the method. A still, a first frame and a cut are all a step from no state."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from vidstyle.core.frame import Frame
from vidstyle.core.planes import mixed
from vidstyle.core.stopwatch import Stopwatch
from vidstyle.engine.canvas import Canvas, update
from vidstyle.engine.grade import palette_amount
from vidstyle.engine.lettering import lettered, lettering
from vidstyle.engine.portrait import as_published, portrait
from vidstyle.engine.scene import Scene, observe
from vidstyle.options import Options
from vidstyle.render.composite import Composite
from vidstyle.render.renderer import render
from vidstyle.render.subject import Subject
from vidstyle.style.model import StyleModel


@dataclass(frozen=True, slots=True, eq=False)
class State:
    """All that survives a frame. Its arrays are replaced, never written to."""

    source: Frame
    painted: Frame
    scene: Scene | None = None  # the flow field, the faces and the matte
    canvas: Canvas | None = None  # the draft and the strokes
    composite: Composite | None = None  # the strokes as they were last drawn
    cut: bool = False
    reused: float = 0.0  # share of the picture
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
            yield (scene := observe(scene, frame, options))

    def canvases(seen: Iterator[Scene], canvas: Canvas | None) -> Iterator[tuple[Scene, Canvas]]:
        for scene in seen:
            yield scene, (canvas := update(canvas, scene, style, options))

    seen = ahead(scenes(state.scene if state else None))
    for scene, canvas in ahead(canvases(seen, state.canvas if state else None)):
        yield (state := finish(state, scene, canvas, style, options))


def step(state: State | None, frame: Frame, style: StyleModel, options: Options) -> State:
    return next(steps([frame], style, options, state))


def finish(state: State | None, scene: Scene, canvas: Canvas, style: StyleModel, options: Options) -> State:
    """Render the canvas, and put back what is not to be painted."""
    watch, shot, analysis = Stopwatch(), state if scene.motion else None, style.analysis(options)
    regions = scene.faces.regions if scene.faces and not analysis.recipe.published else ()
    insets = [portrait(region, scene, analysis, options.keep_faces) for region in regions]
    watch.lap("blend")
    draft = canvas.draft
    subject = Subject(
        draft.half,
        canvas.layers,
        tuple(filter(None, insets)),
        draft.attention.care,
        draft.attention.skin,
        scene.layout,
        palette_amount(options),
    )
    if canvas.layers:
        composite, painted = render(shot.composite if shot else None, subject, analysis, scene.source)
    else:
        composite, painted = None, replace(scene.picture, y=style.published_twin().restyle(scene.picture.y))
    if analysis.recipe.published:
        painted = as_published(painted, scene, subject.palette, options.keep_faces)
    painted = lettered(scene.exposure.dimmed(painted, scene.source), scene.source, lettering(scene.source))
    painted = scene.bars.restored(mixed(scene.source, painted, options.strength), scene.source)
    watch.lap("render")
    reused = 1.0 if canvas.unmatched is None else 1 - float(canvas.unmatched.mean())
    seconds = scene.seconds | canvas.seconds | watch.seconds
    return State(scene.source, painted, scene, canvas, composite, state is not None and not shot, reused, seconds)
