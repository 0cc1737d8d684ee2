import numpy as np
import pytest
from scenes import view

from vidstyle.components.decompose import Coarseness, decompose
from vidstyle.components.direction import coherence, heading, structure
from vidstyle.components.meanshift import MAX_STEPS, RADIUS, find_modes
from vidstyle.core.colour import CHROMA_WEIGHT, from_rgb
from vidstyle.core.layout import TILE, Layout, runs_of

FLAT = Coarseness(bandwidth=16, least_area=20, contrast=255, shaded=False)


def sheet_of(picture):
    frame = from_rgb(picture)
    layout = Layout.of(frame, 1)
    return layout, layout.shrink(frame)


def test_components_add_back_up_to_the_picture():
    layout, sheet = sheet_of(view())
    parts = decompose(sheet, runs_of(layout.all_tiles()), FLAT)
    np.testing.assert_allclose(parts.draft[0] + parts.paint(), sheet[0], atol=1e-4)
    across, down = parts.edge()
    np.testing.assert_allclose(parts.draft[0, :, :1] + across.cumsum(axis=1)[:, :-1], parts.draft[0, :, 1:], atol=1e-2)
    np.testing.assert_allclose(parts.draft[0, :1] + down.cumsum(axis=0)[:-1], parts.draft[0, 1:], atol=1e-2)
    assert 2 < parts.paint()[layout.inside].std() < 12


def test_noisy_regions_become_their_means_even_when_only_colour_parts_them():
    layout = Layout(128, 64, 0.5)
    truth = np.full((3, 96, 160), 120.0)
    truth[2, :, 80:] = 170
    sheet = np.rint(truth + np.random.default_rng(0).normal(0, 2, truth.shape)).astype(np.uint8)
    draft = decompose(sheet, runs_of(layout.all_tiles()), FLAT).draft
    assert np.abs(draft - truth)[:, *layout.inside].mean() < 0.2


def test_mean_shift_matches_a_plain_one():
    layout, sheet = sheet_of(view())
    modes = sheet.copy()
    find_modes(sheet, runs_of(layout.all_tiles()), 16.0, modes)
    offsets = np.mgrid[-RADIUS : RADIUS + 1 : 2, -RADIUS : RADIUS + 1].reshape(2, -1).T
    agreed = []
    for start in np.random.default_rng(0).integers(20, 250, (200, 2)):
        place, colour = start, sheet[:, *start].astype(float)
        for _ in range(MAX_STEPS):
            gaps = sheet[:, *(place + offsets).T].T - colour
            near = np.linalg.norm(gaps * [1, CHROMA_WEIGHT, CHROMA_WEIGHT], axis=1) < 16
            move, shift = np.rint(offsets[near].mean(axis=0)).astype(int), gaps[near].mean(axis=0)
            place, colour = place + move, colour + shift
            if not move.any() and abs(shift[0]) < 2:
                break
        agreed.append(np.abs(modes[:, *start] - colour).max() <= 1)
    assert np.mean(agreed) > 0.97  # the rest are ties in rounding


def test_a_gentle_gradient_does_not_band():
    ramp = np.broadcast_to(np.linspace(120, 200, 384, dtype=np.uint8)[None, :, None], (256, 384, 3)).copy()
    layout, sheet = sheet_of(ramp)
    edge = decompose(sheet, runs_of(layout.all_tiles()), Coarseness(20, 60, 16, shaded=True)).edge()
    assert np.abs(edge[:, *layout.inside]).max() <= 2


def test_only_the_tiles_asked_for_are_analysed():
    layout, sheet = sheet_of(view())
    tiles = np.zeros(layout.tiles, bool)
    tiles[5, 7] = True
    rows, cols = np.nonzero(decompose(sheet, runs_of(tiles), FLAT).paint())
    assert (rows.min(), rows.max() + 1, cols.min(), cols.max() + 1) == (4.5 * TILE, 6.5 * TILE, 6.5 * TILE, 8.5 * TILE)


@pytest.mark.parametrize("degrees", [10, 45, 90, 150])
def test_the_heading_of_stripes(degrees):
    angle = np.radians(degrees)
    y, x = np.mgrid[:64, :64]
    tensor = structure(np.sin((y * np.cos(angle) - x * np.sin(angle)) * 0.6).astype(np.float32) * 50)[4:-4, 4:-4].mean(
        (0, 1)
    )
    assert heading(tensor) == pytest.approx(angle, abs=0.02)
    assert coherence(tensor) > 0.99
