"""Checking a GIF's chain of blocks, which has no checksums."""

import io
from pathlib import Path
from typing import BinaryIO

EXTENSION, IMAGE, TRAILER = b"!", b",", b";"


def is_whole(path: Path) -> bool:
    with path.open("rb") as file:
        _skip_palette(file, file.read(13)[10:11])
        while (block := _next_block(file)) in (EXTENSION, IMAGE):
            if block == IMAGE:
                _skip_palette(file, file.read(9)[8:])
            file.read(1)  # an extension's label, or a picture's code size
            while size := int.from_bytes(file.read(1)):
                file.seek(size, io.SEEK_CUR)
    return block == TRAILER


def _next_block(file: BinaryIO) -> bytes:
    """Some encoders end a block twice."""
    block = file.read(1)
    return file.read(1) if block == b"\0" else block


def _skip_palette(file: BinaryIO, flags: bytes) -> None:
    if flags and flags[0] & 0x80:
        file.seek(3 * 2 ** (1 + flags[0] % 8), io.SEEK_CUR)
