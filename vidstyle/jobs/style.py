"""From whatever names a painting to a style."""

import pickle
from dataclasses import replace
from functools import lru_cache
from os import PathLike
from pathlib import Path
from threading import Lock

import numpy as np

from vidstyle.core.colour import Pixels, as_pixels, from_rgb
from vidstyle.core.frame import Frame
from vidstyle.engine.step import step
from vidstyle.errors import VidstyleError
from vidstyle.media.stills import Packed, on_white, pack, read_picture
from vidstyle.options import SPELLINGS, TEMPLATES, FileName, Options
from vidstyle.style.model import StyleModel

Picture = FileName | Pixels | Packed

_unpickling = Lock()


class Style(StyleModel):
    """A painting, analysed once for any number of calls: a file, a built-in name or an RGB array.

    `pair` is the painting's unpainted twin, for the fast mode.
    """

    def __init__(self, template: Picture, pair: Picture | None = None) -> None:
        if isinstance(template, str | PathLike):
            template = _find(Path(template))
        painting, twin = _held(template), None if pair is None else _held(pair)
        self.originals = painting, twin  # all that another machine needs to make the same style
        super().__init__(_load(painting), None if twin is None else _load(twin))

    def pickled(self) -> bytes:
        """The pictures without their analysis, for a worker."""
        return pickle.dumps(self.originals)


TemplateLike = Style | FileName | Pixels


def as_style(template: TemplateLike, options: Options) -> Style:
    if not isinstance(template, Style):
        return Style(template, options.pair)
    if options.pair is not None:
        raise VidstyleError("a Style is already analysed: give the pair when making it, Style(template, pair)")
    return template


def unpickled(pictures: bytes) -> Style:
    """A worker keeps its latest style, so that it analyses a job's template once."""
    with _unpickling:
        return _latest(pictures)


@lru_cache(maxsize=1)
def _latest(pictures: bytes) -> Style:
    return Style(*pickle.loads(pictures))


def warm_up(style: Style, options: Options) -> None:
    """Paint a thumbnail, so that the template is analysed and the kernels are loaded before the first real picture."""
    noise = np.random.default_rng(0).integers(0, 256, (96, 128, 3), np.uint8)
    step(None, from_rgb(noise), style, replace(options, keep_faces=0, explain=None))


def _find(template: Path) -> Path:
    if template.is_file():
        return template
    if (name := SPELLINGS.get(str(template), str(template))) in TEMPLATES:
        return Path(__file__).parents[1] / "templates" / f"{name}.jpg"
    raise VidstyleError(f"the template {template} is neither a file nor one of {', '.join(TEMPLATES)}")


def _held(picture: Picture) -> Packed | Pixels:
    if isinstance(picture, str | PathLike):
        return pack(Path(picture))
    return picture if isinstance(picture, Packed) else as_pixels(picture).copy()


def _load(picture: Packed | Pixels) -> Frame:
    return from_rgb(on_white(read_picture(picture) if isinstance(picture, Packed) else picture))
