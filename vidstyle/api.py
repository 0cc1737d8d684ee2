"""The Python interface. Each call takes an `Options`, keywords of the same names, or both."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from vidstyle.errors import VidstyleError
from vidstyle.jobs.report import Report
from vidstyle.jobs.still import paint_arrays, paint_still
from vidstyle.jobs.template import Style, Template, as_style
from vidstyle.jobs.video import paint_video
from vidstyle.media.colour import Pixels
from vidstyle.media.names import Numbered, is_picture
from vidstyle.media.staging import check_target, staged
from vidstyle.options import FileName, Options

__all__ = ["Report", "Style", "stylize", "stylize_image", "stylize_video"]

_DEFAULTS = Options()


def stylize_video(
    source: FileName, target: FileName, template: Template, options: Options = _DEFAULTS, **changes: Any
) -> Report:
    """Paint a file into a file, as the command line does. Either may be a video, numbered frames or a still.

    A damaged source raises `VidstyleError` after what could be read of it has been saved.
    """
    options = replace(options, **changes)
    source, target = Path(source), Path(target)
    read = (source, template, options.mask, options.pair)
    inputs = [Path(name) for name in read if isinstance(name, str | PathLike)]
    if options.report is not None:
        check_target(Path(options.report), [*inputs, target], options.overwrite)
    if options.explain is not None and Path(options.explain).is_file():
        raise VidstyleError(f"--explain needs a folder, and {options.explain} is a file")

    still = is_picture(target) and (Numbered.parse(target) is None or (is_picture(source) and source.is_file()))
    report = (paint_still if still else paint_video)(source, target, template, options, inputs)
    if options.report is not None:
        with staged(Path(options.report)) as stage:
            stage.path.write_text(report.to_json())
            stage.publish(options.overwrite)
    if report.damage:
        raise VidstyleError(report.damage)
    return report


def stylize_image(rgb: Pixels, template: Template, options: Options = _DEFAULTS, **changes: Any) -> Pixels:
    """Paint one uint8 RGB or RGBA array. A grey array comes back as RGB."""
    (painted,) = stylize([rgb], template, options, **changes)
    return painted


def stylize(
    frames: Iterable[Pixels], template: Template, options: Options = _DEFAULTS, **changes: Any
) -> Iterator[Pixels]:
    """Paint arrays as the frames of one video, yielding each before the next is read."""
    options = replace(options, **changes)
    return paint_arrays(frames, as_style(template, options), options, Report())
