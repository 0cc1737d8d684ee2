"""Opening a video file safely, and reading its packets while noting what is broken."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from vidstyle.errors import VidstyleError
from vidstyle.media.coded import Packet
from vidstyle.media.limits import VIDEO_LIMIT, VIDEO_PIXELS
from vidstyle.media.names import STREAM, check_readable
from vidstyle.media.read import ffmpeg_log, gif, stdin
from vidstyle.media.stills import verifies

DECODER_OPTIONS = {"max_pixels": str(VIDEO_PIXELS * 21 // 20)}  # decoders count their padding too
DECODER_THREADS = 3  # each holds frames of its own, so memory would otherwise grow with the cores
COLOUR_TAGS = ("colorspace", "color_range", "color_primaries", "color_trc")
READ_MARGIN = 15  # seconds read around a range, for a subtitle already on screen and for loose interleaving
MAX_SHORTFALL = Fraction(1, 2)  # seconds by which a header may overstate the length
_FORMATS_WITH_LENGTH = ("mov", "matroska", "flv", "asf", "mxf", "ivf", "rm")  # that of other formats is a guess
_ENDED_EARLY = "ended prematurely"
_END_MARKERS = {"gif": b"\0;", "apng": b"IEND"}  # these state no length, but end with a marker


def name_of(path: Path) -> str:
    return stdin.NAME if path == STREAM else str(path)


def open_input(path: Path | stdin.StandardInput) -> tuple[InputContainer, list[str]]:
    """The file, and its demuxer's complaints so far. A playlist can name nothing but files, and a stream nothing."""
    if isinstance(path, Path):
        check_readable(path)
    name, file, protocols = (path, f"file:{path}", "file") if isinstance(path, Path) else (stdin.NAME, path, "none")
    options = DECODER_OPTIONS | {"protocol_whitelist": protocols, "pattern_type": "none"}
    with ffmpeg_log.enabled(), av.logging.Capture() as log, stdin.passing_ctrl_c():
        try:
            container = av.open(file, "r", options=options)
        except av.FFmpegError as error:
            reason = error.strerror if isinstance(error, PermissionError) else "it is damaged, or not a video"
            raise VidstyleError(f"cannot read {name}: {reason}") from error
    if any("exceeds specified max pixel count" in message for _, _, message in log):
        container.close()
        raise VidstyleError(f"{name} is too large: {VIDEO_LIMIT}")
    return container, ffmpeg_log.errors_in(log, container.format.name)


def prepare_decoder(codec: VideoCodecContext) -> None:
    codec.options, codec.thread_type, codec.thread_count = dict(DECODER_OPTIONS), "AUTO", DECODER_THREADS


def picture_track(container: InputContainer) -> VideoStream | None:
    """The first video track that is not cover art."""
    return next((track for track in container.streams.video if not track.disposition & Disposition.attached_pic), None)


def is_broadcast(container: InputContainer) -> bool:
    """MPEG streams may begin anywhere, and their clock may jump."""
    return bool(container.format.flags & Flags.ts_discont.value)


def stamps_every_frame(container: InputContainer) -> bool:
    """In other formats a frame's time, or the fact that one is missing, may follow only from all before it."""
    return container.format.name.split(",")[0] in _FORMATS_WITH_LENGTH


def ratio(rational: Any) -> Fraction:
    """One of PyAV's rationals as a Fraction. Unknown is 0."""
    return Fraction(rational or 0)


def seconds(ticks: int | None, time_base: Any) -> Fraction | None:
    return None if ticks is None or not time_base else ticks * ratio(time_base)


def stamp_of(packet: Packet) -> Fraction | None:
    return seconds(packet.dts if packet.pts is None else packet.pts, packet.time_base)


class Packets:
    """The packets of a file from wherever it stands, with the times at which something was wrong."""

    def __init__(
        self,
        path: Path,
        container: InputContainer,
        track: VideoStream,
        complaints: list[str],
        backlog: stdin.Backlog | None,
    ) -> None:
        # Opening a file reads its first packets, and Matroska's demuxer reports a fault among them only then.
        complaints = complaints if "matroska" in container.format.name else []
        self._ends_early = any(_ENDED_EARLY in message for message in complaints)
        self.faults: list[Fraction] = [Fraction(0)] if complaints and not self._ends_early else []
        self._backlog = backlog
        self.reached = Fraction(0)  # the latest end of any packet
        self.count = 0  # of the picture's packets
        self._path, self._container, self._track = path, container, track

    def __iter__(self) -> Iterator[Packet]:
        """Yield the picture's packets. The other tracks are read too, since they count toward the length."""
        packets = self._container.demux()
        while True:
            with av.logging.Capture() as log, stdin.passing_ctrl_c():
                try:
                    packet = next(packets, None)
                except av.FFmpegError:
                    self.faults.append(self.reached)
                    return
            complained = ffmpeg_log.errors_in(log, self._container.format.name)
            if complained or (self._ends_early if packet is None else packet.is_corrupt):
                self.faults.append(self.reached)
            if packet is None:
                return
            if (stamp := stamp_of(packet)) is not None:
                self.reached = max(self.reached, stamp + (seconds(packet.duration, packet.time_base) or 0))
            if packet.stream_index == self._track.index and (packet.size or stamp is not None):
                self.count += 1
                if packet.size:
                    yield packet
            elif self._backlog and packet.size:
                self._backlog.add(packet, stamp)

    @property
    def stated_end(self) -> Fraction | None:
        """When the header says the file ends. A recording that was never closed does not say."""
        container, track = self._container, self._track
        if container.format.name == "avi":  # FFmpeg shortens its duration to what is left
            return seconds(track.frames or None, track.time_base)
        fragmented = "mp4" in container.format.name and not track.frames
        if fragmented or container.duration is None or container.format.name.split(",")[0] not in _FORMATS_WITH_LENGTH:
            return None
        return Fraction(container.duration, av.time_base)

    def has_broken_blocks(self) -> bool:
        """In the formats where FFmpeg passes over them in silence."""
        is_whole = {"gif": gif.is_whole, "apng": verifies}.get(self._container.format.name)
        return is_whole is not None and self._path != STREAM and not is_whole(self._path)

    def is_cut_short(self) -> bool:
        """Whether the file stops before its header says, once it has been read to the end."""
        name, stated_end = self._container.format.name, self.stated_end
        if name in _END_MARKERS and self._path != STREAM:
            with self._path.open("rb") as file:
                file.seek(max(0, self._path.stat().st_size - 64))
                return _END_MARKERS[name] not in file.read()
        if stated_end is None:
            return False
        if "mp4" in name and self._path != STREAM:
            lasts = (track.index_entries[-1] for track in self._container.streams if len(track.index_entries))
            return any(last.pos + last.size > (self._container.size or 0) for last in lasts)
        if "matroska" in name:  # it logs a missing end, and may hold its last frame for any time
            return bool(self.faults) and self.faults[-1] == self.reached
        return stated_end - self.reached > MAX_SHORTFALL
