"""What makes two runs the same job, so that one may use the other's work."""

import hashlib
from dataclasses import fields
from os import PathLike
from pathlib import Path

import vidstyle
from vidstyle.core.colour import Pixels
from vidstyle.errors import flag
from vidstyle.jobs.mask import mask_pixels
from vidstyle.jobs.style import Style
from vidstyle.media.names import files_named
from vidstyle.media.stills import Packed
from vidstyle.media.write.encoding import Encoding
from vidstyle.options import Options

FORMAT = 1  # of the work folder
BLOCK, BLOCKS = 2**20, 64  # a larger input is known by its size, its date and this many samples
_NO_BEARING = ("jobs", "cluster", "explain", "report", "overwrite", "quiet", "on_progress", "cancel")

Identity = dict[str, str]  # its keys can end the sentence "... has changed"


def identify(source: Path, style: Style, encoding: Encoding) -> Identity:
    options, (painting, twin) = encoding.options, style.originals
    settings = {field.name: getattr(options, field.name) for field in fields(options)} | {
        "start": options.span[0],
        "end": options.span[1],
        "fps": options.rate,
        "mask": _of_mask(options),
        "pair": None if twin is None else _of_picture(twin),
    }
    return {
        "the work folder's format": str(FORMAT),
        "vidstyle's version": vidstyle.__version__,
        "the input": _of_files(source),
        "the template": _of_picture(painting),
        **{flag(name): _as_text(value) for name, value in settings.items() if name not in _NO_BEARING},
        "the encoder": hashlib.sha256(encoding.header).hexdigest(),
    }


def _as_text(value: object) -> str:
    return str(value).removesuffix(".0")


def _of_mask(options: Options) -> str | None:
    if isinstance(options.mask, str | PathLike):
        return _of_files(Path(options.mask))
    return None if options.mask is None else _of_picture(mask_pixels(options.mask))


def _of_picture(picture: Packed | Pixels) -> str:
    content = picture.data if isinstance(picture, Packed) else str(picture.shape).encode() + picture.tobytes()
    return hashlib.sha256(content).hexdigest()


def _of_files(name: Path) -> str:
    """Reading all of an hour's video would take minutes."""
    digest, files = hashlib.sha256(), files_named(name)
    small = sum(file.stat().st_size for file in files) <= BLOCK * BLOCKS
    for file in files:
        status = file.stat()
        digest.update(f"{status.st_size} {0 if small else status.st_mtime_ns};".encode())
        if small or len(files) == 1:
            with file.open("rb") as content:
                for offset in range(0, status.st_size, max(BLOCK, status.st_size // BLOCKS)):
                    content.seek(offset)
                    digest.update(content.read(BLOCK))
    return digest.hexdigest()
