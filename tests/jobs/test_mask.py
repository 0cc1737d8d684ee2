"""What a mask means, and which frame it goes with."""

import numpy as np
import pytest
from long_jobs import MOVING, lumas, produce, run
from PIL import Image
from players import make, needs_ffmpeg
from skimage import data

from vidstyle import Style, stylize_image

PHOTO = data.astronaut()[::4, ::4]
CLEAR, CLEAR_WHITE, BLACK, WHITE = (0, 0, 0, 0), (255, 255, 255, 0), (0, 0, 0, 255), (255, 255, 255, 255)
UNEVEN = "-vf setpts=N+3*floor(N/29) -vsync passthrough"


@pytest.fixture(scope="module")
def style():
    return Style("oil")


@pytest.mark.parametrize(
    "thirds, painted",
    [
        ([CLEAR_WHITE, BLACK, BLACK], [False, True, True]),
        ([CLEAR, WHITE, CLEAR], [False, True, False]),
        ([CLEAR, (20, 30, 120, 255), (200, 150, 90, 255)], [False, True, True]),
        ([(90, 90, 90, 255), WHITE, CLEAR], [True, True, False]),
        ([BLACK, WHITE, BLACK], [False, True, False]),
        ([BLACK, BLACK, BLACK], [False, False, False]),
        ([BLACK, WHITE, CLEAR_WHITE], [False, True, False]),
    ],
)
def test_a_cut_out_means_its_alpha_and_a_matte_its_white(tmp_path, style, thirds, painted):
    Image.fromarray(np.repeat(np.array([thirds], np.uint8), 40, axis=1)).save(tmp_path / "mask.png")
    masked = stylize_image(PHOTO, style, keep_faces=0, mask=tmp_path / "mask.png")
    whole = stylize_image(PHOTO, style, keep_faces=0)
    for third, is_painted in enumerate(painted):
        middle = np.s_[:, 43 * third + 10 : 43 * third + 32]
        assert (masked[middle] == (whole if is_painted else PHOTO)[middle]).all()


@needs_ffmpeg
@pytest.mark.parametrize(
    "how, name, options, first",
    [("whole", "%03d.png", {}, 0), ("resumed", "", {"start": 0.4}, 10), ("spread", "%03d.png", {"start": 0.4}, 10)],
)
def test_mask_frame_n_goes_with_frame_n(tmp_path, style, how, name, options, first):
    source, white = make(tmp_path / "in.mkv", MOVING, UNEVEN), np.random.default_rng(0).random(110) < 0.5
    (tmp_path / "mask").mkdir()
    for number, level in enumerate(white, 1):
        Image.new("L", (8, 8), 255 * int(level)).save(tmp_path / "mask" / f"{number:03d}.png")
    run(source, tmp_path / "plain.mkv", "whole", codec="ffv1", **options)
    produce(source, tmp_path / "out.mkv", how, strength=1, codec="ffv1", mask=tmp_path / "mask" / name, **options)
    painted = (lumas(tmp_path / "out.mkv") != lumas(tmp_path / "plain.mkv")).any(axis=(1, 2))
    assert painted.tolist() == white[first:].tolist()
