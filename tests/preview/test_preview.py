"""The real window under Xvfb, with real key presses."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab
from players import frame_times, make, needs_ffmpeg, probe, shown
from skimage import data

from vidstyle import Options, VidstyleError
from vidstyle.cli import parse
from vidstyle.core.colour import from_rgb
from vidstyle.media.read.clip import Shape
from vidstyle.preview.controls import Controls
from vidstyle.preview.recording import Recording
from vidstyle.preview.window import CLOSED, Window

pytestmark = needs_ffmpeg

PHOTO = data.astronaut()[:240].repeat(2, axis=1)[:, :720]
CAMERA = """
import sys, vidstyle
from vidstyle.media.read.camera import Device
try:
    vidstyle.preview("oil", Device("lavfi", sys.argv[1]), sys.argv[2], strength=0, keep_faces=0, report="report.json")
except vidstyle.VidstyleError as error:
    sys.exit(str(error))
"""


@pytest.fixture(scope="module")
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture(autouse=True)
def in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@contextmanager
def running(display, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *arguments], env=os.environ | {"DISPLAY": display}, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def xdotool(display, *arguments):
    environment = os.environ | {"DISPLAY": display}
    return subprocess.run(["xdotool", *arguments], env=environment, capture_output=True, text=True).stdout


def until(condition, process):
    for _ in range(6000):  # a first run compiles
        if condition():
            return
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    pytest.fail("the preview never got there")


def on_screen(display):
    """The picture in the window, and the caption beneath it."""
    found = xdotool(display, "search", "--name", "^vidstyle$", "getwindowgeometry", "--shell").split()
    box = {name: int(value) for name, value in (line.split("=") for line in found)}
    screen = np.asarray(ImageGrab.grab(xdisplay=display), int)[box.get("Y", 0) :, box.get("X", 0) :]
    return screen[:240, :720], screen[240 : box.get("HEIGHT", 0), :720]


def distance(picture, other=PHOTO):
    return np.abs(picture - np.asarray(other, int)).mean()


def test_keys_change_the_picture_and_the_printed_command(display):
    Image.fromarray(PHOTO).save("it's me.png")
    Path("art").mkdir()
    Image.fromarray(data.coffee()).save("art/a.png")
    Path("art/b.png").write_text("not a picture")
    Image.fromarray(data.grass()).save("art/c $d.png")
    command = ["-m", "vidstyle", "--preview", "it's me.png", "-t", "art", "--keep-faces", "0", "--fps", "10"]
    with running(display, *command) as process:

        def press(key, condition):
            before, _ = on_screen(display)
            xdotool(display, "mousemove", "200", "200", "key", key)
            until(lambda: condition(on_screen(display)[0], before), process)

        def changed(now, before):
            return distance(now, before) > 2

        def shows_a_painting():
            picture, caption = on_screen(display)
            if caption.size and not caption.any():
                # On a busy machine with no window manager, Qt can miss the first exposure and never draw.
                xdotool(display, "search", "--name", "^vidstyle$", "windowunmap", "--sync", "windowmap", "--sync")
            return caption.max(initial=0) > 200 and 2 < distance(picture) < 70

        until(shows_a_painting, process)
        press("o", lambda now, _: distance(now) < 1)
        press("s", lambda *_: Path("snapshot-001.png").exists())
        for key in ("o", "t", "plus", "p"):
            press(key, changed)
        xdotool(display, "key", "q")
        printed, notices = process.communicate()
    assert process.returncode == 0 and distance(np.asarray(Image.open("snapshot-001.png"))) < 1
    assert "art/b.png" in notices and all(line.startswith("vidstyle: ") for line in notices.splitlines())
    expected = ["it's me.png", "painted.png", "--template", "art/c $d.png", "--stroke-size", "1.25"]
    assert shlex.split(printed) == ["vidstyle", *expected, "--palette", "0", "--keep-faces", "0.0"]


def test_an_unplugged_camera_leaves_a_recording_at_true_times(display):
    uneven = "testsrc2=s=96x64:r=100:d=0.12,setpts=900+N*N,realtime"
    with running(display, "-c", CAMERA, uneven, "take.mp4") as process:
        printed, errors = process.communicate()
    assert process.returncode == 1 and "unplugged" in errors and errors.count("\n") == 1
    assert printed.startswith("vidstyle in.mp4 painted.mp4 --template oil")
    report, times = json.loads(Path("report.json").read_text()), frame_times("take.mp4")
    numbers = np.sqrt(121 - 100 * (times[-1] - times))
    assert len(times) == report["frames"] and np.allclose(numbers, numbers.round(), atol=0.01)
    assert report["frames"] + report["dropped"] == 12 - round(numbers[0])
    assert set(report["latency_ms"]) == {"median", "p95", "max"}


@pytest.mark.parametrize("kept, status", [(1, 0), (0.7, 1)])
def test_a_file_is_played_to_its_end(display, kept, status):
    video = make(Path("in.mkv"), "-f lavfi -i testsrc2=s=96x64:d=0.4 -c:v ffv1").read_bytes()
    Path("in.mkv").write_bytes(video[: int(len(video) * kept)])
    options = ["-t", "oil", "--strength", "0", "--keep-faces", "0", "--compare", "-q"]
    with running(display, "-m", "vidstyle", "in.mkv", "--preview", "out.webm", *options) as process:
        printed, errors = process.communicate()
    assert (process.returncode, printed, errors.count("\n")) == (status, "", status)
    assert probe("out.webm")["streams"][0]["width"] == 192


@pytest.mark.parametrize("name, ending", [("a.mp4", "SIGKILL"), ("a.mkv", "SIGKILL"), ("a.mov", "SIGINT")])
def test_a_recording_is_playable_however_it_ends(display, name, ending):
    with running(display, "-c", CAMERA, "testsrc2=s=96x64:r=30,noise=alls=60:allf=t,realtime", name) as process:
        until(lambda: Path(name).exists() and Path(name).stat().st_size > 20_000, process)
        process.send_signal(getattr(signal, ending))
        printed, errors = process.communicate()
    assert len(frame_times(name)) > 1 and not errors
    if ending == "SIGINT":
        assert process.returncode == 0 and printed.startswith("vidstyle ")
        assert int(probe(name)["streams"][0]["nb_frames"]) == len(frame_times(name))


@pytest.mark.parametrize(
    "arguments, has_display, message",
    [
        (["in.mp4"], False, "needs a display"),
        (["missing.mp4", "old.mp4", "--overwrite"], True, "does not exist"),
        (["in.mp4", "in.mp4", "--overwrite"], True, "own files"),
    ],
)
def test_one_line_and_nothing_lost(display, arguments, has_display, message):
    video = make(Path("in.mp4"), "-f lavfi -i testsrc2=s=96x64:d=0.2").read_bytes()
    Path("old.mp4").write_bytes(video)
    command = ["-m", "vidstyle", "--preview", *arguments, "-t", "oil", "--strength", "0", "--keep-faces", "0"]
    with running(display if has_display else "", *command) as process:
        printed, errors = process.communicate()
    assert (process.returncode, printed, errors.count("\n")) == (1, "", 1) and message in errors
    assert [path.read_bytes() for path in Path().iterdir()] == [video] * 2


def test_the_command_gives_back_the_settings_without_the_fast_mode():
    settings = {"strength": 0, "seed": 4, "size": (64, 48), "mask": "-m; x.png", "end": "1:02", "compare": True}
    with ThreadPoolExecutor(1) as background:
        words = shlex.split(Controls("pastel", Options(**settings), background).command(Path("-in.mp4")))
    names = {"source": "./-in.mp4", "target": "painted.mp4", "template": "pastel"}
    assert parse(words[1:]) == names | settings | {"size": "64x48", "mask": "./-m; x.png"}


def test_an_old_recording_stays_until_the_new_one_is_whole():
    old, frame, shape = (
        Path("take.mp4"),
        from_rgb(PHOTO[:8, :8].astype(np.uint8)),
        Shape(width=8, height=8, rate=Fraction(30)),
    )
    old.write_text("precious")
    old.chmod(0o600)
    with closing(Recording(old, Options(overwrite=True, codec="av1"), [])) as refused, pytest.raises(VidstyleError):
        refused.write(frame, shape)
    assert list(Path().iterdir()) == [old]
    with closing(Recording(old, Options(overwrite=True), [])) as recording:
        recording.write(frame, shape)
        assert old.read_text() == "precious"
    assert list(Path().iterdir()) == [old] and len(frame_times(old)) == 1 and old.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("platform, key", [("darwin", ""), ("linux", CLOSED)])
def test_a_window_that_is_not_visible_is_closed_except_on_macos(monkeypatch, platform, key):
    monkeypatch.setattr("cv2.pollKey", lambda: -1)
    monkeypatch.setattr("cv2.getWindowProperty", lambda *_: 0)
    monkeypatch.setattr(sys, "platform", platform)
    assert Window().key() == key


def test_a_mask_of_numbered_frames_is_shown(display):
    make(Path("in.mkv"), "-f lavfi -i testsrc2=s=96x64:r=10:d=1 -c:v ffv1")
    make(Path("m%d.png"), "-f lavfi -i color=black:s=8x8:r=10:d=1")
    command = ["-m", "vidstyle", "--preview", "in.mkv", "out.mkv", "--codec", "ffv1", "-t", "oil", "--mask", "m%d.png"]
    with running(display, *command, "--keep-faces", "0", "-q") as process:
        assert process.communicate() == ("", "")
    assert np.abs(shown(Path("out.mkv"))[-1] - shown(Path("in.mkv"))[-1]).mean() < 2
