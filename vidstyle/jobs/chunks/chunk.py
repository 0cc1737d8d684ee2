"""A chunk: a stretch of the output, encoded on its own, and the file that holds it.

The file is a run of records, each with its length and checksum: one for every packet, then a footer. So a chunk
that was cut off or harmed is known for it, and its first packets can still be read.
"""

import json
import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from vidstyle.jobs.chunks.fade import FADE
from vidstyle.media.coded import Coded

HEAD = FADE + 8  # packets that hold the frames of a fade, however an encoder reorders them
_PREFIX = struct.Struct("<II")
_CHECKSUM_SEED = 1  # or a run of zeros would pass for an empty record


@dataclass(slots=True)
class Footer:
    """What a whole chunk holds, and how to go on from it."""

    end: Fraction = Fraction(0)  # the time of the next frame
    restart: Fraction | None = None  # the same time, if the paint starts afresh there anyway
    seekable: bool = False  # whether the input can be sought to here
    last: bool = False
    damage: str | None = None  # of the input; known by the last chunk
    frames: int = 0
    reused: float = 0.0  # summed over the frames
    cut_times: list[float] = field(default_factory=list)  # after the first frame


class ChunkWriter:
    """An older chunk of this name holds paint that a resumed job fades from, so it stays until this one can serve."""

    def __init__(self, path: Path) -> None:
        self._path, self._count = path, 0
        self._waiting: list[bytes] = []

    def add(self, packets: Iterable[Coded]) -> None:
        for coded in packets:
            sizes = {name: len(value) for name, value in coded.extras.items()}
            facts = {"pts": coded.pts, "dts": coded.dts, "duration": coded.duration, "key": coded.key, "extras": sizes}
            self._waiting.append(_record(facts, *coded.extras.values(), coded.data))
            if self._count or len(self._waiting) >= HEAD:
                self._write()

    def finish(self, footer: Footer) -> None:
        self._waiting.append(_record({"seal": asdict(footer), "packets": self._count + len(self._waiting)}))
        self._write()

    def _write(self) -> None:
        with self._path.open("ab" if self._count else "wb") as file:
            file.writelines(self._waiting)
        self._count += len(self._waiting)
        self._waiting = []


def read_packets(path: Path) -> Iterator[Coded]:
    """As many as are intact."""
    for facts, data in _records(path):
        if "seal" not in facts:
            extras = {}
            for name, size in facts.pop("extras").items():
                extras[name], data = data[:size], data[size:]
            yield Coded(data, **facts, extras=extras)


def read_footer(path: Path) -> Footer | None:
    """None unless the whole chunk is there and intact."""
    for count, (facts, _) in enumerate(_records(path)):
        if "seal" in facts and facts["packets"] == count:
            times = {name: Fraction(time) for name in ("end", "restart") if (time := facts["seal"][name])}
            return Footer(**facts["seal"] | times)
    return None


def _record(facts: dict[str, Any], *data: bytes) -> bytes:
    body = b"".join([json.dumps(facts, default=str).encode(), b"\n", *data])
    return _PREFIX.pack(len(body), zlib.crc32(body, _CHECKSUM_SEED)) + body


def _records(path: Path) -> Iterator[tuple[dict[str, Any], bytes]]:
    if not path.exists():
        return
    size = path.stat().st_size
    with path.open("rb") as file:
        while len(prefix := file.read(_PREFIX.size)) == _PREFIX.size:
            length, checksum = _PREFIX.unpack(prefix)
            body = file.read(min(length, size))
            if zlib.crc32(body, _CHECKSUM_SEED) != checksum:
                return
            facts, _, data = body.partition(b"\n")
            yield json.loads(facts), data
