"""Finding where an earlier run stopped, and how to go on from there without a jump in the paint."""

import logging
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from fractions import Fraction
from itertools import dropwhile, islice

from vidstyle.frame import Frame
from vidstyle.jobs.chunk import HEAD, Seal, read_packets, read_seal
from vidstyle.jobs.fade import FADE, fade_from_saved
from vidstyle.jobs.workfolder import WorkFolder
from vidstyle.media.coded import Coded
from vidstyle.media.encoding import Encoding


@dataclass(frozen=True, slots=True)
class Opening:
    """How a fresh painting takes over from the chunk before it."""

    restart: Fraction = Fraction(0)  # paint from here
    begin: Fraction = Fraction(0)  # keep from here
    old: list[Coded] = field(default_factory=list)  # how the earlier paint went on, if that cannot be painted again

    @classmethod
    def after(cls, seal: Seal, old: list[Coded]) -> "Opening":
        return cls(seal.end if seal.restart is None else seal.restart, seal.end, old)

    def join(self, painted: Iterator[Frame], encoding: Encoding) -> Iterator[Frame]:
        saved = deque(encoding.decoded(self.old, FADE) if self.old and encoding.options.strength else ())
        kept = dropwhile(lambda frame: frame.time < self.begin, painted)
        return fade_from_saved(saved, kept, encoding.options.stroke_size)


def resume(folder: WorkFolder) -> tuple[list[Seal], Opening]:
    """The chunks that can be kept, and how the next one opens."""
    seals: list[Seal] = []
    while seal := read_seal(folder.chunk(len(seals))):
        seals.append(seal)
    old: list[Coded] = []
    if seals and not seals[-1].last and seals[-1].restart is None:
        old = _head(folder, len(seals))
        if len(old) < HEAD:  # too little to fade from, so the last whole chunk is painted again and serves instead
            seals.pop()
            old = _head(folder, len(seals)) if seals and seals[-1].restart is None else []
    folder.discard_after(len(seals))
    if not seals:
        return [], Opening()
    frames, time = sum(seal.frames for seal in seals), timedelta(seconds=int(seals[-1].end))
    logging.getLogger("vidstyle").warning(f"resuming at {time}: {frames} frames are already painted")
    return seals, Opening.after(seals[-1], old)


def _head(folder: WorkFolder, index: int) -> list[Coded]:
    return list(islice(read_packets(folder.chunk(index)), HEAD))
