"""What the eye must see in each medium, on bands of grey and on a photograph."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from scenes import bands, each_medium, grain, lab, luma, painting, rgb, rms, run, steps_of_grey, style, view

from vidstyle import Options
from vidstyle.core.colour import from_rgb
from vidstyle.core.layout import Layout
from vidstyle.render.contours import SLOPE, contours_of
from vidstyle.render.renderer import render
from vidstyle.render.subject import Subject


def test_watercolour_is_light_and_leaves_paper_bare():
    wash, oil = luma(steps_of_grey(), "watercolor"), luma(steps_of_grey(), "oil")
    assert wash.mean() > from_rgb(steps_of_grey()).y.mean() + 25
    assert (bands(wash)[-1] >= wash.max() - 1).mean() > 0.8
    assert np.median(np.abs(grain(wash))) < 0.4 * np.median(np.abs(grain(oil)))


def test_a_wash_dries_with_a_darker_rim():
    """A glaze on a smooth slope ends in a step, and is darkest just inside it."""
    slope = np.tile(np.linspace(255, 60, 1280).astype(np.uint8)[None, :, None], (720, 1, 3))
    wash = luma(slope, "watercolor", palette=0)
    rows, cols = np.nonzero((wash[:, 2:] - wash[:, :-2])[:, :-20] < -20)
    assert len(rows) > 500
    assert np.median(wash[rows, cols + 9] - wash[rows, cols + 2]) > 5


@pytest.mark.parametrize("template", ["pencil", "ink"])
def test_a_drawing_is_hatched_on_the_templates_paper_and_has_no_colour(template):
    drawn, paper = luma(steps_of_grey(), template), np.quantile(from_rgb(painting(template)).y, 0.9)
    tones, marks = [band.mean() for band in bands(drawn)], [rms(band) for band in bands(grain(drawn))]
    assert tones[:4] == sorted(tones[:4]) and tones[0] < 130
    assert tones[-1] == pytest.approx(paper, abs=5) and marks[-1] < 2
    assert min(marks[:2]) > 7
    ours, theirs = (
        np.linalg.norm(lab(each)[..., 1:], axis=2).max() for each in (rgb(view(), template), painting(template))
    )
    assert ours < theirs + 1


@pytest.mark.parametrize("template", ["pencil", "woodblock"])
def test_an_edge_gets_a_line(template):
    drawn = luma(steps_of_grey((230, 140, 230)), template)
    assert np.median(drawn[:, 124:132].min(axis=1)) < np.median(bands(drawn)[1]) - 25


def test_an_outline_is_firmer_than_an_edge_as_steep_among_clutter():
    y, x = np.mgrid[:256, :256]
    drafts = (np.stack([100 + 40 * shape, 0 * x + 128, 0 * x + 128]) for shape in (x < 128, (x // 8 + y // 8) % 2))
    outline, chequers = (contours_of(draft.astype(np.uint8), Layout(256, 256, 0.5))[SLOPE].max() for draft in drafts)
    assert chequers < 0.95 * outline


def test_a_print_is_flat_and_in_the_templates_few_inks():
    printed, inks = run([view()], "woodblock")[0].painted, style("woodblock").analysis(Options()).palette.inks
    colours = np.dstack([cv2.medianBlur(plane, 5) for plane in (printed.y, printed.cb, printed.cr)]) - [0, 128, 128]
    assert len(inks) <= 8
    assert (np.linalg.norm(colours[..., None, :] - inks, axis=-1).min(axis=-1) < 10).mean() > 0.7


@pytest.mark.parametrize("template", ["oil", "pointillism"])
def test_opaque_paint_lays_the_templates_colours_side_by_side(template):
    def broken(pixels):
        chroma = lab(pixels)[..., 1:].astype(np.float32)
        return np.median(np.abs(chroma - cv2.GaussianBlur(chroma, (0, 0), 10)))

    plain = cv2.resize(steps_of_grey(), (1280, 720), interpolation=cv2.INTER_NEAREST)
    assert 0.5 < broken(rgb(plain, template)) / broken(painting(template)) < 1.5


@each_medium
def test_rendering_keeps_nothing_and_needs_no_photograph(template):
    state, other = run([view()], template)[0], run([view()], "ink")[0]
    for each, name in (other, "ink"), (state, template):
        draft = each.canvas.draft
        subject = Subject(
            draft.half, each.canvas.layers, (), draft.attention.care, draft.attention.skin, each.scene.layout, 1
        )
        blank = replace(each.source, y=0 * each.source.y)
        np.testing.assert_array_equal(
            render(None, subject, style(name).analysis(Options()), blank)[1].y, each.painted.y
        )
