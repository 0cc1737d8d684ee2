"""Keeping the packets that pass through a decoder, so that any stretch can be decoded again elsewhere."""

from collections import deque
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, islice
from typing import Any

import av
from av.video.codeccontext import VideoCodecContext
from av.video.frame import PictureType

from vidstyle.media.coded import Coded, Packet
from vidstyle.media.read.demux import COLOUR_TAGS, prepare_decoder

# What a container tells a decoder, since the packets may not.
_LAYOUT = ("width", "height", "pix_fmt", "bits_per_coded_sample", "field_order")
_SETTINGS = ("extradata", "codec_tag", "reorder_depth", *_LAYOUT, *COLOUR_TAGS)
_LASTING = ("palette", "new_extradata")  # side data that holds for all later packets


@dataclass(slots=True, eq=False)
class Mark:
    """Which packet a picture came from. Timestamps cannot tell: they may be missing, or repeat."""

    number: int
    key: bool
    entry: int = 0  # the packet from which decoding reaches this picture


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Consecutive packets from a key frame on, and what their decoder must be told."""

    codec: str
    settings: dict[str, Any]
    packets: list[Coded]

    def pictures(self) -> Generator[tuple[Fraction, av.VideoFrame]]:
        """Each with the `pts` of its packet."""
        codec: Any = av.CodecContext.create(self.codec, "r")
        for name, value in self.settings.items():
            setattr(codec, name, value)
        prepare_decoder(codec)
        try:
            for packet in chain(map(Coded.packet, self.packets), [None]):
                with suppress(av.FFmpegError):  # the first decoder met the same fault, and reports it
                    yield from ((Fraction(picture.pts), picture) for picture in codec.decode(packet))
        finally:
            with suppress(av.FFmpegError):
                codec.decode(None)  # leave its threads idle


class PacketRecorder:
    """Sees each packet on its way into `codec`, and each picture on its way out."""

    def __init__(self, codec: VideoCodecContext, stated: VideoCodecContext) -> None:
        codec.copy_opaque = True
        self._codec = codec.name
        self._settings = {name: value for name in _SETTINGS if (value := getattr(stated, name, None)) is not None}
        self._kept: deque[Coded] = deque()
        self._lasting: dict[str, bytes] = {}
        self._count = self._entry = 0

    def keep(self, packet: Packet) -> None:
        packet.opaque = Mark(self._count, packet.is_keyframe)
        self._kept.append(replace(Coded.of(packet), pts=self._count, dts=self._count))
        self._count += 1

    def mark(self, picture: av.VideoFrame) -> None:
        """A key frame counts once it is shown: the frames of an open GOP that come before it need the last one."""
        mark: Any = picture.opaque
        if mark.key and picture.pict_type in (PictureType.I, PictureType.NONE) and not picture.is_corrupt:
            self._entry = mark.number
        mark.entry = self._entry

    def excerpt(self, marks: Sequence[Mark]) -> Excerpt:
        """The packets that these pictures need, each with its number as its time. Earlier ones are forgotten."""
        entry = marks[0].entry
        while self._kept[0].pts < entry:
            extras = self._kept.popleft().extras
            self._lasting |= {name: extras[name] for name in _LASTING if name in extras}
        last = max(mark.number for mark in marks) + 8  # a second field, and the next frame for deinterlacing
        first, *rest = islice(self._kept, last + 1 - entry)
        return Excerpt(self._codec, self._settings, [replace(first, extras=self._lasting | first.extras), *rest])
