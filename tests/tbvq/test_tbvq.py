import numpy as np
import pytest
from scenes import grain, likeness, luma, photo, rms, run, style, view

from vidstyle import Style, VidstyleError
from vidstyle.core.colour import from_rgb
from vidstyle.tbvq.hadamard import nearest
from vidstyle.tbvq.lbg import design
from vidstyle.tbvq.twin import Twin, blocks


@pytest.mark.parametrize(("columns", "levels"), [(4, 256), (6, 256), (4, 5)])
def test_the_hadamard_search_gives_exactly_what_brute_force_gives(columns, levels):
    rng = np.random.default_rng(0)
    vectors, codebook = (rng.integers(levels, size=(count, columns)).astype(np.float32) for count in (3000, 128))
    brute = np.square(vectors[:, None] - codebook).sum(axis=2).argmin(axis=1)
    np.testing.assert_array_equal(nearest(vectors, codebook), brute)


def test_lbg_finds_separate_clusters():
    centres = np.array([[20] * 4, [90] * 4, [160] * 4, [230] * 4], np.float32)
    vectors = centres.repeat(200, axis=0) + np.random.default_rng(0).normal(0, 2, (800, 4)).astype(np.float32)
    np.testing.assert_allclose(np.sort(design(vectors, 4), axis=0), centres, atol=0.6)


def test_the_twin_learns_a_known_filter():
    natural, other = photo()[..., 1], photo("chelsea")[:-1, :-1, 1]
    twin = Twin.learn(blocks(natural), blocks(255 - natural), 256)
    assert rms(twin.styled, 255 - twin.natural) < 2
    assert rms(twin.restyle(other), 255 - other) < 4


def test_as_printed_a_real_pair_changes_luminance_only():
    painting = photo() // 2 + 90
    source = from_rgb(view(name="chelsea"))
    painted = run([view(name="chelsea")], Style(painting, photo()), fast=True, preset="paper")[0].painted
    assert np.polyfit(source.y.ravel().astype(float), painted.y.ravel(), 1)[0] == pytest.approx(0.5, abs=0.05)
    np.testing.assert_array_equal(painted.cb, source.cb)


@pytest.mark.parametrize("twin", [photo("chelsea"), np.roll(photo(), 30, axis=1), photo()[:, :600], photo()[:, ::-1]])
def test_a_pair_that_does_not_line_up_is_refused(twin):
    with pytest.raises(VidstyleError, match="does not line up"):
        Style(photo(), twin)


@pytest.mark.parametrize("options", [{}, {"palette": 1}, {"stroke_size": 4}, {"strength": 0.4}])
@pytest.mark.parametrize("template", ["oil", "watercolor", "pencil", "woodblock"])
def test_a_preview_predicts_the_render(template, options):
    full, fast = (luma(view(), style(template), fast=fast, **options) for fast in (False, True))
    assert likeness(*(plane - grain(plane) for plane in (full, fast))) > 0.9
    assert abs(full.mean() - fast.mean()) < 3
    assert rms(grain(fast)) == pytest.approx(rms(grain(full)), rel=0.2)


def test_a_real_pair_gives_the_fast_mode_its_colours():
    swapped = Style(np.ascontiguousarray(photo()[..., ::-1]), photo())
    painted, wanted = run([view()], swapped, fast=True, palette=1, medium="oil")[0].painted, from_rgb(view()[..., ::-1])
    source = from_rgb(view())
    assert rms(painted.cb, wanted.cb) < 0.35 * rms(source.cb, wanted.cb)
    assert rms(painted.cr, wanted.cr) < 0.35 * rms(source.cr, wanted.cr)
