"""The ways of bringing one sound or subtitle track into the output: copied, or converted."""

from fractions import Fraction
from typing import Any

import av
from av.audio.stream import AudioStream
from av.container import OutputContainer
from av.filter import Graph

from vidstyle.media.coded import Packet
from vidstyle.media.read.filters import pushed

BITS_PER_CHANNEL = 96_000
_LAYOUTS = ("mono", "stereo", "3.0", "quad", "5.0", "5.1", "6.1", "7.1")  # by channel count


class StreamCopy:
    """Packets arrive with their times already on the output's clock."""

    def __init__(self, source: Any, output: OutputContainer) -> None:
        self.track = output.add_stream_from_template(source, opaque=True)

    def write(self, packet: Packet) -> list[Packet]:
        packet.stream = self.track
        return [packet]

    def finish(self) -> list[Packet]:
        return []


class SoundTranscoder:
    def __init__(self, source: AudioStream, output: OutputContainer, encoder: str, length: Fraction | None) -> None:
        self._decoder, self._tick, self._length = source.codec_context, source.time_base, length
        rates = av.Codec(encoder, "w").audio_rates
        rate = self._decoder.sample_rate if not rates or self._decoder.sample_rate in rates else 48_000
        channels = min(self._decoder.layout.nb_channels, len(_LAYOUTS))
        layout = "5.1" if encoder == "aac" and channels in (4, 5, 7) else _LAYOUTS[channels - 1]
        self.track: Any = output.add_stream(encoder, rate, layout=layout)
        self.track.codec_context.bit_rate = min(BITS_PER_CHANNEL, 4 * rate) * channels
        self.track.codec_context.time_base = Fraction(1, rate)
        self._graph: Graph | None = None
        self._kind: object = None

    def write(self, packet: Packet | None) -> list[Packet]:
        packets = []
        for sound in self._decoder.decode(packet):
            if (kind := (sound.format.name, sound.layout.name, sound.sample_rate)) != self._kind:
                packets += self._encoded(None)
                self._graph, self._kind = self._resampler(sound), kind
            packets += self._encoded(sound)
        return packets

    def finish(self) -> list[Packet]:
        return self.write(None) + self._encoded(None) + self.track.encode(None)

    def _encoded(self, sound: av.AudioFrame | None) -> list[Packet]:
        ready = [] if self._graph is None else pushed(self._graph, sound)
        return [packet for piece in ready for packet in self.track.encode(piece)]

    def _resampler(self, like: av.AudioFrame) -> Graph:
        codec, graph = self.track.codec_context, Graph()
        graph.link_nodes(
            graph.add_abuffer(None, like.sample_rate, like.format, like.layout.name, time_base=self._tick),
            # Fill gaps and drop overlaps, so that the sound follows its timestamps and cannot drift.
            graph.add("aresample", f"{codec.sample_rate}:async=1:min_hard_comp=0.02"),
            graph.add("aformat", f"sample_fmts={codec.format.name}:channel_layouts={codec.layout.name}"),
            graph.add("atrim", "start=0" + ("" if self._length is None else f":end={float(self._length):.6f}")),
            graph.add("abuffersink"),
        ).configure()
        return graph


class SubtitleTranscoder:
    """From one text format to another."""

    def __init__(self, source: Any, output: OutputContainer, encoder: str) -> None:
        self._decoder = source.codec_context
        self._decoder.open()
        track: Any = output.add_stream(encoder)
        self.track, self._encoder = track, track.codec_context
        self._encoder.subtitle_header, self._encoder.time_base = self._decoder.subtitle_header, Fraction(1, 1000)

    def write(self, packet: Packet) -> list[Packet]:
        subtitle = self._decoder.decode2(packet)
        if subtitle is None or not len(subtitle):
            return []
        converted = self._encoder.encode_subtitle(subtitle)
        converted.stream, converted.time_base = self.track, packet.time_base
        converted.pts, converted.dts, converted.duration = packet.pts, packet.pts, packet.duration
        return [converted]

    def finish(self) -> list[Packet]:
        return []


TrackWriter = StreamCopy | SoundTranscoder | SubtitleTranscoder
