"""An edit to a finished Matroska header, for what PyAV cannot ask of FFmpeg. It does not change its length."""

from pathlib import Path

NAME, VIDEO, VOID = b"\x53\x6e", b"\xe0", b"\xec"
HEAD = 2**20  # bytes, within which the first track is described
SPARE = 32  # bytes by which the title must be longer than what replaces it


def element(identifier: bytes, *contents: bytes) -> bytes:
    size = 1 << 28 | sum(map(len, contents))  # the leading bit says that the size takes four bytes
    return identifier + size.to_bytes(4) + b"".join(contents)


def extend_video(path: Path, title: str, elements: bytes) -> None:
    """Add to the settings of the video track, in place of its title. The file must have no checksums."""
    with path.open("r+b") as file:
        data = file.read(HEAD)
        title_at = data.index(title.encode())
        start, end = data.rindex(NAME, 0, title_at), title_at + len(title)
        video = end
        while not data.startswith(VIDEO, video):
            video = _contents(data, video).stop
        settings = _contents(data, video)
        new = data[end:video] + element(VIDEO, data[settings], elements)
        file.seek(start)
        file.write(new + element(VOID, bytes(settings.stop - start - len(new) - len(element(VOID)))))


def _contents(data: bytes, start: int) -> slice:
    """Of the element at `start`. An identifier and a size each tell their own length by their leading zeros."""
    size_at = start + 9 - data[start].bit_length()
    length = 9 - data[size_at].bit_length()
    size = int.from_bytes(data[size_at : size_at + length]) - (1 << 7 * length)
    return slice(size_at + length, size_at + length + size)
