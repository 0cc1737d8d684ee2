"""Pictures in files: upright 8-bit sRGB in memory, whatever they are on disk."""

import io
import struct
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from pillow_heif.as_plugin import HeifImageFile

from vidstyle.core.colour import Pixels
from vidstyle.core.frame import Floats
from vidstyle.errors import VidstyleError, notice
from vidstyle.media.film import decode_film, encode_dpx, encode_exr, film_codec
from vidstyle.media.limits import STILL_LIMIT, check_still_size
from vidstyle.media.names import PICTURE_FORMATS, check_readable
from vidstyle.media.still_colour import CodePoints, code_points, to_srgb

SAVE_OPTIONS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 1},  # brushwork hardly compresses, so more effort only costs time
    "JPEG": {"quality": 95, "subsampling": 0},
    "WEBP": {"quality": 95, "method": 2},
    "AVIF": {"quality": 90, "speed": 9},
    "HEIF": {"quality": 80, "enc_params": {"preset": "ultrafast"}},
}
_OPAQUE = ("JPEG", "BMP", "PPM")
_ANIMATED, _PAGED = ("GIF", "PNG", "WEBP", "AVIF"), ("TIFF", "HEIF")
_FILM_ENCODERS = {"EXR": encode_exr, "DPX": encode_dpx}
_MAX_SIDE = {"JPEG": 65500, "WEBP": 16383}
_TAKEN = ExifTags.Base.DateTimeOriginal
_HEAD = 2**16  # bytes, within which a file describes its colours
_PNG_DEPTH = 24  # where a PNG states its bits per sample
_UNREADABLE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,
    TypeError,
    LookupError,
    struct.error,
    av.FFmpegError,
)


@dataclass(frozen=True, slots=True)
class Packed:
    """A picture's file in memory, which can be read where the disk cannot."""

    path: Path
    data: bytes = field(repr=False)
    area: int  # in pixels

    def __str__(self) -> str:
        return str(self.path)


@dataclass(frozen=True, slots=True)
class Contents:
    """How many pictures a file holds, and how they are shown."""

    format: str | None
    count: int
    plays: int  # 0 is for ever

    @property
    def animated(self) -> bool:
        return self.count > 1 and self.format in _ANIMATED


@dataclass(frozen=True, slots=True)
class Page:
    """One picture of a file that holds several."""

    pixels: Pixels
    duration: Fraction  # seconds; 0 if it has none


def pack(path: Path) -> Packed:
    with _opened(path) as image:
        return Packed(path, path.read_bytes(), image.width * image.height)


def read_picture(path: Path | Packed) -> Pixels:
    """RGB, or RGBA if the file has transparency. Of an animation or several pages, the first."""
    with _opened(path) as image:
        if image.format in _ANIMATED and getattr(image, "is_animated", False):
            notice(f"{path} is animated; only its first frame is used")
        elif image.format in _PAGED and len(_page_numbers(image)) > 1:
            notice(f"{path} has several pages; only the first is used")
        return _pixels(image, code_points(image, _bytes(path, _HEAD)), _deep_reader(image, path))


def read_pages(path: Path | Packed, first: int = 0) -> Generator[Page]:
    with _opened(path) as image:
        head = _bytes(path, _HEAD)
        for number in _page_numbers(image)[first:]:
            image.seek(number)
            check_still_size(path, *image.size)
            pixels = _pixels(image.copy(), code_points(image, head), _deep_reader(image, path))
            yield Page(pixels, Fraction(round(image.info.get("duration", 0)), 1000))


def contents(path: Path | Packed) -> Contents:
    with _opened(path) as image:
        return Contents(image.format, len(_page_numbers(image)), _plays(image))


def plays_of(path: Path) -> int:
    """As `contents` gives it, without reading past the header."""
    with _opened(path) as image:
        return _plays(image)


def verifies(path: Path) -> bool:
    """Whether the checksums of a PNG hold."""
    try:
        with _opened(path) as image:
            image.verify()
    except VidstyleError:
        return False
    return True


def date_taken(path: Path | Packed) -> str | None:
    if film_codec(_bytes(path, _HEAD)):
        return None
    with _opened(path) as image:
        if image.format == "PNG" and "exif" not in image.info:  # it would be decoded in full to look further
            return None
        return image.getexif().get_ifd(ExifTags.IFD.Exif).get(_TAKEN)


def repainted(picture: Packed, target: Path, paint: Callable[[Pixels], Pixels]) -> bytes:
    """The contents of `target`: each page of `picture` painted alone, or the first if that is all it can hold."""
    if _format(target) in _PAGED and contents(picture).count > 1:
        return _encode_pages(_format(target), [paint(page.pixels) for page in read_pages(picture)], date_taken(picture))
    return encode_picture(target, paint(read_picture(picture)), date_taken(picture))


def check_fits(path: Path, width: int, height: int) -> None:
    longest = _MAX_SIDE.get(_format(path))
    if longest and max(width, height) > longest:
        raise VidstyleError(f"a {path.suffix} file cannot be {width}x{height}; write a .png")


def write_picture(path: Path, pixels: Pixels, taken: str | None = None) -> None:
    path.write_bytes(encode_picture(path, pixels, taken))


def encode_picture(path: Path, pixels: Pixels, taken: str | None = None) -> bytes:
    """The contents of a file of this name."""
    kind = _format(path)
    return _FILM_ENCODERS[kind](pixels) if kind in _FILM_ENCODERS else _encode_pages(kind, [pixels], taken)


def on_white(pixels: Pixels) -> Pixels:
    if pixels.shape[2] == 3:
        return pixels
    image = Image.fromarray(pixels)
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return np.asarray(paper)


def _format(path: Path) -> str:
    return PICTURE_FORMATS[path.suffix.lower()]


def _encode_pages(kind: str, pages: list[Pixels], taken: str | None) -> bytes:
    settings, file = dict(SAVE_OPTIONS.get(kind, {})), io.BytesIO()
    if taken:
        exif = Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif)[_TAKEN] = taken
        settings["exif"] = exif.tobytes()
    first, *rest = (Image.fromarray(on_white(pixels) if kind in _OPAQUE else pixels) for pixels in pages)
    if kind == "HEIF":
        heif = pillow_heif.from_pillow(first)
        for image in rest:
            heif.add_from_pillow(image)
        heif.save(file, primary_index=0, **settings)
    else:
        first.save(file, kind, save_all=bool(rest), append_images=rest, **settings)
    return file.getvalue()


def _bytes(path: Path | Packed, limit: int | None = None) -> bytes:
    if isinstance(path, Packed):
        return path.data[:limit]
    with path.open("rb") as file:
        return file.read(limit)


@contextmanager
def _opened(path: Path | Packed) -> Iterator[Image.Image]:
    if isinstance(path, Path):
        check_readable(path)
    try:
        with _identified(path) as image:
            check_still_size(path, *image.size)
            if image.format == "EPS":  # a program, which Pillow would hand to Ghostscript
                raise UnidentifiedImageError
            yield image
    except Image.DecompressionBombError:
        raise VidstyleError(f"{path} is too large: {STILL_LIMIT}") from None
    except UnidentifiedImageError:
        raise VidstyleError(f"{path} is not a picture that can be read") from None
    except _UNREADABLE as error:
        raise VidstyleError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def _identified(path: Path | Packed) -> Image.Image:
    head, file = _bytes(path, _HEAD), io.BytesIO(path.data) if isinstance(path, Packed) else path
    if film_codec(head):
        return Image.fromarray(decode_film(_bytes(path)))
    # The plugin is not registered, since that would change Pillow for the whole process.
    if pillow_heif.get_file_mimetype(head).startswith(("image/heic", "image/heif")):
        return HeifImageFile(file)
    return Image.open(file)


def _page_numbers(image: Image.Image) -> list[int]:
    """Without a JPEG's gain map, a TIFF's thumbnails and masks, or the poster of an APNG."""
    count = getattr(image, "n_frames", 1) if image.format in _ANIMATED + _PAGED else 1
    if image.format != "TIFF" or count == 1:
        return list(range(count > 1 and image.info.get("default_image", False), count))
    numbers = []
    for number in reversed(range(count)):  # ending at the first, as it was found
        image.seek(number)
        if number == 0 or not image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 0b101:
            numbers.append(number)
    return numbers[::-1]


def _plays(image: Image.Image) -> int:
    loop = image.info.get("loop")
    if image.format == "GIF":  # it counts repeats, and the others count plays
        return 1 if loop is None else loop and loop + 1
    return loop or 0


def _pixels(image: Image.Image, points: CodePoints, deep: Callable[[], Floats | None]) -> Pixels:
    ImageOps.exif_transpose(image, in_place=True)
    rgb = to_srgb(image, points, deep)
    if not image.has_transparency_data or image.mode[0] in "IF":
        return rgb
    return np.dstack([rgb, np.asarray(image.convert("RGBA").getchannel("A"))])


def _deep_reader(image: Image.Image, path: Path | Packed) -> Callable[[], Floats | None]:
    """Pillow reads only the high byte of 16-bit colour, so OpenCV reads it again when the rest matters."""
    png = image.format == "PNG" and _bytes(path, _HEAD)[_PNG_DEPTH] == 16
    tiff = image.format == "TIFF" and 16 in np.ravel(image.getexif().get(ExifTags.Base.BitsPerSample, 0))
    wanted = (png or tiff) and image.tell() == 0 and image.mode != "CMYK"

    def read() -> Floats | None:
        flags = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR
        samples = cv2.imdecode(np.frombuffer(_bytes(path), np.uint8), flags) if wanted else None
        if samples is None or samples.dtype != np.uint16:
            return None
        return (samples[..., ::-1] if samples.ndim == 3 else samples) / np.float32(257)

    return read
