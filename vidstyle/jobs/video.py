"""Painting a video from file to file: a short one straight into its output, a long one in chunks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from time import perf_counter

from vidstyle.core.cores import CORES
from vidstyle.core.kernels import share_cores
from vidstyle.errors import VidstyleError, notice, setting
from vidstyle.jobs.chunks import plan
from vidstyle.jobs.chunks.chunk import ChunkWriter, Footer, read_packets
from vidstyle.jobs.chunks.chunker import UNBROKEN, Chunker, chosen_length, usual_length
from vidstyle.jobs.chunks.cluster import Cluster, open_cluster
from vidstyle.jobs.chunks.identity import identify
from vidstyle.jobs.chunks.resume import Opening, resume
from vidstyle.jobs.chunks.saved_work import make_way, refuse_or_start_over
from vidstyle.jobs.chunks.spread import spread
from vidstyle.jobs.chunks.workfolder import WorkFolder, open_folder
from vidstyle.jobs.mask import Mask, MaskCutter, open_mask_clip
from vidstyle.jobs.memory import release_unused
from vidstyle.jobs.paint import announce_compiling, paint
from vidstyle.jobs.pipeline import Pipeline
from vidstyle.jobs.progress import tracking, until_cancelled
from vidstyle.jobs.report import Painted, Report
from vidstyle.jobs.style import Style, TemplateLike, as_style
from vidstyle.jobs.video_ends import output_shape, source_request
from vidstyle.media.names import STREAM
from vidstyle.media.read.sources import open_clip
from vidstyle.media.read.stored import StoredClip
from vidstyle.media.write.encoding import Encoding
from vidstyle.media.write.formats import container_for
from vidstyle.media.write.staging import check_target
from vidstyle.media.write.writer import Writer, open_writer
from vidstyle.options import Options

TIDY_EVERY = 60  # frames
STAGES = 5  # decode, observe, update, draw and encode
SHORT = 1.5  # chunks; a video no longer than this is not worth resuming


def paint_video(
    source: Path,
    target: Path,
    template: TemplateLike,
    options: Options,
    inputs: Sequence[Path],
    on_whole: Callable[[Path, str | None], None] | None = None,
) -> Report:
    """`on_whole` is given the finished file and its damage, before that takes its name."""
    began, report = perf_counter(), Report()
    container = container_for(target, options)
    if STREAM in (source, target):
        options.refuse(["cluster"], "cannot work on a stream")
    if options.explain is not None and options.cluster not in (None, "local"):
        raise VidstyleError(f"{setting('explain')} would write on a worker's disk; use it without {setting('cluster')}")
    with (
        nullcontext() if target == STREAM else _open_output(target, container is None, inputs, options) as folder,
        open_clip(source, source_request(container, options)) as clip,
        open_mask_clip(options, clip, in_pieces=options.cluster is not None) as mask,
    ):
        style, shape = as_style(template, options), output_shape(clip, options)
        path = folder.stage.path if folder else STREAM
        with closing(open_writer(path, container, shape, clip.others, options)) as writer:
            encoding = Encoding(Path(target.name), container, shape, options, writer.header)
            job = Job(source, clip, mask, style, options, encoding, report)
            damage = (job.write(writer, folder) if folder else job.write_straight(writer)) or writer.damage
        if on_whole:
            on_whole(path, damage)
        if damage:
            place = f"are in {folder.stage.publish_aside()}" if folder else "were written"
            report.damage = f"{damage}; the {report.frames} frames that could be read {place}"
        elif folder:
            folder.stage.publish(options.overwrite)
    report.medium = style.medium_used(options)
    report.spend("total", perf_counter() - began)
    return report


@contextmanager
def _open_output(target: Path, numbered: bool, inputs: Sequence[Path], options: Options) -> Iterator[WorkFolder]:
    check_target(target, inputs, options.overwrite or numbered, numbered)
    with open_folder(target, numbered, inputs) as folder:
        if numbered:  # only now are the frames of a killed run gone
            check_target(target, inputs, options.overwrite, numbered)
        yield folder


@dataclass(frozen=True, slots=True)
class Job:
    source: Path
    clip: StoredClip
    mask: StoredClip | None
    style: Style
    options: Options
    encoding: Encoding
    report: Report

    def write(self, writer: Writer, folder: WorkFolder) -> str | None:
        """Complete the output, and say what was lost of the input."""
        if self.source == STREAM:  # it cannot be read again, so chunks would be of no use
            if folder.has_work:
                refuse_or_start_over(folder, "the input has changed", self.options.overwrite)
            return self.write_straight(writer)
        if self.options.cluster is not None:
            with open_cluster(self.options) as cluster:
                footers = self._chunks(folder, partial(self._paint_on, cluster))
        elif self._is_short() and not folder.has_work:
            return self.write_straight(writer)
        else:
            footers = self._chunks(folder, self._paint_here)
        _tally(footers, self.report)
        began = perf_counter()
        chunks = (read_packets(folder.chunk(index)) for index in range(len(footers)))
        writer.join(until_cancelled(chain.from_iterable(chunks), self.options), self.report.frames)
        self.report.spend("join", perf_counter() - began)
        return footers[-1].damage

    def write_straight(self, writer: Writer) -> str | None:
        self._paint(lambda painted: writer.write(painted.frame), [], Opening())
        writer.finish(self.clip.end)
        return self.clip.damage

    def _length(self) -> int:
        return chosen_length() or usual_length(self.clip.shape, self.options)

    def _is_short(self) -> bool:
        return (self.clip.expected_frames or UNBROKEN) <= SHORT * self._length()

    def _chunks(
        self, folder: WorkFolder, paint_rest: Callable[[WorkFolder, list[Footer], Opening], None]
    ) -> list[Footer]:
        identity = identify(self.source, self.style, self.options, self.encoding.header)
        make_way(folder, self.source, identity, self.options.overwrite)
        folder.claim(identity)
        footers, opening = resume(folder)
        if footers and footers[-1].last:
            return footers
        if footers and footers[-1].seekable:
            self.clip.seek(opening.begin)
        if footers and self.mask and self.mask.seekable:
            self.mask.seek(opening.begin + self.mask.begins - self.clip.begins)
        self.clip.skip(opening.begin)
        paint_rest(folder, footers, opening)
        return footers

    def _paint_here(self, folder: WorkFolder, footers: list[Footer], opening: Opening) -> None:
        chunker = Chunker(folder, footers, self.clip, self.encoding, self._length())
        self._paint(chunker.write, footers, opening)
        chunker.finish()

    def _paint(self, write: Callable[[Painted], None], footers: list[Footer], opening: Opening) -> None:
        report, mask = self.report, Mask.of(self.mask, self.clip.begins) if self.mask else None
        announce_compiling(self.options)
        with (
            Pipeline(report, min(CORES, STAGES) - 1) as pipeline,
            self._progress(footers) as advance,
            ExitStack() as stack,
        ):
            share_cores()
            stack.callback(self.clip.interrupt)
            stack.callback(share_cores, False)
            results = paint(pipeline.ahead(self.clip.frames(), "decode"), self.style, self.options, mask, pipeline)
            pipeline.behind(write, _tracked(opening.join(report.counting(results), self.encoding), advance), "encode")

    def _paint_on(self, cluster: Cluster, folder: WorkFolder, footers: list[Footer], opening: Opening) -> None:
        left = max(0, (self.clip.expected_frames or 0) - sum(footer.frames for footer in footers))
        length = chosen_length() or plan.shared_length(left, cluster.slots)
        stretches = plan.stretches(self.clip, opening, length, self.options)
        mask = MaskCutter(self.mask, self.clip.begins) if self.mask else None
        with self._progress(footers) as advance:
            for result in spread(stretches, self.clip, mask, self.style, self.encoding, cluster):
                file = ChunkWriter(folder.chunk(len(footers)))
                file.add(result.packets)
                file.finish(result.footer)
                footers.append(result.footer)
                self.report.spend_all(result.report.seconds)
                for message in result.report.notices:
                    notice(message)
                advance(result.footer.frames)

    def _progress(self, footers: list[Footer]) -> AbstractContextManager[Callable[[int], None]]:
        return tracking(self.options, self.clip.expected_frames, sum(footer.frames for footer in footers))


def _tracked(results: Iterator[Painted], advance: Callable[[int], None]) -> Iterator[Painted]:
    for index, painted in enumerate(results):
        if index % TIDY_EVERY == 0:
            release_unused()
        yield painted
        advance(1)


def _tally(footers: list[Footer], report: Report) -> None:
    """Count the whole video, whichever run or worker painted each part."""
    report.frames = sum(footer.frames for footer in footers)
    report.reused = sum(footer.reused for footer in footers) / report.frames
    report.cut_times = []
    for footer in footers:
        report.cut_times += footer.cut_times + [round(float(footer.end), 3)] * (footer.restart == footer.end)
    report.cuts = len(report.cut_times)
