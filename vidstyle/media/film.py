"""EXR and DPX, the stills of film work, which FFmpeg reads and Pillow does not."""

from typing import Any

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.colour import Pixels
from vidstyle.media.exr_header import Chromaticities, checked_chromaticities
from vidstyle.media.limits import STILL_PIXELS
from vidstyle.media.read.convert import plane_views
from vidstyle.media.still_colour import from_linear, to_linear

_SIGNATURES = {b"v/1\x01": "exr", b"SDPX": "dpx", b"XPDS": "dpx"}
_SRGB_XY = (0.64, 0.33, 0.30, 0.60, 0.15, 0.06, 0.3127, 0.3290)
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])


def film_codec(head: bytes) -> str | None:
    """The decoder for a file that begins so, if it is one of these."""
    return _SIGNATURES.get(head[:4])


def decode_film(data: bytes) -> Pixels:
    codec: Any = av.CodecContext.create(film_codec(data) or "", "r")
    codec.options, codec.thread_count = {"max_pixels": str(STILL_PIXELS)}, 1
    (picture,) = codec.decode(av.Packet(data))
    alpha = any(component.is_alpha for component in picture.format.components)
    if codec.name == "exr":
        return _from_exr(picture, alpha, checked_chromaticities(data))
    # By way of 16 bits, since FFmpeg would dither down to 8.
    deep = picture.to_ndarray(format="rgba64le" if alpha else "rgb48le")
    return np.asarray(cv2.convertScaleAbs(deep, alpha=1 / 257), np.uint8)


def encode_exr(pixels: Pixels) -> bytes:
    """Linear light in half floats, premultiplied as the format asks."""
    light = to_linear(pixels[..., :3])
    if pixels.shape[2] == 4:
        alpha = pixels[..., 3:] / np.float32(255)
        light = np.dstack([light * alpha, alpha])
    layout = "gbrapf32le" if pixels.shape[2] == 4 else "gbrpf32le"
    return _encoded("exr", light, layout, {"format": "half", "compression": "zip1"})


def encode_dpx(pixels: Pixels) -> bytes:
    """10-bit RGB, or 16-bit where there is alpha."""
    if pixels.shape[2] == 4:
        return _encoded("dpx", pixels * np.uint16(257), "rgba64le", {})
    return _encoded("dpx", np.rint(pixels * np.float32(1023 / 255)).astype(np.uint16), "gbrp10le", {})


def _encoded(name: str, samples: Any, layout: str, options: dict[str, str]) -> bytes:
    codec: Any = av.CodecContext.create(name, "w")
    codec.height, codec.width = samples.shape[:2]
    codec.pix_fmt, codec.options, codec.thread_count, codec.time_base = layout, options, 1, 1
    (packet,) = codec.encode(av.VideoFrame.from_ndarray(samples, layout)) + codec.encode(None)
    return bytes(packet)


def _from_exr(picture: av.VideoFrame, alpha: bool, stated: Chromaticities | None) -> Pixels:
    dtype = np.float16 if "f16" in picture.format.name else np.float32
    if picture.format.is_rgb:
        green, blue, red, *rest = plane_views(picture, dtype)
    else:  # grey, with any alpha interleaved
        plane: Any = picture.planes[0]
        rows = np.frombuffer(plane, dtype).reshape(picture.height, -1)[:, : picture.width * (1 + alpha)]
        green, *rest = (rows[:, channel :: 1 + alpha] for channel in range(1 + alpha))
        red = blue = green
    light = np.nan_to_num(np.dstack([red, green, blue])).astype(np.float32)
    if stated:
        light = np.asarray(cv2.transform(light, np.linalg.inv(_to_cones(_SRGB_XY)) @ _to_cones(stated)), np.float32)
    if not alpha:
        return from_linear(light)
    cover = np.nan_to_num(rest[0]).astype(np.float32).clip(0, 1)[..., None]
    np.divide(light, cover, out=light, where=cover > 0)
    return np.dstack([from_linear(light), np.rint(cover * 255).astype(np.uint8)])


def _to_cones(chromaticities: Chromaticities) -> NDArray[np.float64]:
    """From RGB to Bradford's cone responses, scaled so that white gives ones."""
    x, y = np.reshape(chromaticities, (4, 2)).T
    cones = _BRADFORD @ [x, y, 1 - x - y]
    primaries, white = cones[:, :3], cones[:, 3]
    return primaries * np.linalg.solve(primaries, white) / white[:, None]
