import cv2
import numpy as np
import pytest
from scenes import view

from vidstyle.core.resample import halve
from vidstyle.motion.flow import estimate, estimate_coarsely
from vidstyle.motion.inverse_search import optical_flow


def small(picture):
    """Reduced as a frame is on its way to the grid."""
    return halve(cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), (3, 3), 0))


@pytest.mark.parametrize("x, y", [(0.5, 0), (-0.6, 1.4), (3, -2), (25, 14)])
@pytest.mark.parametrize("light", [0, 8])
def test_the_flow_of_a_pan_is_found_without_bias(x, y, light):
    flow = optical_flow(small(view()), cv2.add(small(view(x, y)), light))[16:-16, 16:-16]
    assert np.median(flow, axis=(0, 1)) == pytest.approx((-x / 2, -y / 2), abs=0.04)
    assert np.quantile(np.abs(flow - (-x / 2, -y / 2)), 0.9) < 0.25


@pytest.mark.parametrize("method", [estimate, estimate_coarsely])
def test_an_object_moves_and_its_background_rests(method):
    def scene(left):
        picture = view()
        picture[80:176, left : left + 96] = view(name="astronaut")[20:116, 100:196]
        return small(picture)

    motion = method(scene(120), scene(128))
    assert np.median(motion.flow[50:78, 70:98], axis=(0, 1)) == pytest.approx((4, 0), abs=0.2)
    assert np.abs(motion.flow[:20]).max() < 0.01
    assert motion.drift == (0, 0)


def test_any_size_of_picture_has_a_finite_flow():
    rng = np.random.default_rng(0)
    for shape in [(1, 1), (2, 300), (301, 2), *rng.integers(1, 70, (30, 2))]:
        flow = optical_flow(*rng.integers(256, size=(2, *shape), dtype=np.uint8))
        assert flow.shape == (*shape, 2)
        assert np.isfinite(flow).all()
