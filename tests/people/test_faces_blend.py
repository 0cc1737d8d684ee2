"""Eq. 12-15 against known values."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from vidstyle.people.blend import Region, blend, border_weight, weight_map
from vidstyle.people.skin import Skin, whole_face

ROWS, COLUMNS = np.mgrid[:64, :64]
RADIUS = np.hypot(ROWS - 32, COLUMNS - 32)
CORE = RADIUS < 12
EYE = np.hypot(ROWS - 29, COLUMNS - 28) < 3
TONES = {"light": (190, 112, 148), "dark": (55, 122, 136), "grey film": (150, 128, 128)}


def test_eq_13_is_the_mean_and_the_unbiased_covariance():
    skin = Skin.train(np.array([[0, 0], [2, 0], [0, 4], [2, 4]], np.uint8), noise=0)
    np.testing.assert_allclose(skin.mean, [1, 2])
    np.testing.assert_allclose(skin.covariance, [[4 / 3, 0], [0, 16 / 3]])


def test_eq_12_as_printed_for_two_channels():
    skin = Skin(np.array([1.0, 2.0]), np.diag([4.0, 9.0]))
    np.testing.assert_allclose(skin.density(np.array([[1, 2], [3, 5]])), np.array([1, np.exp(-1)]) / (2 * np.pi * 6))


def test_eq_12_for_three_correlated_channels():
    colours = np.random.default_rng(0).normal(size=(50, 3)) @ [[3, 1, 0], [0, 2, 1], [0, 0, 1]]
    skin = Skin.train(colours)
    np.testing.assert_allclose(skin.density(colours), multivariate_normal(skin.mean, skin.covariance).pdf(colours))


def portrait(tone, wall):
    picture = np.where((RADIUS < 15)[..., None], tone, wall).astype(float)
    picture[..., 0] += np.random.default_rng(0).normal(0, 3, (64, 64))
    picture[EYE] = (20, 128, 128)
    return picture.astype(np.uint8)


@pytest.mark.parametrize("tone", TONES.values(), ids=TONES)
def test_skin_extends_the_core_to_the_whole_face_and_keeps_the_eyes(tone):
    region = whole_face(portrait(tone, wall=(100, 128, 128)), CORE, EYE, reach=6)
    assert region[RADIUS < 14].all()
    assert not region[RADIUS > 16].any()


@pytest.mark.parametrize("tone", TONES.values(), ids=TONES)
def test_skin_does_not_spill_onto_a_wall_of_its_colour(tone):
    region = whole_face(portrait(tone, wall=tone), CORE, EYE, reach=6)
    assert region[CORE].all()
    assert not region[RADIUS > 13].any()


def test_eq_15_falls_linearly_across_the_border():
    weight = border_weight(COLUMNS <= 10, band=4)
    np.testing.assert_allclose(weight[30, 9:16], [1, 1, 0.75, 0.5, 0.25, 0, 0])


@pytest.mark.parametrize(("gamma", "expected"), [(0, [40, 40, 40]), (0.6, [40, 70, 160]), (1, [40, 90, 240])])
def test_eq_14_inside_eq_15(gamma, expected):
    painted, clear = np.full((1, 3), 40, np.uint8), np.full((1, 3), 240, np.uint8)
    assert blend(painted, clear, np.array([[0, 0.25, 1]], np.float32), gamma).tolist() == [expected]


def faces_at(*boxes):
    bump = np.exp(-((ROWS - 31.5) ** 2 + (COLUMNS - 31.5) ** 2) / 128).astype(np.float32)
    return SimpleNamespace(regions=[Region(box, bump, bump, None) for box in boxes])


@pytest.mark.parametrize("shape", [(200, 300), (50, 75), (400, 150)])
def test_weight_map_places_a_face_to_a_fraction_of_a_pixel(shape):
    weight = weight_map(faces_at((100.3, 50.6, 180.3, 130.6)).regions, (200, 300), shape)
    centre = (np.indices(shape) + 0.5).reshape(2, -1) @ weight.ravel() / weight.sum()
    np.testing.assert_allclose(centre * (200, 300) / shape, (90.6, 140.3), atol=0.05)


def test_weight_map_of_faces_that_overlap_stick_out_or_are_outside():
    faces = faces_at((-40, -40, 40, 40), (-35, -35, 45, 45), (-90, -90, -10, -10), (310, 0, 390, 80))
    weight = weight_map(faces.regions, (200, 300), (200, 300))
    assert 0.99 < weight.max() <= 1
    assert not weight[45:].any() and not weight[:, 45:].any()
