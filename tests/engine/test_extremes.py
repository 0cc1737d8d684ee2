"""Input at the edges of what is allowed. Kernels check no bounds, so a fault here would be silent."""

import numpy as np
import pytest
from scenes import luma, rms, run, view

from vidstyle import Style
from vidstyle.core.colour import from_rgb
from vidstyle.core.layout import Layout
from vidstyle.core.resample import MAX_REMAPPED
from vidstyle.strokes.layer import Layer, Pool, StrokeIds
from vidstyle.strokes.stroke import new_strokes
from vidstyle.style import brushwork
from vidstyle.style.medium import Medium
from vidstyle.style.template import TemplateComponents
from vidstyle.transfer.recipe import RECIPES

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def noise(*shape):
    return np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)


@pytest.mark.parametrize("stroke_size", [0.1, 10])
@pytest.mark.parametrize("shape", [(1, 1), (2, 65), (65, 1), (8, 2000)])
def test_a_sliver_has_room_to_interpolate_its_flow(shape, stroke_size):
    last = run(noise(3, *shape) // 16 + 100, stroke_size=stroke_size)[-1]
    assert last.painted.y.shape == shape
    assert min(last.scene.motion.flow.shape[:2]) >= 2


def test_huge_strokes_share_one_texture_of_bounded_size():
    analysis = Style("oil").analysis("paper")
    assert analysis.texture(8).size < 32e6
    assert analysis.texture(114) is analysis.texture(8)


def test_more_patches_can_be_turned_than_opencv_remaps_at_once():
    plane, count = noise(40, 40)[..., 0].astype(np.float32), MAX_REMAPPED + 2
    patches = brushwork.turned(plane, np.full((count, 2), 20, np.float32), np.full(count, 3))
    assert len(patches) == count
    np.testing.assert_array_equal(patches[-1], patches[0])


def test_a_vanishing_strength_leaves_even_a_flat_picture_alone():
    flat = np.full((48, 64, 3), 120, np.uint8)
    assert rms(luma(flat, strength=1e-30), from_rgb(flat).y) < 1


def test_a_stroke_off_the_sheets_corner_is_not_read_past_its_sprite():
    layout, strokes = Layout(640, 360, 10.0), new_strokes(0, 0, np.zeros(1, int), 0, 1, 1)
    strokes["left"], strokes["top"], strokes["width"], strokes["height"] = -14, -12, 16, 5
    layer = Layer(strokes, Pool(np.full((3, 4096), 255, np.uint8)))
    assert (StrokeIds.of(layer, layout, layout.all_tiles()).stroke == -1).all()


def test_a_template_with_no_calm_brushwork_still_has_a_dictionary(monkeypatch):
    template = TemplateComponents.of(from_rgb(view()), RECIPES["default"])
    monkeypatch.setattr(brushwork, "ranks", lambda values: np.ones(len(values), np.float32))
    assert len(brushwork.Brushwork.of(template, Medium.of(template), RECIPES["default"]).centres)


def test_a_template_that_is_nearly_all_frame_still_paints():
    painting = noise(64, 1024) // 16 + 100
    painting[19:45] += 90
    painting[[18, 19, 44, 45]] = painting[:, [19, 20, 1003, 1004]] = 0
    assert luma(view(size=(96, 64)), Style(painting)).std() > 10


def test_unset_memory_never_reaches_the_picture(monkeypatch):
    pictures = [view(x=3 * index, size=(131, 77)) for index in range(5)]
    expected = run(pictures)[-1].painted
    monkeypatch.setattr(np, "empty", lambda shape, dtype=float, order="C": np.full(shape, 99, dtype, order))
    np.testing.assert_array_equal(run(pictures)[-1].painted.y, expected.y)


@pytest.mark.parametrize("template", ["oil", "watercolor"])
def test_strokes_do_not_pile_up_under_a_long_shake(template):
    shake = [view(5 * np.sin(0.7 * index), 4 * np.cos(0.45 * index), size=(96, 64)) for index in range(600)]
    states = run(shake, template)
    counts = np.array([(len(state.canvas.broad.strokes), len(state.canvas.fine.strokes)) for state in states])
    assert (counts[450:].mean(axis=0) < 1.25 * counts[150:300].mean(axis=0)).all()
