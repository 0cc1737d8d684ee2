"""A still's colours, however its file describes them, as 8-bit sRGB."""

import io
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageCms

from vidstyle.core.colour import Pixels
from vidstyle.core.frame import Floats
from vidstyle.errors import notice
from vidstyle.media.read import hdr

LINEAR = 8  # as a transfer function, in ITU-T H.273
UNSPECIFIED = 2
_LEVELS = np.arange(256) / 255
_LIGHT = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4).astype(np.float32)

CodePoints = tuple[int, int]  # primaries and transfer function, in ITU-T H.273
Conversion = Callable[[Image.Image], Any]


def to_linear(rgb: Pixels) -> Floats:
    return _LIGHT[rgb]


def from_linear(light: Floats) -> Pixels:
    """Light above white is clipped."""
    light = light.clip(0, 1)
    return np.rint(255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)).astype(
        np.uint8
    )


def code_points(image: Image.Image, head: bytes) -> CodePoints:
    """Pillow does not report those of a PNG or an AVIF, so they are looked up in the file's first bytes."""
    if stated := image.info.get("nclx_profile"):
        return stated["color_primaries"], stated["transfer_characteristics"]
    if image.format == "PNG" and len(body := head.partition(b"IDAT")[0].partition(b"\0\0\0\4cICP")[2]) >= 2:
        return body[0], body[1]
    if image.format == "AVIF" and len(body := head.partition(b"colrnclx")[2]) >= 4:
        return body[1], body[3]
    return UNSPECIFIED, UNSPECIFIED


def to_srgb(image: Image.Image, points: CodePoints, deep: Callable[[], Floats | None]) -> Pixels:
    """RGB without any alpha. `deep` gives the samples unrounded, from 0 to 255, if the file has more than 8 bits."""
    profile, image = image.info.get("icc_profile"), _plain(image)
    if (convert := _conversion(image.mode, profile, points)) is None:
        return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    if (levels := deep()) is None or levels.shape != np.asarray(image).shape:
        return np.asarray(convert(image))
    # Conversions take 8 bits, which would band the shadows of linear light. So interpolate between two of them.
    below, above = (np.asarray(convert(Image.fromarray(step(levels).astype(np.uint8)))) for step in (np.floor, np.ceil))
    return np.rint(below + np.atleast_3d(levels % 1) * (above.astype(np.float32) - below)).astype(np.uint8)


def _plain(image: Image.Image) -> Image.Image:
    """As 8-bit grey, RGB or CMYK."""
    if image.mode[0] in "IF":  # Pillow narrows deep colour itself, but would clip deep grey
        levels = np.asarray(image, np.float32) * (255 if image.mode == "F" else 1 / 257)
        return Image.fromarray(np.nan_to_num(levels).clip(0, 255).round().astype(np.uint8))
    if image.mode == "P":  # Pillow warns when a palette's transparency is dropped in one step
        image = image.convert("RGBA")
    mode = {"CMYK": "CMYK", "L": "L", "LA": "L"}.get(image.mode, "RGB")
    return image if image.mode == mode else image.convert(mode)


def _conversion(mode: str, profile: bytes | None, points: CodePoints) -> Conversion | None:
    """None for a picture that is sRGB already. An ICC profile cannot describe HDR, so those code points win."""
    primaries, transfer = points
    if profile and transfer not in (hdr.PQ, hdr.HLG):
        return _by_profile(mode, profile)
    if transfer == LINEAR:
        return lambda image: _from_linear_picture(image, primaries)
    if transfer in (hdr.PQ, hdr.HLG) or primaries in hdr.WIDE_PRIMARIES:
        return lambda image: hdr.rgb_to_sdr(np.asarray(image.convert("RGB")), transfer, primaries)
    return None


def _from_linear_picture(image: Image.Image, primaries: int) -> Pixels:
    light = np.asarray(image.convert("RGB")) / np.float32(255)
    return from_linear(np.asarray(cv2.transform(light, np.array(hdr.WIDE_PRIMARIES.get(primaries, np.eye(3))))))


def _by_profile(mode: str, profile: bytes) -> Conversion | None:
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        if mode == "L":  # grey pictures are often saved with the profile of their colour original
            convert = _by_profile("RGB", profile)
            return convert and (lambda image: convert(image.convert("RGB")))
        notice("a picture's colour profile is unusable and was ignored")
        return None
    return None if mode == "RGB" and _changes_nothing(transform.apply) else transform.apply


def _changes_nothing(convert: Conversion) -> bool:
    """A profile's name is no guide: some that are called sRGB are linear."""
    steps = np.arange(0, 256, 51, dtype=np.uint8)
    colours = np.stack(np.meshgrid(steps, steps, steps), -1).reshape(1, -1, 3)
    change = to_linear(np.asarray(convert(Image.fromarray(colours)))) - to_linear(colours)
    return bool(np.abs(change).max() < 0.01)  # one level at white; makers of sRGB profiles round differently
