"""Painting a folder of stills and videos, each alone, here or on a cluster."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import perf_counter

from vidstyle.core.cores import CORES
from vidstyle.errors import Cancelled, VidstyleError, collecting, notice, setting
from vidstyle.jobs.batch_worker import BatchWorker
from vidstyle.jobs.chunks.cluster import Cluster, open_cluster
from vidstyle.jobs.chunks.identity import identify_settings
from vidstyle.jobs.folder import Item, check_folders, items_to_paint
from vidstyle.jobs.ledger import Entry, Fingerprint, Ledger
from vidstyle.jobs.paint import announce_compiling
from vidstyle.jobs.progress import first_done, tracking
from vidstyle.jobs.report import BatchReport, Report
from vidstyle.jobs.style import Style, TemplateLike, as_style, warm_up
from vidstyle.jobs.video import paint_video
from vidstyle.media.stills import pack
from vidstyle.media.write.formats import is_still_job
from vidstyle.media.write.staging import remove_abandoned, staged
from vidstyle.options import Options

PICTURES_PER_WORKER = 2  # one being painted and one waiting
PIXELS_AT_ONCE = 64_000_000  # about 3 GB, however many cores there are; a larger picture is painted alone
NAMED_FAILURES = 3  # in the closing line

PendingPicture = Future[tuple[bytes, Report]]


def paint_folder(
    source: Path, target: Path, template: TemplateLike, options: Options, inputs: Sequence[Path]
) -> BatchReport:
    began, report = perf_counter(), BatchReport()
    options.refuse(["explain"], "does not apply to a batch")
    check_folders(source, target)
    style = as_style(template, options)
    worker, ledger = BatchWorker(style, options), Ledger(target)
    items = items_to_paint(source, target, inputs, options, identify_settings(style, options), ledger, report)
    total = len(items) + len(report.skipped) + len(report.failed)
    if report.skipped:
        notice(
            f"skipping {len(report.skipped)} of {total} files, already in {target}; "
            f"{setting('overwrite')} paints them again"
        )
    for folder in {above for item in items for above in item.painting.parents}:
        remove_abandoned(target / folder)
    if items:
        _make_writable(target)
        with tracking(options, len(items), unit="file") as advance:
            Batch(source, target, style, options, inputs, ledger, report).paint(items, worker, advance)
    if failed := sorted(report.failed):
        listed = ", ".join(failed[:NAMED_FAILURES]) + (", ..." if failed[NAMED_FAILURES:] else "")
        report.damage = f"{len(failed)} of {total} files were not painted: {listed}"
    report.medium = style.medium_used(options)
    report.spend("total", perf_counter() - began)
    return report


@dataclass(frozen=True, slots=True)
class Batch:
    source: Path
    target: Path
    style: Style
    options: Options
    inputs: Sequence[Path]
    ledger: Ledger
    report: BatchReport

    def paint(self, items: Sequence[Item], worker: BatchWorker, advance: Callable[[int], None]) -> None:
        """Stills are painted several at once; a video fills the cores by itself."""
        stills = {
            item.name: item for item in items if is_still_job(self.source / item.name, self.target / item.painting)
        }
        if stills:
            with _open_workers(self.style, self.options) as workers:
                for name, painting in _paintings(self.source, list(stills), worker, workers, self.options):
                    self._attempt(stills[name], partial(self._save_still, painting))
                    advance(1)
        for item in items:
            if item.name not in stills:
                self._attempt(item, self._paint_video)
                advance(1)

    def _attempt(self, item: Item, work: Callable[[Item], Report]) -> None:
        try:
            own = work(item)
        except (Cancelled, CancelledError):  # no fault of this file's; the second means that the cluster is gone
            raise
        except Exception as error:  # whatever went wrong with one file, the others are still wanted
            reason = str(error) if isinstance(error, VidstyleError) else repr(error)
            self.report.fail(item.name, reason if str(item.name) in reason else f"{self.source / item.name}: {reason}")
            return
        self.report.add(own)
        for message in own.notices:
            notice(message)
        if own.damage:
            self.report.fail(item.name, own.damage)
        else:
            self.report.painted.append(item.name.as_posix())

    def _save_still(self, painting: PendingPicture, item: Item) -> Report:
        data, own = painting.result()
        with staged(self.target / item.painting) as stage:
            stage.path.write_bytes(data)
            stage.target.parent.mkdir(parents=True, exist_ok=True)
            self._record(item, stage.path, None)
            stage.publish(self.options.overwrite)
        return own

    def _paint_video(self, item: Item) -> Report:
        quiet = self.options.quiet or self.options.on_progress is not None
        options, target = replace(self.options, pair=None, on_progress=None, quiet=quiet), self.target / item.painting
        _make_writable(target.parent)
        source, notices = self.source / item.name, list[str]()
        with collecting(notices, silent=True):
            own = paint_video(source, target, self.style, options, [source, *self.inputs], partial(self._record, item))
        return replace(own, notices=[f"{source}: {message}" for message in notices])

    def _record(self, item: Item, file: Path, damage: str | None) -> None:
        entry = Entry(Fingerprint.of(self.source / item.name), Fingerprint.of(file), item.settings, damage)
        self.ledger.add(item.painting, entry)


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


def _make_writable(target: Path) -> None:
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise VidstyleError(f"cannot make the folder {target}: {error.strerror}") from error
    if not os.access(target, os.W_OK):
        raise VidstyleError(f"the folder {target} is not writable")
