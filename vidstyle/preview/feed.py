"""A live source of frames, of which only the newest is kept."""

from collections.abc import Iterator
from contextvars import copy_context
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from threading import Condition, Event, Thread
from time import perf_counter

from vidstyle.core.frame import Frame
from vidstyle.errors import VidstyleError
from vidstyle.media.read.camera import CameraClip, Device
from vidstyle.media.read.clip import Clip, Request
from vidstyle.media.read.numbered import PictureClip
from vidstyle.media.read.sources import open_clip

OPENING = 15.0  # seconds that a camera may take over its first frame; the system may be asking for permission
SILENCE = 5.0  # seconds without a frame after which a camera is taken for lost
CLOSING = 1.0  # seconds to wait for a driver to let go


@dataclass(frozen=True, slots=True)
class Capture:
    frame: Frame
    at: float  # on `perf_counter`'s clock
    number: int  # counts the dropped frames too


class Feed:
    """Reads a camera, or plays a file at its own pace from the first `newest` on."""

    clip: Clip  # once there has been a frame
    damage: str | None = None  # of a file that was played to its end

    def __init__(self, source: Device | Path, request: Request) -> None:
        self._source, self._request = source, request
        self._changed, self._wanted, self._closing = Condition(), Event(), Event()
        self._newest: Capture | None = None
        self._error: Exception | None = None
        self._finished = False
        self._deadline = perf_counter() + OPENING
        # A daemon, because a read from a lost camera may never return.
        self._thread = Thread(target=copy_context().run, args=[self._run], name="feed", daemon=True)
        self._thread.start()

    @property
    def ended(self) -> bool:
        return self._finished and self._newest is None and self._error is None

    def newest(self, timeout: float) -> Capture | None:
        """The latest frame not yet taken, or None if none comes in time."""
        self._wanted.set()
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._finished, timeout)
            capture, self._newest = self._newest, None
        if capture is None and self._error is not None:
            raise self._error
        if capture is None and isinstance(self._source, Device) and perf_counter() > self._deadline:
            raise VidstyleError(f"the camera {self._source} sends no pictures; it may be busy or unplugged")
        return capture

    def close(self) -> None:
        self._closing.set()
        self._wanted.set()
        self._thread.join(CLOSING if isinstance(self._source, Device) else None)

    def _run(self) -> None:
        source, request = self._source, self._request
        try:
            with CameraClip(source, request) if isinstance(source, Device) else open_clip(source, request) as self.clip:
                arrivals = self.clip.arrivals() if isinstance(self.clip, CameraClip) else self._paced(self.clip)
                for number, (frame, at) in enumerate(arrivals):
                    if self._closing.is_set():
                        return
                    with self._changed:
                        self._newest, self._deadline = Capture(frame, at, number), at + SILENCE
                        self._changed.notify()
                self.damage = self.clip.damage
        except Exception as error:  # raised again by `newest`
            self._error = error
        finally:
            with self._changed:
                self._finished = True
                self._changed.notify()

    def _paced(self, clip: Clip) -> Iterator[tuple[Frame, float]]:
        zero = None
        for frame in _held_if_still(clip):
            if zero is None:
                self._wanted.wait()
                zero = perf_counter() - float(frame.time)
            due = zero + float(frame.time)
            self._closing.wait(due - perf_counter())
            yield replace(frame, time=frame.time - clip.begins), due  # a mask counts from its own beginning


def _held_if_still(clip: Clip) -> Iterator[Frame]:
    frames = clip.frames()
    if not (isinstance(clip, PictureClip) and clip.expected_frames == 1):
        return frames
    still = next(frames)
    return (replace(still, time=index / clip.shape.rate) for index in count())
