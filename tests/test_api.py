"""The Python interface, the options, and the command line over them."""

import json
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image
from players import PICTURE, TONE, make, needs_ffmpeg, shown
from skimage import data

from vidstyle import Options, Style, VidstyleError, stylize, stylize_image, stylize_video
from vidstyle.cli import parse
from vidstyle.options import fitted

PHOTO = data.astronaut()[::4, ::4]


@pytest.fixture(scope="module")
def style():
    return Style("oil")


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)


@pytest.mark.parametrize(
    "name, value",
    [
        ("strength", float("nan")),
        ("strength", 1.1),
        ("strength", "1"),
        ("stroke_size", 0),
        ("palette", -1),
        ("keep_faces", float("inf")),
        ("seed", 0.5),
        ("preset", "other"),
        ("crf", -1),
        ("start", "1:2:3:4"),
        ("start", float("nan")),
        ("end", 0),
        ("fps", "1/0"),
        ("fps", float("nan")),
        ("fps", 0),
        ("size", "x"),
        ("size", "0x10"),
    ],
)
def test_bad_option_is_named(name, value):
    with pytest.raises(VidstyleError, match=f"^{name} "):
        Options(**{name: value})


def test_the_command_names_a_flag_where_python_names_a_keyword():
    result = python("-m", "vidstyle", "in.mp4", "out.mp4", "-t", "oil", "--stroke-size", 0)
    assert result.stderr.startswith("vidstyle: --stroke-size must be")


def test_times_rates_and_sizes():
    options = Options(start="1:23.5", end="1:00:00", fps="30000/1001")
    assert options.span == (83.5, 3600) and options.rate == Fraction(30000, 1001)
    sizes = [fitted(1080, 1920, size) for size in ("720p", 720, "540x", "x960", "1280x960", (540, 4000))]
    assert sizes == [(720, 1280)] * 2 + [(540, 960)] * 4


@pytest.mark.parametrize("source", [(1079, 1920), (1081, 1920), (1080, 1919), (608, 1080), (406, 720), (2160, 3838)])
def test_a_source_that_is_a_pixel_off_gets_the_size_asked_for(source):
    assert fitted(*source, "1080x1920") == (1080, 1920) and fitted(*source[::-1], (1920, 1080)) == (1920, 1080)


def test_another_shape_is_not_stretched():
    assert fitted(1920, 1088, "1920x1080") == (1906, 1080) and fitted(3, 2, "90x90") == (90, 60)


def test_same_seed_gives_the_same_picture_by_either_spelling(style):
    painted = stylize_image(PHOTO, style, seed=3, keep_faces=0)
    assert painted.shape == PHOTO.shape and (painted != PHOTO).any()
    assert (painted == stylize_image(PHOTO, "oil", Options(seed=3, keep_faces=0))).all()


def test_stylize_reads_no_further_than_it_is_asked(style):
    frames = iter([PHOTO] * 3)
    assert (next(stylize(frames, style, strength=0)) == PHOTO).all()
    assert len(list(frames)) == 2


def test_bad_array_and_bad_template_are_refused(style):
    with pytest.raises(VidstyleError, match="uint8"):
        stylize_image(PHOTO / 255, style)
    with pytest.raises(VidstyleError, match="watercolor, oil, pastel"):
        Style("gouache")


def test_a_file_wins_over_a_built_in_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "oil").write_text("not a picture")
    with pytest.raises(VidstyleError, match="not a picture"):
        Style("oil")


def test_mask_paints_white_and_leaves_black_exactly(style, tmp_path):
    Image.fromarray(np.repeat([[0, 255]], 50, axis=1).astype(np.uint8)).save(tmp_path / "mask.png")
    masked = stylize_image(PHOTO, style, keep_faces=0, mask=tmp_path / "mask.png")
    assert (masked[:, :56] == PHOTO[:, :56]).all()
    assert (masked[:, 72:] == stylize_image(PHOTO, style, keep_faces=0)[:, 72:]).all()


@needs_ffmpeg
def test_mask_video_is_matched_by_time(style, tmp_path):
    blink = "-f lavfi -i color=s=16x16:r=5:d=0.4,geq=lum=16+219*N:cb=128:cr=128"
    frames = stylize([PHOTO] * 6, style, keep_faces=0, fps=10, mask=make(tmp_path / "mask.mp4", blink))
    assert [(frame == PHOTO).all() for frame in frames] == [True] * 2 + [False] * 4


def test_compare_has_the_source_on_the_left(style):
    both = stylize_image(PHOTO, style, keep_faces=0, compare=True)
    assert (both == np.hstack([PHOTO, stylize_image(PHOTO, style, keep_faces=0)])).all()


@needs_ffmpeg
def test_video_is_painted_and_reported(style, tmp_path):
    source, target = make(tmp_path / "in.mp4", PICTURE, TONE), tmp_path / "out.mp4"
    report = stylize_video(source, target, style, keep_faces=0, quiet=True, report=tmp_path / "report.json")
    saved = json.loads((tmp_path / "report.json").read_text())
    assert report.frames == saved["frames"] == 25 and saved["cuts"] == 0 and 0 <= saved["reused"] <= 1
    assert {"decode", "encode", "total"} <= set(saved["seconds"])
    assert np.abs(shown(target) - shown(source)).mean() > 1


@needs_ffmpeg
def test_quiet_command_prints_nothing(tmp_path):
    source = make(tmp_path / "in.mp4", PICTURE, TONE)
    result = python("-m", "vidstyle", source, tmp_path / "out.gif", "-t", "oil", "--strength", 0, "-q")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.parametrize("arguments", [["--strength", "nan"], ["--strength", "much"], ["--colour"]])
def test_bad_command_gets_one_line(arguments):
    result = python("-m", "vidstyle", "in.mp4", "out.mp4", "-t", "oil", *arguments)
    assert result.returncode and result.stderr.startswith("vidstyle: ") and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "words, names",
    [("a -t oil b", ["a", "b"]), ("-t oil -- -a -b", ["-a", "-b"]), ("--preview -t oil", [None, None])],
)
def test_names_may_stand_anywhere(words, names):
    assert [parse(words.split())[name] for name in ("source", "target")] == names


def test_help_loads_no_heavy_library():
    imported = {line.split()[-1] for line in python("-X", "importtime", "-m", "vidstyle", "--help").stderr.splitlines()}
    assert "vidstyle.cli" in imported and not imported & {"numpy", "cv2", "av", "numba"}


def test_missing_system_library_names_its_package(tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object file')")
    command = [sys.executable, "-m", "vidstyle", "in.mp4", "out.mp4", "-t", "oil"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "libgl1 libglib2.0-0" in result.stderr and result.stderr.count("\n") == 1
