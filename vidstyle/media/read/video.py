"""A video file as a clip."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import chain, count
from pathlib import Path

import av

from vidstyle.core.frame import Frame
from vidstyle.errors import VidstyleError, setting
from vidstyle.media.limits import check_video_size
from vidstyle.media.read.clip import OtherTracks, Request, in_range
from vidstyle.media.read.convert import Converter
from vidstyle.media.read.crop import stated_crop
from vidstyle.media.read.decode import Decoder, Timed
from vidstyle.media.read.demux import READ_MARGIN, is_broadcast, ratio, seconds
from vidstyle.media.read.filters import deinterlaced
from vidstyle.media.read.packet_recorder import Excerpt
from vidstyle.media.read.stored import Piece, StoredClip
from vidstyle.media.read.timecode import moved, stated_timecode
from vidstyle.media.read.timing import MAX_GAP, MILLISECOND, Cue, Place
from vidstyle.media.stills import plays_of

MIN_HOLD = Fraction(1, 8)  # seconds; a frame from before the start that stays on screen this long is included
MAX_SOUND_LEAD = Fraction(1, 10)  # seconds; if a broadcast's sound starts no sooner than this, its picture is time zero
MAX_INTERLEAVE = 2  # seconds by which a stream's sound may be stored after its picture
_ANIMATIONS = ("gif", "apng", "webp_anim")
_UNKNOWN_MATRICES = {11: "Y'D'zD'x", 14: "ICtCp", 15: "Dolby Vision's IPT", 16: "YCgCo-Re", 17: "YCgCo-Ro"}  # H.273


class VideoClip(StoredClip):
    """Frames keep their own times, except that a requested start, or a broadcast clock's, becomes zero."""

    _pictures: Iterator[Timed]

    def __init__(self, path: Path, request: Request) -> None:
        self._decoder = decoder = Decoder(path, request.in_pieces)
        self._start = decoder.begins + request.start
        self._stop = None if request.end is None else decoder.begins + request.end
        from_zero = request.start or is_broadcast(decoder.container) or not 0 <= decoder.begins <= MAX_GAP
        self._origin, self._request = self._start if from_zero else Fraction(0), request
        if decoder.backlog and request.start:
            decoder.backlog.since = self._start - READ_MARGIN
        try:
            self._begin()
        except BaseException:
            self.close()
            raise
        self.begins = self._start - self._origin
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

    def timeline(self) -> Generator[Fraction]:
        if self._decoder.stream:  # it cannot be read twice, so its rate is taken to be steady
            yield from (index / self._decoder.rate - self._request.start for index in count())
            return
        with closing(Decoder(self._decoder.path)) as decoder:  # only decoding tells which packets are frames
            yield from (time - self._start for time, _ in decoder.frames())

    def interrupt(self) -> None:
        if self._decoder.stream:
            self._decoder.stream.interrupt()

    def close(self) -> None:
        self._decoder.close()

    def _begin(self) -> None:
        """Decode one frame: only that tells the true shape, and that there is anything to paint."""
        decoder, request = self._decoder, self._request
        wanted = self._wanted(deinterlaced(decoder.frames(self._start if request.start else None)))
        if (first := next(wanted, None)) is None:
            reason = in_range() if request.start or request.end else "that can be decoded"
            raise VidstyleError(self.damage or f"{decoder.name} has no frames {reason}")
        self._pictures, (time, picture) = chain([first], wanted), first
        if picture.colorspace in _UNKNOWN_MATRICES:
            matrix = _UNKNOWN_MATRICES[picture.colorspace]
            raise VidstyleError(f"{decoder.name} stores its colours as {matrix}, which cannot be decoded here")
        if is_broadcast(decoder.container) and not request.start and time - self._origin < MAX_SOUND_LEAD:
            self.end += self._origin - time
            self._start = self._origin = time
        if not request.as_mask:
            self._steady = request.rate
        aspect, rate = ratio(decoder.track.sample_aspect_ratio), self._steady or decoder.rate
        regular = bool(self._steady) or decoder.regular
        self._convert = Converter(picture, aspect, rate, regular, request, stated_crop(decoder.track))
        self.shape = replace(self._convert.shape, plays=self._plays())
        check_video_size("the output", self.shape.width, self.shape.height)
        self.others = self._other_tracks(time, picture)

    def _plays(self) -> int:
        if self._decoder.container.format.name in _ANIMATIONS and not self._decoder.stream:
            with suppress(VidstyleError):  # damage is for the decoder to report
                return plays_of(self._decoder.path)
        return 0

    def _other_tracks(self, time: Fraction, first: av.VideoFrame) -> OtherTracks:
        decoder, track = self._decoder, self._decoder.track
        timecode = stated_timecode(decoder.container, track)
        elapsed = time - (seconds(track.start_time, track.time_base) or 0) if self._request.start else Fraction(0)
        stated = track.codec_context.coded_side_data
        in_picture = first.side_data.get("STEREO3D")  # as H.264 has it
        return OtherTracks(
            path=decoder.path,
            origin=self._origin,
            end=self._stop,
            backlog=decoder.backlog,
            timecode=timecode and moved(timecode, elapsed, decoder.rate, self.shape.rate),
            stereo=stated.get("stereo_3d", None if in_picture is None else bytes(in_picture)),
            spherical=stated.get("spherical"),
        )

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
                if self._decoder.backlog:
                    self._decoder.read_until(time + MAX_INTERLEAVE)
                return
            self.end = self._decoder.end_of(time, picture) - self._origin
            yield time, picture
        if earlier is not None and (self._request.as_mask or self.end > MILLISECOND):
            yield self._start, earlier
        if self._stop is not None:
            self.end = min(self.end, self._stop - self._origin)

    def _cues(self) -> Iterator[Cue]:
        if self._decoder.backlog:
            self._decoder.backlog.drop_unless_claimed()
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
