"""Choosing the reader for an input."""

from pathlib import Path

from vidstyle.media.names import is_picture
from vidstyle.media.read.clip import Request
from vidstyle.media.read.numbered import PictureClip
from vidstyle.media.read.stored import StoredClip
from vidstyle.media.read.video import VideoClip
from vidstyle.media.stills import is_animated


def open_clip(path: Path, request: Request) -> StoredClip:
    """A video, an animation, numbered frames, or a still as a clip of one frame."""
    if is_picture(path) and not (path.exists() and is_animated(path)):
        return PictureClip(path, request)
    return VideoClip(path, request)
