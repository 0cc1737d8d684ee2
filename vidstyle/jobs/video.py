"""Painting a video from file to file."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from tqdm import tqdm

from vidstyle.frame import Frame
from vidstyle.jobs.mask import open_mask
from vidstyle.jobs.overlap import worker
from vidstyle.jobs.paint import announce_compiling, paint
from vidstyle.jobs.report import Report
from vidstyle.jobs.template import Template, as_style
from vidstyle.media.clip import Request
from vidstyle.media.formats import Container, container_for
from vidstyle.media.sources import open_clip
from vidstyle.media.staging import check_target, staged
from vidstyle.media.writer import open_writer
from vidstyle.options import Options


def paint_video(source: Path, target: Path, template: Template, options: Options, inputs: Sequence[Path]) -> Report:
    began, report = perf_counter(), Report()
    container = container_for(target, options)
    numbered = container is None
    check_target(target, inputs, options.overwrite, numbered)
    with (
        open_clip(source, _request(container, options)) as clip,
        open_mask(options, clip.begins) as mask,
        staged(target, numbered) as stage,
    ):
        style = as_style(template, options)
        shape = replace(clip.shape, width=clip.shape.width * (1 + options.compare))
        with closing(open_writer(stage.path, container, shape, clip.others, options)) as writer:
            announce_compiling(options)
            with worker("decode", report) as decoder, worker("encode", report) as encoder:
                painted = paint(decoder.ahead(clip.frames()), style, options, report, mask)
                with tqdm(total=clip.expected_frames, unit="frame", disable=options.quiet, dynamic_ncols=True) as bar:
                    encoder.behind(writer.write, _counted(painted, bar))
            writer.finish(clip.end)
        if damage := clip.damage or writer.damage:
            report.damage = f"{damage}; the {report.frames} frames that could be read are in {stage.publish_aside()}"
        else:
            stage.publish(options.overwrite)
    report.spend("total", perf_counter() - began)
    return report


def _request(container: Container | None, options: Options) -> Request:
    start, end = options.span
    wide_gamut = container is not None and container.tags_colour
    return Request(start=start, end=end, size=options.size, rate=options.rate, wide_gamut=wide_gamut)


def _counted(frames: Iterator[Frame], bar: tqdm) -> Iterator[Frame]:
    count = 0
    for count, frame in enumerate(frames, 1):
        if count == 1:
            bar.unpause()  # leave start-up out of the speed and the time left
        bar.update()
        yield frame
    bar.total = count  # the header's count was an estimate
