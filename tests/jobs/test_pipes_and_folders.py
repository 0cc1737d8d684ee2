"""`-` at either end of the command, and a folder of frames as a video."""

import json
import os
import signal
import subprocess

import numpy as np
import pytest
from long_jobs import CHUNK, MOVING, PATIENCE, SOUND, chunk_file, command, running, stop_early, wait_for
from players import PICTURE, ffmpeg, frame_times, make, needs_ffmpeg, passed_through, shown, tracks

from vidstyle import VidstyleError

pytestmark = needs_ffmpeg

PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return make(tmp_path_factory.mktemp("source") / "in.mkv", MOVING, SOUND)


@pytest.fixture(scope="module")
def y4m(source):
    return ffmpeg("-i", source, "-f yuv4mpegpipe -")


@pytest.fixture(autouse=True)
def in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VIDSTYLE_CHUNK_FRAMES", str(CHUNK))


@pytest.mark.parametrize("reads, writes", [(True, True), (True, False), (False, True)])
def test_a_stream_gives_the_frames_that_a_file_does(source, y4m, tmp_path, reads, writes):
    ends = "-" if reads else source, *(["-"] if writes else ["out.mkv", "--codec", "ffv1"])
    result = subprocess.run(
        command(*ends, "--report", "report.json"), input=y4m * reads, capture_output=True, check=True
    )
    assert {path.name for path in tmp_path.iterdir()} == {"report.json", *([] if writes else ["out.mkv"])}
    assert bool(result.stdout) == writes and json.loads((tmp_path / "report.json").read_text())["frames"] == 110
    if writes:
        (tmp_path / "out.mkv").write_bytes(result.stdout)
    assert np.abs(shown(tmp_path / "out.mkv") - shown(source)).mean(axis=(1, 2, 3)).max() < 1.5
    assert len(tracks(tmp_path / "out.mkv", "audio")) == (not reads)


def test_a_reader_that_leaves_gets_one_line(source):
    with running(command(source, "-", "-q"), **PIPES) as process:
        process.stdout.read(1000)
        process.stdout.close()
        assert process.wait(PATIENCE) == 1 and process.stderr.read().count(b"\n") == 1


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_frames_come_out_while_the_input_is_open_and_ctrl_c_ends_the_wait(y4m, tmp_path):
    with (
        (tmp_path / "out.nut").open("wb") as out,
        running(command("-", "-", "-q"), **PIPES | {"stdout": out}) as process,
    ):
        process.stdin.write(y4m)
        process.stdin.flush()
        wait_for(lambda: (tmp_path / "out.nut").stat().st_size > len(y4m) * 0.9, process)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130


def test_a_stream_does_not_discard_saved_work(source, y4m, tmp_path):
    stop_early(source, tmp_path / "out.mp4")
    result = subprocess.run(command("-", "out.mp4"), input=y4m, capture_output=True)
    assert result.returncode == 1 and b"--overwrite" in result.stderr and chunk_file(tmp_path / "out.mp4", 0).exists()


def test_a_stream_refuses_a_cluster(source):
    with pytest.raises(VidstyleError, match="cluster cannot work on a stream"):
        passed_through(source, "-", cluster="local")


def test_a_file_can_be_called_dash(source, tmp_path):
    (tmp_path / "-").write_bytes(source.read_bytes())
    assert len(frame_times(passed_through("./-", "out.mp4"))) == 110


@pytest.mark.parametrize("target", ["out.mp4", "frames/out.mp4", "painted/shot.%04d.png"])
def test_a_folder_of_numbered_frames_is_a_video(tmp_path, target):
    (tmp_path / "frames").mkdir()
    make(tmp_path / "frames" / "shot.%04d.png", PICTURE, "-start_number 1")
    assert len(frame_times(passed_through("frames", target))) == 25
    with pytest.raises(VidstyleError, match="own files"):
        passed_through("frames", "frames/shot.%04d.png", overwrite=True)
