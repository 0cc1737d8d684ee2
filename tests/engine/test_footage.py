"""Footage as it comes: bars, fades, nights, subtitles and transparency."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw
from scenes import each_medium, likeness, luma, rgb, rms, run, style, view

from vidstyle import stylize_image
from vidstyle.core.colour import from_rgb
from vidstyle.engine.framing import Bars
from vidstyle.engine.lettering import lettering


def broadly(plane):
    return cv2.blur(np.asarray(plane, np.float32), (25, 25))


def subtitled(picture, words="We leave at seven, so pack the bag", colour="white", size=20):
    image = Image.fromarray(picture)
    place = image.width / 2, image.height * 0.94
    ImageDraw.Draw(image).text(place, words, colour, anchor="md", font_size=size, stroke_width=1, stroke_fill="black")
    return np.asarray(image)


@each_medium
@pytest.mark.parametrize("widths", [((52, 52), (0, 0)), ((0, 0), (90, 90)), ((30, 30), (40, 40))])
def test_bars_stay_untouched_and_count_for_nothing(template, widths):
    boxed = np.pad(view(), (*widths, (0, 0)))
    inside = np.pad(np.ones((256, 384), bool), widths)
    painted = stylize_image(boxed, style(template), keep_faces=0)
    assert not painted[~inside].any()
    assert painted[inside].mean() == pytest.approx(rgb(view(), template).mean(), abs=6)


def test_bars_may_hold_subtitles_and_last_through_a_fade():
    boxed = subtitled(np.pad(view(), ((60, 60), (0, 0), (0, 0))), size=14)
    states = run([(boxed * gain).astype(np.uint8) for gain in np.linspace(1, 0.05, 20)])
    assert {state.scene.bars for state in states} == {Bars(60, 60)}


def test_a_black_sky_or_backdrop_is_no_bar():
    sky, backdrop = view(), cv2.circle(np.zeros_like(view()), (192, 128), 70, (200, 150, 90), -1)
    sky[:80] = 0
    assert Bars.of(from_rgb(sky).y, Bars()) == Bars.of(from_rgb(backdrop).y, Bars()) == Bars()


@each_medium
@pytest.mark.parametrize("level", [0, 255])
def test_a_fade_reaches_plain_black_or_white_and_comes_back(template, level):
    shares = [*np.linspace(1, 0, 16), *np.linspace(0, 1, 16)]
    pictures = [np.rint(level + (view() - float(level)) * share).astype(np.uint8) for share in shares]
    states = run(pictures, template)
    for plane in "y", "cb", "cr":
        np.testing.assert_array_equal(getattr(states[15].painted, plane), getattr(states[15].source, plane))
    left = np.array([rms(state.painted.y, states[15].source.y) for state in states])
    assert np.diff(left[:16]).max() < 1.5 and np.diff(left[16:]).min() > -1.5
    assert np.abs(np.diff(left)).max() < 0.4 * left[0]
    assert left[-1] == pytest.approx(left[0], rel=0.25)


@each_medium
def test_night_is_night_and_its_subject_shows(template):
    day, night = luma(view(), template), luma(view() // 10, template)
    assert night.mean() < 0.45 * day.mean()
    assert likeness(broadly(night), broadly(day)) > 0.9
    assert broadly(night).std() > 1.3 * broadly(from_rgb(view() // 10).y).std()


@each_medium
def test_tones_do_not_pump_when_something_enters(template):
    def scene(index):
        picture = view() // 2 + 30
        picture[:, 384 - 12 * min(index, 12) :] = 250
        return picture

    tones = [state.painted.y[:, :120].mean() for state in run([scene(index) for index in range(45)], template)]
    assert np.abs(np.diff(tones)).max() < 0.8


@each_medium
@pytest.mark.parametrize("colour", ["white", "yellow"])
def test_subtitles_stay_legible(template, colour):
    clean = view(size=(640, 360))
    picture = subtitled(clean, colour=colour)
    changed = picture[..., 1].astype(int) - clean[..., 1]
    letters, outline = (picture[..., 1] > 230) & (changed != 0), (picture[..., 1] < 20) & (changed < -30)
    painted = luma(picture, template)
    assert np.quantile(painted[letters], 0.1) > np.quantile(painted[outline], 0.9) + 90


@pytest.mark.parametrize("name", ["coffee", "astronaut", "chelsea", "rocket"])
def test_a_photograph_holds_no_lettering(name):
    assert not lettering(from_rgb(view(name=name, size=(700, 460))))


@each_medium
def test_colour_hidden_under_transparency_never_reaches_the_paint(template):
    alpha = cv2.circle(np.zeros((256, 384), np.uint8), (192, 128), 90, 255, -1)
    pale = view() // 4 + 180
    hidden = (np.where(alpha[..., None], pale, colour).astype(np.uint8) for colour in ((0, 0, 0), (255, 0, 255)))
    one, other = (stylize_image(np.dstack([picture, alpha]), style(template), keep_faces=0) for picture in hidden)
    np.testing.assert_array_equal(one[alpha > 0], other[alpha > 0])
    np.testing.assert_array_equal(one[..., 3], alpha)
