"""The loop that every job shares: frames in, painted frames out."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from vidstyle import kernels
from vidstyle.frame import Frame
from vidstyle.jobs.explain import explain, is_due
from vidstyle.jobs.mask import Mask
from vidstyle.jobs.report import Report
from vidstyle.media.planes import side_by_side
from vidstyle.options import Options
from vidstyle.temporal.step import step
from vidstyle.transfer.style import Style


def paint(
    frames: Iterable[Frame], style: Style, options: Options, report: Report, mask: Mask | None = None
) -> Iterator[Frame]:
    """Yield each frame painted, at its own time, before reading the next."""
    state = None
    for frame in frames:
        last, state = state, step(state, frame, style, options)
        if options.explain is not None and is_due(last, state):
            explain(Path(options.explain), state, style, options, with_template=last is None)
        del last
        report.add(state)
        painted = state.painted if mask is None else mask.blend(frame, state.painted)
        yield side_by_side(frame, painted) if options.compare else painted


def announce_compiling(options: Options) -> None:
    if options.strength > 0 and not kernels.compiled():
        logging.getLogger("vidstyle").warning("compiling for this machine; only the first run waits for this")
