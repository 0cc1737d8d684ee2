"""Making timestamps usable: always there, always rising, and steady on request."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, pairwise
from math import ceil
from statistics import median
from typing import Any, TypeVar

from vidstyle.core.frame import Frame

MILLISECOND = Fraction(1, 1000)
FALLBACK_RATE = Fraction(25)
MAX_STEP_BACK = Fraction(1, 4)  # a clock that goes further back than this has been reset
MAX_GAP = 10  # seconds; in a broadcast stream, a longer gap is a new clock rather than a pause

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Place:
    """When a frame is shown, and what its clip needs to find it again."""

    time: Fraction
    origin: Any


@dataclass(frozen=True, slots=True)
class Cue(Place):
    """A frame that is converted only if it is wanted."""

    convert: Callable[[], Frame]

    def frame(self) -> Frame:
        return replace(self.convert(), time=self.time)

    def place(self) -> Place:
        return Place(self.time, self.origin)


class Clock:
    """Repairs the times of one track. Times that are in order pass unchanged."""

    def __init__(self, broadcast: bool = False, first: Fraction = Fraction(0), nudge: Fraction = MILLISECOND) -> None:
        self._broadcast, self._nudge = broadcast, nudge
        self._last: Fraction | None = None
        self._due = first
        self._shift = Fraction(0)
        self.resets: list[Fraction] = []  # the last stamp before each

    def place(self, stamp: Fraction | None, duration: Fraction) -> Fraction:
        time = self._due if stamp is None else stamp + self._shift
        if self._last is not None:
            if time < self._last - MAX_STEP_BACK or (self._broadcast and time > self._due + MAX_GAP):
                self.resets.append(self._last - self._shift)
                self._shift += self._due - time
                time = self._due
            elif time <= self._last:
                time = self._last + self._nudge
        self._last, self._due = time, time + duration
        return time


def measured_rate(stamps: Sequence[Fraction], declared: Fraction) -> tuple[Fraction, bool]:
    """The typical rate of frames with these first stamps, and whether the stamps are of any use."""
    fallback = declared if 0 < declared <= 240 else FALLBACK_RATE
    if len(stamps) < 2:
        return fallback, bool(stamps)
    gap = median(later - earlier for earlier, later in pairwise(sorted(stamps)))
    if gap <= MILLISECOND:  # frame numbers, or one value throughout
        return fallback, False
    return (declared if abs(declared * gap - 1) <= Fraction(1, 10) else 1 / gap), True


def is_regular(stamps: Sequence[Fraction], rate: Fraction) -> bool:
    """Whether the first stamps, in the order of decoding, are evenly spaced."""
    settled = sorted(stamps)[: len(stamps) * 2 // 3]  # frames between the last ones are still to come
    return all(abs(later - earlier - 1 / rate) <= MILLISECOND for earlier, later in pairwise(settled))


def on_screen_from(timed: Iterable[tuple[Fraction, Item]], time: Fraction) -> Iterator[tuple[Fraction, Item]]:
    """Skip to the item that is on screen at `time`."""
    for item, following in pairwise(chain(timed, [None])):
        if item is not None and (following is None or following[0] > time + MILLISECOND / 2):
            yield item


def at_steady_rate(frames: Iterable[Cue], rate: Fraction, end: Callable[[], Fraction]) -> Iterator[Cue]:
    """At each multiple of 1/rate, the frame then on screen. `end` tells when the last one leaves it."""
    frames = iter(frames)
    if (shown := next(frames, None)) is None:
        return
    first = tick = int(shown.time * rate)
    for following in chain(frames, [None]):
        until = ceil(((following.time if following else end()) - MILLISECOND) * rate)
        while tick < until or (following is None and tick == first):
            yield replace(shown, time=tick / rate)
            tick += 1
        shown = following or shown
