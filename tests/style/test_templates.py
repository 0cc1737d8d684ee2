"""A template gives the same style however it was saved, and none of its subject."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image
from scenes import MEDIA, each_medium, grain, lab, painting, rgb, rms, style, view

from vidstyle import Options, Style, VidstyleError, stylize_image, stylize_video
from vidstyle.core.colour import from_rgb
from vidstyle.style.cells import Cells
from vidstyle.style.surround import without_surround

GREY = np.full((256, 384, 3), 128, np.uint8)


def compressed(pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=25)
    return np.asarray(Image.open(file))


def margin(pixels, level):
    return np.pad(pixels, ((700, 900), (150, 60), (0, 0)), constant_values=level)


def screenshot(pixels):
    page = margin(pixels, 0)
    return cv2.putText(page, "9:41  Photos", (60, 120), cv2.FONT_HERSHEY_SIMPLEX, 3, (255, 255, 255), 6)


COPIES = {
    "white margin": lambda pixels: margin(pixels, 255),
    "clear margin": lambda pixels: margin(np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)]), 0),
    "screenshot": screenshot,
    "faded": lambda pixels: (pixels * 0.65 + 75).astype(np.uint8),
    "small": lambda pixels: cv2.resize(pixels, (512, 360), interpolation=cv2.INTER_AREA),
    "compressed": compressed,
}


@pytest.mark.parametrize(("name", "medium"), (MEDIA | {"ink": "drawing", "pointillism": "oil"}).items())
def test_the_medium_is_measured(name, medium):
    assert style(name).medium(Options()) == medium


@each_medium
@pytest.mark.parametrize("copy", COPIES)
def test_a_poor_copy_gives_the_clean_templates_result(template, copy):
    other = Style(COPIES[copy](painting(template)))
    assert other.medium(Options()) == MEDIA[template]
    clean, ours = lab(rgb(view(), template)), lab(rgb(view(), other))
    assert rms(cv2.blur(ours, (61, 61)), cv2.blur(clean, (61, 61))) < (7 if copy == "faded" else 4)
    assert rms(grain(ours[..., 0])) == pytest.approx(rms(grain(clean[..., 0])), rel=0.25)


def test_the_medium_can_be_chosen_and_is_reported(tmp_path):
    Image.fromarray(view()).save(tmp_path / "in.png")
    pictures = []
    for asked, used in ("auto", "oil"), ("watercolour", "watercolor"), ("drawing", "drawing"), ("print", "print"):
        report = stylize_video(tmp_path / "in.png", tmp_path / f"{used}.png", style(), medium=asked, keep_faces=0)
        assert report.medium == used
        pictures.append(np.asarray(Image.open(tmp_path / f"{used}.png")))
    assert min(rms(one, pictures[0]) for one in pictures[1:]) > 15
    with pytest.raises(VidstyleError, match="medium must be one of"):
        Options(medium="gouache")


def test_either_spelling_names_the_watercolour():
    assert Style("watercolour").originals == style("watercolor").originals


def test_a_cell_is_one_whole_tile():
    rng, side = np.random.default_rng(0), 32
    tiles = np.kron(np.arange(100).reshape(10, 10), np.ones((side, side), int))
    paint = np.zeros((3, *tiles.shape), np.float32)
    paint[0] = rng.normal(0, 8, 100)[tiles] + rng.normal(0, 2, tiles.shape)
    for joint in 0, side - 1:
        paint[0, joint::side] = paint[0, :, joint::side] = -60
    labels = Cells.of(paint, np.zeros((80, 80, 3), np.float32), side, 0).labels
    shared = np.histogram2d(tiles[::2, ::2].ravel(), labels.ravel(), (np.arange(101), np.arange(labels.max() + 2)))[0]
    assert np.median(shared.max(axis=1) / shared.sum(axis=1)) > 0.85
    assert np.median(shared.max(axis=0) / shared.sum(axis=0)) > 0.85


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


def test_soft_outlines_on_flat_colour_are_a_drawing():
    rng, chalk = np.random.default_rng(0), np.full((720, 1280, 3), 215, np.uint8)
    for _ in range(70):
        shape = tuple(rng.uniform((0, 0), (1280, 720))), tuple(rng.uniform(80, 300, 2)), rng.uniform(0, 180)
        colour = rng.uniform(60, 230, 3)
        cv2.ellipse(chalk, shape, colour, -1)
        cv2.ellipse(chalk, shape, colour - 33, 3)
    chalk = (chalk + rng.normal(0, 5, (720, 1280, 1))).clip(0, 255).astype(np.uint8)
    assert Style(chalk).medium(Options()) == "drawing"
