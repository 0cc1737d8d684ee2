"""Painting RGB pictures: arrays, and a still from file to file."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import numpy as np

from vidstyle.core.colour import Pixels, as_pixels, from_rgb, to_rgb
from vidstyle.core.frame import Frame
from vidstyle.core.resample import resize_fine
from vidstyle.errors import VidstyleError
from vidstyle.jobs.mask import Mask, MaskPiece, open_mask, still_mask
from vidstyle.jobs.paint import announce_compiling, paint
from vidstyle.jobs.progress import tracking
from vidstyle.jobs.report import Report
from vidstyle.jobs.style import Style, TemplateLike, as_style
from vidstyle.media.limits import check_still_size
from vidstyle.media.names import Numbered
from vidstyle.media.stills import Packed, check_fits, pack, repainted
from vidstyle.media.write.formats import CONTAINERS
from vidstyle.media.write.staging import check_target, staged
from vidstyle.options import NUMBERED_FPS, VIDEO_ONLY, Options, fitted


def paint_still(source: Path, target: Path, template: TemplateLike, options: Options, inputs: Sequence[Path]) -> Report:
    began, report = perf_counter(), Report()
    options.refuse(VIDEO_ONLY, f"is for video, and {target} is one picture; for frames, write %04d.png")
    if source.suffix.lower() in CONTAINERS.keys() - {".gif"} or not (source.exists() or Numbered.parse(source) is None):
        raise VidstyleError(f"{source} is a video and {target} is one picture; for its frames, write %04d.png")
    check_target(target, inputs, options.overwrite)
    picture, style, mask = pack(source), as_style(template, options), still_mask(options)
    with staged(target) as stage:
        announce_compiling(options)
        with tracking(replace(options, quiet=True), 1) as advance:
            stage.path.write_bytes(paint_packed(picture, target, style, options, mask, report))
            advance(1)
        stage.publish(options.overwrite)
    report.medium = style.medium_used(options)
    report.spend("total", perf_counter() - began)
    return report


def paint_packed(
    picture: Packed, target: Path, style: Style, options: Options, mask: MaskPiece | None, report: Report
) -> bytes:
    """The contents of `target`. Neither file is touched."""

    def paint_page(pixels: Pixels) -> Pixels:
        width, height = fitted(pixels.shape[1], pixels.shape[0], options.size)
        check_fits(target, width * (1 + options.compare), height)
        (painted,) = paint_arrays([pixels], style, options, mask.open() if mask else None, report)
        return painted

    return repainted(picture, target, paint_page)


def paint_arrays(
    arrays: Iterable[Pixels], style: Style, options: Options, mask: Mask | None, report: Report
) -> Iterator[Pixels]:
    """Paint RGB arrays as consecutive frames. Pixels that the paint leaves alone come back exactly."""
    waiting: deque[tuple[Pixels, Frame]] = deque()

    def frames() -> Iterator[Frame]:
        for index, array in enumerate(arrays):
            pixels = as_pixels(array)
            width, height = fitted(pixels.shape[1], pixels.shape[0], options.size)
            check_still_size("the picture", width, height)
            pixels = resize_fine(pixels, (height, width))
            frame = from_rgb(pixels, index / (options.rate or NUMBERED_FPS))
            waiting.append((pixels, frame))
            yield frame

    for painted in report.counting(paint(frames(), style, options, mask)):
        yield _with_untouched_pixels(painted.frame, *waiting.popleft())


def paint_given(arrays: Iterable[Pixels], style: Style, options: Options) -> Iterator[Pixels]:
    """For a caller's own arrays, of which there may be any number."""
    total = len(arrays) if isinstance(arrays, Sized) else None
    with open_mask(options) as mask, tracking(replace(options, quiet=True), total) as advance:
        for painted in paint_arrays(arrays, style, options, mask, Report()):
            advance(1)
            yield painted


def _with_untouched_pixels(painted: Frame, pixels: Pixels, source: Frame) -> Pixels:
    """8-bit YCbCr cannot hold every RGB colour, so take the original wherever the planes did not change."""
    result, width = to_rgb(painted), pixels.shape[1]
    for left in range(0, result.shape[1], width):  # twice under --compare
        half = np.s_[:, left : left + width]
        same = (painted.y[half] == source.y) & (painted.cb[half] == source.cb) & (painted.cr[half] == source.cr)
        np.copyto(result[half], pixels, where=same[..., None])
    return result
