from itertools import pairwise

import cv2
import numpy as np
import pytest
from scenes import each_medium, grain, likeness, rms, run, style, view

from vidstyle import Options
from vidstyle.core.colour import from_rgb
from vidstyle.engine.step import step

both_modes = pytest.mark.parametrize("fast", [False, True])


@both_modes
@each_medium
def test_a_still_scene_repaints_nothing(template, fast):
    first, *rest = run([view()] * 12, template, fast=fast)
    assert [state.reused for state in rest] == [1] * 11
    np.testing.assert_array_equal(rest[-1].painted.y, first.painted.y)


@both_modes
def test_sensor_noise_does_not_stir_the_paint(fast):
    rng = np.random.default_rng(0)
    plain = view()
    plain[:, :200] = 150
    states = run(
        [np.clip(plain + rng.normal(0, 4, plain.shape), 0, 255).astype(np.uint8) for _ in range(30)], fast=fast
    )
    assert rms(states[-1].painted.y, states[-2].painted.y) < 1.5
    assert likeness(grain(states[-1].painted.y), grain(states[0].painted.y)) > 0.95


@both_modes
def test_paint_stays_on_the_scene_through_a_pan(fast):
    states = run([view(x=1.5 * index, y=0.5 * index) for index in range(21)], fast=fast)
    assert min(state.reused for state in states[1:]) > 0.85
    assert not any(state.cut for state in states)
    first, last = grain(states[0].painted.y), grain(states[-1].painted.y)
    scores = cv2.matchTemplate(first, last[20:-20, 20:-40], cv2.TM_CCOEFF_NORMED)
    assert np.unravel_index(scores.argmax(), scores.shape) == pytest.approx((20 + 10, 20 + 30), abs=1)
    assert scores.max() > 0.5  # the best of any unrelated paint is under 0.1
    assert rms(last[:, -30:]) > 0.6 * rms(first)  # what came into the frame was painted


def test_strokes_keep_their_size_through_a_zoom():
    states = run([view(zoom=1.015**index) for index in range(40)])
    fresh = run([view(zoom=1.015**39)])[0]
    assert rms(grain(states[-1].painted.y)) == pytest.approx(rms(grain(fresh.painted.y)), rel=0.15)


def test_a_moving_object_takes_its_paint_along_and_leaves_no_trail():
    def scene(left):
        picture = view()
        picture[80:176, left : left + 96] = view(name="astronaut")[20:116, 100:196]
        return picture

    states = run([scene(20 + 6 * index) for index in range(24)], palette=0)
    first, last = states[0].painted.y, states[-1].painted.y
    assert likeness(grain(first)[100:156, 40:96], grain(last)[100:156, 178:234]) > 0.6
    assert rms(last[:50], first[:50]) < 1
    vacated = np.s_[80:176, 20:140]
    source = from_rgb(view()).y[vacated]
    assert rms(last[vacated], source) < 1.2 * rms(run([view()], palette=0)[0].painted.y[vacated], source)


def test_a_cut_starts_afresh():
    one, other = view(), view(name="chelsea")
    states = run([one, one, other])
    assert [state.cut for state in states] == [False, False, True]
    np.testing.assert_array_equal(states[2].painted.y, run([view(name="rocket")] * 2 + [other])[2].painted.y)


@pytest.mark.parametrize("gains", [np.linspace(1, 0.1, 15), [1, 1, 1.5, 1, 1], np.linspace(0.1, 1, 15)])
def test_fades_and_flashes_leave_no_stale_paint(gains):
    pictures = [np.clip(view() * gain, 0, 255).astype(np.uint8) for gain in gains]
    states = run(pictures, palette=0)
    assert not any(state.cut for state in states)
    for state, picture in zip(states, pictures, strict=True):
        assert abs(state.painted.y.mean() - run([picture], palette=0)[0].painted.y.mean()) < 4


def test_a_step_leaves_the_state_that_it_was_given_alone():
    state, options = run([view(), view(x=3)])[1], Options(keep_faces=0)
    one = step(state, from_rgb(view(x=9)), style(), options)
    step(state, from_rgb(view(x=-9)), style(), options)
    again = step(state, from_rgb(view(x=9)), style(), options)
    np.testing.assert_array_equal(one.painted.y, again.painted.y)


def test_a_plain_wall_stays_still_while_the_exposure_drifts_and_something_moves():
    def scene(index):
        wall = np.linspace(150, 190, 384)[None, :, None] * (1 + 0.012 * (-1) ** index) + np.zeros((256, 1, 3))
        picture = wall.astype(np.uint8)
        picture[80:176, 200 + 3 * index : 296 + 3 * index] = view(name="astronaut")[20:116, 100:196]
        return picture

    states = run([scene(index) for index in range(12)])
    assert likeness(grain(states[0].painted.y)[:, :140], grain(states[-1].painted.y)[:, :140]) > 0.97


@each_medium
def test_frame_200_is_as_crisp_as_a_still_of_it(template):
    pictures = [view(40 * np.sin(index / 17), 25 * np.cos(index / 23), size=(256, 192)) for index in range(200)]
    last, still = run(pictures, template)[-1].painted.y, run(pictures[-1:], template)[0].painted.y
    assert rms(grain(last)) == pytest.approx(rms(grain(still)), rel=0.15)


@each_medium
def test_paint_is_steady_along_a_pan(template):
    states = run([view(x=2 * index) for index in range(20)], template)
    changes = [rms(a.painted.y[:, 22:-20], b.painted.y[:, 20:-22]) for a, b in pairwise(states)]
    assert np.median(changes) < 4
