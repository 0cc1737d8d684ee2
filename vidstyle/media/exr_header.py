"""What FFmpeg's EXR decoder leaves unread: the file's primaries, and whether all of its picture is there."""

import struct

TILED, MULTIPART = 0x200, 0x1000  # flags beside the version

Chromaticities = tuple[float, ...]  # x and y of red, green, blue and white


def checked_chromaticities(data: bytes) -> Chromaticities | None:
    """Those that the file states. Raises EOFError if it stops early, where the decoder would give black."""
    (flags,) = struct.unpack_from("<I", data, 4)
    attributes, position = _attributes(data, 8)
    if flags & MULTIPART:
        while data[position : position + 1].strip(b"\0"):
            _, position = _attributes(data, position)
        position += 1
    first, last = len(data), 0
    while position < first:  # the table of blocks ends where the first one begins
        (offset,) = struct.unpack_from("<Q", data, position)
        first, last, position = min(first, offset), max(last, offset), position + 8
    tiled = flags & TILED or attributes.get(b"type") == b"tiledimage"
    size_at = last + (4 if flags & MULTIPART else 0) + (16 if tiled else 4)
    if first < position or size_at + 4 + int.from_bytes(data[size_at : size_at + 4], "little") > len(data):
        raise EOFError("it is cut short")
    return struct.unpack("<8f", attributes[b"chromaticities"]) if b"chromaticities" in attributes else None


def _attributes(data: bytes, position: int) -> tuple[dict[bytes, bytes], int]:
    """Those of one part, and where they end. Each has a name, a type, a size and a value."""
    attributes = {}
    while name := data[position : data.index(0, position)]:
        size_at = data.index(0, position + len(name) + 1) + 1
        position = size_at + 4 + struct.unpack_from("<I", data, size_at)[0]
        attributes[name] = data[size_at + 4 : position]
    return attributes, position + 1
