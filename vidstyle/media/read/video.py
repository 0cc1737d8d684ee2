"""A video file as a clip."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import chain
from pathlib import Path

from vidstyle.core.frame import Frame
from vidstyle.errors import VidstyleError, setting
from vidstyle.media.limits import check_video_size
from vidstyle.media.read.clip import OtherTracks, Request, in_range
from vidstyle.media.read.convert import Converter
from vidstyle.media.read.decode import Decoder, Timed
from vidstyle.media.read.demux import ratio
from vidstyle.media.read.filters import deinterlaced
from vidstyle.media.read.packet_recorder import Excerpt
from vidstyle.media.read.stored import Piece, StoredClip
from vidstyle.media.read.timing import MAX_GAP, MILLISECOND, Cue, Place

MIN_HOLD = Fraction(1, 8)  # seconds; a frame from before the start that stays on screen this long is included


class VideoClip(StoredClip):
    """Frames keep their own times, except that a requested start, or a broadcast clock's, becomes zero."""

    _pictures: Iterator[Timed]

    def __init__(self, path: Path, request: Request) -> None:
        self._decoder = decoder = Decoder(path, request.in_pieces)
        self._start = decoder.begins + request.start
        self._stop = None if request.end is None else decoder.begins + request.end
        self._origin = self._start if request.start or not 0 <= decoder.begins <= MAX_GAP else Fraction(0)
        self._request, self.begins = request, self._start - self._origin
        try:
            self._begin()
        except BaseException:
            self.close()
            raise
        self.others = OtherTracks(path=path, origin=self._origin, end=self._stop)
        self.duration = max(Fraction(0), min(decoder.duration, request.end or decoder.duration) - request.start)

    @property
    def damage(self) -> str | None:
        return self._decoder.damage(self._stop)

    @property
    def seekable(self) -> bool:
        return self._decoder.seekable

    def seek(self, time: Fraction) -> None:
        self._decoder.close()
        self._decoder = Decoder(self._decoder.path, self._request.in_pieces)
        self._pictures = self._wanted(deinterlaced(self._decoder.frames(self._origin + time)))

    def piece(self, places: Sequence[Place]) -> Piece:
        assert self._decoder.recorder is not None
        excerpt = self._decoder.recorder.excerpt([place.origin for place in places])
        return VideoPiece(self._decoder.path.name, excerpt, self._convert, list(places))

    def close(self) -> None:
        self._decoder.close()

    def _begin(self) -> None:
        """Decode one frame: only that tells the true shape, and that there is anything to paint."""
        decoder, request = self._decoder, self._request
        wanted = self._wanted(deinterlaced(decoder.frames(self._start if request.start else None)))
        if (first := next(wanted, None)) is None:
            reason = in_range() if request.start or request.end else "that can be decoded"
            raise VidstyleError(self.damage or f"{decoder.path} has no frames {reason}")
        self._pictures = chain([first], wanted)
        if not request.as_mask:
            self._steady = request.rate
        aspect = ratio(decoder.track.sample_aspect_ratio)
        self._convert = Converter(
            first[1], aspect, self._steady or decoder.rate, bool(self._steady) or decoder.regular, request
        )
        self.shape = self._convert.shape
        check_video_size("the output", self.shape.width, self.shape.height)

    def _wanted(self, pictures: Iterator[Timed]) -> Iterator[Timed]:
        start, earlier = self._start - MILLISECOND / 2, None  # containers round times to the millisecond
        for time, picture in pictures:
            if time < start and self._request.start:
                earlier = picture
                self.end = self._decoder.end_of(time, picture) - self._origin
                continue
            ended = self._stop is not None and time >= self._stop - MILLISECOND / 2
            if earlier is not None and (time - start > MIN_HOLD or ended):
                yield self._start, earlier
            earlier = None
            if ended:
                self.end = (self._stop or time) - self._origin
                return
            self.end = self._decoder.end_of(time, picture) - self._origin
            yield time, picture
        if earlier is not None and (self._request.as_mask or self.end > MILLISECOND):
            yield self._start, earlier
        if self._stop is not None:
            self.end = min(self.end, self._stop - self._origin)

    def _cues(self) -> Iterator[Cue]:
        for time, picture in self._pictures:
            yield Cue(max(time - self._origin, Fraction(0)), picture.opaque, partial(self._convert, picture))


@dataclass(frozen=True, slots=True)
class VideoPiece(Piece):
    name: str
    excerpt: Excerpt
    convert: Converter
    places: list[Place]

    def frames(self) -> Iterator[Frame]:
        with closing(self.excerpt.pictures()) as decoded:
            pictures, shown = deinterlaced(decoded), None
            for place in self.places:
                if place.origin is not shown:
                    shown = place.origin
                    picture = next((picture for number, picture in pictures if number == shown.number), None)
                    if picture is None:
                        raise VidstyleError(
                            f"{self.name} cannot be decoded in pieces; paint it without {setting('cluster')}"
                        )
                    frame = self.convert(picture)
                yield replace(frame, time=place.time)
