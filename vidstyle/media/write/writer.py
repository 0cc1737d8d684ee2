"""The output file: the encoded picture, interleaved with the source's other tracks."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av

from vidstyle.core.frame import Frame
from vidstyle.errors import VidstyleError
from vidstyle.media.coded import Coded, Packet
from vidstyle.media.names import Numbered
from vidstyle.media.read.clip import OtherTracks, Shape
from vidstyle.media.read.demux import stamp_of
from vidstyle.media.stills import check_fits
from vidstyle.media.write.encode import Encoder
from vidstyle.media.write.formats import Container, codec_for, holds_alpha
from vidstyle.media.write.numbered import PictureWriter
from vidstyle.media.write.tracks import Tracks
from vidstyle.options import Options


class Muxer:
    """Takes video packets from an encoder or from finished files. Add their track to `output`, then `begin`."""

    def __init__(self, path: Path, container: Container) -> None:
        self.output = av.open(f"file:{path}", "w", container.muxer, container_options=container.options)
        self._path, self._container = path, container
        self.count = 0  # of video packets
        self._tracks: Tracks | None = None

    @property
    def damage(self) -> str | None:
        return self._tracks.damage if self._tracks else None

    def begin(self, others: OtherTracks | None) -> None:
        with self.failing_clearly():
            if others is not None:
                self._tracks = Tracks(others, self.output, self._container)
            self.output.start_encoding()

    def add(self, packets: Iterable[Packet]) -> None:
        for packet in packets:
            self._catch_up(stamp_of(packet))
            self.output.mux_one(packet)
            self.count += 1

    def finish(self) -> None:
        self._catch_up(None)
        self.output.close()

    def close(self) -> None:
        if self._tracks:
            self._tracks.close()
        with suppress(av.FFmpegError):  # only an abandoned file is still open, and the first error says why
            self.output.close()

    @contextmanager
    def failing_clearly(self) -> Iterator[None]:
        try:
            yield
        except av.FFmpegError as error:
            raise VidstyleError(f"cannot write {self._path.name}: {error.strerror}") from error

    def _catch_up(self, time: Fraction | None) -> None:
        for packet in self._tracks.until(time) if self._tracks else ():
            self.output.mux_one(packet)


class VideoWriter:
    def __init__(
        self, path: Path, container: Container, shape: Shape, others: OtherTracks | None, options: Options
    ) -> None:
        self._muxer, self._container, self._frames = Muxer(path, container), container, 0
        try:
            self._encoder = Encoder(self._muxer.output, container, shape, options)
            self._muxer.begin(others)
        except BaseException:
            self.close()
            raise

    @property
    def damage(self) -> str | None:
        return self._muxer.damage

    @property
    def header(self) -> bytes:
        return self._encoder.header

    def write(self, frame: Frame) -> None:
        self._frames += 1
        with self._muxer.failing_clearly():
            self._muxer.add(self._encoder.encode(frame))

    def finish(self, end: Fraction) -> None:
        """Complete the file. Its last frame stays on screen until `end`."""
        with self._muxer.failing_clearly():
            self._complete(self._encoder.finish(end), self._frames)

    def join(self, chunks: Iterable[Coded], frames: int) -> None:
        """Instead of `write` and `finish`: complete the file from so many frames, encoded in chunks."""
        with self._muxer.failing_clearly():
            self._complete(self._encoder.adopt(chunks), frames)

    def close(self) -> None:
        self._muxer.close()

    def _complete(self, packets: Iterable[Packet], frames: int) -> None:
        self._muxer.add(packets)
        self._muxer.finish()
        if self._container.min_ticks and (left_out := frames - self._muxer.count) > 0:
            logging.getLogger("vidstyle").warning(f"{left_out} frames came too fast for this format to show")


Writer = VideoWriter | PictureWriter


def open_writer(
    path: Path, container: Container | None, shape: Shape, others: OtherTracks | None, options: Options
) -> Writer:
    """A writer for a video file or, with no container, for numbered frames."""
    if container is not None:
        if shape.alpha and not holds_alpha(container, codec_for(container, options, shape.alpha)):
            logging.getLogger("vidstyle").warning("transparency becomes black; .webm, .mov and .mkv can keep it")
        return VideoWriter(path, container, shape, others, options)
    pattern = Numbered.parse(path)
    assert pattern is not None
    check_fits(path, shape.width, shape.height)
    return PictureWriter(pattern)
