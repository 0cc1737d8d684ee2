"""Every frame of an animation, and every page, comes out where the output can hold it."""

from fractions import Fraction

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageSequence
from players import frames_of, passed_through

from vidstyle.media.read.clip import Request
from vidstyle.media.read.sources import open_clip
from vidstyle.media.stills import read_picture

pillow_heif.register_heif_opener()

ENDINGS = ["gif", "webp", "avif", "png"]


def animation(path, durations=(100, 200, 50, 400), **settings):
    """A square of a new grey in each frame crosses a clear ground."""
    frames = np.zeros((len(durations), 32, 64, 4), np.uint8)
    for index, frame in enumerate(frames):
        frame[8:24, index % 4 * 16 :][:, :16] = (*[50 + 5 * index] * 3, 255)
    first, *rest = map(Image.fromarray, frames)
    settings |= {"disposal": 2} if path.suffix == ".gif" else {"quality": 95}
    first.save(path, save_all=True, append_images=rest, duration=list(durations), **settings)
    return path


def played(path):
    """Each frame's duration, which quarter is opaque, and the grey there."""
    result = []
    with Image.open(path) as image:
        for frame in ImageSequence.Iterator(image):
            quarters = np.asarray(frame.convert("RGBA"))[16, 8::16]
            (opaque,) = np.flatnonzero(quarters[:, 3] > 128)
            result.append((frame.info["duration"], opaque, round(quarters[opaque, 1] / 5)))
    return result


@pytest.mark.parametrize("after", ENDINGS)
@pytest.mark.parametrize("before", ENDINGS)
def test_frames_times_and_transparency_are_kept(tmp_path, before, after):
    result = passed_through(animation(tmp_path / f"in.{before}"), tmp_path / f"out.{after}")
    assert played(result) == [(100, 0, 10), (200, 1, 11), (50, 2, 12), (400, 3, 13)]


@pytest.mark.parametrize("ending", ["webp", "avif", "png"])
def test_animation_joined_from_chunks(tmp_path, monkeypatch, ending):
    monkeypatch.setenv("VIDSTYLE_CHUNK_FRAMES", "24")
    source = animation(tmp_path / f"in.{ending}", range(40, 80))
    assert played(passed_through(source, tmp_path / f"out.{ending}")) == played(source)


@pytest.mark.parametrize("ending", ENDINGS)
def test_range_of_an_animation(tmp_path, ending):
    result = passed_through(animation(tmp_path / f"in.{ending}"), tmp_path / "out.png", start=0.1, end=0.5)
    assert played(result) == [(200, 1, 11), (50, 2, 12), (150, 3, 13)]


@pytest.mark.parametrize(
    "before, loop, after, expected",
    [
        *(("gif", loop, "gif", loop) for loop in (None, 0, 1, 5)),
        ("gif", None, "webp", 1),
        ("gif", 2, "png", 3),
        ("webp", 1, "gif", None),
        ("png", 3, "gif", 2),
        ("webp", 0, "png", 0),
    ],
)
def test_number_of_plays_is_kept(tmp_path, before, loop, after, expected):
    source = animation(tmp_path / f"in.{before}", **({} if loop is None else {"loop": loop}))
    with Image.open(passed_through(source, tmp_path / f"out.{after}")) as image:
        assert image.info.get("loop") == expected


@pytest.mark.parametrize("ending", [*ENDINGS, "tif"])
def test_every_frame_becomes_a_numbered_one(tmp_path, ending):
    passed_through(animation(tmp_path / f"in.{ending}"), tmp_path / "out" / "%d.png")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["1.png", "2.png", "3.png", "4.png"]


@pytest.mark.parametrize("after", ["tif", "heic"])
@pytest.mark.parametrize("before", ["tif", "heic"])
def test_pages_keep_their_own_sizes(tmp_path, caplog, before, after):
    first, *rest = pages = [Image.new("L", (64 + 16 * n, 64), 60 * n) for n in range(3)]
    first.save(tmp_path / f"in.{before}", save_all=True, append_images=rest)
    with Image.open(passed_through(tmp_path / f"in.{before}", tmp_path / f"out.{after}")) as image:
        found = [(page.size, round(np.mean(page) / 60)) for page in ImageSequence.Iterator(image)]
    assert found == [(page.size, n) for n, page in enumerate(pages)] and not caplog.records


@pytest.mark.parametrize("ending", ["tif", "webp"])
def test_output_that_holds_one_picture_says_so(tmp_path, caplog, ending):
    result = passed_through(animation(tmp_path / f"in.{ending}"), tmp_path / "out.jpg")
    assert read_picture(result)[16, 8, 0] == pytest.approx(50, abs=3) and "only" in caplog.text


def test_thumbnail_is_not_a_page(tmp_path):
    thumbnail = Image.new("RGB", (4, 4))
    thumbnail.encoderinfo = {"tiffinfo": {254: 1}}
    Image.new("RGB", (16, 16), "white").save(tmp_path / "in.tif", save_all=True, append_images=[thumbnail])
    (frame,), _ = frames_of(tmp_path / "in.tif")
    assert frame.min() == 255


@pytest.mark.parametrize("ending", ["avif", "tif"])
def test_piece_gives_the_frames_that_were_read(tmp_path, ending):
    with open_clip(animation(tmp_path / f"in.{ending}"), Request(rate=Fraction(20))) as clip:
        cues = list(clip.cues())[2:]
        again = list(clip.piece([cue.place() for cue in cues]).frames())
    assert all(
        cue.time == frame.time and (cue.frame().y == frame.y).all() for cue, frame in zip(cues, again, strict=True)
    )
