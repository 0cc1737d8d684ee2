"""Painting a video's chunks on a cluster, and saving them in order."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from fractions import Fraction

import vidstyle
from vidstyle.jobs.chunks.chunk import Footer
from vidstyle.jobs.chunks.cluster import Cluster
from vidstyle.jobs.chunks.fade import FADE, fade
from vidstyle.jobs.chunks.overlap import SentFrame, received
from vidstyle.jobs.chunks.plan import Stretch
from vidstyle.jobs.chunks.task import Result, Task, paint_chunk
from vidstyle.jobs.mask import MaskCutter
from vidstyle.jobs.progress import first_done, until_cancelled
from vidstyle.jobs.style import Style
from vidstyle.media.coded import Coded
from vidstyle.media.read.stored import StoredClip
from vidstyle.media.write.encoding import Encoding

IN_FLIGHT = 2  # chunks for each worker: one being painted and one waiting


def spread(
    stretches: Iterable[Stretch],
    clip: StoredClip,
    mask: MaskCutter | None,
    style: Style,
    encoding: Encoding,
    cluster: Cluster,
) -> Iterator[Result]:
    """Yield each stretch's chunk. Only so much of the input is read ahead as keeps the workers busy."""
    pickled, options = style.pickled(), encoding.options
    encoding = replace(encoding, options=options.for_worker())
    pending: deque[tuple[Future[Result], Stretch]] = deque()
    tail: list[SentFrame] = []

    def next_result() -> Result:
        future, stretch = pending.popleft()
        first_done([future], options)
        result = future.result()
        if stretch.fades_in:
            result.packets[:0] = _faded(tail, result.head, stretch.places[FADE].time, encoding)
        tail[:] = result.tail
        return result

    for stretch in until_cancelled(stretches, options):
        places, restart = stretch.places, stretch.end if stretch.at_cut else None
        task = Task(
            version=vidstyle.__version__,
            piece=clip.piece(places),
            mask=mask.piece(places[0].time, places[-1].time) if mask else None,
            style=pickled,
            encoding=encoding,
            opening=stretch.opening,
            footer=Footer(stretch.end, restart, clip.seekable, stretch.last, clip.damage if stretch.last else None),
            fades_in=stretch.fades_in,
        )
        pending.append((cluster.executor.submit(paint_chunk, task), stretch))
        encoding = replace(encoding, options=replace(encoding.options, explain=None))  # the first chunk explains
        while pending and (len(pending) >= IN_FLIGHT * cluster.slots or pending[0][0].done()):
            yield next_result()
    while pending:
        yield next_result()


def _faded(old: list[SentFrame], new: list[SentFrame], end: Fraction, encoding: Encoding) -> list[Coded]:
    """Made here from both workers' own frames: on another kind of CPU, one could not repeat the other's strokes."""
    encoder, frames = encoding.encoder(), fade(received(old), received(new), encoding.options.stroke_size)
    return [coded for frame in frames for coded in encoder.encode(frame)] + encoder.finish(end)
