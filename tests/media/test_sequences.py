"""Numbered frames keep their numbers, and go with a clip frame for frame."""

from fractions import Fraction

import numpy as np
import pytest
from players import PICTURE, frames_of, make, needs_ffmpeg, passed_through

from vidstyle import Incomplete, VidstyleError
from vidstyle.media.read.clip import Request
from vidstyle.media.read.sources import open_clip
from vidstyle.media.stills import read_picture, write_picture


def sequence(folder, pattern, numbers):
    """Each frame is grey, at six times its place."""
    folder.mkdir()
    for place, number in enumerate(numbers):
        write_picture(folder / (pattern % number), np.full((16, 16, 3), 6 * place, np.uint8))
    return folder / pattern


def place_of(pixels):
    return round(pixels.mean() / 6)


def places(folder):
    return {path.name: place_of(read_picture(path)) for path in folder.iterdir()}


@pytest.mark.parametrize("ending", ["png", "exr", "dpx"])
@pytest.mark.parametrize("chunk", [None, "24"])
def test_numbers_are_kept_with_their_gaps(tmp_path, monkeypatch, ending, chunk):
    if chunk:
        monkeypatch.setenv("VIDSTYLE_CHUNK_FRAMES", chunk)
    source = sequence(tmp_path / "in", f"shot.%04d.{ending}", [1001, 1002, *range(1007, 1045)])
    passed_through(source, tmp_path / "out" / source.name)
    assert places(tmp_path / "out") == places(tmp_path / "in")


def test_range_keeps_its_numbers(tmp_path):
    passed_through(sequence(tmp_path / "in", "%d.png", range(8)), tmp_path / "out" / "%d.png", start=2, end=4, fps=1)
    assert places(tmp_path / "out") == {"2.png": 2, "3.png": 3}


def test_unreadable_frame_moves_no_other(tmp_path):
    source = sequence(tmp_path / "in", "%d.png", [5, 6, 7])
    (tmp_path / "in" / "6.png").write_bytes(b"broken")
    with pytest.raises(Incomplete):
        passed_through(source, tmp_path / "out" / "%d.png")
    assert places(tmp_path / "out") == {"5.png": 0, "7.png": 2}


@pytest.mark.parametrize("pattern", ["shot.%04d.png", "%d.jpg", "sc2_%03d_v7.exr"])
def test_folder_is_its_sequence(tmp_path, pattern):
    folder = sequence(tmp_path / "in", pattern, range(8, 12)).parent
    for name in ("notes.txt", "._1.png"):
        (folder / name).write_text("not a frame")
    frames, clip = frames_of(folder)
    assert list(map(place_of, frames)) == [0, 1, 2, 3] and clip.shape.numbers == (8, 9, 10, 11)


@pytest.mark.parametrize("names", [[], ["a.png", "b.png"], ["left.1.png", "left.2.png", "right.1.png"]])
def test_folder_that_is_not_one_sequence_is_refused(tmp_path, names):
    for name in names:
        write_picture(tmp_path / name, np.zeros((4, 4, 3), np.uint8))
    with pytest.raises(VidstyleError, match="not one run of numbered frames"):
        open_clip(tmp_path, Request())


@needs_ffmpeg
@pytest.mark.parametrize(
    "name, how, start, first",
    [
        ("in.mp4", "", 0, 0),
        ("in.mp4", "", "0.41", 11),
        ("in.ts", "", 0, 0),
        ("in.mkv", "-output_ts_offset 0.7", 0, 0),
        ("in.mkv", "-vf setpts=(N+N*N/4)/25/TB -vsync vfr", "1.4", 10),
        ("%d.png", "", "0.1", 3),
    ],
)
def test_mask_frame_n_is_on_screen_with_frame_n(tmp_path, name, how, start, first):
    pattern, start = sequence(tmp_path / "mask", "%05d.png", range(1, 26)), Fraction(start)
    with (
        open_clip(make(tmp_path / name, PICTURE, how), Request(start=start)) as clip,
        open_clip(pattern, Request(start=start, as_mask=True, timeline=clip.timeline)) as mask,
    ):
        masks = [(frame.time - mask.begins, round((frame.y.mean() - 16) * 255 / 219 / 6)) for frame in mask.frames()]
        times = [frame.time - clip.begins for frame in clip.frames()]
    assert [max(place for begins, place in masks if begins <= time) for time in times] == list(range(first, 25))
