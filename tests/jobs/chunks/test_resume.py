"""A job that was stopped carries on, and only from work that is its own and whole."""

import logging
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from long_jobs import (
    CHUNK,
    MOVING,
    SOUND,
    assert_same_times_and_sound,
    chunk_file,
    command,
    lumas,
    run,
    running,
    stop_early,
    work_folder,
)
from players import make, needs_ffmpeg

import vidstyle
from vidstyle import VidstyleError
from vidstyle.jobs.chunks.workfolder import open_folder

pytestmark = needs_ffmpeg

# The command, except that it stands still once a method has been called so often, and says so.
STALLING = """
import itertools, pkgutil, sys, time
from vidstyle.cli import main
owner, name, calls = pkgutil.resolve_name(sys.argv[1]), sys.argv[2], itertools.count()
method = getattr(owner, name)
def stalling(*arguments):
    if next(calls) == int(sys.argv[3]):
        print("stalled", flush=True)
        sys.stdin.read()
    return method(*arguments)
setattr(owner, name, stalling)
sys.exit(main(sys.argv[4:]))
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return make(tmp_path_factory.mktemp("source") / "in.mp4", MOVING, SOUND, "-g 20")


@pytest.fixture(scope="module")
def whole(source):
    run(source, source.with_name("whole.mkv"), "whole", codec="ffv1")
    return source.with_name("whole.mkv")


@pytest.fixture
def notices(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("vidstyle"), "propagate", True)
    return caplog


def assert_finished(target, whole):
    assert_same_times_and_sound(target, whole)
    assert np.array_equal(lumas(target), lumas(whole))
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
def test_process_killed_at_several_points_carries_on(source, whole, tmp_path, monkeypatch):
    monkeypatch.setenv("VIDSTYLE_CHUNK_FRAMES", str(CHUNK))
    target = tmp_path / "out.mkv"
    arguments = command(source, target, "--codec", "ffv1")
    stops = [
        ("vidstyle.jobs.chunks.chunker:Chunker", "write", 55, signal.SIGKILL, None),  # late in a chunk
        ("vidstyle.jobs.chunks.chunker:Chunker", "write", 33, signal.SIGKILL, 30),  # too early in one to fade from it
        ("vidstyle.jobs.chunks.chunk:ChunkWriter", "finish", 1, signal.SIGKILL, 30),  # with all but the footer written
        ("vidstyle.media.write.writer:Muxer", "_catch_up", 50, signal.SIGINT, 60),  # while joining
    ]
    for owner, name, calls, how, kept in stops:
        stalling = [sys.executable, "-c", STALLING, owner, name, str(calls), *arguments[3:]]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with running(stalling, text=True, **pipes) as process:
            assert process.stdout.readline() == "stalled\n"
            process.send_signal(how)
            process.wait()
            said = process.stderr.read()
        assert f": {kept} frames are already painted" in said if kept else "resuming" not in said
        assert not target.exists()
    assert process.returncode == 130 and "the same command will carry on" in said
    assert "110 frames are already painted" in subprocess.run(arguments, capture_output=True, text=True).stderr
    assert_finished(target, whole)


def test_full_disk_keeps_the_chunks(source, whole, tmp_path, monkeypatch, notices):
    resource = pytest.importorskip("resource")
    monkeypatch.setenv("VIDSTYLE_CHUNK_FRAMES", str(CHUNK))
    target, room = tmp_path / "out.mkv", whole.stat().st_size // 2
    result = subprocess.run(
        command(source, target, "--codec", "ffv1", "--quiet"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "cannot write" in result.stderr
    run(source, target, "chunks", codec="ffv1")
    assert "110 frames are already painted" in notices.text
    assert_finished(target, whole)


@pytest.mark.parametrize("harm", ["cut", "flipped", "zeroed", "missing"])
def test_harmed_chunk_is_redone(source, whole, tmp_path, notices, harm):
    target = tmp_path / "out.mkv"
    stop_early(source, target, 105, codec="ffv1")
    file = chunk_file(target, 2)
    data, at = file.read_bytes(), file.stat().st_size * 9 // 10
    file.write_bytes({"cut": data[:at], "flipped": data[:at] + b"?!" + data[at + 2 :]}.get(harm, bytes(len(data))))
    if harm == "missing":
        file.unlink()
    run(source, target, "chunks", codec="ffv1")
    assert f": {60 if harm in ('cut', 'flipped') else 30} frames are already painted" in notices.text
    assert_finished(target, whole)


@pytest.mark.parametrize("change", ["the input", "the template", "--seed", "--mask", "vidstyle's version"])
def test_other_job_starts_over_and_says_why(source, tmp_path, monkeypatch, notices, change):
    copy, mask, target = tmp_path / "in.mp4", tmp_path / "mask.png", tmp_path / "out.mp4"
    copy.write_bytes(source.read_bytes())
    make(mask, "-f lavfi -i color=white:s=8x8 -frames:v 1")
    stop_early(copy, target, mask=mask)
    if change == "the input":
        make(copy, MOVING, "-vf hflip")
    if change == "--mask":
        make(mask, "-f lavfi -i color=black:s=8x8 -frames:v 1")
    if change == "vidstyle's version":
        monkeypatch.setattr(vidstyle, "__version__", "99")
    run(
        copy, target, "chunks", "pastel" if change == "the template" else "oil", mask=mask, seed=int(change == "--seed")
    )
    assert f"starting over: {change} has changed" in notices.text and "resuming" not in notices.text
    assert not work_folder(target).exists()


def test_local_work_is_finished_on_a_cluster(source, whole, tmp_path, notices):
    stop_early(source, tmp_path / "out.mkv", codec="ffv1")
    run(source, tmp_path / "out.mkv", "spread", codec="ffv1", overwrite=True)
    assert "resuming" in notices.text
    assert_finished(tmp_path / "out.mkv", whole)


def test_refused_job_keeps_the_work_of_another(source, tmp_path):
    stop_early(source, tmp_path / "out.mp4")
    before = chunk_file(tmp_path / "out.mp4", 0).read_bytes()
    with pytest.raises(VidstyleError, match="neither a file"):
        run(source, tmp_path / "out.mp4", "chunks", "missing.png")
    assert chunk_file(tmp_path / "out.mp4", 0).read_bytes() == before


def test_second_run_at_one_output_is_refused(source, tmp_path):
    with open_folder(tmp_path / "out.mp4", numbered=False) as first:
        first.stage.path.write_text("half")
        second = subprocess.run(command(source, tmp_path / "out.mp4"), capture_output=True, text=True)
        assert (second.returncode, second.stderr) == (1, f"vidstyle: another vidstyle is writing {tmp_path}/out.mp4\n")
        assert first.stage.path.read_text() == "half"
    assert not list(tmp_path.iterdir())
