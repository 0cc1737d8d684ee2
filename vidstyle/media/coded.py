"""Packets as plain values, which can be saved or sent to another machine."""

from dataclasses import dataclass, field
from typing import Any

import av
from av.packet import PacketSideData, packet_sidedata_type_from_literal

Packet = av.Packet[Any]


@dataclass(frozen=True, slots=True)
class Coded:
    """One compressed picture. Its times are in the ticks of its track."""

    data: bytes
    pts: int = 0
    dts: int = 0
    duration: int = 0
    key: bool = True
    extras: dict[str, bytes] = field(default_factory=dict)  # FFmpeg's side data, such as VP9's alpha

    @classmethod
    def of(cls, packet: Packet) -> "Coded":
        extras = {extra.data_type: bytes(extra) for extra in packet.iter_sidedata()}
        return cls(bytes(packet), packet.pts or 0, packet.dts or 0, packet.duration or 0, packet.is_keyframe, extras)

    def packet(self) -> Packet:
        packet: Packet = av.Packet(len(self.data))  # allocated by FFmpeg, with the padding that decoders read into
        packet.update(self.data)
        packet.pts, packet.dts, packet.duration, packet.is_keyframe = self.pts, self.dts, self.duration, self.key
        name: Any
        for name, value in self.extras.items():
            extra = PacketSideData(packet_sidedata_type_from_literal(name), len(value))  # type: ignore[call-arg]
            extra.update(value)
            packet.set_sidedata(extra)
        return packet
