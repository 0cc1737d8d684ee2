"""People are painted too, and keep their own skin."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from scenes import each_medium, lab, rgb, run, view
from skimage import data

from vidstyle.people import matte

MODEL = Path(__file__).parents[3] / "shared" / "models" / "selfie_segmentation.tflite"
FACE, HAIR, WALL, SUIT = np.s_[105:150, 195:255], (45, 225), (100, 60), (350, 150)


def portrait(skin):
    """The astronaut with her face darkened, before surroundings that are not."""
    shade = cv2.GaussianBlur(cv2.ellipse(np.zeros((512, 512)), ((225, 125), (125, 165), 0), 1, -1), (0, 0), 4)
    return (data.astronaut() * (1 + (skin - 1) * shade[..., None])).astype(np.uint8)


@pytest.fixture(scope="module")
def segmenter():
    if not MODEL.exists():
        pytest.skip("needs the person model")
    pytest.importorskip("mediapipe")
    return matte.Segmenter(MODEL)


@pytest.mark.parametrize("template", ["oil", "watercolor", "pointillism", "woodblock"])
@pytest.mark.parametrize("palette", ["auto", 1])
@pytest.mark.parametrize("skin", [1, 0.45])
def test_skin_keeps_its_own_tone(template, palette, skin):
    source = portrait(skin)
    painted = rgb(source, template, palette=palette, keep_faces=0.75)
    shift = lab(painted)[FACE].mean(axis=(0, 1)) - lab(source)[FACE].mean(axis=(0, 1))
    assert abs(shift[0]) < 12 and np.hypot(*shift[1:]) < 10


def test_in_a_drawing_dark_skin_is_shaded():
    light, dark = (lab(rgb(portrait(skin), "pencil", keep_faces=0.75))[FACE][..., 0].mean() for skin in (1, 0.45))
    assert light > 70 and dark < light - 20


@each_medium
def test_eyes_and_teeth_are_put_in(template):
    painted = rgb(data.astronaut(), template, keep_faces=0.75).mean(axis=2)
    cheek = painted[120:130, 195:205].mean()
    assert max(painted[98:104, 201:207].min(), painted[101:107, 243:249].min()) < cheek - 70
    assert painted[143:149, 214:234].max() > painted[138:158, 205:245].min() + 90


def test_the_matte_finds_the_person_and_follows_them(segmenter, monkeypatch):
    monkeypatch.setattr(matte, "segmenter", lambda: segmenter)
    states = run([np.roll(data.astronaut(), 4 * index, axis=1) for index in range(12)], keep_faces=0.75)
    for index, state in enumerate(states):
        person = np.roll(cv2.resize(state.canvas.draft.attention.person, (512, 512)), -4 * index, axis=1)
        assert person[HAIR] > 0.9 and person[SUIT] > 0.9 and person[WALL] < 0.1


def test_without_the_matte_people_are_still_painted(monkeypatch):
    monkeypatch.setattr(matte, "segmenter", lambda: None)
    state = run([data.astronaut()], keep_faces=0.75)[0]
    person = cv2.resize(state.canvas.draft.attention.person, (512, 512))
    assert state.scene.matte is None and person[FACE].min() > 0.9 and person[SUIT] == 0


def test_what_moves_or_stands_alone_gets_care():
    def scene(index):
        picture = np.full((360, 640, 3), 170, np.uint8)
        picture[60:120, 60 + 4 * index : 120 + 4 * index] = view(name="chelsea")[100:160, 100:160]
        return picture

    states = run([scene(index) for index in range(15)])
    for state, left in (states[0], 60), (states[-1], 116):
        care = cv2.resize(state.canvas.draft.attention.care, (640, 360))
        assert care[70:110, left + 10 : left + 50].mean() > 0.5 and care[220:].max() < 0.05
    assert states[-1].canvas.draft.attention.moving.max() > 0.9
