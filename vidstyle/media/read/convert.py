"""From a decoder's picture, in any format, to an upright frame with square pixels."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Interpolation, VideoReformatter

from vidstyle.core.colour import BT2020, from_rgb, weights_of, with_matrix
from vidstyle.core.frame import Frame, Plane
from vidstyle.core.planes import each_plane
from vidstyle.media.read import hdr
from vidstyle.media.read.clip import Request, Shape
from vidstyle.media.read.crop import Crop, cropped
from vidstyle.options import fitted

_ACCURATE = Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
_YCGCO = 8  # as a matrix, in ITU-T H.273


def planar_layout(alpha: bool, full_chroma: bool) -> str:
    """FFmpeg's name for the planes of a frame."""
    return f"yuv{'a' if alpha else ''}{'444' if full_chroma else '420'}p"


def plane_views(picture: av.VideoFrame, dtype: type = np.uint8) -> list[np.ndarray]:
    """The planes of a planar picture, sharing its memory."""
    planes: Any = picture.planes
    return [np.frombuffer(plane, dtype).reshape(plane.height, -1)[:, : plane.width] for plane in planes]


class Converter:
    """The first picture settles the shape; later ones of another size or format are made to match."""

    def __init__(
        self,
        first: av.VideoFrame,
        pixel_aspect: Fraction,
        rate: Fraction,
        regular: bool,
        request: Request,
        crop: Crop | None = None,
    ) -> None:
        self._crop, self._usual_size = crop, (first.width, first.height)
        first = self._cropped(first)
        self._transpose, self._flip_rows, self._flip_columns = _orientation(first)
        self._wide_gamut = request.wide_gamut
        width, height = _with_square_pixels(first.width, first.height, pixel_aspect)
        width, height = fitted(*((height, width) if self._transpose else (width, height)), request.size)
        self._stored_size = (height, width) if self._transpose else (width, height)
        layout = first.format
        kept = first.color_primaries in hdr.WIDE_PRIMARIES and not self._needs_mapping(first)
        self.shape = Shape(
            width=width,
            height=height,
            rate=rate,
            regular=regular,
            alpha=_has_alpha(first),
            full_chroma=_is_rgb(first) or (len(layout.components) > 2 and layout.chroma_height(16) == 16),
            primaries=first.color_primaries if kept else 1,
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_reformatter"}

    @cached_property
    def _reformatter(self) -> VideoReformatter:
        return VideoReformatter()

    def __call__(self, picture: av.VideoFrame, time: Fraction = Fraction(0)) -> Frame:
        frame = replace(self._planes(self._cropped(picture)), time=time)
        return each_plane(frame, self._upright) if self._transpose or self._flip_rows or self._flip_columns else frame

    def _cropped(self, picture: av.VideoFrame) -> av.VideoFrame:
        return cropped(picture, self._crop) if self._crop else picture

    def _needs_mapping(self, picture: av.VideoFrame) -> bool:
        wide = picture.color_primaries in hdr.WIDE_PRIMARIES
        return picture.color_trc in (hdr.PQ, hdr.HLG) or (wide and not self._wide_gamut)

    def _planes(self, picture: av.VideoFrame) -> Frame:
        layout = planar_layout(self.shape.alpha, self.shape.full_chroma)
        if self._needs_mapping(picture):
            deep = self._reformatted(picture, f"{layout}10le", "BT2020" if _is_rgb(picture) else None)
            weights = BT2020 if _is_rgb(picture) else weights_of(picture.colorspace, *self._usual_size)
            return hdr.to_sdr(plane_views(deep, np.uint16), weights, picture.color_trc, picture.color_primaries)
        if _is_rgb(picture) and self.shape.full_chroma:
            packed = "rgba" if self.shape.alpha else "rgb24"
            rgb = self._reformatter.reformat(picture, *self._stored_size, packed, interpolation=_ACCURATE)
            return from_rgb(np.asarray(rgb.to_ndarray(), np.uint8))
        frame = Frame(*plane_views(self._reformatted(picture, layout)))  # type: ignore[arg-type]
        return with_matrix(frame, weights_of(picture.colorspace, *self._usual_size))

    def _reformatted(self, picture: av.VideoFrame, layout: str, matrix: str | None = None) -> av.VideoFrame:
        """In `layout` at limited range; ordinary video is that already."""
        grey = len(picture.format.components) < 3
        full = picture.color_range == ColorRange.JPEG or picture.format.name.startswith("yuvj") or _is_rgb(picture)
        full = full or (grey and picture.color_range == ColorRange.UNSPECIFIED)
        if not full and picture.format.name == layout and (picture.width, picture.height) == self._stored_size:
            return picture
        # FFmpeg's scaler refuses YCgCo, even when the matrix is to stay as it is.
        kept = "ITU709" if picture.colorspace == _YCGCO else None
        return self._reformatter.reformat(
            picture,
            *self._stored_size,
            layout,
            src_colorspace=kept,
            dst_colorspace=matrix or kept,
            interpolation=_ACCURATE,
            src_color_range=ColorRange.JPEG if full else ColorRange.MPEG,
            dst_color_range=ColorRange.MPEG,
        )

    def _upright(self, plane: Plane) -> Plane:
        turned = cv2.transpose(plane) if self._transpose else plane
        if self._flip_rows or self._flip_columns:
            turned = cv2.flip(turned, -1 if self._flip_rows and self._flip_columns else int(self._flip_columns))
        return np.asarray(turned)


def _orientation(picture: av.VideoFrame) -> tuple[bool, bool, bool]:
    """Whether to transpose, and then whether to reverse the rows and the columns."""
    matrix = picture.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return False, False, False
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()  # (x, y) shows at (ax + cy, bx + dy)
    return (True, b < 0, c < 0) if abs(b) > abs(a) else (False, d < 0, a < 0)


def _with_square_pixels(width: int, height: int, aspect: Fraction) -> tuple[int, int]:
    """Stretch rather than squeeze, so that no detail is lost."""
    if aspect > 1:
        return 2 * round(width * aspect / 2), height
    return (width, 2 * round(height / aspect / 2)) if 0 < aspect < 1 else (width, height)


def _is_rgb(picture: av.VideoFrame) -> bool:
    return picture.format.is_rgb or picture.format.has_palette


def _has_alpha(picture: av.VideoFrame) -> bool:
    if picture.format.name in ("bgra", "pal8"):  # what GIFs and screen captures decode to, transparent or not
        return bool(picture.to_ndarray(format="rgba")[..., 3].min() < 255)
    return any(component.is_alpha for component in picture.format.components)
