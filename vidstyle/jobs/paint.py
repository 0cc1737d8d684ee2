"""The loop that every job shares: frames in, painted frames out."""

import logging
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

from vidstyle import kernels
from vidstyle.frame import Frame
from vidstyle.jobs.explain import explain, is_due
from vidstyle.jobs.mask import Mask
from vidstyle.jobs.overlap import Relay
from vidstyle.jobs.report import Report
from vidstyle.media.planes import side_by_side
from vidstyle.options import Options
from vidstyle.temporal.canvas import Canvas, update
from vidstyle.temporal.scene import Scene, observe
from vidstyle.temporal.step import State, finish
from vidstyle.transfer.style import Style


def paint(
    frames: Iterable[Frame],
    style: Style,
    options: Options,
    report: Report,
    mask: Mask | None = None,
    relay: Relay | None = None,
) -> Iterator[Frame]:
    """Yield each frame painted, at its own time. Without a `relay` to run stages ahead, none is read early."""
    explained: list[Fraction] = []
    for frame, state in _states(frames, style, options, relay):
        if options.explain is not None and is_due(explained, state):
            explain(Path(options.explain), state, style, options, with_template=not explained)
            explained.append(frame.time)
        report.add(state)
        painted = state.painted if mask is None else mask.blend(frame, state.painted)
        yield side_by_side(frame, painted) if options.compare else painted


def _states(
    frames: Iterable[Frame], style: Style, options: Options, relay: Relay | None
) -> Iterator[tuple[Frame, State]]:
    """`step` on each frame, with its stages as generators."""
    if options.strength == 0:
        yield from ((frame, State(frame)) for frame in frames)
        return

    def scenes(scene: Scene | None = None) -> Iterator[Scene]:
        for frame in frames:
            yield (scene := observe(scene, frame, style, options))

    def canvases(seen: Iterator[Scene], canvas: Canvas | None = None) -> Iterator[tuple[Scene, Canvas | None]]:
        for scene in seen:
            yield scene, (canvas := update(canvas, scene, style, options))

    if relay:
        relay.meanwhile(lambda: style.analysis(options.preset))  # while the first scene loads the face model
        updated = relay.ahead(canvases(relay.ahead(scenes())))
    else:
        updated = canvases(scenes())
    state = None
    for scene, canvas in updated:
        yield scene.source, (state := finish(state, scene, canvas, style, options))


def announce_compiling(options: Options) -> None:
    if options.strength > 0 and not kernels.compiled():
        logging.getLogger("vidstyle").warning("compiling for this machine; only the first run waits for this")
