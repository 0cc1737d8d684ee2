from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image
from scenes import (
    bands,
    each_medium,
    grain,
    lab,
    likeness,
    luma,
    painting,
    photo,
    rgb,
    rms,
    run,
    steps_of_grey,
    style,
    view,
)
from skimage import data

from vidstyle import Style, VidstyleError, stylize, stylize_video
from vidstyle.components.direction import heading, structure
from vidstyle.core import kernels
from vidstyle.core.colour import from_rgb

GREY = np.full((256, 384, 3), 128, np.uint8)


def test_the_seed_and_nothing_else_decides_the_picture(monkeypatch):
    first = luma(view(), seed=3)
    assert rms(first, luma(view(), seed=4)) > 5
    for threads in 1, 5:
        monkeypatch.setattr(kernels, "_pool", lambda _, threads=threads: ThreadPoolExecutor(threads))
        np.testing.assert_array_equal(luma(view(), Style("oil"), seed=3), first)


@pytest.mark.parametrize("degrees", [30, 90, 120])
def test_strokes_follow_the_forms(degrees):
    angle = np.radians(degrees)
    y, x = np.mgrid[:256, :384]
    waves = 128 + 30 * np.sin((y * np.cos(angle) - x * np.sin(angle)) / 14)
    painted = luma(np.dstack([waves] * 3).astype(np.uint8))
    assert heading(structure(grain(painted)).mean(axis=(0, 1))) == pytest.approx(angle, abs=0.15)


@each_medium
def test_a_small_thing_survives(template):
    picture = GREY.copy()
    picture[100:104, 200:204] = 0
    painted = luma(picture, template)
    assert painted[100:104, 200:204].mean() < painted.mean() - 45


@pytest.mark.parametrize(
    ("template", "reason"),
    [
        (GREY, "too flat"),
        (np.linspace(GREY[0] // 2, GREY[0], 256).astype(np.uint8), "too flat"),
        (photo()[:40, :40], "too small"),
        (np.tile(photo()[:70], (1, 3, 1)), "too narrow"),
    ],
)
def test_a_template_without_a_style_is_refused(template, reason):
    with pytest.raises(VidstyleError, match=reason):
        Style(template)


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("fast", [False, True])
def test_any_template_and_any_frame_shape_paints(preset, fast):
    rng = np.random.default_rng(0)
    templates = (
        painting()[:64, :64],
        painting()[:70, :1100],
        rng.integers(256, size=(90, 70, 3), dtype=np.uint8),
    )
    for template, shape in zip(templates, [(1, 1), (3, 900), (701, 9)], strict=True):
        frames = rng.integers(256, size=(2, *shape, 3), dtype=np.uint8)
        painted = list(stylize(frames, template, preset=preset, fast=fast, keep_faces=0, palette=0.5))
        assert [picture.shape for picture in painted] == [(*shape, 3)] * 2


def test_a_draft_and_a_final_render_have_the_same_strokes():
    small, large = (luma(cv2.resize(GREY, size)) for size in ((854, 480), (2562, 1440)))
    assert likeness(small, cv2.resize(large, (854, 480), interpolation=cv2.INTER_AREA)) > 0.8


def test_larger_strokes_make_coarser_grain():
    def fineness(size):
        painted = luma(cv2.resize(GREY, (960, 540)), stroke_size=size)
        return rms(grain(painted)) / painted.std()

    assert fineness(1) > 1.15 * fineness(3)


def test_the_paper_preset_leaves_colour_alone():
    painted, source = run([view()], preset="paper")[0].painted, from_rgb(view())
    np.testing.assert_array_equal(painted.cr, source.cr)
    assert rms(painted.y, source.y) > 5
    assert likeness(painted.y, source.y) > 0.85


def test_a_kept_face_is_closer_to_the_person_and_still_painted():
    face, source = np.s_[80:160, 190:260], from_rgb(data.astronaut()).y
    kept, lost = (luma(data.astronaut(), keep_faces=gamma, palette=0) for gamma in (0.75, 0))
    assert likeness(grain(kept)[face], grain(source)[face]) > likeness(grain(lost)[face], grain(source)[face]) + 0.1
    assert rms(kept[face], source[face]) > 5


def test_explain_draws_the_stages_and_replaces_nothing_unasked(tmp_path):
    for index in range(4):
        Image.fromarray(np.roll(data.astronaut(), 3 * index, axis=1)).save(tmp_path / f"in{index}.png")
    job = tmp_path / "in%d.png", tmp_path / "out.mp4", style()
    stylize_video(*job, explain=tmp_path / "why", quiet=True)
    names = {path.stem.removeprefix("explain-") for path in (tmp_path / "why").iterdir()}
    assert {f"{side}-{part}" for side in ("template", "0000.000s") for part in ("draft", "paint", "edge")} <= names
    assert {"flow", "reuse", "faces", "care"} <= {name.split("-")[1] for name in names}
    with pytest.raises(VidstyleError, match="overwrite"):
        stylize_video(job[0], tmp_path / "other.mp4", job[2], explain=tmp_path / "why")


def test_shadows_and_highlights_carry_paint():
    assert min(map(rms, bands(grain(luma(steps_of_grey((0, 128, 255))))))) > 3


@each_medium
@pytest.mark.parametrize("palette", ["auto", 1])
def test_strength_is_continuous(template, palette):
    source = from_rgb(view()).y
    strengths = 0, 0.001, 0.3, 0.6, 0.999, 1
    changes = [rms(luma(view(), template, strength=strength, palette=palette), source) for strength in strengths]
    assert changes == pytest.approx(np.multiply(strengths, changes[-1]), abs=0.5)


@each_medium
def test_palette_zero_keeps_the_sources_colours_and_auto_takes_the_templates(template):
    source, theirs = lab(view()).mean(axis=(0, 1)), lab(painting(template)).mean(axis=(0, 1))
    kept, taken = (lab(rgb(view(), template, palette=palette)).mean(axis=(0, 1)) for palette in (0, "auto"))
    assert np.abs(kept - source)[1:].max() < 7 and abs(kept[0] - source[0]) < 12
    assert np.linalg.norm(taken - theirs) < 0.55 * np.linalg.norm(source - theirs)


@each_medium
def test_a_little_palette_is_a_little_change(template):
    none, little = (lab(rgb(view(), template, palette=palette)).mean(axis=(0, 1)) for palette in (0, 0.01))
    assert np.abs(little - none).max() < 1.5
