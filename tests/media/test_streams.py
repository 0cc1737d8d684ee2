"""`-` in a pipeline between two ffmpegs."""

import os
import subprocess
import sys

import numpy as np
import pytest
from players import PICTURE, TONE, ffmpeg, frame_times, heard, make, needs_ffmpeg, shown, tracks

pytestmark = needs_ffmpeg

COMMAND = [sys.executable, "-m", "vidstyle", "-t", "oil", "--strength", "0", "-q"]


def piped(data, *arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], input=data, capture_output=True, timeout=120)


def through(tmp_path, source, *arguments):
    result = piped(source.read_bytes(), "-", "-", *arguments)
    assert (result.returncode, result.stderr) == (0, b"")
    (tmp_path / "out").write_bytes(result.stdout)
    return tmp_path / "out"


@pytest.mark.parametrize("how", ["", "-s 1280x720 -frames:v 2", "-r 30000/1001 -s 95x63 -pix_fmt yuv444p"])
def test_y4m_comes_back_as_it_went(tmp_path, how):
    source = make(tmp_path / "in.y4m", PICTURE, how)
    result = through(tmp_path, source)
    assert np.abs(shown(result) - shown(source)).mean() < 0.5
    assert frame_times(result) == pytest.approx(frame_times(source), abs=1e-4)
    assert tracks(result, "video")[0]["r_frame_rate"] == tracks(source, "video")[0]["r_frame_rate"]


@pytest.mark.parametrize(
    "name, how", [("in.nut", "-c:v rawvideo -c:a pcm_s16le"), ("in.mkv", "-c:a aac"), ("in.ts", "-c:a mp2")]
)
def test_sound_travels_with_the_stream(tmp_path, name, how):
    click = "-f lavfi -i aevalsrc=between(t\\,2.5\\,2.52)*sin(2*PI*800*t):s=48000:d=4"
    source = make(tmp_path / name, PICTURE, click, "-vf loop=3:25", how)

    def click_time(path):
        return np.flatnonzero(np.abs(heard(path)) > 0.3)[0] / 8000 - frame_times(path)[0]

    result = through(tmp_path, source)
    assert len(frame_times(result)) == 100 and click_time(result) == pytest.approx(click_time(source), abs=0.003)
    assert piped(source.read_bytes(), "-", tmp_path / "cut.mp4", "--start", "1.6", "--end", "2.6").returncode == 0
    assert len(frame_times(tmp_path / "cut.mp4")) == 25
    assert click_time(tmp_path / "cut.mp4") == pytest.approx(0.9, abs=0.045)


@pytest.mark.parametrize("data", [b"", b"not a video" * 99, b"ffconcat version 1.0\nfile in.mp4\n"])
def test_bad_stream_gets_one_line(tmp_path, monkeypatch, data):
    make(tmp_path / "in.mp4", PICTURE)
    monkeypatch.chdir(tmp_path)
    result = piped(data, "-", "-")
    assert (result.returncode, result.stdout) == (1, b"")
    assert result.stderr == b"vidstyle: cannot read the standard input: it is damaged, or not a video\n"


def test_reader_that_leaves_gets_one_line(tmp_path):
    source = make(tmp_path / "in.mp4", PICTURE, TONE)
    with subprocess.Popen([*COMMAND, source, "-"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(100)
        process.stdout.close()
        assert process.stderr.read() == b"vidstyle: cannot write the standard output: Broken pipe\n"
    assert process.returncode == 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak in Linux's units")
def test_memory_is_flat(tmp_path):
    def peak(seconds):
        inputs = f"-f lavfi -i color=s=160x120:d={seconds} -f lavfi -i anullsrc=r=192000:d={seconds}"
        (tmp_path / "in").write_bytes(ffmpeg(inputs, "-c:v mpeg4 -c:a pcm_s16le -f nut -"))
        with (tmp_path / "in").open("rb") as file:
            process = subprocess.Popen([*COMMAND, "-", "-"], stdin=file, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss / 1024

    assert peak(100) < peak(10) + 15  # MB; the longer has 70 more of sound, and 65 more of picture
