"""The Python interface. Each call takes an `Options`, keywords of the same names, or both."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from vidstyle.core.colour import Pixels
from vidstyle.errors import VidstyleError, collecting, setting
from vidstyle.jobs.batch import paint_folder
from vidstyle.jobs.explain import check_folder
from vidstyle.jobs.progress import check_cancelled
from vidstyle.jobs.report import BatchReport, Incomplete, PreviewReport, Report
from vidstyle.jobs.still import paint_given, paint_still
from vidstyle.jobs.style import Style, TemplateLike, as_style
from vidstyle.jobs.video import paint_video
from vidstyle.media.names import STREAM
from vidstyle.media.read.camera import Source
from vidstyle.media.stills import read_picture
from vidstyle.media.write.formats import is_still_job, names_video
from vidstyle.media.write.staging import check_target, nearest_folder, remove_abandoned, staged
from vidstyle.options import FileName, Options
from vidstyle.people import model
from vidstyle.preview.viewer import run_preview

__all__ = ["Incomplete", "Report", "Style", "preview", "stylize", "stylize_folder", "stylize_image", "stylize_video"]

AnyReport = TypeVar("AnyReport", bound=Report)

_DEFAULTS = Options()


def stylize_video(
    source: FileName, target: FileName, template: TemplateLike, options: Options = _DEFAULTS, **changes: Any
) -> Report:
    """Paint a file into a file, as the command line does. Either may be a video, frames, a still or `-`.

    A damaged source raises `Incomplete` after what could be read of it has been saved.
    """
    options = replace(options, **changes)
    source, target = _named(source), _named(target)
    if source != STREAM and source.is_dir() and (not names_video(target) or target.is_dir()):
        return stylize_folder(source, target, template, options)
    inputs = _checked_inputs(source, target, template, options)
    job = paint_still if is_still_job(source, target) else paint_video
    return _run(lambda: job(source, target, template, options, inputs), options)


def stylize_folder(
    source: FileName, target: FileName, template: TemplateLike, options: Options = _DEFAULTS, **changes: Any
) -> BatchReport:
    """Paint each picture and video under `source`, alone, into the same name under `target`.

    If some cannot be painted, `Incomplete` is raised after the rest have been.
    """
    options = replace(options, **changes)
    inputs = _checked_inputs(source, target, template, options)
    return _run(lambda: paint_folder(Path(source), Path(target), template, options, inputs), options)


def preview(
    template: TemplateLike,
    source: Source = None,
    target: FileName | None = None,
    options: Options = _DEFAULTS,
    **changes: Any,
) -> PreviewReport:
    """Show a camera or a file in a window, painted in the fast mode, until the user leaves or the source ends.

    `template` may also be a folder of paintings. Call this on the main thread.
    """
    options = replace(replace(options, **changes), fast=True)
    inputs = _checked_inputs(source, target, template, options)
    return _run(
        lambda: run_preview(source, None if target is None else Path(target), template, options, inputs), options
    )


def stylize_image(
    rgb: Pixels | FileName, template: TemplateLike, options: Options = _DEFAULTS, **changes: Any
) -> Pixels:
    """Paint one uint8 RGB or RGBA array, or the picture in a file. A grey array comes back as RGB."""
    if isinstance(rgb, str | PathLike):
        _checked_inputs(rgb, None, template, replace(replace(options, **changes), report=None))
        rgb = read_picture(Path(rgb))
    (painted,) = stylize([rgb], template, options, **changes)
    return painted


def stylize(
    frames: Iterable[Pixels], template: TemplateLike, options: Options = _DEFAULTS, **changes: Any
) -> Iterator[Pixels]:
    """Paint arrays as the frames of one video, yielding each before the next is read."""
    options = replace(options, **changes)
    _checked_inputs(None, None, template, replace(options, report=None))
    return paint_given(frames, as_style(template, options), options)


def _named(name: FileName) -> Path:
    """`./-` is a file, though `Path` would shorten it to the name of a stream."""
    return Path(name).absolute() if Path(name) == STREAM and str(name) != str(STREAM) else Path(name)


def _checked_inputs(source: Source, target: FileName | None, template: TemplateLike, options: Options) -> list[Path]:
    """The files that a job reads, once it is sure that its side products will not harm them."""
    check_cancelled(options)
    if options.pair is not None and not options.fast:
        raise VidstyleError(f"{setting('pair')} is used only by the fast mode; add {setting('fast')}")
    if options.keep_faces and options.strength and options.cluster in (None, "local"):
        model.check()
    read = (None if source == STREAM else source, template, options.mask, options.pair)
    inputs = [Path(name) for name in read if isinstance(name, str | PathLike)]
    if options.report is not None:
        check_target(Path(options.report), inputs if target is None else [*inputs, Path(target)], options.overwrite)
    if options.explain is not None:
        check_folder(Path(options.explain), inputs, options.overwrite)
    for name in filter(None, (target, options.report)):
        remove_abandoned(nearest_folder(Path(name)))
    return inputs


def _run(job: Callable[[], AnyReport], options: Options) -> AnyReport:
    notices: list[str] = []
    with collecting(notices):
        report = job()
    report.notices = notices
    if options.report is not None:
        with staged(Path(options.report)) as stage:
            stage.path.write_text(report.to_json())
            stage.publish(options.overwrite)
    if report.damage:
        raise Incomplete(report.damage, report)
    return report
