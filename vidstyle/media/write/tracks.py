"""Everything in a file but its picture, carried to the output in step with any source of video packets."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import av
from av.container import OutputContainer
from av.stream import Discard, Disposition

from vidstyle.errors import notice
from vidstyle.media.coded import Packet
from vidstyle.media.read.clip import OtherTracks
from vidstyle.media.read.demux import (
    READ_MARGIN,
    is_broadcast,
    name_of,
    open_input,
    picture_track,
    ratio,
    seconds,
    stamp_of,
)
from vidstyle.media.read.timing import Clock
from vidstyle.media.write.formats import Container
from vidstyle.media.write.stream_copy import SoundTranscoder, StreamCopy, SubtitleTranscoder, TrackWriter
from vidstyle.media.write.tags import copy_chapters, kept_tags

PREROLL = Fraction(1, 10)  # sound from before the start that a decoder needs to settle
_TEXT = ("subrip", "srt", "ass", "ssa", "webvtt", "mov_text", "text")


class Tracks:
    """Adds the other tracks, the chapters and the tags to `output`, and returns packets for the caller to mux."""

    def __init__(self, others: OtherTracks, output: OutputContainer, container: Container) -> None:
        self.damage: str | None = None
        self._others, self._container = others, container
        self._length = None if others.end is None else others.end - others.origin
        self._input = source = others.backlog.container if others.backlog else open_input(others.path)[0]
        self._writers: dict[int, TrackWriter] = {}
        self._clocks: dict[int, Clock] = {}
        picture, left = picture_track(source), []
        for track in source.streams:
            if track is picture or (track.type == "data" and _is_chapter_track(track) and source.chapters()):
                continue
            if track.type == "data" and "timecode" in track.metadata and container.holds_timecode and others.timecode:
                continue
            if (writer := self._writer_for(track, output)) is None:
                left.append(_describe(track))
                continue
            writer.track.metadata.update(kept_tags(track.metadata, container.muxer))
            writer.track.disposition = track.disposition
            self._writers[track.index] = writer
        if left:
            notice(f"not carried into the output: {', '.join(left)}")
        output.metadata.update(kept_tags(source.metadata, container.muxer))
        copy_chapters(source, output, others.origin, self._length)
        if others.backlog:
            others.backlog.claimed = bool(self._writers)
        self._unread, self._ending = self._read(), False
        self._ready: deque[tuple[Fraction, Packet]] = deque()
        while self._read_one() and self._ready[-1][0] <= 1:  # a track's delay goes in the header, so must be met now
            pass

    def until(self, time: Fraction | None) -> Iterator[Packet]:
        """The packets that begin up to `time`, or with None all that remain."""
        self._ending = time is None
        while (self._ready or self._read_one()) and (time is None or self._ready[0][0] <= time):
            yield self._ready.popleft()[1]

    def note_broken(self, kind: str, time: Fraction) -> None:
        if time > PREROLL:  # a stream may begin in mid-packet
            self.damage = (
                f"{name_of(self._others.path)} is damaged: its {kind} track is broken near {float(time):.1f} s"
            )

    def close(self) -> None:
        if not self._others.backlog:
            self._input.close()

    def _read_one(self) -> bool:
        if (timed := next(self._unread, None)) is not None:
            self._ready.append(timed)
        return timed is not None

    def _writer_for(self, track: Any, output: OutputContainer) -> TrackWriter | None:
        container, name = self._container, _codec_name(track)
        if track.type == "audio" and name and container.sound_encoder and track.codec_context.sample_rate:
            if name in (output.supported_codecs if container.sound is None else container.sound):
                return StreamCopy(track, output)
            return SoundTranscoder(track, output, container.sound_encoder, self._length)
        if track.type == "subtitle" and name in container.subtitles:
            return StreamCopy(track, output)
        if track.type == "subtitle" and name in _TEXT and container.subtitle_encoder:
            return SubtitleTranscoder(track, output, container.subtitle_encoder)
        if track.type == "attachment" and container.muxer == "matroska":  # the fonts of subtitles
            return StreamCopy(track, output)
        return None

    def _read(self) -> Iterator[tuple[Fraction, Packet] | None]:
        """None means that a stream has no more yet."""
        if not self._writers:
            return
        time = Fraction(0)
        for packet in self._others.backlog.packets() if self._others.backlog else self._demuxed():
            if packet is None:
                if self._ending:
                    break
                yield None
            elif packet.size and packet.stream_index in self._writers:
                time = self._time_of(packet)
                if self._length is not None and time > self._length + READ_MARGIN:
                    break
                yield from ((time, written) for written in self._written(packet, time))
        for writer in self._writers.values():
            yield from ((time, packet) for packet in writer.finish())

    def _demuxed(self) -> Iterator[Packet]:
        source = self._input
        if self._others.origin - READ_MARGIN > Fraction(source.start_time or 0, av.time_base):
            with suppress(av.FFmpegError):  # reading from the top gives the same packets
                source.seek(int((self._others.origin - READ_MARGIN) * av.time_base))
        for track in source.streams:
            if track.index not in self._writers:
                track.discard = Discard.all
        with suppress(av.FFmpegError):  # the picture's reader meets the same fault, and reports it
            yield from source.demux()

    def _time_of(self, packet: Packet) -> Fraction:
        if packet.stream_index not in self._clocks:
            broadcast = is_broadcast(self._input) and self._input.streams[packet.stream_index].type == "audio"
            self._clocks[packet.stream_index] = Clock(broadcast, self._others.origin)
        duration = seconds(packet.duration, packet.time_base) or Fraction(0)
        return self._clocks[packet.stream_index].place(stamp_of(packet), duration) - self._others.origin

    def _written(self, packet: Packet, time: Fraction) -> list[Packet]:
        """Trim a packet to the range, move it to the output's clock and hand it to its writer."""
        writer, tick = self._writers[packet.stream_index], ratio(packet.time_base)
        end = time + (packet.duration or 0) * tick
        if self._length is not None and time >= self._length:
            return []
        if writer.track.type == "subtitle":
            if time < 0 and end <= 0:
                return []
            time = max(time, Fraction(0))
        elif isinstance(writer, StreamCopy) and not self._container.edit_lists:
            if time < 0 and not _delayed(writer.track, time, end):
                return []
        elif end < -PREROLL:
            return []
        packet.pts = packet.dts = round(time / tick)
        packet.duration = round(((end if self._length is None else min(end, self._length)) - time) / tick)
        try:
            return writer.write(packet)
        except av.FFmpegError:
            self.note_broken(writer.track.type, time)
            return []


def _delayed(track: Any, time: Fraction, end: Fraction) -> bool:
    """Matroska has no negative times. Try to hide a packet from before zero in the codec's delay instead."""
    codec = track.codec_context
    early = round(-time * codec.sample_rate)
    if codec.initial_padding == 0 and end >= 0 and _codec_name(track) in ("aac", "mp3", "ac3", "eac3"):
        codec.initial_padding = early
    return early <= codec.initial_padding + codec.sample_rate // 2000


def _codec_name(track: Any) -> str | None:
    return None if track.codec_context is None else track.codec_context.codec.canonical_name


def _is_chapter_track(track: Any) -> bool:
    return track.name in ("bin_data", "text")


def _describe(track: Any) -> str:
    kind = "cover art" if track.disposition & Disposition.attached_pic else track.type
    details = [detail for detail in (_codec_name(track), track.language) if detail and detail != "und"]
    return f"{kind} track {track.index}" + (f" ({', '.join(details)})" if details else "")
