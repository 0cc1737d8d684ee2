"""Input at the edges of what is allowed. Kernels check no bounds, so a fault here would be silent."""

import os
import subprocess
import sys

import numpy as np
import pytest
from scenes import each_medium, luma, rms, run, style, view

from vidstyle import Options, Style
from vidstyle.core.colour import from_rgb
from vidstyle.core.layout import Layout
from vidstyle.core.resample import MAX_REMAPPED
from vidstyle.strokes.layer import Layer, Pool, StrokeIds
from vidstyle.strokes.stroke import STROKE
from vidstyle.style import brushwork

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def noise(*shape):
    return np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)


@pytest.mark.parametrize("stroke_size", [0.1, 10])
@pytest.mark.parametrize("shape", [(1, 1), (2, 65), (65, 1), (8, 2000)])
@each_medium
def test_a_sliver_has_room_to_interpolate_its_flow(shape, stroke_size, template):
    last = run(noise(3, *shape) // 16 + 100, template, stroke_size=stroke_size)[-1]
    assert last.painted.y.shape == shape
    assert min(last.scene.motion.flow.shape[:2]) >= 2


def test_more_patches_can_be_turned_than_opencv_remaps_at_once():
    plane, count = noise(40, 40)[..., 0].astype(np.float32), MAX_REMAPPED + 2
    patches = brushwork.turned(plane, np.full((count, 2), 20, np.float32), np.full(count, 3))
    assert len(patches) == count
    np.testing.assert_array_equal(patches[-1], patches[0])


def test_a_vanishing_strength_leaves_even_a_flat_picture_alone():
    flat = np.full((48, 64, 3), 120, np.uint8)
    assert rms(luma(flat, strength=1e-30), from_rgb(flat).y) < 1


def test_a_template_that_is_nearly_all_frame_still_paints():
    painting = noise(64, 1024) // 16 + 100
    painting[19:45] += 90
    painting[[18, 19, 44, 45]] = painting[:, [19, 20, 1003, 1004]] = 0
    assert luma(view(size=(96, 64)), Style(painting)).std() > 10


@each_medium
def test_unset_memory_never_reaches_the_picture(monkeypatch, template):
    pictures = [view(x=3 * index, size=(131, 77)) for index in range(5)]
    expected = run(pictures, template)[-1].painted
    monkeypatch.setattr(np, "empty", lambda shape, dtype=float, order="C": np.full(shape, 99, dtype, order))
    monkeypatch.setattr(np, "empty_like", lambda like, *more, **named: np.full_like(like, 99, *more, **named))
    painted = run(pictures, template)[-1].painted
    np.testing.assert_array_equal([painted.y, painted.cb, painted.cr], [expected.y, expected.cb, expected.cr])


@pytest.mark.parametrize("template", ["oil", "watercolor"])
def test_strokes_do_not_pile_up_under_a_long_shake(template):
    shake = [view(5 * np.sin(0.7 * index), 4 * np.cos(0.45 * index), size=(96, 64)) for index in range(600)]
    states = run(shake, template)
    counts = np.array([[len(layer.strokes) for layer in state.canvas.layers] for state in states])
    assert (counts[450:].mean(axis=0) < 1.25 * counts[150:300].mean(axis=0)).all()


def test_huge_strokes_share_one_texture_of_bounded_size():
    analysis = style().analysis(Options(preset="paper"))
    assert analysis.texture(8).size < 32e6
    assert analysis.texture(114) is analysis.texture(8)


def test_a_stroke_off_the_frames_corner_is_not_read_past_its_sprite():
    strokes = np.zeros(1, STROKE)
    strokes["left"], strokes["top"], strokes["width"], strokes["height"] = -14, -12, 16, 5
    layer = Layer(strokes, Pool(np.full((3, 4096), 255, np.uint8)))
    assert (StrokeIds.of(layer, Layout(640, 360, 10.0)).stroke == -1).all()


def test_kernels_stay_in_bounds(tmp_path):
    """With numba's checks on, which see plain indices but not lanes."""
    script = """
import numpy as np, vidstyle
from skimage import data
for size in (1, 1), (5, 301), (90, 130):
    frames = [np.roll(data.coffee(), 9 * index, 1)[: size[0], : size[1]] for index in range(6)]
    for template in "oil", "watercolor":
        list(vidstyle.stylize(frames, template, keep_faces=0))
"""
    settings = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", script], env=os.environ | settings, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
