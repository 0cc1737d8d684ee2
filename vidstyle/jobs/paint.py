"""The loop that every job shares: frames in, a result for each out."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

from vidstyle.core import kernels
from vidstyle.core.frame import Frame
from vidstyle.core.planes import side_by_side
from vidstyle.engine.step import steps
from vidstyle.errors import notice
from vidstyle.jobs.explain import explain, is_due
from vidstyle.jobs.mask import Mask
from vidstyle.jobs.pipeline import Pipeline
from vidstyle.jobs.progress import check_cancelled
from vidstyle.jobs.report import Painted
from vidstyle.options import Options
from vidstyle.style.model import StyleModel


def paint(
    frames: Iterable[Frame],
    style: StyleModel,
    options: Options,
    mask: Mask | None = None,
    pipeline: Pipeline | None = None,
) -> Iterator[Painted]:
    """Yield each frame painted, at its own time. Without a `pipeline` to run stages ahead, none is read early."""
    explained: list[Fraction] = []
    if pipeline and options.strength:
        pipeline.meanwhile(lambda: style.analysis(options))  # while the first scene loads the face model
    for state in steps(frames, style, options, ahead=pipeline.ahead if pipeline else iter):
        check_cancelled(options)
        frame = state.source
        if options.explain is not None and is_due(explained, state):
            explain(Path(options.explain), state, style, options, with_template=not explained)
            explained.append(frame.time)
        picture = state.painted if mask is None else mask.blend(frame, state.painted)
        if options.compare:
            picture = side_by_side(frame, picture)
        yield Painted(picture, state.cut, float(state.reused), state.seconds)


def announce_compiling(options: Options) -> None:
    if options.strength > 0 and not kernels.compiled():
        notice("compiling for this machine; only the first run waits for this")
