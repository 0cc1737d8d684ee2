"""Cameras and paced files as a feed of the newest frame. FFmpeg's lavfi device stands in for a camera."""

import errno
import sys
from fractions import Fraction
from threading import Event
from types import SimpleNamespace

import av
import pytest
from players import PICTURE, make, needs_ffmpeg

from vidstyle import VidstyleError
from vidstyle.media.read.camera import CameraClip, Device, camera_named
from vidstyle.media.read.clip import Request
from vidstyle.preview import feed as feeds
from vidstyle.preview.feed import Feed

DEVICES = [("microphone", ["audio"]), ("/dev/video10", ["video"]), ("/dev/video2", ["video"])]


@pytest.mark.parametrize(
    "platform, source, expected",
    [
        ("linux", None, Device("v4l2", "/dev/video2")),
        ("linux", "1", Device("v4l2", "/dev/video1")),
        ("linux", 0, Device("v4l2", "/dev/video0")),
        ("linux", "/dev/video7", Device("v4l2", "/dev/video7")),
        ("linux", "missing", None),
        ("darwin", None, Device("avfoundation", "default:none")),
        ("darwin", "1", Device("avfoundation", "1:none")),
        ("darwin", "missing.mp4", None),
        ("win32", None, Device("dshow", "video=/dev/video10")),
        ("win32", 1, Device("dshow", "video=/dev/video2")),
        ("win32", "USB2.0 HD Camera", Device("dshow", "video=USB2.0 HD Camera")),
    ],
)
def test_what_a_source_names(monkeypatch, platform, source, expected):
    devices = [SimpleNamespace(name=name, media_types=types) for name, types in DEVICES]
    monkeypatch.setattr(av, "enumerate_input_devices", lambda _: devices)
    monkeypatch.setattr(sys, "platform", platform)
    assert camera_named(source) == expected


def test_no_camera(monkeypatch):
    monkeypatch.setattr(av, "enumerate_input_devices", lambda _: [])
    monkeypatch.setattr(sys, "platform", "linux")
    with pytest.raises(VidstyleError, match="no camera was found"):
        camera_named(None)


@pytest.mark.parametrize(
    "code, message, tries", [(errno.EBUSY, "is busy", 1), (errno.ENOENT, "no camera", 1), (errno.EIO, "cannot open", 4)]
)
def test_a_camera_that_refuses(monkeypatch, code, message, tries):
    def refuse(*_, container_options):
        modes.append(container_options)
        raise av.FFmpegError(code, "refused")

    modes = []
    monkeypatch.setattr(av, "open", refuse)
    with pytest.raises(VidstyleError, match=message):
        CameraClip(Device("v4l2", "camera"), Request())
    assert len(modes) == tries and modes[0]["video_size"] == "1280x720"


def test_a_camera_with_one_rate_opens_whatever_is_asked(monkeypatch):
    def only_thirty(*_, container_options, real=av.open):
        if container_options.get("framerate") != "30":
            raise av.FFmpegError(errno.EIO, "refused")
        return real("testsrc2=s=96x64:r=30", "r", "lavfi")

    monkeypatch.setattr(av, "open", only_thirty)
    with CameraClip(Device("avfoundation", "default:none"), Request(rate=Fraction(24), end=Fraction(1, 10))) as clip:
        assert [frame.time * 30 for frame in clip.frames()] == [0, 1, 2]


def test_camera_times_count_from_the_first_frame():
    device = Device("lavfi", "testsrc2=s=96x64:r=10,format=yuyv422,setpts=5000+N*N")
    with CameraClip(device, Request(end=Fraction(1), size="x32")) as clip:
        frames = list(clip.frames())
    assert [frame.time * 10 for frame in frames] == [0, 1, 4, 9] and frames[0].y.shape == (32, 48)


def test_only_the_newest_frame_is_kept_and_a_camera_that_ends_is_unplugged():
    feed = Feed(Device("lavfi", "testsrc2=s=96x64:r=10:d=2"), Request())
    feed._thread.join()
    assert feed.newest(0).number == 19
    with pytest.raises(VidstyleError, match="unplugged"):
        feed.newest(0)


def test_a_silent_camera_is_given_up(monkeypatch):
    released = Event()

    def hang(*_, **__):
        released.wait()
        raise av.FFmpegError(errno.ENOENT, "gone")

    monkeypatch.setattr(av, "open", hang)
    monkeypatch.setattr(feeds, "OPENING", 0)
    feed = Feed(Device("v4l2", "camera"), Request())
    with pytest.raises(VidstyleError, match="sends no pictures"):
        feed.newest(0.01)
    released.set()
    feed.close()


@needs_ffmpeg
def test_a_file_is_due_at_its_own_times(tmp_path):
    feed, captures = Feed(make(tmp_path / "in.mp4", PICTURE), Request(end=Fraction(1, 5))), []
    while not feed.ended:
        captures += filter(None, [feed.newest(1)])
    assert captures[-1].number == 4
    for capture in captures:
        assert captures[-1].at - capture.at == pytest.approx((4 - capture.number) / 25)
