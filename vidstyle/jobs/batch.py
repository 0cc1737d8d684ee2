"""Painting a folder of stills, each alone, on threads or on a cluster."""

import math
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from vidstyle.core.cores import CORES
from vidstyle.errors import VidstyleError, notice, setting
from vidstyle.jobs.batch_worker import BatchWorker
from vidstyle.jobs.chunks.cluster import Cluster, open_cluster
from vidstyle.jobs.folder import pictures_to_paint
from vidstyle.jobs.paint import announce_compiling
from vidstyle.jobs.progress import first_done, tracking
from vidstyle.jobs.report import BatchReport, Report
from vidstyle.jobs.style import Style, TemplateLike, as_style, warm_up
from vidstyle.media.stills import pack
from vidstyle.media.write.staging import staged
from vidstyle.options import VIDEO_ONLY, Options

PICTURES_PER_WORKER = 2  # one being painted and one waiting
PIXELS_AT_ONCE = 64_000_000  # about 3 GB, however many cores there are; a larger picture is painted alone
NAMED_FAILURES = 3  # in the closing line

PendingPicture = Future[tuple[bytes, Report]]


def paint_folder(
    source: Path, target: Path, template: TemplateLike, options: Options, inputs: Sequence[Path]
) -> BatchReport:
    began, report = perf_counter(), BatchReport()
    options.refuse((*VIDEO_ONLY, "explain"), "does not apply to a folder of pictures")
    style = as_style(template, options)
    worker = BatchWorker(style, options)
    names = pictures_to_paint(source, target, inputs, options.overwrite, report)
    total = len(names) + len(report.skipped) + len(report.failed)
    if report.skipped:
        notice(
            f"skipping {len(report.skipped)} of {total} pictures, already in {target}; "
            f"{setting('overwrite')} paints them again"
        )
    if names:
        with _open_workers(style, options) as workers, tracking(options, len(names), unit="picture") as advance:
            _make_writable(target)
            for name, painting in _paintings(source, names, worker, workers, options):
                _save(painting, source, target, name, options.overwrite, report)
                advance(1)
    if failed := sorted(report.failed):
        listed = ", ".join(failed[:NAMED_FAILURES]) + (", ..." if failed[NAMED_FAILURES:] else "")
        report.damage = f"{len(failed)} of {total} pictures were not painted: {listed}"
    report.spend("total", perf_counter() - began)
    return report


@contextmanager
def _open_workers(style: Style, options: Options) -> Iterator[Cluster]:
    if options.cluster is not None:
        with open_cluster(options) as cluster:
            yield cluster
        return
    announce_compiling(options)
    warm_up(style, options)
    slots = options.jobs or CORES
    threads = ThreadPoolExecutor(slots, "batch")
    try:
        yield Cluster(threads, slots)
    finally:
        threads.shutdown(cancel_futures=True)


def _paintings(
    source: Path, names: Sequence[Path], worker: BatchWorker, workers: Cluster, options: Options
) -> Iterator[tuple[Path, PendingPicture]]:
    """Each picture's finished future, in any order, with a bounded number of pictures and pixels under way."""
    max_pixels = PIXELS_AT_ONCE if options.cluster in (None, "local") else math.inf
    under_way: dict[PendingPicture, tuple[Path, int]] = {}

    def is_full(area: int) -> bool:
        pixels = area + sum(taken for _, taken in under_way.values())
        return len(under_way) >= PICTURES_PER_WORKER * workers.slots or pixels > max_pixels

    def finished() -> Iterator[tuple[Path, PendingPicture]]:
        for painting in first_done(under_way, options):
            yield under_way.pop(painting)[0], painting

    for name in names:
        try:
            picture = pack(source / name)
        except VidstyleError as error:
            refused: PendingPicture = Future()
            refused.set_exception(error)
            yield name, refused
            continue
        while under_way and is_full(picture.area):
            yield from finished()
        under_way[workers.executor.submit(worker.paint, picture)] = name, picture.area
    while under_way:
        yield from finished()


def _save(
    painting: PendingPicture, source: Path, target: Path, name: Path, overwrite: bool, report: BatchReport
) -> None:
    try:
        data, own = painting.result()
        with staged(target / name) as stage:
            stage.path.write_bytes(data)
            stage.target.parent.mkdir(parents=True, exist_ok=True)
            stage.publish(overwrite)
    except CancelledError:  # the cluster is gone, which is no fault of this picture's
        raise
    except Exception as error:  # whatever went wrong with one picture, the others are still wanted
        reason = str(error) if isinstance(error, VidstyleError) else repr(error)
        report.fail(name, reason if str(name) in reason else f"{source / name}: {reason}")
    else:
        report.frames += 1
        report.spend_all(own.seconds)
        for message in own.notices:
            notice(message)


def _make_writable(target: Path) -> None:
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise VidstyleError(f"cannot make the folder {target}: {error.strerror}") from error
    if not os.access(target, os.W_OK):
        raise VidstyleError(f"the folder {target} is not writable")
