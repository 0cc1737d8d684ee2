"""A folder of stills becomes a folder of paintings."""

import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import Future
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from players import PICTURE, TONE, frame_times, make, needs_ffmpeg, tracks
from skimage import data

from vidstyle import Incomplete, Options, Style, VidstyleError, stylize_folder, stylize_video
from vidstyle.jobs import batch, batch_worker, ledger
from vidstyle.media.stills import pack
from vidstyle.style.analysis import Analysis

PHOTO = data.astronaut()[::4, ::4]
NAMES = ["50% b.webp", "a.jpg", "a.png", "trip/day 1/c.HEIC"]
PLAIN = Options(strength=0, quiet=True)
PAINTED = Options(keep_faces=0, quiet=True)


@pytest.fixture(scope="module")
def style():
    return Style(data.coffee())


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path / "photos"
    for index, name in enumerate([*NAMES, ".hidden.png", ".cache/d.png"]):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(PHOTO[8 * index :]).save(folder / name)
    (folder / "notes.txt").write_text("not a picture")
    return folder


def contents(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name != ledger.NAME)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def count_analyses(monkeypatch):
    calls, analyse = [], Analysis.of
    monkeypatch.setattr(Analysis, "of", lambda *arguments: calls.append(1) or analyse(*arguments))
    return calls


def test_same_alone_or_in_a_batch_with_one_analysis(photos, tmp_path, style, monkeypatch):
    analyses = count_analyses(monkeypatch)
    report = stylize_folder(photos, tmp_path / "out", data.coffee(), PAINTED, jobs=4)
    paintings = contents(tmp_path / "out")
    assert list(paintings) == NAMES and report.frames == 4 and len(analyses) == 1
    for name in NAMES:
        alone = tmp_path / Path(name).name
        stylize_video(photos / name, alone, style, PAINTED)
        assert alone.read_bytes() == paintings[name] != (photos / name).read_bytes()


def test_rerun_skips_and_says_so_and_reads_no_output_back(photos, style, caplog):
    out = photos / "trip" / "painted"
    stylize_folder(photos, out, style, PLAIN)
    (out / "a.jpg").unlink()
    (out / "a.png").write_bytes(b"retouched")
    report = stylize_folder(photos, out, style, PLAIN)
    assert (report.frames, len(report.skipped)) == (1, 3) and "skipping 3 of 4" in caplog.text
    assert list(contents(out)) == NAMES and contents(out)["a.png"] == b"retouched"
    with pytest.raises(Incomplete, match=r"1 of 4 .*a\.png") as raised:
        stylize_folder(photos, out, style, PLAIN, overwrite=True)
    assert raised.value.report.frames == 3 and contents(out)["a.png"] == b"retouched"


@pytest.mark.parametrize("through_a_link", [False, True])
def test_originals_under_the_input_are_never_replaced(photos, tmp_path, style, through_a_link):
    original = photos / "trip" / "a.png"
    Image.fromarray(255 - PHOTO).save(original)
    before = original.read_bytes()
    (tmp_path / "link").symlink_to(original.parent)
    for _ in range(2):
        with pytest.raises(Incomplete, match=r"1 of 3 .*a\.png"):
            stylize_folder(
                photos, tmp_path / "link" if through_a_link else original.parent, style, PLAIN, overwrite=True
            )
    assert original.read_bytes() == before


@pytest.mark.parametrize(
    "template, changes, named", [("pastel", {}, "the template"), ("oil", {"size": 64}, r"size \(it was not given\)")]
)
def test_old_paintings_do_not_pass_for_those_of_other_settings(photos, tmp_path, template, changes, named):
    stylize_folder(photos, tmp_path / "out", "oil", PLAIN)
    (tmp_path / "out" / "a.jpg").unlink()
    before = contents(tmp_path)
    with pytest.raises(VidstyleError, match=f"{named} has changed"):
        stylize_folder(photos, tmp_path / "out", template, PLAIN, **changes)
    assert contents(tmp_path) == before
    assert stylize_folder(photos, tmp_path / "out", template, PLAIN, overwrite=True, **changes).frames == 4
    assert len(stylize_folder(photos, tmp_path / "out", template, PLAIN, **changes).skipped) == 4


def test_a_changed_picture_is_not_taken_as_done_but_a_copied_one_is(photos, tmp_path, style):
    stylize_folder(photos, tmp_path / "out", style, PLAIN)
    Image.fromarray(255 - PHOTO).save(photos / "a.png")
    os.utime(photos / "a.jpg", (0, 0))
    with (tmp_path / "out" / ledger.NAME).open("a") as file:
        file.write('\n["cut short')
    with pytest.raises(Incomplete, match=r"1 of 4 .*a\.png") as raised:
        stylize_folder(photos, tmp_path / "out", style, PLAIN)
    assert len(raised.value.report.skipped) == 3


@needs_ffmpeg
def test_videos_are_painted_among_the_stills(photos, tmp_path, style):
    videos = {"b.mp4": "b.mp4", "b.avi": "b.avi.mp4", "trip/c.MTS": "trip/c.mp4", "d.gif": "d.gif"}
    for name in videos:
        make(photos / name, PICTURE, TONE * (name == "b.mp4"))
    out = tmp_path / "out"
    report = stylize_video(photos, out, style, PLAIN, end=0.4)
    assert sorted(contents(out)) == sorted([*NAMES, *videos.values()])
    assert sorted(report.painted) == sorted([*NAMES, *videos]) and report.frames == 44
    assert [len(frame_times(out / name)) for name in videos.values()] == [10] * 4 and tracks(out / "b.mp4", "audio")
    assert len(stylize_video(photos, out, style, PLAIN, end=0.4).skipped) == 8


@needs_ffmpeg
def test_a_damaged_video_fails_on_every_run_and_spares_the_rest(photos, tmp_path, style):
    video = make(photos / "cut.mkv", PICTURE, "-c:v ffv1")
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    (photos / "words.mp4").write_text("not a video")
    for _ in range(2):
        with pytest.raises(Incomplete, match=r"2 of 6 .*cut\.mkv, words\.mp4"):
            stylize_folder(photos, tmp_path / "out", style, PLAIN)
    assert sorted(contents(tmp_path / "out")) == sorted([*NAMES, "cut.mkv"])


def test_bad_pictures_are_named_even_when_quiet(photos, tmp_path):
    (photos / "0 empty.jpg").touch()
    (photos / "trip" / "cut.png").write_bytes((photos / "a.png").read_bytes()[:2000])
    (photos / "loop.png").symlink_to("loop.png")
    (photos / "trip" / "up").symlink_to("..")
    arguments = [photos, tmp_path / "out", "-t", "oil", "--strength", "0", "-q", "--report", tmp_path / "report.json"]
    result = subprocess.run([sys.executable, "-m", "vidstyle", *arguments], capture_output=True, text=True)
    *reasons, summary = result.stderr.splitlines()
    bad = ["0 empty.jpg", "loop.png", "trip/cut.png"]
    assert result.returncode == 1 and "3 of 7" in summary and list(contents(tmp_path / "out")) == NAMES
    assert [sum(str(photos / name) in line for line in reasons) for name in bad] == [1, 1, 1] and len(reasons) == 3
    assert sorted(json.loads((tmp_path / "report.json").read_text())["failed"]) == bad


def test_a_failure_in_painting_spares_the_rest(photos, tmp_path, style, monkeypatch):
    def paint(picture, *rest, real=batch_worker.paint_packed):
        if picture.path.name == "a.jpg":
            raise MemoryError
        return real(picture, *rest)

    monkeypatch.setattr(batch_worker, "paint_packed", paint)
    with pytest.raises(Incomplete, match=r"1 of 4 .*a\.jpg") as raised:
        stylize_folder(photos, tmp_path / "out", style, PLAIN)
    assert raised.value.report.frames == 3 and "MemoryError" in raised.value.report.failed["a.jpg"]


def test_no_input_is_replaced_when_the_output_folder_holds_the_input(photos, tmp_path, style):
    (photos / "photos").mkdir()
    Image.fromarray(255 - PHOTO).save(photos / "photos" / "a.png")
    before = contents(photos)
    with pytest.raises(Incomplete, match=r"photos/a\.png"):
        stylize_folder(photos, tmp_path, style, PLAIN, overwrite=True)
    assert contents(photos) == before


@pytest.mark.parametrize(
    "source, target, changes, message",
    [
        ("photos", "photos/trip/..", {"overwrite": True}, "own folder"),
        ("photos", "out.mp4", {}, "%04d"),
        ("photos", "photos/notes.txt", {}, "must be one"),
        ("photos", "photos/notes.txt/out", {}, "cannot make"),
        ("photos", "out", {"fps": 1}, "^fps "),
        ("photos", "out", {"mask": "missing.png"}, "missing.png"),
        ("empty", "out", {}, "no pictures"),
    ],
)
def test_refused_before_any_painting(photos, tmp_path, style, source, target, changes, message):
    (tmp_path / "empty").mkdir()
    before = contents(tmp_path)
    with pytest.raises(VidstyleError, match=message):
        stylize_video(tmp_path / source, tmp_path / target, style, PLAIN, **changes)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("slots, pixels, most", [(1, 10**9, 2), (64, 10**9, 4), (64, 3 * 128 * 128, 3), (64, 1, 1)])
def test_pictures_and_pixels_under_way_are_bounded(photos, monkeypatch, slots, pixels, most):
    def submit(*_):
        waiting.append(Future())
        waiting[-1].set_result(None)
        counts.append(len(waiting))
        return waiting[-1]

    waiting, counts = [], []
    monkeypatch.setattr(batch, "PIXELS_AT_ONCE", pixels)
    workers = SimpleNamespace(executor=SimpleNamespace(submit=submit), slots=slots)
    for _, painting in batch._paintings(photos, NAMES, SimpleNamespace(paint=None), workers, PLAIN):
        waiting.remove(painting)
    assert max(counts) == most and len(counts) == 4 and not waiting


def test_a_worker_needs_no_files_and_analyses_once(tmp_path, monkeypatch):
    files = template, mask, photo = [tmp_path / name for name in ("template.png", "mask.png", "photo.png")]
    for path, pixels in zip(files, (data.coffee(), np.array([[0, 255]], np.uint8), PHOTO), strict=True):
        Image.fromarray(pixels).save(path)
    packed = batch_worker.BatchWorker(Style(template), Options(keep_faces=0, mask=mask)), pack(photo)
    expected, _ = batch_worker.BatchWorker.paint(*packed)
    for path in files:
        path.unlink()
    analyses = count_analyses(monkeypatch)
    assert [batch_worker.BatchWorker.paint(*pickle.loads(pickle.dumps(packed)))[0] for _ in range(2)] == [expected] * 2
    assert len(analyses) == 1


def test_a_cluster_gives_the_same_paintings(photos, tmp_path, style):
    pytest.importorskip("distributed")
    stylize_folder(photos, tmp_path / "threads", style, PAINTED)
    (photos / "cut.png").write_bytes((photos / "a.png").read_bytes()[:2000])
    with pytest.raises(Incomplete, match=r"1 of 5 .*cut\.png"):
        stylize_folder(photos, tmp_path / "cluster", style, PAINTED, cluster="local", jobs=1)
    assert contents(tmp_path / "cluster") == contents(tmp_path / "threads")


def test_numbered_frames_carry_their_paint_from_any_first_number(tmp_path, style):
    for number in (998, 999, 1000):
        Image.fromarray(PHOTO).save(tmp_path / f"{number:03d}.png")
    report = stylize_video(tmp_path / "%03d.png", tmp_path / "out" / "%d.png", style, PAINTED)
    assert report.frames == len(contents(tmp_path / "out")) == 3 and report.reused > 0.5
