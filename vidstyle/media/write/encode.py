"""Frames to the packets of one video track."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import av
import numpy as np
from av.container import OutputContainer
from av.filter import Graph
from av.video.reformatter import ColorRange, VideoReformatter
from av.video.stream import VideoStream

from vidstyle.core import colour
from vidstyle.core.colour import to_rgb, weights_of, with_matrix
from vidstyle.core.frame import Frame
from vidstyle.core.planes import on_black, with_full_chroma, with_half_chroma
from vidstyle.core.resample import padded
from vidstyle.errors import VidstyleError
from vidstyle.media.coded import Coded, Packet
from vidstyle.media.read.clip import Shape
from vidstyle.media.read.convert import planar_layout, plane_views
from vidstyle.media.read.demux import COLOUR_TAGS
from vidstyle.media.read.filters import palette_graph, pushed
from vidstyle.media.still_colour import UNSPECIFIED
from vidstyle.media.write.formats import Container, codec_for, holds_alpha
from vidstyle.options import Options

BT709 = 1  # as a matrix and as a transfer function, in ITU-T H.273
GIF_STEP = 5  # levels
GIF_HEADER = 13  # bytes
PIXELS_PER_THREAD, MAX_THREADS = 1280 * 720, 2  # not by the cores, so that neither memory nor bytes depend on them


class Encoder:
    """Adds a video track to `output`, and returns its packets for the caller to mux."""

    def __init__(self, output: OutputContainer, container: Container, shape: Shape, options: Options) -> None:
        codec = codec_for(container, options, shape.alpha)
        if min(shape.width, shape.height) < codec.min_side:
            raise VidstyleError(
                f"{codec.encoder} cannot encode {shape.width}x{shape.height} video: "
                f"each side must be at least {codec.min_side}"
            )
        # Where the matrix cannot be named, use the one that a reader will assume.
        self._matrix = weights_of(BT709 if container.tags_colour else UNSPECIFIED, shape.width, shape.height)
        self._alpha = shape.alpha and holds_alpha(container, codec)
        layout = (codec.alpha_layout if self._alpha else codec.layout) or planar_layout(self._alpha, shape.full_chroma)
        settings = codec.options | (codec.fast_options if options.fast else {})
        if codec.crf is not None:
            settings["crf"] = str(codec.crf if options.crf is None else options.crf)
        if codec.encoder == "prores_aw":
            settings["profile"] = "4" if self._alpha else "3"  # 4444 or 422 HQ
        track = output.add_stream(codec.encoder, shape.rate.limit_denominator(1001) or 1, settings)
        assert isinstance(track, VideoStream)
        self._track, self._tick = track, container.tick
        self._codec = context = track.codec_context
        context.width, context.height = codec.stored_size(shape.width, shape.height)
        threads = (
            min(-(-shape.width * shape.height // PIXELS_PER_THREAD), MAX_THREADS)
            if codec.encoder == "libx264"
            else MAX_THREADS
        )
        context.pix_fmt, context.thread_type, context.thread_count = layout, "AUTO", threads
        context.time_base = track.time_base = container.tick
        if not shape.regular:
            context.max_b_frames = 0  # reordered, uneven frames make an MP4 track state too short a length
        if container.tags_colour:
            context.colorspace = context.color_trc = BT709
            context.color_range, context.color_primaries = ColorRange.MPEG, shape.primaries
        if codec.encoder == "libx265" and container.edit_lists:
            context.codec_tag = "hvc1"  # the only one that Apple's players take
        if codec.encoder == "libsvtav1":
            os.environ.setdefault("SVT_LOG", "0")  # it prints past FFmpeg's log, and has no other switch
        try:
            context.open()
        except av.FFmpegError as error:
            raise VidstyleError(f"{codec.encoder} cannot encode {shape.width}x{shape.height} video") from error
        self._layout = layout
        # Choosing a palette takes time by the colour, and paint has far more of them than a GIF can tell apart.
        step = GIF_STEP if options.strength else 1
        self._levels = (np.rint(np.arange(256) / step) * step).astype(np.uint8)
        self._reformatter = VideoReformatter()
        self._palettes: Graph | None = None
        self._last_pts, self._min_ticks = -1, container.min_ticks
        self._durations: dict[int, int] = {}
        self._waiting: list[Packet] = []

    def encode(self, frame: Frame) -> list[Packet]:
        pts = max(round(frame.time / self._tick), self._last_pts + 1)
        if self._last_pts >= 0 and pts < self._last_pts + self._min_ticks:
            return []
        self._end_last_frame(pts)
        picture = self._picture(frame if self._alpha else on_black(frame))
        picture.pts, picture.time_base, self._last_pts = pts, self._tick, pts
        if self._layout == "pal8":
            self._palettes = self._palettes or palette_graph(picture)
            return self._timed(pushed(self._palettes, picture))
        return self._timed([picture])

    def finish(self, end: Fraction) -> list[Packet]:
        """Flush the encoder. The last frame stays on screen until `end`."""
        self._end_last_frame(max(round(end / self._tick), self._last_pts + max(1, self._min_ticks)))
        return self._timed([*(pushed(self._palettes, None) if self._palettes else []), None])

    @property
    def header(self) -> bytes:
        """What a decoder is told before any packet. Encoders that agree on it can share a track."""
        return self._codec.extradata or b""

    def adopt(self, chunks: Iterable[Coded]) -> Iterator[Packet]:
        """Make the packets of like encoders, one after another, into packets of this track."""
        last = None
        for coded in chunks:
            if last is not None:
                # Each encoder guesses its first decoding times, which at an uneven rate may reach too far back.
                dts = max(coded.dts, last + max(1, self._min_ticks))
                data = _without_gif_header(coded.data) if self._layout == "pal8" else coded.data
                coded = replace(coded, data=data, dts=dts, pts=max(coded.pts, dts))
            packet, last = coded.packet(), coded.dts
            packet.stream, packet.time_base = self._track, self._tick
            yield packet

    def _end_last_frame(self, pts: int) -> None:
        if self._last_pts >= 0:
            self._durations[self._last_pts] = pts - self._last_pts

    def _timed(self, pictures: list[Any]) -> list[Packet]:
        """Encode, and release the packets whose duration is known: that takes the next frame's time."""
        self._waiting += [packet for picture in pictures for packet in self._track.encode(picture)]
        ready = []
        while self._waiting and self._waiting[0].pts in self._durations:
            packet = self._waiting.pop(0)
            packet.duration = self._durations.pop(packet.pts or 0)
            ready.append(packet)
        return ready

    def _picture(self, frame: Frame) -> av.VideoFrame:
        if self._layout == "pal8":
            return av.VideoFrame.from_ndarray(self._levels[to_rgb(frame)], "rgba" if self._alpha else "rgb24")
        frame = with_matrix(frame, colour.BT709, self._matrix)
        full_chroma = "420" not in self._layout
        frame = with_full_chroma(frame) if full_chroma else with_half_chroma(frame)
        picture = av.VideoFrame(self._codec.width, self._codec.height, planar_layout(self._alpha, full_chroma))
        planes = (plane for plane in (frame.y, frame.cb, frame.cr, frame.alpha) if plane is not None)
        for view, plane in zip(plane_views(picture), planes, strict=True):
            np.copyto(view, padded(plane, view.shape))
        for tag in COLOUR_TAGS:
            setattr(picture, tag, getattr(self._codec, tag))
        return self._reformatter.reformat(picture, format=self._layout)


def _without_gif_header(data: bytes) -> bytes:
    return data[GIF_HEADER:] if data.startswith(b"GIF") else data
