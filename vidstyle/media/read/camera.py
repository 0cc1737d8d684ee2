"""A camera as a clip, through FFmpeg's devices."""

import errno
import re
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import cast

import av
from av.container import InputContainer

from vidstyle.core.frame import Frame
from vidstyle.errors import VidstyleError
from vidstyle.media.read.clip import Clip, Request
from vidstyle.media.read.convert import Converter
from vidstyle.media.read.demux import seconds
from vidstyle.media.read.timing import Clock
from vidstyle.options import FileName

DRIVERS = "v4l2", "avfoundation", "dshow"
USUAL_RATE = Fraction(30)
USUAL_SIZE = "1280x720"
NOT_YET = 0.002  # seconds to wait when a camera has no frame ready

_REFUSALS = {
    errno.ENOENT: "there is no camera at {name}",
    errno.EBUSY: "the camera {name} is busy; close the other program that is using it",
    errno.EACCES: "no permission to use the camera {name}; on Linux, join the group 'video'",
    errno.ENOTTY: "{name} is not a camera",
}


@dataclass(frozen=True, slots=True)
class Device:
    """One of FFmpeg's input devices."""

    driver: str
    name: str

    def __str__(self) -> str:
        return self.name


Source = FileName | int | Device | None  # None is the default camera


def camera_named(source: Source) -> Device | None:
    """The camera that a source stands for, or None if it is a file. An existing file wins over a number."""
    if isinstance(source, Device):
        return source
    name = "" if source is None else str(source)
    if name and not isinstance(source, int) and Path(name).exists() and not Path(name).is_char_device():
        return None
    if sys.platform in ("darwin", "win32") and re.search(r"\.\w{2,4}$", name):  # a missing file
        return None
    if sys.platform == "darwin":
        return Device("avfoundation", f"{name or 'default'}:none")
    if sys.platform == "win32":
        return Device("dshow", f"video={_listed('dshow', int(name or 0)) if name.isdecimal() or not name else name}")
    if name.isdecimal():
        return Device("v4l2", f"/dev/video{name}")
    if not name:
        return Device("v4l2", _listed("v4l2", 0))
    return Device("v4l2", name) if Path(name).is_char_device() or name.startswith("/dev/") else None


class CameraClip(Clip):
    """Frames keep the camera's own times, counted from the first."""

    def __init__(self, device: Device, request: Request) -> None:
        self._device, self._stop = device, request.end
        self._rate = request.rate or USUAL_RATE
        self._container = _open(device, self._rate)
        try:
            pictures = self._decoded()
            first = next(pictures)
            self._convert = Converter(first, Fraction(1), self._rate, False, request)
        except BaseException:
            self.close()
            raise
        self._pictures, self.shape = chain([first], pictures), self._convert.shape

    def arrivals(self) -> Iterator[tuple[Frame, float]]:
        """Each frame, and when the driver handed it over, on `perf_counter`'s clock."""
        return ((frame, self._arrived) for frame in self.frames())

    def close(self) -> None:
        self._container.close()

    def _read(self) -> Iterator[Frame]:
        clock, origin = Clock(), None
        for picture in self._pictures:
            stamp = clock.place(seconds(picture.pts, picture.time_base), 1 / self._rate)
            origin = stamp if origin is None else origin
            if self._stop is not None and stamp - origin >= self._stop:
                return
            yield self._convert(picture, stamp - origin)

    def _decoded(self) -> Iterator[av.VideoFrame]:
        """A camera has no end, so running out of frames is a fault."""
        while True:
            try:
                for packet in self._container.demux(video=0):
                    self._arrived = time.perf_counter()
                    yield from cast(list[av.VideoFrame], packet.decode())
                raise VidstyleError(f"the camera {self._device} stopped; was it unplugged?")
            except (av.BlockingIOError, av.InvalidDataError):  # USB cameras send a broken frame now and then
                time.sleep(NOT_YET)
            except av.FFmpegError as error:
                raise VidstyleError(
                    f"the camera {self._device} stopped ({error.strerror}); was it unplugged?"
                ) from error


def _listed(driver: str, number: int) -> str:
    try:
        names = [device.name for device in av.enumerate_input_devices(driver) if device.media_types != ["audio"]]
    except av.FFmpegError:
        names = []
    if number >= len(names):
        found = f"there is no camera {number}: the last is {len(names) - 1}" if names else "no camera was found"
        raise VidstyleError(f"{found}; the preview also takes a video file")
    return (sorted(names, key=lambda name: (len(name), name)) if driver == "v4l2" else names)[number]


def _modes(driver: str, rate: Fraction) -> Iterator[dict[str, str]]:
    """Cameras refuse modes that they lack, so ask for less each time.

    AVFoundation takes only a mode's highest rate, and with none named FFmpeg asks it for 29.97.
    """
    for asked in dict.fromkeys((rate, USUAL_RATE) if driver in DRIVERS else ()):
        paced = {"framerate": str(asked)}
        sized = paced | {"video_size": USUAL_SIZE}
        if driver == "v4l2":
            yield sized | {"input_format": "mjpeg"}  # USB 2 carries 720p at 30 fps no other way
        yield from (sized, paced)
    yield {}


def _open(device: Device, rate: Fraction) -> InputContainer:
    for mode in _modes(device.driver, rate):
        try:
            # Probing the stream would queue up frames that are stale by the time they are shown.
            return av.open(device.name, "r", device.driver, container_options=mode | {"probesize": "32"})
        except av.FFmpegError as error:
            if error.errno in _REFUSALS:
                raise VidstyleError(_REFUSALS[error.errno].format(name=device)) from error
            reason = error.strerror
    raise VidstyleError(f"cannot open the camera {device} ({reason}); it may be missing, busy or not permitted")
