"""Painting a video's chunks on a cluster, and saving them in order."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace

import vidstyle
from vidstyle.errors import notice
from vidstyle.jobs.chunks.chunk import Footer
from vidstyle.jobs.chunks.cluster import Cluster
from vidstyle.jobs.chunks.plan import Stretch
from vidstyle.jobs.chunks.task import Result, Task, paint_chunk
from vidstyle.jobs.mask import MaskCutter
from vidstyle.jobs.progress import first_done, until_cancelled
from vidstyle.jobs.style import Style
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
    pending: deque[tuple[Future[Result], Footer]] = deque()

    def next_result() -> Result:
        future, known = pending.popleft()
        first_done([future], options)
        result = future.result()
        for message in result.notices:
            notice(message)
        counted = result.footer
        return replace(
            result, footer=replace(known, frames=counted.frames, reused=counted.reused, cut_times=counted.cut_times)
        )

    for stretch in until_cancelled(stretches, options):
        places, last = stretch.places, stretch.restart is None
        task = Task(
            version=vidstyle.__version__,
            piece=clip.piece(places),
            frames=len(places),
            mask=mask.piece(places[0].time, places[-1].time) if mask else None,
            style=pickled,
            encoding=encoding,
            opening=stretch.opening,
            end=stretch.end,
            fades_out=not last and stretch.restart != stretch.end,
        )
        known = Footer(stretch.end, stretch.restart, clip.seekable, last, clip.damage if last else None)
        pending.append((cluster.executor.submit(paint_chunk, task), known))
        encoding = replace(encoding, options=replace(encoding.options, explain=None))  # the first chunk explains
        while pending and (len(pending) >= IN_FLIGHT * cluster.slots or pending[0][0].done()):
            yield next_result()
    while pending:
        yield next_result()
