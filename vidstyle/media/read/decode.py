"""A video file's pictures as its decoder gives them, with usable times, from any moment on."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from fractions import Fraction
from itertools import chain, islice, pairwise
from pathlib import Path

import av
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from vidstyle.errors import VidstyleError
from vidstyle.media.coded import Packet
from vidstyle.media.limits import check_video_size
from vidstyle.media.names import STREAM
from vidstyle.media.read import ffmpeg_log
from vidstyle.media.read.demux import (
    COLOUR_TAGS,
    Packets,
    is_broadcast,
    name_of,
    open_input,
    picture_track,
    prepare_decoder,
    ratio,
    seconds,
    stamp_of,
    stamps_every_frame,
)
from vidstyle.media.read.packet_recorder import PacketRecorder
from vidstyle.media.read.stdin import Backlog, StandardInput
from vidstyle.media.read.timing import MILLISECOND, Clock, is_regular, measured_rate

RATE_SAMPLE = 24  # packets looked at to measure the rate
TAIL_MARGIN = 1  # seconds at the end of an unclosed recording in which a fault is just the recording stopping
RESET_MARGIN = Fraction(1, 2)  # seconds around a reset of the clock in which a fault is just two recordings meeting

Timed = tuple[Fraction, av.VideoFrame]
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # FFmpeg's own ignore the alpha


class Decoder:
    """Times here are on the file's own clock."""

    _unread: Iterator[Packet]

    def __init__(self, path: Path, recorded: bool = False) -> None:
        self.path, self.name, self._recorded = path, name_of(path), recorded
        self.stream = StandardInput() if path == STREAM else None
        self.recorder: PacketRecorder | None = None
        self._codec: VideoCodecContext | None = None
        with ExitStack() as stack:
            stack.enter_context(ffmpeg_log.enabled())
            self._open()
            sample = list(islice(self._unread, RATE_SAMPLE))
            self._log = stack.pop_all()
        self._unread = chain(sample, self._unread)
        stamps = [stamp for packet in sample if (stamp := stamp_of(packet)) is not None]
        self.rate, self._stamped = measured_rate(stamps, ratio(self.track.guessed_rate))
        self.regular = not self._stamped or is_regular(stamps, self.rate)
        self.begins = Fraction(self.container.start_time or 0, av.time_base) if self._stamped else Fraction(0)
        length = self.container.duration if self._stamped else None
        self.duration = seconds(self.track.duration, self.track.time_base) or Fraction(length or 0, av.time_base)
        self._clock = Clock(is_broadcast(self.container), self.begins, MILLISECOND / 10)
        self._finished = False

    def frames(self, start: Fraction | None = None) -> Iterator[Timed]:
        """Every frame that can be decoded, from a key frame at or before `start`."""
        sought = start is not None and self._stamped and not self.stream and self._seek(start)
        settled = not (sought or is_broadcast(self.container))
        codec = self._codec = self._make_codec()
        recorder = self.recorder = PacketRecorder(codec, self.track.codec_context) if self._recorded else None
        for packet, following in pairwise(chain(self._unread, [None, None])):
            if packet is not None and packet.is_corrupt and following is None:
                continue  # half a frame, whose error would take the frames still in the decoder with it
            if recorder and packet is not None:
                recorder.keep(packet)
            try:
                decoded = codec.decode(packet)
            except av.FFmpegError:
                decoded = []
                if settled:  # entering a stream midway, the first packets lack what they refer to
                    self._packets.faults.append(self._packets.reached)
            for frame in decoded:
                stamp = seconds(frame.best_effort_timestamp, self.track.time_base) if self._stamped else None
                time, settled = self._clock.place(stamp, self._duration_of(frame)), True
                if frame.is_corrupt:
                    self._packets.faults.append(time)
                if recorder:
                    recorder.mark(frame)
                yield time, frame
        self._finished = True

    @property
    def seekable(self) -> bool:
        """Whether seeking to here would give the same times, and pass over no damage."""
        return self._stamped and stamps_every_frame(self.container) and not (self._clock.resets or self._packets.faults)

    def read_until(self, time: Fraction) -> None:
        """Read on without decoding, to meet the sound that is stored after its picture."""
        while self._packets.reached < time and next(self._unread, None) is not None:
            pass

    def _duration_of(self, frame: av.VideoFrame) -> Fraction:
        stated = seconds(frame.duration, self.track.time_base) if self._stamped else None
        return stated if stated and stated * self.rate > Fraction(1, 4) else 1 / self.rate

    def end_of(self, time: Fraction, frame: av.VideoFrame) -> Fraction:
        """When a frame leaves the screen if it is the last: an edit list may end before it does."""
        end = time + self._duration_of(frame)
        stated = seconds((self.track.start_time or 0) + (self.track.duration or 0), self.track.time_base)
        return stated if stated and time + MILLISECOND < stated < end else end

    def damage(self, end: Fraction | None) -> str | None:
        """What was lost, of the part that was wanted."""
        packets, stated_end = self._packets, self._packets.stated_end
        reached = float(packets.reached - self.begins)
        if self._finished and packets.is_cut_short() and (end is None or packets.reached < end):
            whole = f" of {float(stated_end):.2f} s" if stated_end and stated_end > packets.reached else ""
            return f"{self.name} is cut short: it stops at {reached:.2f} s{whole}"
        if self._finished and packets.has_broken_blocks():
            return f"{self.name} is damaged: frames are lost or broken"
        if stated_end is None and self._finished and not is_broadcast(self.container):
            end = packets.reached - TAIL_MARGIN
        faults = [
            float(time - self.begins)
            for time in packets.faults
            if (end is None or time < end) and all(abs(time - reset) > RESET_MARGIN for reset in self._clock.resets)
        ]
        if not faults:
            skipped = self._indexed - packets.count if self._finished and stated_end else 0
            return f"{self.name} is damaged: {skipped} of its frames are missing" if skipped > 0 else None
        first, last = f"{max(0, min(faults)):.1f}", f"{max(0, *faults):.1f}"
        where = f"near {first} s" if first == last else f"between {first} s and {last} s"
        return f"{self.name} is damaged: frames are lost or broken {where}"

    def close(self) -> None:
        if self._codec is not None:
            with suppress(av.FFmpegError):
                self._codec.decode(None)  # its threads must be idle: one that logs would wait forever for the GIL
        self.container.close()
        self._log.close()

    def _open(self) -> None:
        self.container, self._complaints = open_input(self.stream or self.path)
        try:
            if (track := picture_track(self.container)) is None:
                raise VidstyleError(f"{self.name} has no video in it")
            if track.codec_context is None:
                raise VidstyleError(f"there is no decoder for the video in {self.name}")
            check_video_size(self.name, track.codec_context.width, track.codec_context.height)
            _check_dolby_vision(self.name, track)
        except VidstyleError:
            self.container.close()
            raise
        self.track, self.backlog = track, Backlog(self.container) if self.stream else None
        self._indexed = len(track.index_entries)  # AVI passes over lost frames in silence, but lists them
        self._restart()

    def _restart(self) -> None:
        self._packets = Packets(self.path, self.container, self.track, self._complaints, self.backlog)
        self._unread = iter(self._packets)

    def _seek(self, start: Fraction) -> bool:
        """Files without an index land late, so step further back until a key frame comes in time."""
        margin = 0
        while start - margin > self.begins:
            try:
                self.container.seek(int((start - margin) / ratio(self.track.time_base)), stream=self.track)
            except av.FFmpegError:
                break
            self._complaints = []
            self._restart()
            key = next((packet for packet in self._unread if packet.is_keyframe), None)
            if key is not None and (stamp := stamp_of(key)) is not None and stamp <= start:
                self._packets.faults, self._indexed = [], 0
                self._unread = chain([key], self._unread)
                return True
            margin = max(1, 4 * margin)
        self.container.close()
        self._open()
        return False

    def _make_codec(self) -> VideoCodecContext:
        codec = self.track.codec_context
        tags = {key.lower(): value for key, value in self.track.metadata.items()}
        if tags.get("alpha_mode") == "1" and codec.name in _ALPHA_DECODERS:
            stated, codec = codec, av.CodecContext.create(_ALPHA_DECODERS[codec.name], "r")  # type: ignore[assignment]
            for name in COLOUR_TAGS:
                setattr(codec, name, getattr(stated, name))
        prepare_decoder(codec)
        return codec


def _check_dolby_vision(name: str, track: VideoStream) -> None:
    """Profile 5 and its kin have no picture that is right without Dolby's own processing."""
    if record := track.codec_context.coded_side_data.get("dovi_conf"):
        _, _, profile, _, _, _, _, compatibility, *_ = record
        if profile in (5, 10, 20) and compatibility == 0:
            raise VidstyleError(
                f"{name} is Dolby Vision profile {profile}, whose colours cannot be decoded here; "
                "export it as HDR10, HLG or SDR"
            )
