"""Choosing the reader for an input."""

from pathlib import Path

from vidstyle.errors import VidstyleError, setting
from vidstyle.media.names import STREAM, is_picture
from vidstyle.media.read.clip import Request
from vidstyle.media.read.numbered import PictureClip
from vidstyle.media.read.paged import PagedClip
from vidstyle.media.read.stored import StoredClip
from vidstyle.media.read.video import VideoClip
from vidstyle.media.stills import contents


def open_clip(path: Path, request: Request) -> StoredClip:
    """A video, a stream, an animation, pages, numbered frames, or a still as a clip of one frame."""
    if path == STREAM and request.as_mask:
        raise VidstyleError(f"{setting('mask')} must be a file, not a stream")
    if path == STREAM or not (is_picture(path) or path.is_dir()):
        return VideoClip(path, request)
    if not path.is_file() or (held := contents(path)).count == 1:
        return PictureClip(path, request)
    return VideoClip(path, request) if held.animated and held.format != "AVIF" else PagedClip(path, held, request)
