"""A job that was stopped carries on, and only from work that is its own and whole."""

import json
import logging
import os
import re
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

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
from players import frame_times, heard, make, needs_ffmpeg, shown, tracks

import vidstyle
from vidstyle import VidstyleError
from vidstyle.jobs.chunks.chunk import read_packets
from vidstyle.jobs.chunks.workfolder import open_folder

pytestmark = needs_ffmpeg

SHARED = Path(__file__).parents[4] / "shared"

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


@pytest.mark.parametrize("change", ["the input", "the template", "seed (it was 0)", "mask", "record"])
def test_other_job_is_refused_until_told_to_start_over(source, tmp_path, notices, change):
    copy, mask, target = tmp_path / "in.mp4", tmp_path / "mask.png", tmp_path / "out.mp4"
    copy.write_bytes(source.read_bytes())
    make(mask, "-f lavfi -i color=white:s=8x8 -frames:v 1")
    stop_early(copy, target, mask=mask)
    if change == "the input":
        make(copy, MOVING, "-vf hflip")
    if change == "mask":
        make(mask, "-f lavfi -i color=black:s=8x8 -frames:v 1")
    if change == "record":
        (work_folder(target) / "chunks" / "job.json").write_text("{")
    again = partial(
        run, copy, target, "chunks", "pastel" if "template" in change else "oil", mask=mask, seed=int("seed" in change)
    )
    reason = "the record of its job is damaged" if change == "record" else f"{change} has changed"
    saved = chunk_file(target, 0).read_bytes()
    notices.clear()
    with pytest.raises(VidstyleError, match=f"{re.escape(reason)}.*use overwrite"):
        again()
    assert chunk_file(target, 0).read_bytes() == saved and not notices.text
    assert again(overwrite=True).notices == [f"starting over: {reason}"]
    assert not work_folder(target).exists()


def as_of_another_version(target, **record):
    """With an option that this version lacks, and without one that it has."""
    file = next(target.parents["%" in target.name].glob("*.vidstyle-work/chunks/job.json"))
    saved = json.loads(file.read_text()) | {"vidstyle's version": "0.0.1", "--gone": "1", "--palette": "?"} | record
    del saved["--seed"]
    file.write_text(json.dumps(saved))


@pytest.mark.parametrize(
    "name, options",
    [
        ("out.mp4", {"size": (48, 48), "start": 0.6, "crf": 10, "compare": True}),
        ("out.mkv", {"codec": "ffv1", "fps": 30}),
        ("out.webm", {}),
        ("out.gif", {}),
        ("frames/%03d.png", {}),
    ],
)
def test_another_versions_work_is_saved_playable_before_starting_over(source, tmp_path, name, options):
    target, reference = tmp_path / name, tmp_path / "reference" / Path(name).name
    stop_early(source, target, 85, **options)
    as_of_another_version(target)
    report = run(source, target, "chunks")
    recovered = target.with_stem(f"{target.stem}.recovered-1")
    reference.parent.mkdir()
    run(source, reference, "whole", **options)
    pictures = shown(recovered)
    assert any(str(recovered) in said for said in report.notices) and report.frames == 110
    assert (
        60 <= len(pictures) <= 85
        and np.abs(pictures - shown(reference)[: len(pictures)]).mean(axis=(1, 2, 3)).max() < 4
    )
    assert frame_times(recovered) == pytest.approx(frame_times(reference)[: len(pictures)], abs=0.002)
    if tracks(reference, "audio"):
        assert len(heard(recovered)) / 8000 == pytest.approx(frame_times(recovered)[-1], abs=0.1)


@pytest.mark.parametrize("record", [{"the encoder": "another"}, {"the work folder's format": "2"}])
def test_work_that_cannot_be_made_playable_is_kept(source, tmp_path, record):
    stop_early(source, target := tmp_path / "out.mp4")
    as_of_another_version(target, **record)
    with pytest.raises(VidstyleError, match="cannot be made playable"):
        run(source, target, "chunks")
    assert list(tmp_path.iterdir()) == [work_folder(target)] and chunk_file(target, 1).exists()


@pytest.mark.skipif(not (SHARED / "stored").exists(), reason="needs the reference work folder")
def test_the_work_folder_of_the_first_release_is_recovered(tmp_path, monkeypatch):
    monkeypatch.setattr(vidstyle, "__version__", "99")
    shutil.copytree(SHARED / "stored", tmp_path, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for folder in tmp_path, *tmp_path.rglob("*/"):
        folder.chmod(0o700)
    clip, target = SHARED / "media" / "clips" / "bikes_cuts.mp4", tmp_path / "painted.mp4"
    packets = sum(len(list(read_packets(chunk_file(target, index)))) for index in range(4))
    run(clip, target, "chunks", size="320x", end=4)
    pictures = shown(tmp_path / "painted.recovered-1.mp4")
    assert len(pictures) == packets and np.abs(pictures - shown(target)[:packets]).mean(axis=(1, 2, 3)).max() < 10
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
