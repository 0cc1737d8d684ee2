"""The loop that every job shares: frames in, painted frames out."""

import logging
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

from vidstyle.core import kernels
from vidstyle.core.frame import Frame
from vidstyle.core.planes import side_by_side
from vidstyle.engine.step import steps
from vidstyle.jobs.explain import explain, is_due
from vidstyle.jobs.mask import Mask
from vidstyle.jobs.pipeline import Pipeline
from vidstyle.jobs.report import Report
from vidstyle.options import Options
from vidstyle.style.model import StyleModel


def paint(
    frames: Iterable[Frame],
    style: StyleModel,
    options: Options,
    report: Report,
    mask: Mask | None = None,
    pipeline: Pipeline | None = None,
) -> Iterator[Frame]:
    """Yield each frame painted, at its own time. Without a `pipeline` to run stages ahead, none is read early."""
    explained: list[Fraction] = []
    if pipeline and options.strength:
        pipeline.meanwhile(lambda: style.analysis(options.preset))  # while the first scene loads the face model
    for state in steps(frames, style, options, ahead=pipeline.ahead if pipeline else iter):
        frame = state.source
        if options.explain is not None and is_due(explained, state):
            explain(Path(options.explain), state, style, options, with_template=not explained)
            explained.append(frame.time)
        report.add(state)
        painted = state.painted if mask is None else mask.blend(frame, state.painted)
        yield side_by_side(frame, painted) if options.compare else painted


def announce_compiling(options: Options) -> None:
    if options.strength > 0 and not kernels.compiled():
        logging.getLogger("vidstyle").warning("compiling for this machine; only the first run waits for this")
