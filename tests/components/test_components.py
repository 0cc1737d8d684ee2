import numpy as np
import pytest
from scenes import view

from vidstyle.components.decompose import Components, segmented
from vidstyle.components.direction import coherence, heading, row_heading, squared, structure
from vidstyle.components.meanshift import RADIUS, SPACING, STEPS, find_modes
from vidstyle.core.colour import CHROMA_WEIGHT, from_rgb

FRAME = from_rgb(view(size=(251, 203)))
PLANES = np.stack([FRAME.y, FRAME.cb, FRAME.cr])


def test_components_add_back_up_to_the_picture():
    parts = Components(PLANES[0].astype(np.float32), segmented(PLANES)[0].astype(np.float32))
    across, down = parts.edge()
    np.testing.assert_allclose(parts.draft[:, :1] + across.cumsum(axis=1)[:, :-1], parts.draft[:, 1:], atol=1e-2)
    np.testing.assert_allclose(parts.draft[:1] + down.cumsum(axis=0)[:-1], parts.draft[1:], atol=1e-2)
    assert 2 < parts.paint().std() < 12


def test_noisy_regions_become_their_means_even_when_only_colour_parts_them():
    truth = np.full((3, 96, 160), 124.0)
    truth[2, :, 80:] = 172
    noisy = np.rint(truth + np.random.default_rng(0).normal(0, 2, truth.shape)).astype(np.uint8)
    assert np.abs(segmented(noisy) - truth).mean() < 0.2


def test_mean_shift_matches_a_plain_one():
    rng = np.random.default_rng(0)
    bandwidths = rng.uniform(10, 30, PLANES.shape[1:]).astype(np.float32)
    modes = find_modes(PLANES, bandwidths)
    offsets = np.mgrid[-RADIUS : RADIUS + 1 : SPACING, -RADIUS : RADIUS + 1].reshape(2, -1).T
    for place in rng.integers(0, PLANES.shape[1:], (200, 2)):
        window = PLANES[:, *np.clip(place + offsets, 0, np.subtract(PLANES.shape[1:], 1)).T].T
        colour = PLANES[:, *place].astype(float)
        for _ in range(STEPS):
            distances = np.linalg.norm((window - colour) * [1, CHROMA_WEIGHT, CHROMA_WEIGHT], axis=1)
            colour = np.average(window, 0, np.maximum(1 - (distances / bandwidths[*place]) ** 2, 0))
        assert np.abs(modes[:, *place] - colour).max() < 0.6


def test_a_gentle_gradient_does_not_band():
    ramp = np.tile(np.linspace(120, 200, 160).astype(np.uint8), (3, 40, 1))
    assert np.diff(find_modes(ramp, np.full(ramp.shape[1:], 20, np.float32))).max() <= 1


@pytest.mark.parametrize("degrees", [0, 20, -35])
def test_the_rows_of_square_tiles(degrees):
    angle, (y, x) = np.radians(degrees), np.mgrid[:128, :128]
    along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    joints = np.maximum(np.cos(along / 3) ** 16, np.cos(across / 3) ** 16).astype(np.float32) * 50
    assert row_heading(squared(structure(joints)).mean(axis=(0, 1))) == pytest.approx(angle, abs=0.03)


@pytest.mark.parametrize("degrees", [10, 45, 90, 150])
def test_the_heading_of_stripes(degrees):
    angle = np.radians(degrees)
    y, x = np.mgrid[:64, :64]
    tensor = structure(np.sin((y * np.cos(angle) - x * np.sin(angle)) * 0.6).astype(np.float32) * 50)[4:-4, 4:-4].mean(
        (0, 1)
    )
    assert heading(tensor) == pytest.approx(angle, abs=0.02)
    assert coherence(tensor) > 0.99
