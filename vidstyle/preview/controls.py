"""The settings that the preview's keys change, and the command that renders them in full."""

import shlex
import subprocess
import sys
from concurrent.futures import Executor, Future
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from vidstyle.errors import VidstyleError, flag, notice
from vidstyle.jobs.folder import is_visible_picture
from vidstyle.jobs.style import Style, TemplateLike, as_style, warm_up
from vidstyle.media.names import is_picture
from vidstyle.options import SPELLINGS, TEMPLATES, Options

STROKE_SIZES = (0.1, 0.25, 0.35, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 6, 10)
PALETTES = (0, 0.25, 0.5, 0.75, 1)
_OF_THE_LOOK = ("strength", "stroke_size", "palette", "medium", "preset", "keep_faces", "seed", "mask", "size")
_OF_A_FILE = ("start", "end", "fps")


class Controls:
    """A template is analysed in the background, while the picture goes on in the last one."""

    def __init__(self, template: TemplateLike, options: Options, background: Executor) -> None:
        self.options = options
        self.style: Style | None = None
        self.templates = _choices(template, options)
        self._background = background
        self._current = self._coming = self._failures = 0
        self._loading: Future[Style] | None = background.submit(self._learn, self.templates[0])

    def next_template(self) -> None:
        if self._loading is not None:
            self._loading.cancel()
        self._coming = (self._coming + 1) % len(self.templates)
        self._loading = self._background.submit(self._learn, self.templates[self._coming])

    def change_strokes(self, larger: bool) -> None:
        now = self.options.stroke_size
        beyond = [size for size in STROKE_SIZES if (size > now if larger else size < now)]
        self.options = replace(self.options, stroke_size=(min if larger else max)(beyond, default=now))

    def next_palette(self) -> None:
        now = self.options.palette
        palette: Any = next((amount for amount in PALETTES if now == "auto" or amount > now), "auto")
        self.options = replace(self.options, palette=palette)

    def update(self) -> None:
        """Take up a template that has been analysed. One that cannot be used is passed over, unless all are."""
        if self._loading is None or not self._loading.done():
            return
        loaded, self._loading = self._loading, None
        try:
            self.style, self._current, self._failures = loaded.result(), self._coming, 0
        except VidstyleError as error:
            self._failures += 1
            if self._failures >= len(self.templates):
                raise
            notice(f"passing over {self._name(self._coming)}: {error}")
            self.next_template()

    def describe(self) -> str:
        name = Path(self._name(self._coming)).name + (" (learning)" if self._loading else "")
        return f"{name}     strokes {self.options.stroke_size:g}     palette {self.options.palette}"

    def command(self, source: Path | None) -> str:
        """With no `source`, as for a camera, the command has a stand-in for it, as it has for an array."""
        output = "painted.png" if source is not None and is_picture(source) and source.is_file() else "painted.mp4"
        words = ["vidstyle", _operand(source or "in.mp4"), output, "--template", _operand(self._name(self._current))]
        usual = Options()
        for name in _OF_THE_LOOK + (_OF_A_FILE if source is not None and output == "painted.mp4" else ()):
            value = getattr(self.options, name)
            if isinstance(value, np.ndarray):
                value = name.upper()
            if value != getattr(usual, name):
                words += [flag(name), _operand("x".join(map(str, value)) if isinstance(value, tuple) else value)]
        words += ["--compare"] * self.options.compare
        return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)

    def _name(self, index: int) -> str:
        template = self.templates[index]
        return str(template) if isinstance(template, str | PathLike) else "TEMPLATE"

    def _learn(self, template: TemplateLike) -> Style:
        style = as_style(template, self.options)
        warm_up(style, self.options)
        return style


def _choices(template: TemplateLike, options: Options) -> list[TemplateLike]:
    """A folder's paintings, the built-in ones starting from the one named, or just the one given."""
    if not isinstance(template, str | PathLike):
        return [template]
    path = Path(template)
    name = SPELLINGS.get(str(path), str(path))
    if path.is_dir():
        if paintings := sorted(filter(is_visible_picture, path.iterdir())):
            options.refuse(["pair"], "is the twin of one painting, not of a folder")
            return list(paintings)
        if name not in TEMPLATES:
            raise VidstyleError(f"there are no paintings in {path}")
    if name in TEMPLATES and not path.is_file() and options.pair is None:
        first = TEMPLATES.index(name)
        return [*TEMPLATES[first:], *TEMPLATES[:first]]
    return [template]


def _operand(value: object) -> str:
    """A file's name must not pass for an option."""
    return f"./{value}" if str(value).startswith("-") else str(value)
