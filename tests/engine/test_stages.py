"""Each stage of the papers does visible work at default settings: the picture is worse without it."""

import cv2
import numpy as np
import pytest
from scenes import grain, luma, painting, rms, run, view
from stages import without

from vidstyle import Style
from vidstyle.engine import colours
from vidstyle.strokes import place
from vidstyle.style.brushwork import SIZE, STRIDE


def test_the_draft_levels_fine_texture_and_keeps_edges():
    picture = np.kron(np.random.default_rng(0).normal(0, 9, (90, 160, 1)), np.ones((4, 4, 3))) + 90
    picture[:, 320:] += 80

    def drafted():
        return run([picture.astype(np.uint8)], "watercolor", palette=0)[0].canvas.draft.half[0].astype(float)

    draft = drafted()
    with without("draft"):
        assert draft[:, :300].std() < 0.6 * drafted()[:, :300].std()
    assert (draft[:, 323] - draft[:, 316]).mean() > 55


def test_the_mrf_gives_each_tone_the_marks_that_the_painter_used_for_it():
    """The template is coarse where it is dark, and fine where it is light."""
    rng = np.random.default_rng(0)
    coarse, fine = (cv2.GaussianBlur(rng.normal(size=(720, 640)), (0, 0), sigma) for sigma in (4, 1.2))
    template = np.hstack([70 + 14 * coarse / coarse.std(), 180 + 14 * fine / fine.std()])
    learned = Style(np.dstack([template, template, 0.8 * template]).clip(0, 255).astype(np.uint8))
    halves = np.full((720, 1280, 3), 60, np.uint8)
    halves[:360] = 200

    def finer_above():
        painted = grain(luma(halves, learned, medium="oil"))
        return rms(painted[:300]) / rms(painted[420:])

    assert finer_above() > 1.6
    with without("MRF"):
        assert finer_above() < 1.2


def test_quilting_hides_the_seams_between_patches(monkeypatch):
    def seams():
        """How far two patches differ where one gives way to the other, against how far they do on the whole."""
        laid, quilt = [], place.quilt
        with monkeypatch.context() as patch:
            patch.setattr(place, "quilt", lambda *given: (quilt(*given), laid.append(given)))
            painted = luma(view(size=(640, 360)), "pointillism")
        _, owners, patches, corners = laid[0]
        across = np.flatnonzero(np.diff(corners[:, 1]) == STRIDE)
        gaps = np.square(patches[across, :, :, STRIDE:] - patches[across + 1, :, :, : SIZE - STRIDE]).sum(axis=1)
        overlaps = np.stack([owners[row : row + SIZE, col : col + SIZE - STRIDE] for row, col in corners[across + 1]])
        on_seam = (overlaps[..., :-1] == across[:, None, None]) & (overlaps[..., 1:] == across[:, None, None] + 1)
        return (gaps[..., :-1] + gaps[..., 1:])[on_seam].mean() / (2 * gaps.mean()), painted

    cut, painted = seams()
    with without("quilting"):
        straight, gridded = seams()
    assert cut < 0.75 and straight > 0.9
    assert rms(painted, gridded) > 5


def test_the_edge_transfer_outlines_shapes_as_the_template_does():
    """The same painting, with and without a dark line around its shapes."""
    shapes = np.kron(np.random.default_rng(0).random((9, 16)) < 0.5, np.ones((80, 80))).astype(np.uint8)
    plain = (painting()[:720] - cv2.blur(painting()[:720], (31, 31)).astype(float)) / 3 + 110 + 90 * shapes[..., None]
    outlined = np.where(cv2.morphologyEx(shapes, cv2.MORPH_GRADIENT, np.ones((5, 5)))[..., None], 20, plain)
    picture = np.full((720, 1280, 3), 100, np.uint8)
    picture[:, 640:] = 200
    styles = [
        Style(cv2.warpAffine(each.astype(np.uint8), cv2.getRotationMatrix2D((640, 360), 12, 1.3), (1280, 720)))
        for each in (plain, outlined)
    ]

    def darker_edge():
        one, other = (luma(picture, learned, medium="oil", palette=0)[:, 634:640].mean() for learned in styles)
        return one - other

    assert darker_edge() > 6
    with without("edge"):
        assert abs(darker_edge()) < 3


@pytest.mark.parametrize("template", ["oil", "watercolor", "pencil"])
def test_the_twin_carries_the_templates_colours_into_the_fast_mode(template, monkeypatch):
    def chroma(**options):
        return run([view()], template, **options)[0].canvas.draft.quarter[1:].astype(float)

    full, fast, own = chroma(), chroma(fast=True), chroma(palette=0)
    assert rms(fast, full) < 0.3 * rms(own, full)
    monkeypatch.setattr(colours, "_decoded", lambda twin, nodes: colours.NODES)
    assert rms(chroma(fast=True), full) > 1.5 * rms(fast, full)
