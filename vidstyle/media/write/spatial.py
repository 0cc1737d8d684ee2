"""The tags that tell a player to show video in stereo or on a sphere.

PyAV cannot set them. So the track is given a title, as a placeholder, which they replace in the finished file.
Their form is that of Google's Spherical Video V2.
"""

import struct
from pathlib import Path

from av.stream import Stream

from vidstyle.errors import notice
from vidstyle.media.write import matroska_header, mp4_header
from vidstyle.media.write.matroska_header import element
from vidstyle.media.write.mp4_header import box

SIDE_BY_SIDE, TOP_AND_BOTTOM, LAST_PACKING = 1, 2, 7  # FFmpeg's AVStereo3DType
EQUIRECTANGULAR, CUBEMAP, TILE, HALF_EQUIRECTANGULAR, RECTILINEAR = range(5)  # its AVSphericalProjection
_STEREO_MODES = {
    (SIDE_BY_SIDE, False): "left_right",
    (SIDE_BY_SIDE, True): "right_left",
    (TOP_AND_BOTTOM, False): "top_bottom",
    (TOP_AND_BOTTOM, True): "bottom_top",
}
_MP4_STEREO_MODES = {"top_bottom": b"\1", "left_right": b"\2"}
_VERSION = bytes(4)
_QUARTER = 2**30  # of a side, as a projection's bounds are stated


class SpatialTags:
    """Made from FFmpeg's side data, before the header is written."""

    def __init__(self, stereo: bytes | None, spherical: bytes | None, track: Stream, muxer: str) -> None:
        self._matroska, mp4 = muxer in ("matroska", "webm"), muxer in ("mp4", "mov")
        packing, flags = struct.unpack_from("2i", stereo or bytes(8))
        mode = _STEREO_MODES.get((packing, bool(flags & 1)))
        self._added = b""
        if mode and self._matroska:
            track.metadata["stereo_mode"] = mode
        elif mode in _MP4_STEREO_MODES and mp4:
            self._added = box(b"st3d", _VERSION, _MP4_STEREO_MODES[mode])
        elif 0 < packing <= LAST_PACKING:
            notice("not carried into the output: the stereo layout")
        if spherical and (projection := struct.unpack_from("i", spherical)[0]) != RECTILINEAR:
            if projection < RECTILINEAR and (mp4 or self._matroska):
                self._added += _projection(spherical, self._matroska)
            else:
                notice("not carried into the output: the spherical projection")
        self._title = "spatial".ljust(len(self._added) + matroska_header.SPARE, "\x7f")
        if self._added:
            track.metadata["title"] = self._title

    def complete(self, path: Path) -> None:
        if self._added and self._matroska:
            matroska_header.extend_video(path, self._title, self._added)
        elif self._added:
            mp4_header.extend_sample_entry(path, self._added)


def _projection(spherical: bytes, matroska: bool) -> bytes:
    projection, yaw, pitch, roll, left, top, right, bottom, padding = struct.unpack_from("4i5I", spherical)
    if projection == HALF_EQUIRECTANGULAR:
        left = right = _QUARTER
    cubemap = projection == CUBEMAP
    layout = _VERSION + (struct.pack(">2I", 0, padding) if cubemap else struct.pack(">4I", top, bottom, left, right))
    if matroska:
        angles = (struct.pack(">d", angle / 2**16) for angle in (yaw, pitch, roll))
        pose = map(element, (b"\x76\x73", b"\x76\x74", b"\x76\x75"), angles)
        kind = element(b"\x76\x71", b"\2" if cubemap else b"\1")
        return element(b"\x76\x70", kind, element(b"\x76\x72", layout), *pose)
    header = box(b"prhd", _VERSION, struct.pack(">3i", yaw, pitch, roll))
    mapping = box(b"proj", header, box(b"cbmp" if cubemap else b"equi", layout))
    return box(b"sv3d", box(b"svhd", _VERSION, b"vidstyle\0"), mapping)
