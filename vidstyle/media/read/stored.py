"""What a clip on disk offers besides its frames: starting in the middle, and pieces to send elsewhere."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import dropwhile

from vidstyle.core.frame import Frame
from vidstyle.media.read.clip import Clip
from vidstyle.media.read.timing import Cue, Place, at_steady_rate


class Piece(ABC):
    """Some frames of a clip, still compressed. It needs no file, and can be read any number of times."""

    @abstractmethod
    def frames(self) -> Iterator[Frame]: ...


class StoredClip(Clip):
    _steady: Fraction | None = None
    _since = Fraction(0)

    @property
    @abstractmethod
    def seekable(self) -> bool:
        """Whether a later reader may seek to any frame read so far, and miss nothing that this one knows."""

    @abstractmethod
    def seek(self, time: Fraction) -> None:
        """Before reading: begin at the frame on screen at `time`, or somewhat earlier."""

    def skip(self, time: Fraction) -> None:
        """Before reading: pass over the frames before `time`."""
        self._since = time

    @abstractmethod
    def piece(self, places: Sequence[Place]) -> Piece:
        """Frames already read, in order. No later piece may begin earlier."""

    def cues(self) -> Iterator[Cue]:
        cues = self._cues() if self._steady is None else at_steady_rate(self._cues(), self._steady, lambda: self.end)
        return dropwhile(lambda cue: cue.time < self._since, cues)

    @abstractmethod
    def _cues(self) -> Iterator[Cue]: ...

    def _read(self) -> Iterator[Frame]:
        converted = None
        for cue in self.cues():
            if cue.convert is not converted:  # a steady rate repeats frames
                converted, frame = cue.convert, cue.convert()
            yield replace(frame, time=cue.time)
