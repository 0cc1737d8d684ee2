"""vidstyle deletes only what it made, and replaces only what it was told to."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from long_jobs import MOVING, command, run, stop_early, work_folder
from players import PICTURE, frame_times, make, needs_ffmpeg, passed_through
from skimage import data

from vidstyle import Incomplete, VidstyleError, stylize, stylize_image
from vidstyle.media.write.staging import recovered_name, staged

pytestmark = [needs_ffmpeg, pytest.mark.skipif(os.name != "posix", reason="uses links, modes and signals")]

# The command, except that it sends itself a signal at one of its renames.
STOPPING = """
import itertools, os, pathlib, signal, sys
from vidstyle.cli import main
calls, rename = itertools.count(), pathlib.Path.replace
def stopping(*paths):
    if next(calls) == int(sys.argv[2]):
        signal.raise_signal(getattr(signal, sys.argv[1]))
    return rename(*paths)
pathlib.Path.replace = stopping
sys.exit(main(sys.argv[3:]))
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return make(tmp_path_factory.mktemp("source") / "in.mp4", PICTURE)


@pytest.fixture(scope="module")
def still(source):
    return make(source.with_name("in.png"), PICTURE, "-frames:v 1")


def tree(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def write(path, text="precious"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def stopped(how, rename, *arguments):
    result = subprocess.run(
        [sys.executable, "-c", STOPPING, how, str(rename), *command(*arguments)[3:]], capture_output=True
    )
    assert result.returncode in (130, -9), result.stderr


@pytest.mark.parametrize("name", ["output/out.mp4", "output/notes.txt", "chunks/000000.chunk", "lock", ""])
@pytest.mark.parametrize("linked", [False, True])
def test_a_users_own_folder_of_the_same_name_is_left_alone(source, tmp_path, name, linked):
    target = tmp_path / "out.mp4"
    write((tmp_path / "mine" if linked else work_folder(target)) / name)
    if linked:
        work_folder(target).symlink_to("mine")
    before = tree(tmp_path)
    with pytest.raises(VidstyleError, match="is in the way"):
        passed_through(source, target, overwrite=True)
    assert tree(tmp_path) == before


def test_files_put_into_a_real_work_folder_outlive_it(tmp_path):
    source, target = make(tmp_path / "in.mp4", MOVING), tmp_path / "out.mp4"
    stop_early(source, target)
    write(tmp_path / "mine" / "out.mp4")
    (work_folder(target) / "output").symlink_to(tmp_path / "mine")
    with pytest.raises(VidstyleError, match="is in the way"):
        run(source, target, "chunks")
    (work_folder(target) / "output").unlink()
    mine = [write(work_folder(target) / name) for name in ("notes", "output/notes", "chunks/my.chunk")]
    run(source, target, "chunks")
    assert all(path.read_text() == "precious" for path in [*mine, tmp_path / "mine" / "out.mp4"])


@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_frames_stopped_while_taking_their_names_are_finished_by_the_same_command(source, tmp_path, how):
    stopped(how, 7, source, tmp_path / "new" / "%02d.png")
    assert how == "SIGKILL" or not list(tmp_path.glob("new/*.png"))
    subprocess.run(command(source, tmp_path / "new" / "%02d.png", "-q"), check=True)
    assert sorted(tree(tmp_path)) == ["new", *(f"new/{number:02d}.png" for number in range(1, 26))]


@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
@pytest.mark.parametrize("rename", [7, 37])
def test_a_stopped_overwrite_never_mixes_frames_and_gives_the_old_ones_back(source, tmp_path, how, rename):
    for number in range(1, 31):
        write(tmp_path / f"{number}.png")
    before = tree(tmp_path)
    stopped(how, rename, source, tmp_path / "%d.png", "--overwrite")
    assert len({path.read_bytes() == b"precious" for path in tmp_path.glob("*.png")}) == 1
    with pytest.raises(VidstyleError, match="already exists"):
        passed_through(source, tmp_path / "%d.png")
    assert tree(tmp_path) == before


def test_the_tail_of_a_longer_sequence_is_moved_out_of_it(source, tmp_path):
    for number in range(1, 28):
        write(tmp_path / f"{number}.png")
    (said,) = run(source, tmp_path / "%d.png", "whole", overwrite=True).notices
    assert len(frame_times(tmp_path / "%d.png")) == len(list(tmp_path.glob("*.png"))) == 25 and "older-1" in said
    assert tree(tmp_path / "older-1") == {"26.png": b"precious", "27.png": b"precious"}


@pytest.mark.parametrize("name", ["out.mp4", "out.png", "%d.png"])
def test_overwriting_keeps_the_mode(source, still, tmp_path, name):
    for path in tmp_path / name.replace("%d", "1"), tmp_path / "report.json":
        write(path).chmod(0o600)
    passed_through(
        still if name == "out.png" else source, tmp_path / name, overwrite=True, report=tmp_path / "report.json"
    )
    assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {0o600}


@pytest.mark.parametrize("batch", [False, True])
def test_the_next_run_removes_a_killed_ones_hidden_folder_and_no_other(still, tmp_path, batch):
    job = (still.parent, tmp_path) if batch else (still, tmp_path / "out.png")
    stopped("SIGKILL", 0, *job)
    (abandoned,) = tmp_path.glob(".vidstyle-*/")
    mine = write(tmp_path / ".vidstyle-mine" / "notes")
    with staged(tmp_path / "other.png") as running:
        running.path.write_text("half")
        passed_through(*job)
        assert running.path.exists() and mine.exists() and not abandoned.exists()


@pytest.mark.parametrize("stem", ["x" * 250, "é" * 125])
def test_recovery_finds_a_name_that_fits(tmp_path, stem):
    source = make(tmp_path / "in.mkv", PICTURE, "-c:v ffv1")
    source.write_bytes(source.read_bytes()[: source.stat().st_size // 2])
    target = write(tmp_path / f"{stem}.mp4")
    with pytest.raises(Incomplete):
        passed_through(source, target, overwrite=True)
    assert len(frame_times(*tmp_path.glob("*.recovered-1.mp4"))) > 5 and target.read_text() == "precious"
    for pattern in f"{stem[:-3]}%04d.png", f"%04d{stem[:-3]}.png":
        name = recovered_name(Path(tmp_path, pattern), numbered=True).name
        assert "%04d" in name and len(os.fsencode(name)) < 255


def test_arrays_replace_explain_pictures_only_when_asked(tmp_path):
    old, photo = write(tmp_path / "explain-template-draft.png"), np.array(data.astronaut()[::4, ::4])
    for call in (stylize_image, lambda rgb, *more, **settings: stylize([rgb], *more, **settings)):
        with pytest.raises(VidstyleError, match="already holds"):
            call(photo, "oil", explain=tmp_path)
    assert old.read_text() == "precious"
    stylize_image(photo, "oil", explain=tmp_path, keep_faces=0, overwrite=True)
    assert old.read_bytes().startswith(b"\x89PNG")
