from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import cv2
import numpy as np
import pytest
from PIL import Image
from scenes import grain, likeness, luma, photo, rms, run, style, view
from skimage import data

from vidstyle import Style, VidstyleError, stylize, stylize_image, stylize_video
from vidstyle.components.direction import heading, structure
from vidstyle.core import kernels
from vidstyle.core.colour import from_rgb
from vidstyle.core.layout import Layout
from vidstyle.render.underpainting import contours_of
from vidstyle.style.surround import without_surround

GREY = np.full((256, 384, 3), 128, np.uint8)


def painting(name="oil"):
    return np.asarray(Image.open(files("vidstyle") / "templates" / f"{name}.jpg"))


def test_the_seed_and_nothing_else_decides_the_picture(monkeypatch):
    first = luma(view(), seed=3)
    assert rms(first, luma(view(), seed=4)) > 5
    for threads in 1, 5:
        monkeypatch.setattr(kernels, "_pool", lambda _, threads=threads: ThreadPoolExecutor(threads))
        np.testing.assert_array_equal(luma(view(), Style("oil"), seed=3), first)


def test_the_medium_is_measured_from_the_template():
    oil, watercolor, pastel = (style(name).analysis("default").medium for name in ("oil", "watercolor", "pastel"))
    assert oil.wash == 0
    assert pastel.wash < 0.2
    assert watercolor.wash > 0.8
    assert oil.line == watercolor.line == 0


def test_a_line_drawing_gives_outlines_and_flat_areas():
    rng = np.random.default_rng(0)
    drawing = np.clip(rng.normal(215, 2, (700, 900, 1)), 0, 255).astype(np.uint8).repeat(3, axis=2)
    for x, y, radius in rng.integers(20, 700, (40, 3)):
        cv2.circle(drawing, (int(x), int(y)), int(radius) // 4, (30, 30, 30), 3, cv2.LINE_AA)
    halves = GREY.copy()
    halves[:, 192:] = 220
    painted = luma(halves, Style(drawing))
    assert painted[:, 188:196].min(axis=1).mean() < 90
    assert painted[:, :170].std() < 4


def test_an_outline_is_firmer_than_an_edge_as_steep_among_clutter():
    layout, (y, x) = Layout(256, 256, 0.5), np.mgrid[:288, :288]
    outline, chequers = x < 144, (x // 8 + y // 8) % 2
    firmness = [contours_of((100 + 40 * shape).astype(np.uint8), layout)[0].max() for shape in (outline, chequers)]
    assert firmness[1] < 0.8 * firmness[0]


@pytest.mark.parametrize("degrees", [30, 90, 120])
def test_strokes_follow_the_forms(degrees):
    angle = np.radians(degrees)
    y, x = np.mgrid[:256, :384]
    waves = 128 + 30 * np.sin((y * np.cos(angle) - x * np.sin(angle)) / 14)
    painted = luma(np.dstack([waves] * 3).astype(np.uint8))
    assert heading(structure(grain(painted)).mean(axis=(0, 1))) == pytest.approx(angle, abs=0.15)


@pytest.mark.parametrize("level", [0, 255])
def test_shadows_and_highlights_carry_paint(level):
    assert rms(grain(luma(np.full_like(GREY, level)))) > 3


def test_a_small_thing_survives():
    picture = GREY.copy()
    picture[100:104, 200:204] = 0
    assert luma(picture)[100:104, 200:204].mean() < 70


def test_a_frame_and_a_wall_are_not_brushwork():
    framed = cv2.copyMakeBorder(painting(), 60, 60, 60, 60, cv2.BORDER_CONSTANT, value=(150, 110, 30))
    hung = cv2.copyMakeBorder(framed, 150, 220, 260, 180, cv2.BORDER_CONSTANT, value=(225, 222, 215))
    height, width = without_surround(from_rgb(hung)).y.shape
    assert 0.9 * 900 < height <= 900
    assert 0.9 * 1280 < width <= 1280


def test_specks_of_the_template_stay_out():
    spotted = painting().copy()
    for x, y in np.random.default_rng(0).integers(80, 820, (12, 2)):
        cv2.circle(spotted, (int(x), int(y)), 8, (255, 0, 255), -1)
    painted = stylize_image(GREY, Style(spotted), keep_faces=0).astype(int)
    assert (painted[..., [0, 2]].min(axis=2) - painted[..., 1]).max() < 30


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


def test_less_strength_is_less_paint():
    source = from_rgb(view()).y
    changes = [rms(luma(view(), strength=strength), source) for strength in (0, 0.02, 0.3, 0.6, 1)]
    assert changes == sorted(changes)
    assert changes[0] == 0
    assert changes[1] < 1.5


def test_the_palette_turns_dark_footage_light_and_holds_steady():
    dark = [view(x=2 * index) // 3 for index in range(12)]
    states, template = run(dark, "watercolor", palette=1), from_rgb(painting("watercolor"))
    assert states[0].painted.y.mean() == pytest.approx(template.y.mean(), abs=10)
    assert states[0].painted.cr.mean() == pytest.approx(template.cr.mean(), abs=5)
    assert np.abs(np.diff([state.painted.y.mean() for state in states])).max() < 1
    assert run(dark[:1], "watercolor")[0].painted.y.mean() == pytest.approx(from_rgb(dark[0]).y.mean(), abs=10)


def test_the_paper_preset_leaves_colour_alone():
    painted, source = run([view()], preset="paper")[0].painted, from_rgb(view())
    np.testing.assert_array_equal(painted.cr, source.cr)
    assert rms(painted.y, source.y) > 5
    assert likeness(painted.y, source.y) > 0.85


def test_a_kept_face_is_closer_to_the_person_and_still_painted():
    face, source = np.s_[80:160, 190:260], from_rgb(data.astronaut()).y
    kept, lost = (luma(data.astronaut(), keep_faces=gamma) for gamma in (0.75, 0))
    assert 3 < rms(kept[face], source[face]) < 0.7 * rms(lost[face], source[face])


def test_explain_draws_the_stages_and_replaces_nothing_unasked(tmp_path):
    for index in range(4):
        Image.fromarray(np.roll(data.astronaut(), 3 * index, axis=1)).save(tmp_path / f"in{index}.png")
    job = tmp_path / "in%d.png", tmp_path / "out.mp4", style()
    stylize_video(*job, explain=tmp_path / "why", quiet=True)
    names = {path.stem.removeprefix("explain-") for path in (tmp_path / "why").iterdir()}
    assert {f"{side}-{part}" for side in ("template", "0000.000s") for part in ("draft", "paint", "edge")} <= names
    assert {"flow", "reuse", "faces"} <= {name.split("-")[1] for name in names}
    with pytest.raises(VidstyleError, match="--overwrite"):
        stylize_video(job[0], tmp_path / "other.mp4", job[2], explain=tmp_path / "why")
