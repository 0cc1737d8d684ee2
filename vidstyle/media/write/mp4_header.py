"""Edits to a finished MP4 or QuickTime header, for what PyAV cannot ask of FFmpeg. None changes its length."""

import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

NO_LANGUAGE = b"\x7f\xff"


class Box(NamedTuple):
    name: bytes
    start: int
    end: int


def box(name: bytes, *contents: bytes) -> bytes:
    return struct.pack(">I4s", 8 + sum(map(len, contents)), name) + b"".join(contents)


def name_languages(path: Path, languages: Mapping[int, str]) -> None:
    """FFmpeg leaves out a language that has no Macintosh number, though QuickTime takes ISO 639-2 codes too."""
    with _header(path) as (data, tracks):
        for index, language in languages.items():
            field = _descend(data, tracks[index], b"mdia", b"mdhd")[-1].end - 4
            if data[field : field + 2] == NO_LANGUAGE:
                first, second, third = (ord(letter) - 0x60 for letter in language)
                struct.pack_into(">H", data, field, first << 10 | second << 5 | third)


def extend_sample_entry(path: Path, boxes: bytes) -> None:
    """Add to the description of the first track, in place of its title, which must be as long as `boxes`."""
    with _header(path) as (data, tracks):
        parents = _descend(data, tracks[0], b"mdia", b"minf", b"stbl", b"stsd")
        entry = next(_children(data, parents[-1].start + 16, parents[-1].end))
        (title,) = _descend(data, tracks[0], b"udta")
        rest = box(b"free", bytes(title.end - title.start - len(boxes) - 8))
        data[entry.end : title.end] = boxes + data[entry.end : title.start] + rest
        for parent in (*parents, entry):
            struct.pack_into(">I", data, parent.start, parent.end - parent.start + len(boxes))


@contextmanager
def _header(path: Path) -> Iterator[tuple[bytearray, list[Box]]]:
    """The contents of `moov`, to be changed in place, and its tracks. A fast-start file has it before the media."""
    with path.open("r+b") as file:
        start = 0
        while (head := struct.unpack(">I4s", file.read(8)))[1] != b"moov":
            start = file.seek(start + head[0])
        data = bytearray(file.read(head[0] - 8))
        yield data, [child for child in _children(data, 0, len(data)) if child.name == b"trak"]
        file.seek(start + 8)
        file.write(data)


def _children(data: bytearray, start: int, end: int) -> Iterator[Box]:
    while start < end:
        size, name = struct.unpack_from(">I4s", data, start)
        yield Box(name, start, start + size)
        start += size


def _descend(data: bytearray, parent: Box, *names: bytes) -> list[Box]:
    found = []
    for name in names:
        parent = next(child for child in _children(data, parent.start + 8, parent.end) if child.name == name)
        found.append(parent)
    return found
