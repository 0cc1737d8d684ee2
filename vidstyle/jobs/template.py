"""From whatever names a painting to a style."""

from os import PathLike
from pathlib import Path

from vidstyle.errors import VidstyleError
from vidstyle.frame import Frame
from vidstyle.media.colour import Pixels, as_pixels, from_rgb
from vidstyle.media.stills import on_white, read_picture
from vidstyle.options import TEMPLATES, FileName, Options
from vidstyle.transfer import style


class Style(style.Style):
    """A painting, analysed once for any number of calls: a file, a built-in name or an RGB array.

    `pair` is the painting's unpainted twin, for the fast mode.
    """

    def __init__(self, template: FileName | Pixels, pair: FileName | Pixels | None = None) -> None:
        if isinstance(template, str | PathLike):
            template = _find(Path(template))
        super().__init__(_load(template), None if pair is None else _load(pair))


Template = Style | FileName | Pixels


def as_style(template: Template, options: Options) -> Style:
    if not isinstance(template, Style):
        return Style(template, options.pair)
    if options.pair is not None:
        raise VidstyleError("a Style is already analysed: give the pair when making it, Style(template, pair)")
    return template


def _find(template: Path) -> Path:
    if template.is_file():
        return template
    if str(template) in TEMPLATES:
        return Path(__file__).parents[1] / "templates" / f"{template}.jpg"
    raise VidstyleError(f"the template {template} is neither a file nor one of {', '.join(TEMPLATES)}")


def _load(picture: FileName | Pixels) -> Frame:
    pixels = read_picture(Path(picture)) if isinstance(picture, str | PathLike) else as_pixels(picture)
    return from_rgb(on_white(pixels))
