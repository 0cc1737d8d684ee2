"""The output file: the encoded picture, interleaved with the source's other tracks."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av

from vidstyle.core.frame import Frame
from vidstyle.errors import VidstyleError, notice
from vidstyle.media.coded import Coded, Packet
from vidstyle.media.names import STREAM, Numbered
from vidstyle.media.read.clip import OtherTracks, Shape
from vidstyle.media.read.demux import stamp_of
from vidstyle.media.stills import check_fits
from vidstyle.media.write.animation import MAX_PLAYS, AnimationWriter
from vidstyle.media.write.encode import Encoder
from vidstyle.media.write.formats import Container, codec_for, holds_alpha
from vidstyle.media.write.mp4_header import name_languages
from vidstyle.media.write.numbered import PictureWriter
from vidstyle.media.write.spatial import SpatialTags
from vidstyle.media.write.tags import iso_languages
from vidstyle.media.write.tracks import Tracks
from vidstyle.options import Options


class Muxer:
    """Takes video packets from an encoder or from finished files. Add their track to `output`, then `begin`."""

    def __init__(self, path: Path, container: Container, options: dict[str, str]) -> None:
        if path == STREAM and os.isatty(1):
            raise VidstyleError("the standard output is a terminal; pipe it into a program, or name a file")
        address = "pipe:1" if path == STREAM else f"file:{path}"
        self.output = av.open(address, "w", container.muxer, container_options=container.options | options)
        self._path, self._container = path, container
        self._spatial: SpatialTags | None = None
        self.count = 0  # of video packets
        self._tracks: Tracks | None = None

    @property
    def damage(self) -> str | None:
        return self._tracks.damage if self._tracks else None

    def begin(self, others: OtherTracks | None) -> None:
        with self.failing_clearly():
            if others is not None:
                (picture,) = self.output.streams
                if others.timecode and self._container.holds_timecode:
                    picture.metadata["timecode"] = others.timecode
                self._spatial = SpatialTags(others.stereo, others.spherical, picture, self._container.muxer)
                self._tracks = Tracks(others, self.output, self._container)
            self.output.start_encoding()

    def add(self, packets: Iterable[Packet]) -> None:
        for packet in packets:
            self._catch_up(stamp_of(packet))
            self.output.mux_one(packet)
            self.count += 1

    def finish(self) -> None:
        self._catch_up(None)
        languages = iso_languages(self.output)
        self.output.close()
        if self._spatial:
            self._spatial.complete(self._path)
        if languages and self._container.muxer == "mov":
            name_languages(self._path, languages)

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
            name = "the standard output" if self._path == STREAM else self._path.name
            raise VidstyleError(f"cannot write {name}: {error.strerror}") from error

    def _catch_up(self, time: Fraction | None) -> None:
        if self._tracks is None:
            return
        for packet in self._tracks.until(time):
            kind, stamp = self.output.streams[packet.stream_index].type, stamp_of(packet)
            try:
                self.output.mux_one(packet)
            except av.FFmpegError as error:
                if isinstance(error, OSError):  # the disk's fault, not the packet's
                    raise
                self._tracks.note_broken(kind, stamp or Fraction(0))


class VideoWriter:
    def __init__(
        self, path: Path, container: Container, shape: Shape, others: OtherTracks | None, options: Options
    ) -> None:
        if others and options.compare:  # two pictures side by side are neither a pair of eyes nor a sphere
            others = replace(others, stereo=None, spherical=None)
        self._muxer = Muxer(path, container, _muxer_options(container, shape, others))
        self._container, self._frames = container, 0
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
            notice(f"{left_out} frames came too fast for this format to show")


def _muxer_options(container: Container, shape: Shape, others: OtherTracks | None) -> dict[str, str]:
    if container.muxer == "gif":  # it counts repeats, with -1 for none and 0 for ever
        return {"loop": str(-1 if shape.plays == 1 else min(max(shape.plays - 1, 0), MAX_PLAYS))}
    if container.muxer == "matroska" and others and others.spherical:  # its header will be edited
        return {"write_crc32": "0"}
    return {}


Writer = VideoWriter | PictureWriter | AnimationWriter


def open_writer(
    path: Path, container: Container | None, shape: Shape, others: OtherTracks | None, options: Options
) -> Writer:
    """A writer for a video, a stream or an animation or, with no container, for numbered frames."""
    if container is not None and not container.of_pictures:
        if shape.alpha and not holds_alpha(container, codec_for(container, options, shape.alpha)):
            notice("transparency becomes black; .webm, .mov and .mkv can keep it")
        return VideoWriter(path, container, shape, others, options)
    check_fits(path, shape.width, shape.height)
    if container is not None:
        return AnimationWriter(path, container, shape.plays)
    pattern = Numbered.parse(path)
    assert pattern is not None
    return PictureWriter(pattern, shape)
