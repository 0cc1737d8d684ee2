"""The pictures of one file as a video: the pages of a TIFF or a HEIC, or an animated AVIF."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import chain, takewhile
from pathlib import Path

from vidstyle.core.colour import Pixels
from vidstyle.core.frame import Frame
from vidstyle.errors import VidstyleError
from vidstyle.media.read.clip import Request, Shape, in_range
from vidstyle.media.read.numbered import as_frame, shape_of
from vidstyle.media.read.stored import Piece, StoredClip
from vidstyle.media.read.timing import Cue, Place, on_screen_from
from vidstyle.media.stills import Contents, Packed, pack, read_pages
from vidstyle.options import NUMBERED_FPS


class PagedClip(StoredClip):
    """Pages with no times of their own follow at the rate of numbered frames. FFmpeg would lose an AVIF's alpha."""

    def __init__(self, path: Path, held: Contents, request: Request) -> None:
        self._file, self._request, self._rate = pack(path), request, request.rate or NUMBERED_FPS
        self._unreadable: str | None = None
        self._steady = request.rate if held.animated and not request.as_mask else None
        self._all = self._timed()
        pages: Iterator[tuple[Fraction, _Shown]] = self._all
        self._timeline = request.timeline() if request.timeline and not held.animated else None
        if self._timeline:
            pages = ((time, page) for time, (_, page) in zip(self._timeline, pages, strict=False))
        length = None if request.end is None else request.end - request.start
        wanted = takewhile(lambda timed: length is None or timed[0] < length, on_screen_from(pages, Fraction(0)))
        first = next(wanted, None)
        if first is None or (first[1].end <= 0 and not request.as_mask):
            raise VidstyleError(self._unreadable or f"{path} has no frames {in_range()}")
        self._pages: Iterator[tuple[Fraction, _Shown]] = chain([first], wanted)
        self._length = length
        shape = shape_of(path, first[1].pixels, request, self._steady or 1 / first[1].duration)
        self.shape = replace(shape, regular=not held.animated or bool(self._steady), plays=held.plays)
        self.duration = length or max(Fraction(0), held.count * first[1].duration - request.start)

    @property
    def damage(self) -> str | None:
        return self._unreadable and f"{self._file} is damaged: its last frames cannot be read"

    @property
    def seekable(self) -> bool:
        return True

    def seek(self, time: Fraction) -> None:
        self._pages = on_screen_from(self._pages, time)

    def piece(self, places: Sequence[Place]) -> Piece:
        return PagedPiece(self.shape, self._file, list(places))

    def timeline(self) -> Generator[Fraction]:
        return (time for time, _ in self._timed())

    def close(self) -> None:
        self._all.close()
        if self._timeline:
            self._timeline.close()

    def _timed(self) -> "Generator[tuple[Fraction, _Shown]]":
        time = -self._request.start
        try:
            for number, page in enumerate(read_pages(self._file)):
                duration = page.duration or 1 / self._rate
                yield time, _Shown(number, page.pixels, duration, time + duration)
                time += duration
        except VidstyleError as error:
            self._unreadable = str(error)

    def _cues(self) -> Iterator[Cue]:
        for time, page in self._pages:
            self.end = min(page.end, self._length or page.end)
            yield Cue(max(time, Fraction(0)), page.number, partial(as_frame, page.pixels, self.shape))


@dataclass(frozen=True, slots=True)
class _Shown:
    number: int
    pixels: Pixels
    duration: Fraction
    end: Fraction


@dataclass(frozen=True, slots=True)
class PagedPiece(Piece):
    shape: Shape
    file: Packed
    places: list[Place]

    def frames(self) -> Iterator[Frame]:
        first, shown = self.places[0].origin, None
        with closing(read_pages(self.file, first)) as pages:
            numbered = enumerate(pages, first)
            for place in self.places:
                if place.origin != shown:
                    shown, page = next(entry for entry in numbered if entry[0] == place.origin)
                    frame = as_frame(page.pixels, self.shape)
                yield replace(frame, time=place.time)
