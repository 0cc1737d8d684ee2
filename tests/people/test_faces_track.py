"""Finding and following faces, on both routes: a portrait moved by a known flow, then real clips."""

import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from unittest.mock import Mock

import cv2
import numpy as np
import pytest
from skimage import data

from vidstyle import Options
from vidstyle.core.frame import Frame
from vidstyle.engine.scene import observe
from vidstyle.media.read.clip import Request
from vidstyle.media.read.sources import open_clip
from vidstyle.people import detect
from vidstyle.people.blend import weight_map
from vidstyle.people.cascade import Cascade
from vidstyle.people.face import FADE_OUT, HOLD
from vidstyle.people.networks import Networks
from vidstyle.people.track import FRAMES_PER_CHECK, track

SHARED = Path(__file__).parents[3] / "shared"
SHAPE = (360, 640)
TICK = 1 / 30
HEAD = cv2.cvtColor(data.astronaut()[:260, 100:350], cv2.COLOR_RGB2YCrCb)
NOSE, EYE, CHEEK = (124, 127), (103, 101), (98, 126)  # x, y in HEAD


@cache
def load(route):
    if route == "cascade":
        return Cascade()
    path = SHARED / "models" / "face_landmarker.task"
    if not path.exists():
        pytest.skip("needs the face model")
    pytest.importorskip("mediapipe")
    return Networks(path)


@pytest.fixture(params=["model", "cascade"])
def detector(request, monkeypatch):
    spy = Mock(wraps=load(request.param))
    spy.route = request.param
    monkeypatch.setattr(detect, "detector", lambda: spy)
    return spy


def blind(detector):
    detector.detect.return_value = detector.second_look.return_value = []
    detector.align.return_value = None


def scene(*noses, zoom=1.0, shape=SHAPE, seed=0):
    """A noisy wall with a head at each (x, y)."""
    picture = np.full((*shape, 3), (110, 128, 128), np.uint8)
    for nose in noses:
        matrix = np.column_stack([zoom * np.eye(2), np.subtract(nose, np.multiply(zoom, NOSE))])
        cv2.warpAffine(HEAD, matrix, shape[::-1], picture, borderMode=cv2.BORDER_TRANSPARENT)
    y, cr, cb = cv2.split(picture)
    noise = np.random.default_rng(seed).integers(0, 12, shape, np.uint8)
    return Frame(cv2.add(y, noise), cb[::2, ::2], cr[::2, ::2])


def flow_of(x=0.0, y=0.0):
    """The half-size backward flow of a picture that moved by (x, y)."""
    return np.full((180, 320, 2), (-x / 2, -y / 2), np.float32)


def weight_at(faces, x, y):
    return weight_map(faces.regions, SHAPE, SHAPE)[round(y), round(x)]


def centre(region):
    return np.reshape(region.box, (2, 2)).mean(axis=0)


def test_a_face_is_kept_at_full_weight_from_the_first_frame(detector):
    faces = track(None, scene((300, 170)), None, 0)
    (region,) = faces.regions
    assert weight_at(faces, 300, 170) == pytest.approx(1)
    assert weight_at(faces, 420, 170) == 0
    assert region.weight.dtype == region.features.dtype == np.float32
    assert (region.landmarks is None) == (detector.route == "cascade")

    def feature_at(point):
        place = (np.subtract(point, NOSE) + np.subtract((300, 170), region.box[:2])) / (region.box[2] - region.box[0])
        return region.features[tuple((place[::-1] * len(region.features)).astype(int))]

    assert feature_at(EYE) > 0.6 and feature_at(CHEEK) < 0.2


def test_several_small_faces(detector):
    noses = [(100, 90), (320, 250), (540, 120)]
    faces = track(None, scene(*noses, zoom=0.5), None, 0)
    assert len(faces.regions) == 3
    assert all(weight_at(faces, *nose) > 0.99 for nose in noses)


def test_a_large_still_is_searched_for_smaller_faces(detector):
    (region,) = track(None, scene((2000, 700), zoom=1.2, shape=(2400, 3200)), None, 0).regions
    np.testing.assert_allclose(centre(region), (2000, 700), atol=25)


@pytest.mark.parametrize("shape", [(1, 1), (3, 5), (17, 2001), (901, 33)])
def test_odd_frames_hold_no_face(detector, shape):
    faces = None
    for seed in range(12):
        faces = track(faces, scene(shape=shape, seed=seed), flow_of(1), TICK)
        assert faces.regions == ()


def test_a_cut_clears_the_face(detector):
    assert track(None, scene((300, 170)), None, 0).regions
    assert track(None, scene(), None, TICK).regions == ()


def test_a_face_that_enters_fades_in(detector):
    faces, weights = track(None, scene(), None, 0), []
    for _ in range(30):
        faces = track(faces, scene((300, 170)), flow_of(), TICK)
        weights.append(weight_at(faces, 300, 170))
    assert weights[0] == 0 and weights[-1] == pytest.approx(1)
    assert np.diff(weights).min() > -1e-4 and np.diff(weights).max() < 0.2


def test_flow_carries_a_lost_face_which_then_fades_out(detector):
    faces = track(None, scene((200, 150)), None, 0)
    start = centre(faces.regions[0])
    blind(detector)
    weights = []
    for step in range(1, FRAMES_PER_CHECK + round((HOLD + FADE_OUT) / TICK) + 2):
        nose = (200 + 3 * step, 150 + step)
        faces = track(faces, scene(nose), flow_of(3, 1), TICK)
        weights.append(weight_at(faces, *nose))
        for region in faces.regions:
            np.testing.assert_allclose(centre(region) - start, (3 * step, step), atol=0.01)
    assert min(weights[: round(HOLD / TICK)]) > 0.99
    assert np.diff(weights).min() > -0.1
    assert faces.regions == ()


def test_flow_zooms_and_turns_the_face(detector):
    before = track(None, scene((300, 170)), None, 0)
    points = np.add.outer(1j * np.arange(180), np.arange(320)) + (0.5 + 0.5j)
    twist = 1.04 * np.exp(0.05j)
    back = (points - (150 + 85j)) * (1 / twist - 1)
    after = track(before, scene((300, 170)), np.dstack([back.real, back.imag]).astype(np.float32), TICK)
    assert after.followed[0].square.side / before.followed[0].square.side == pytest.approx(twist, abs=1e-3)


def test_the_skin_of_a_lost_face_is_retrained(detector):
    faces = track(None, scene((300, 170)), None, 0)
    x, y = centre(faces.regions[0]).round().astype(int).tolist()
    blind(detector)
    turned = scene()
    cv2.circle(turned.y, (x, y), 62, 220, cv2.FILLED)  # a colour that the face never had, and wider
    area = faces.regions[0].weight.sum()
    for _ in range(FRAMES_PER_CHECK + round(0.9 * HOLD / TICK)):
        faces = track(faces, turned, flow_of(), TICK)
    assert weight_at(faces, x + 56, y) > 0.9
    assert faces.regions[0].weight.sum() > area


@pytest.mark.parametrize(("drift", "most_change"), [(0, 0.1), (1, 0.2)], ids=["noise", "flow that misses the motion"])
def test_the_border_never_pops(detector, drift, most_change):
    faces, maps = None, []
    for step in range(33):
        faces = track(faces, scene((300 + drift * step, 170), seed=step), flow_of(), TICK)
        maps.append(weight_map(faces.regions, SHAPE, SHAPE))
    assert np.abs(np.diff(maps, axis=0)).max() < most_change
    assert centre(faces.regions[0])[0] == pytest.approx(300 + drift * step, abs=6)


def test_state_survives_pickling_and_threads_change_nothing(detector):
    def run(x, between=lambda faces: faces):
        faces = None
        for step in range(10):
            faces = between(track(faces, scene((x + step, 170)), flow_of(1), TICK))
        return weight_map(faces.regions, SHAPE, SHAPE)

    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(run, (150, 300, 450)))
    alone = [run(x, lambda faces: pickle.loads(pickle.dumps(faces))) for x in (150, 300, 450)]
    np.testing.assert_array_equal(together, alone)


@pytest.mark.parametrize("zoom", [1, 2])
def test_the_work_is_rationed_whatever_the_frame_size(detector, zoom):
    frame = scene((300 * zoom, 170 * zoom), zoom=zoom, shape=(360 * zoom, 640 * zoom))
    faces = track(None, frame, None, 0)
    assert len(detector.method_calls) <= 12
    detector.reset_mock()
    for _ in range(48):
        faces = track(faces, frame, flow_of(), TICK)
    assert detector.detect.call_count <= 16 and detector.align.call_count == 6


def follow(clip):
    """Yield the centre and the peak weight of the faces in each frame of a real clip."""
    path = SHARED / "media" / "clips" / clip
    if not path.exists():
        pytest.skip("needs the real clips")
    seen = None
    with open_clip(path, Request()) as video:
        for frame in video.frames():
            seen = observe(seen, frame, Options())
            yield [(*centre(region), region.weight.max()) for region in seen.faces.regions]


# Model-labelled from contact sheets: the frames in which the main face shows, and a box that its centre stays in.
SHOWN = {
    "face_man_smile.mp4": {range(72): (240, 120, 360, 260)},
    "face_woman_profile.mp4": {range(23): (180, 70, 290, 140)},
    "signer_book.mkv": {range(109): (270, 100, 350, 170)},
    "friday_three_faces_audio.mp4": {range(185): (390, 80, 490, 150)},
    "tos_cuts_face_audio.mp4": {
        range(5, 36): (370, 80, 470, 160),
        range(48, 86): (280, 80, 800, 230),
        range(147, 157): (460, 100, 570, 180),
    },
}


@pytest.mark.parametrize("detector", ["model"], indirect=True)
@pytest.mark.parametrize("clip", SHOWN)
def test_real_faces_are_kept(detector, clip):
    found = list(follow(clip))
    kept = Counter(
        any(left < x < right and top < y < bottom and weight > 0.95 for x, y, weight in found[index])
        for frames, (left, top, right, bottom) in SHOWN[clip].items()
        for index in frames
    )
    print(f"{clip}: kept in {kept[True]} of {kept.total()} frames")
    assert kept[True] >= 0.95 * kept.total()


def test_a_dog_is_not_a_face(detector):
    assert not any(follow("dog_phone_1080p.mp4"))
