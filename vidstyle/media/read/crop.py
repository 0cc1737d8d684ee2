"""The margins that a container tells players to hide, such as QuickTime's clean aperture."""

import struct
from fractions import Fraction
from typing import Any, NamedTuple

import av
from av.filter import Graph
from av.video.stream import VideoStream


class Crop(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int


def stated_crop(track: VideoStream) -> Crop | None:
    data = track.codec_context.coded_side_data.get("frame_cropping")
    return Crop(*struct.unpack("<4I", data)) if data and any(data) else None


def cropped(picture: av.VideoFrame, crop: Crop) -> av.VideoFrame:
    """A view of the picture. Margins that would leave nothing are ignored, as players do."""
    width, height = picture.width - crop.left - crop.right, picture.height - crop.top - crop.bottom
    if min(width, height) < 1:
        return picture
    graph: Any = Graph()
    graph.threads = 1
    cut = graph.add("crop", f"{width}:{height}:{crop.left}:{crop.top}:exact=1")
    graph.link_nodes(graph.add_buffer(picture, time_base=Fraction(1)), cut, graph.add("buffersink")).configure()
    graph.push(picture)
    return graph.pull()
