"""What makes two runs the same job, so that one may use the other's work."""

import hashlib
from dataclasses import fields
from os import PathLike
from pathlib import Path

import vidstyle
from vidstyle.core.colour import Pixels
from vidstyle.errors import flag, setting
from vidstyle.jobs.mask import mask_pixels
from vidstyle.jobs.style import Style
from vidstyle.media.names import files_named
from vidstyle.media.stills import Packed
from vidstyle.options import Options

FORMAT = 1  # of the work folder
BLOCK, BLOCKS = 2**20, 64  # a larger input is known by its size, its date and this many samples
_NO_BEARING = ("jobs", "cluster", "explain", "report", "overwrite", "quiet", "on_progress", "cancel")

Identity = dict[str, str]  # its keys can end the sentence "... has changed"
FORMAT_KEY, VERSION, INPUT, ENCODER = "the work folder's format", "vidstyle's version", "the input", "the encoder"


def identify(source: Path, style: Style, options: Options, header: bytes) -> Identity:
    return {
        FORMAT_KEY: str(FORMAT),
        VERSION: vidstyle.__version__,
        INPUT: _of_files(source),
        **identify_settings(style, options),
        ENCODER: digest(header),
    }


def identify_settings(style: Style, options: Options) -> Identity:
    painting, twin = style.originals
    settings = {field.name: getattr(options, field.name) for field in fields(options)} | {
        "start": options.span[0],
        "end": options.span[1],
        "fps": options.rate,
        "mask": _of_mask(options),
        "pair": None if twin is None else _of_picture(twin),
    }
    named = {flag(name): _as_text(value) for name, value in settings.items() if name not in _NO_BEARING}
    return {"the template": _of_picture(painting), **named}


def changes(old: Identity, new: Identity) -> str:
    """What differs among all that both record, as a clause; empty if nothing does."""
    changed = [key for key in new if old.get(key, new[key]) != new[key]]
    if ENCODER in changed[1:]:  # that follows from the others
        changed.remove(ENCODER)
    names = [_named(key, old[key]) for key in changed]
    return f"{' and '.join(names)} {'have' if names[1:] else 'has'} changed" if names else ""


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _named(key: str, was: str) -> str:
    if not key.startswith("--"):
        return key
    name = setting(key.removeprefix("--").replace("-", "_"))
    return name if len(was) == len(digest(b"")) else f"{name} (it was {'not given' if was == 'None' else was})"


def _as_text(value: object) -> str:
    return str(value).removesuffix(".0")


def _of_mask(options: Options) -> str | None:
    if isinstance(options.mask, str | PathLike):
        return _of_files(Path(options.mask))
    return None if options.mask is None else _of_picture(mask_pixels(options.mask))


def _of_picture(picture: Packed | Pixels) -> str:
    content = picture.data if isinstance(picture, Packed) else str(picture.shape).encode() + picture.tobytes()
    return digest(content)


def _of_files(name: Path) -> str:
    """Reading all of an hour's video would take minutes."""
    hashed, files = hashlib.sha256(), files_named(name)
    small = sum(file.stat().st_size for file in files) <= BLOCK * BLOCKS
    for file in files:
        status = file.stat()
        hashed.update(f"{status.st_size} {0 if small else status.st_mtime_ns};".encode())
        if small or len(files) == 1:
            with file.open("rb") as content:
                for offset in range(0, status.st_size, max(BLOCK, status.st_size // BLOCKS)):
                    content.seek(offset)
                    hashed.update(content.read(BLOCK))
    return hashed.hexdigest()
