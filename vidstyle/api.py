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
from vidstyle.media.names import Numbered, is_picture
from vidstyle.media.read.camera import Source
from vidstyle.media.stills import read_picture
from vidstyle.media.write.staging import check_target, staged
from vidstyle.options import FileName, Options
from vidstyle.people import model
from vidstyle.preview.viewer import run_preview

__all__ = ["Incomplete", "Report", "Style", "preview", "stylize", "stylize_folder", "stylize_image", "stylize_video"]

AnyReport = TypeVar("AnyReport", bound=Report)

_DEFAULTS = Options()


def stylize_video(
    source: FileName, target: FileName, template: TemplateLike, options: Options = _DEFAULTS, **changes: Any
) -> Report:
    """Paint a file into a file, as the command line does. Either may be a video, numbered frames or a still.

    A damaged source raises `Incomplete` after what could be read of it has been saved.
    """
    options = replace(options, **changes)
    source, target = Path(source), Path(target)
    if source.is_dir():
        return stylize_folder(source, target, template, options)
    inputs = _checked_inputs(source, target, template, options)
    still = is_picture(target) and (Numbered.parse(target) is None or (is_picture(source) and source.is_file()))
    return _run(lambda: (paint_still if still else paint_video)(source, target, template, options, inputs), options)


def stylize_folder(
    source: FileName, target: FileName, template: TemplateLike, options: Options = _DEFAULTS, **changes: Any
) -> BatchReport:
    """Paint each picture under `source`, alone, into the same name under `target`.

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
    (painted,) = stylize(
        [read_picture(Path(rgb)) if isinstance(rgb, str | PathLike) else rgb], template, options, **changes
    )
    return painted


def stylize(
    frames: Iterable[Pixels], template: TemplateLike, options: Options = _DEFAULTS, **changes: Any
) -> Iterator[Pixels]:
    """Paint arrays as the frames of one video, yielding each before the next is read."""
    options = replace(options, **changes)
    _check_settings(options)
    return paint_given(frames, as_style(template, options), options)


def _check_settings(options: Options) -> None:
    check_cancelled(options)
    if options.pair is not None and not options.fast:
        raise VidstyleError(f"{setting('pair')} is used only by the fast mode; add {setting('fast')}")
    if options.keep_faces and options.strength and options.cluster in (None, "local"):
        model.check()


def _checked_inputs(source: Source, target: FileName | None, template: TemplateLike, options: Options) -> list[Path]:
    """The files that a job reads, once it is sure that its side products will not harm them."""
    _check_settings(options)
    read = (source, template, options.mask, options.pair)
    inputs = [Path(name) for name in read if isinstance(name, str | PathLike)]
    if options.report is not None:
        check_target(Path(options.report), inputs if target is None else [*inputs, Path(target)], options.overwrite)
    if options.explain is not None:
        check_folder(Path(options.explain), inputs, options.overwrite)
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
