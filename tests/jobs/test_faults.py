"""Bad input gets one clear line, and no file is harmed."""

import signal
import socket
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from players import PICTURE, TONE, frame_times, make, needs_ffmpeg, passed_through

from vidstyle import VidstyleError

pytestmark = needs_ffmpeg

LONGER = "-f lavfi -i testsrc2=s=96x64:r=25:d=4 -f lavfi -i sine=d=4 -g 10"


def vidstyle(*arguments):
    return [sys.executable, "-m", "vidstyle", *map(str, arguments), "--template", "oil", "--strength", "0"]


def files_in(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    make(folder / "in.mp4", PICTURE, TONE)
    make(folder / "in.png", PICTURE, "-frames:v 1")
    make(folder / "f1.png", PICTURE, "-frames:v 1")
    make(folder / "sound.m4a", TONE)
    (folder / "empty.mp4").touch()
    (folder / "words.mp4").write_text("not a video")
    (folder / "half.png").write_bytes((folder / "in.png").read_bytes()[:900])
    (folder / "old.mp4").write_text("precious")
    (folder / "link.mp4").symlink_to("in.mp4")
    (folder / "huge.y4m").write_bytes(b"YUV4MPEG2 W16000 H9000 F25:1 C420\nFRAME\n")
    png = (folder / "in.png").read_bytes()
    for name, side in (("huge.png", 11_000), ("vast.png", 60_000)):
        header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
        (folder / name).write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    return folder


@pytest.mark.parametrize(
    "source, target, options, message",
    [
        ("missing.mp4", "out.mp4", {}, "does not exist"),
        ("empty.mp4", "out.mp4", {}, "is empty"),
        ("words.mp4", "out.mp4", {}, "not a video"),
        ("sound.m4a", "out.mp4", {}, "has no video"),
        ("none%04d.png", "out.mp4", {}, "no files match"),
        ("half.png", "out.png", {}, "cannot read"),
        ("huge.y4m", "out.mp4", {}, "8K"),
        ("huge.png", "out.png", {}, "120 megapixels"),
        ("vast.png", "out.png", {}, "120 megapixels"),
        ("in.mp4", "out.mp4", {"size": "20000x"}, "8K"),
        ("in.mp4", "old.mp4", {}, "use overwrite"),
        ("in.mp4", "f%d.png", {}, "use overwrite"),
        ("in.mp4", "in.mp4", {"overwrite": True}, "own files"),
        ("in.mp4", "link.mp4", {"overwrite": True}, "own files"),
        ("f%d.png", "f%01d.png", {"overwrite": True}, "own files"),
        ("in.png", "f1.png", {"overwrite": True, "mask": "f1.png"}, "own files"),
        ("in.mp4", "out.mp4", {"overwrite": True, "report": "in.mp4"}, "own files"),
        ("in.mp4", "nowhere/out.mp4", {}, "does not exist"),
        ("in.mp4", "in.png/%d.png", {}, "cannot write"),
        ("in.mp4", "out.xyz", {}, "end the name in"),
        ("in.mp4", "out.png", {}, "%04d"),
        ("in.mp4", "out.webm", {"codec": "h264"}, "cannot go in webm"),
        ("in.mp4", "out.mp4", {"crf": 60}, "0 to 51"),
        ("in.mp4", "out.mp4", {"mask": "missing.png"}, "does not exist"),
        ("in.png", "out.png", {"start": 1}, "is for video"),
    ],
)
def test_refusal_leaves_every_file_as_it_was(inputs, monkeypatch, source, target, options, message):
    monkeypatch.chdir(inputs)
    before = files_in(inputs)
    with pytest.raises(VidstyleError, match=message):
        passed_through(source, target, **options)
    assert files_in(inputs) == before


@pytest.mark.parametrize("name", ["a b é.MP4", "http:x.mp4", "pipe:1.mp4", "100%d [a];b='c',.mp4", "-x.mp4"])
def test_names_are_only_names(inputs, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path(name).write_bytes((inputs / "in.mp4").read_bytes())
    assert len(frame_times(passed_through(Path(name), Path(name).with_suffix(".MKV")))) == 25


def test_playlist_opens_no_connection(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        (tmp_path / "in.m3u8").write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n")
        with pytest.raises(VidstyleError):
            passed_through(tmp_path / "in.m3u8", tmp_path / "out.mp4")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("harm", ["cut", "zeroed"])
@pytest.mark.parametrize(
    "name, how", [("in.mp4", "-movflags +faststart"), ("in.mkv", ""), ("in.webm", "-deadline realtime"), ("in.avi", "")]
)
def test_damage_is_reported_and_the_rest_is_saved_aside(tmp_path, name, how, harm):
    source = make(tmp_path / name, LONGER, how)
    data = source.read_bytes()
    at = len(data) * 6 // 10
    source.write_bytes(data[:at] if harm == "cut" else data[:at] + bytes(4000) + data[at + 4000 :])
    (tmp_path / "out.mp4").write_text("precious")
    with pytest.raises(VidstyleError, match="cut short" if harm == "cut" else "is damaged"):
        passed_through(source, tmp_path / "out.mp4", overwrite=True)
    assert (tmp_path / "out.mp4").read_text() == "precious"
    assert len(frame_times(tmp_path / "out.recovered-1.mp4")) >= len(frame_times(source)) - 1


@pytest.mark.parametrize(
    "name, how", [("in.webm", "-live 1 -deadline realtime"), ("in.mp4", "-movflags frag_keyframe+empty_moov")]
)
def test_recording_that_simply_stops_is_ordinary(tmp_path, name, how):
    source = make(tmp_path / name, LONGER, how)
    source.write_bytes(source.read_bytes()[: source.stat().st_size * 65 // 100])
    assert len(frame_times(passed_through(source, tmp_path / "out.mkv"))) > 40


def test_truncated_gif_is_reported(tmp_path):
    source = make(tmp_path / "in.gif", PICTURE)
    source.write_bytes(source.read_bytes()[:-3000])
    with pytest.raises(VidstyleError, match="cut short"):
        passed_through(source, tmp_path / "out.mp4")


def test_unreadable_numbered_frame_is_reported(tmp_path):
    for number in range(3):
        Image.fromarray(np.zeros((8, 8, 3), np.uint8)).save(tmp_path / f"{number}.png")
    (tmp_path / "1.png").write_text("broken")
    with pytest.raises(VidstyleError, match=r"1\.png"):
        passed_through(tmp_path / "%d.png", tmp_path / "out.mp4")
    assert frame_times(tmp_path / "out.mp4") == pytest.approx([0, 2 / 24], abs=0.001)


@pytest.mark.parametrize("source, target", [("in.mp4", "old.mp4"), ("in.png", "old.png")])
def test_full_disk_harms_nothing(inputs, tmp_path, source, target):
    resource = pytest.importorskip("resource")
    (tmp_path / target).write_text("precious")
    result = subprocess.run(
        vidstyle(inputs / source, tmp_path / target, "--overwrite", "--quiet"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "cannot write" in result.stderr
    assert files_in(tmp_path) == {target: b"precious"}


def test_interrupt_leaves_nothing(inputs, tmp_path):
    slow = vidstyle(inputs / "in.mp4", tmp_path / "out.mp4", "--fps", 1000, "--size", "1080p")
    with subprocess.Popen(slow, stderr=subprocess.PIPE, text=True) as process:
        while process.stderr.read(1) not in ("%", ""):  # the progress bar
            pass
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().endswith("vidstyle: interrupted\n")
    assert process.returncode == 130 and not files_in(tmp_path)
