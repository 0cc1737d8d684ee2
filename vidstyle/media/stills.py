"""Pictures in files, by Pillow: upright 8-bit sRGB in memory, whatever they are on disk."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError
from pillow_heif.as_plugin import HeifImageFile

from vidstyle.core.colour import Pixels
from vidstyle.errors import VidstyleError
from vidstyle.media.limits import STILL_LIMIT, check_still_size
from vidstyle.media.names import PICTURE_FORMATS, check_readable

_SAVE_OPTIONS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 1},  # brushwork hardly compresses, so more effort only costs time
    "JPEG": {"quality": 95, "subsampling": 0},
    "WEBP": {"quality": 95, "method": 2},
    "AVIF": {"quality": 90, "speed": 9},
    "HEIF": {"quality": 80, "enc_params": {"preset": "ultrafast"}},
}
_OPAQUE = ("JPEG", "BMP", "PPM")
_MAX_SIDE = {"JPEG": 65500, "WEBP": 16383}
_TAKEN = ExifTags.Base.DateTimeOriginal


@dataclass(frozen=True, slots=True)
class Packed:
    """A picture's file in memory, which can be read where the disk cannot."""

    path: Path
    data: bytes = field(repr=False)
    area: int  # in pixels

    def __str__(self) -> str:
        return str(self.path)


def pack(path: Path) -> Packed:
    with _opened(path) as image:
        return Packed(path, path.read_bytes(), image.width * image.height)


def read_picture(path: Path | Packed) -> Pixels:
    """RGB, or RGBA if the file has transparency. Of an animation, the first frame."""
    with _opened(path) as image:
        if _is_animation(image):
            logging.getLogger("vidstyle").warning(f"{path} is animated; only its first frame is used")
        ImageOps.exif_transpose(image, in_place=True)
        profile = image.info.get("icc_profile")
        image = _eight_bit(image)
        rgb = np.asarray(_srgb(image, profile))
        if not image.has_transparency_data:
            return rgb
        return np.dstack([rgb, np.asarray(image.convert("RGBA").getchannel("A"))])


def is_animated(path: Path) -> bool:
    with _opened(path) as image:
        return _is_animation(image)


def date_taken(path: Path | Packed) -> str | None:
    with _opened(path) as image:
        if image.format == "PNG" and "exif" not in image.info:  # it would be decoded in full to look further
            return None
        return image.getexif().get_ifd(ExifTags.IFD.Exif).get(_TAKEN)


def check_fits(path: Path, width: int, height: int) -> None:
    longest = _MAX_SIDE.get(PICTURE_FORMATS[path.suffix.lower()])
    if longest and max(width, height) > longest:
        raise VidstyleError(f"a {path.suffix} file cannot be {width}x{height}; write a .png")


def write_picture(path: Path, pixels: Pixels, taken: str | None = None) -> None:
    path.write_bytes(encode_picture(path, pixels, taken))


def encode_picture(path: Path, pixels: Pixels, taken: str | None = None) -> bytes:
    """The contents of a file of this name."""
    kind = PICTURE_FORMATS[path.suffix.lower()]
    settings = dict(_SAVE_OPTIONS.get(kind, {}))
    if taken:
        exif = Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif)[_TAKEN] = taken
        settings["exif"] = exif.tobytes()
    file = io.BytesIO()
    image = Image.fromarray(on_white(pixels) if kind in _OPAQUE else pixels)
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(file, **settings)
    else:
        image.save(file, kind, **settings)
    return file.getvalue()


def on_white(pixels: Pixels) -> Pixels:
    if pixels.shape[2] == 3:
        return pixels
    image = Image.fromarray(pixels)
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return np.asarray(paper)


@contextmanager
def _opened(path: Path | Packed) -> Iterator[Image.Image]:
    if isinstance(path, Path):
        check_readable(path)
    file = io.BytesIO(path.data) if isinstance(path, Packed) else path
    try:
        with _identified(file) as image:
            check_still_size(path, *image.size)
            if image.format == "EPS":  # a program, which Pillow would hand to Ghostscript
                raise UnidentifiedImageError
            yield image
    except Image.DecompressionBombError:
        raise VidstyleError(f"{path} is too large: {STILL_LIMIT}") from None
    except UnidentifiedImageError:
        raise VidstyleError(f"{path} is not a picture that can be read") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise VidstyleError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def _identified(file: Path | io.BytesIO) -> Image.Image:
    """pillow-heif's plugin is used without registering it, which would change Pillow for the whole process."""
    if pillow_heif.get_file_mimetype(file).startswith(("image/heic", "image/heif")):
        return HeifImageFile(file)
    return Image.open(file)


def _is_animation(image: Image.Image) -> bool:
    return image.format in ("GIF", "PNG", "WEBP", "AVIF") and getattr(image, "is_animated", False)


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow narrows deep colour itself, but would clip deep grey."""
    if image.mode[0] not in "IF":
        return image
    levels = np.asarray(image, np.float32) * (255 if image.mode == "F" else 1 / 257)
    return Image.fromarray(np.nan_to_num(levels).clip(0, 255).round().astype(np.uint8))


def _srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    mode = {"CMYK": "CMYK", "L": "L", "LA": "L"}.get(image.mode, "RGB")
    if image.mode == "P":  # Pillow warns when a palette's transparency is dropped in one step
        image = image.convert("RGBA")
    if image.mode != mode:
        image = image.convert(mode)
    if profile:
        try:
            described = ImageCms.getOpenProfile(io.BytesIO(profile))
            if not ImageCms.getProfileDescription(described).startswith("sRGB"):
                image = ImageCms.profileToProfile(image, described, ImageCms.createProfile("sRGB"), outputMode="RGB")  # type: ignore[assignment]
        except ImageCms.PyCMSError:
            logging.getLogger("vidstyle").warning("a picture's colour profile is unusable and was ignored")
    return image if image.mode == "RGB" else image.convert("RGB")
