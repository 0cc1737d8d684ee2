"""What the grade and the steadying do for the subject."""

import cv2
import numpy as np
from scenes import bands, luma, painting, rms, run, view

from vidstyle import Options, Style
from vidstyle.engine import draft, grade
from vidstyle.engine.attention import Attention


def test_a_small_clear_colour_is_used_beyond_its_area():
    template = np.repeat(painting().mean(axis=2, keepdims=True), 3, axis=2) * (0.8, 0.85, 1)
    template[300:600, 400:800] *= (1.25, 1.1, 0.1)
    palette = Style(template.clip(0, 255).astype(np.uint8)).analysis(Options(medium="oil")).palette
    area = 300 * 400 / template[..., 0].size
    assert palette.amounts[palette.pigments[:, 1] < -15].sum() > 1.8 * area


def test_a_grey_template_tells_a_vivid_colour_from_a_grey_of_its_luma():
    picture = np.tile(np.repeat([(40,) * 3, (124,) * 3, (230, 105, 0), (220,) * 3], 128, axis=0), (360, 1, 1))
    _, grey, orange, _ = (band.mean() for band in bands(luma(picture.astype(np.uint8), "pencil")))
    assert orange < grey - 25


def test_dark_ground_is_cleared_just_behind_a_figure(monkeypatch):
    def attend(last, scene, quarter):
        none, figure = np.zeros((2, *quarter.shape[1:]), np.float32)
        figure[30:70, 70:90] = 1
        return Attention(figure, none, figure, none, none, none, none)

    monkeypatch.setattr(draft, "attend", attend)
    picture = cv2.resize(np.array([[50, 50, 50, 50, 200]], np.uint8), (640, 360), interpolation=cv2.INTER_NEAREST)
    tones = run([np.dstack([picture] * 3)], "pencil")[0].canvas.draft.half[0].astype(float)
    beside, figure, far = tones[100, 134], tones[100, 160], tones[100, 40]
    assert beside > max(figure, far) + grade.BOOSTS[1] + 10


def test_a_moving_thing_is_not_smeared_by_the_steadying(monkeypatch):
    def scene(index):
        picture = np.full((360, 640, 3), 200, np.uint8)
        limb = cv2.ellipse(np.zeros((360, 640), np.uint8), ((150 + 7 * index, 180), (90, 24), 14 * index), 1, -1)
        return np.where(limb[..., None], view(size=(640, 360)) // 4 + 130, picture)

    def lag():
        last, still = (run(map(scene, indices), "watercolor", palette=0)[-1] for indices in (range(16), [15]))
        return rms(last.canvas.draft.half[0], still.canvas.draft.half[0])

    followed = lag()
    monkeypatch.setattr(draft, "LIMB_PACE", 0)
    assert followed < 0.8 * lag()
