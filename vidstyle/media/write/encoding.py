"""Encoding a stretch of the output apart from its file, as packets that a writer joins later."""

import io
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av

from vidstyle.core.frame import Frame
from vidstyle.errors import VidstyleError
from vidstyle.media.coded import Coded
from vidstyle.media.read.clip import Request, Shape
from vidstyle.media.read.convert import Converter
from vidstyle.media.read.numbered import PicturePiece
from vidstyle.media.read.packet_recorder import Excerpt
from vidstyle.media.stills import Packed
from vidstyle.media.write.animation import FRAME_NAME
from vidstyle.media.write.encode import BT709, Encoder
from vidstyle.media.write.formats import Container, codec_for
from vidstyle.media.write.numbered import TICK, PictureEncoder
from vidstyle.options import Options


@dataclass(frozen=True, slots=True)
class Encoding:
    """All that decides how the output's picture is encoded."""

    name: Path  # of the output, without its folder
    container: Container | None  # None for numbered frames
    shape: Shape
    options: Options
    header: bytes  # of the output's own encoder

    def encoder(self) -> "VideoEncoder | PictureEncoder":
        """A new encoder, whose packets refer to no earlier ones."""
        if self.container is None:
            return PictureEncoder(self.name)
        return PictureEncoder(FRAME_NAME) if self.container.of_pictures else VideoEncoder(self, self.container)

    def decoded(self, packets: Sequence[Coded], count: int) -> list[Frame]:
        """The first frames of a chunk, timed from zero. Odd sides may have grown by one."""
        if self.container is None or self.container.of_pictures:
            area = self.shape.width * self.shape.height
            files = [(coded.pts * TICK, Packed(self.name, coded.data, area)) for coded in packets[:count]]
            frames = list(PicturePiece(self.shape, files).frames())
        else:
            with closing(self._video_frames(packets, self.container)) as decoded:
                frames = list(islice(decoded, count))
        return [replace(frame, time=frame.time - frames[0].time) for frame in frames]

    def _video_frames(self, packets: Sequence[Coded], container: Container) -> Generator[Frame]:
        codec = codec_for(container, self.options, self.shape.alpha)
        width, height = codec.stored_size(self.shape.width, self.shape.height)
        settings = {"width": width, "height": height, "extradata": self.header, "colorspace": BT709}
        excerpt = Excerpt(codec.decoder, settings, list(packets))
        convert = None
        with closing(excerpt.pictures()) as pictures:
            for ticks, picture in pictures:
                convert = convert or Converter(picture, Fraction(1), self.shape.rate, True, Request(wide_gamut=True))
                yield convert(picture, ticks * container.tick)


class VideoEncoder:
    def __init__(self, encoding: Encoding, container: Container) -> None:
        self._output = av.open(io.BytesIO(), "w", container.muxer)  # never written, but it sets the encoder's flags
        self._encoder = Encoder(self._output, container, encoding.shape, encoding.options)
        if self._encoder.header != encoding.header:
            raise VidstyleError(f"a worker's PyAV {av.__version__} encodes differently; install one version everywhere")

    def encode(self, frame: Frame) -> list[Coded]:
        return [Coded.of(packet) for packet in self._encoder.encode(frame)]

    def finish(self, end: Fraction) -> list[Coded]:
        with self._output:
            return [Coded.of(packet) for packet in self._encoder.finish(end)]
