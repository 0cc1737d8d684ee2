"""Painting a video from file to file: a short one straight into its output, a long one in chunks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from time import perf_counter

from tqdm import tqdm

from vidstyle.errors import VidstyleError
from vidstyle.jobs import plan
from vidstyle.jobs.chunk import ChunkWriter, Seal, read_packets
from vidstyle.jobs.cluster import Cluster, open_cluster
from vidstyle.jobs.identity import identify
from vidstyle.jobs.mask import Mask, MaskCutter, open_mask_clip
from vidstyle.jobs.memory import release_unused
from vidstyle.jobs.overlap import Relay
from vidstyle.jobs.paint import announce_compiling, paint
from vidstyle.jobs.report import Report
from vidstyle.jobs.resume import Opening, resume
from vidstyle.jobs.rolling import UNBROKEN, Chunker, Painted, chosen_length, usual_length, with_facts
from vidstyle.jobs.spread import spread
from vidstyle.jobs.template import Style, Template, as_style
from vidstyle.jobs.workfolder import WorkFolder, open_folder
from vidstyle.kernels import CORES, share_cores
from vidstyle.media.clip import Request
from vidstyle.media.encoding import Encoding
from vidstyle.media.formats import Container, container_for
from vidstyle.media.sources import open_clip
from vidstyle.media.staging import check_target
from vidstyle.media.stored import StoredClip
from vidstyle.media.writer import Writer, open_writer
from vidstyle.options import Options

TIDY_EVERY = 60  # frames
STAGES = 5  # decode, observe, update, draw and encode
SHORT = 1.5  # chunks; a video no longer than this is not worth resuming


def paint_video(source: Path, target: Path, template: Template, options: Options, inputs: Sequence[Path]) -> Report:
    began, report = perf_counter(), Report()
    container = container_for(target, options)
    numbered = container is None
    check_target(target, inputs, options.overwrite, numbered)
    if options.explain is not None and options.cluster not in (None, "local"):
        raise VidstyleError("--explain would write on a worker's disk; use it without --cluster")
    with (
        open_clip(source, _request(container, options)) as clip,
        open_mask_clip(options, in_pieces=options.cluster is not None) as mask,
        open_folder(target, numbered) as folder,
    ):
        style, stage = as_style(template, options), folder.stage
        shape = replace(clip.shape, width=clip.shape.width * (1 + options.compare))
        with closing(open_writer(stage.path, container, shape, clip.others, options)) as writer:
            encoding = Encoding(Path(target.name), container, shape, options, writer.header)
            damage = Job(source, clip, mask, style, options, encoding, folder, report).write(writer)
        if damage := damage or writer.damage:
            report.damage = f"{damage}; the {report.frames} frames that could be read are in {stage.publish_aside()}"
        else:
            stage.publish(options.overwrite)
    report.spend("total", perf_counter() - began)
    return report


@dataclass(frozen=True, slots=True)
class Job:
    source: Path
    clip: StoredClip
    mask: StoredClip | None
    style: Style
    options: Options
    encoding: Encoding
    folder: WorkFolder
    report: Report

    def write(self, writer: Writer) -> str | None:
        """Complete the output, and say what was lost of the input."""
        if self.options.cluster is not None:
            with open_cluster(self.options) as cluster:
                seals = self._chunks(lambda seals, opening: self._paint_on(cluster, seals, opening))
        elif self._is_short() and not self.folder.has_work:
            self._paint(lambda painted: writer.write(painted.frame), [], Opening())
            writer.finish(self.clip.end)
            return self.clip.damage
        else:
            seals = self._chunks(self._paint_here)
        _tally(seals, self.report)
        began = perf_counter()
        chunks = (read_packets(self.folder.chunk(index)) for index in range(len(seals)))
        writer.join(chain.from_iterable(chunks), self.report.frames)
        self.report.spend("join", perf_counter() - began)
        return seals[-1].damage

    def _length(self) -> int:
        return chosen_length() or usual_length(self.clip.shape, self.options)

    def _is_short(self) -> bool:
        return (self.clip.expected_frames or UNBROKEN) <= SHORT * self._length()

    def _chunks(self, paint_rest: Callable[[list[Seal], Opening], None]) -> list[Seal]:
        self.folder.claim(identify(self.source, self.style, self.encoding))
        seals, opening = resume(self.folder)
        if seals and seals[-1].last:
            return seals
        if seals and seals[-1].seekable:
            self.clip.seek(opening.restart)
        if seals and self.mask and self.mask.seekable:
            self.mask.seek(opening.restart + self.mask.begins - self.clip.begins)
        self.clip.skip(opening.restart)
        paint_rest(seals, opening)
        return seals

    def _paint_here(self, seals: list[Seal], opening: Opening) -> None:
        chunker = Chunker(self.folder, seals, self.clip, self.encoding, self._length())
        self._paint(chunker.write, seals, opening)
        chunker.finish()

    def _paint(self, write: Callable[[Painted], None], seals: list[Seal], opening: Opening) -> None:
        report, mask = self.report, Mask.of(self.mask, self.clip.begins) if self.mask else None
        announce_compiling(self.options)
        with Relay(report, min(CORES, STAGES) - 1) as relay, self._progress(seals) as bar, ExitStack() as stack:
            share_cores()
            stack.callback(share_cores, False)
            painted = paint(relay.ahead(self.clip.frames(), "decode"), self.style, self.options, report, mask, relay)
            relay.behind(write, _counted(with_facts(opening.join(painted, self.encoding), report), bar), "encode")

    def _paint_on(self, cluster: Cluster, seals: list[Seal], opening: Opening) -> None:
        left = max(0, (self.clip.expected_frames or 0) - sum(seal.frames for seal in seals))
        length = chosen_length() or plan.shared_length(left, cluster.slots)
        stretches = plan.stretches(self.clip, opening, length, self.style, self.options)
        mask = MaskCutter(self.mask, self.clip.begins) if self.mask else None
        with self._progress(seals) as bar:
            for result in spread(stretches, self.clip, mask, self.style, self.encoding, cluster):
                file = ChunkWriter(self.folder.chunk(len(seals)))
                file.add(result.packets)
                file.seal(result.seal)
                seals.append(result.seal)
                bar.update(result.seal.frames)
                for stage, seconds in result.seconds.items():
                    self.report.spend(stage, seconds)

    @contextmanager
    def _progress(self, seals: list[Seal]) -> Iterator[tqdm]:
        total, done = self.clip.expected_frames, sum(seal.frames for seal in seals)
        with tqdm(total=total, initial=done, unit="frame", disable=self.options.quiet, dynamic_ncols=True) as bar:
            yield bar
            bar.total = bar.n  # the header's count was an estimate


def _request(container: Container | None, options: Options) -> Request:
    start, end = options.span
    wide_gamut = container is not None and container.tags_colour
    in_pieces = options.cluster is not None
    return Request(
        start=start, end=end, size=options.size, rate=options.rate, wide_gamut=wide_gamut, in_pieces=in_pieces
    )


def _counted(frames: Iterator[Painted], bar: tqdm) -> Iterator[Painted]:
    for index, frame in enumerate(frames):
        if index == 0:
            bar.unpause()  # leave start-up out of the speed and the time left
        if index % TIDY_EVERY == 0:
            release_unused()
        bar.update()
        yield frame


def _tally(seals: list[Seal], report: Report) -> None:
    """Count the whole video, whichever run or worker painted each part."""
    report.frames = sum(seal.frames for seal in seals)
    report.reused = sum(seal.reused for seal in seals) / report.frames
    report.cut_times = []
    for seal in seals:
        report.cut_times += seal.cut_times + [round(float(seal.end), 3)] * (seal.restart == seal.end)
    report.cuts = len(report.cut_times)
