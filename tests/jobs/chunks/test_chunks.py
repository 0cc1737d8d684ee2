"""A video made in chunks, resumed or spread over workers is the video that one unbroken run makes."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from long_jobs import CHUNK, MOVING, SOUND, assert_same_times_and_sound, lumas, produce, run
from PIL import Image
from players import make, needs_ffmpeg, shown

from vidstyle import VidstyleError
from vidstyle.jobs.chunks import task
from vidstyle.jobs.chunks.fade import FADE
from vidstyle.jobs.paint import paint

pytestmark = needs_ffmpeg

UNEVEN = r"-vf setpts=(N+3*floor(N/29)*gt(N\,25))/25/TB -vsync passthrough"
FAINT = 0.01  # a strength that needs a fade, and changes next to nothing
INPUTS = {
    "open-gop.mp4": (SOUND, "-x264-params open-gop=1:keyint=14:bframes=3:b-adapt=0:scenecut=0"),
    "uneven.mkv": (SOUND, UNEVEN, "-g 20"),
    "broadcast.ts": (SOUND, "-c:v mpeg2video -bf 2 -output_ts_offset 500"),
    "unstamped.h264": ("-g 20",),
    "hdr.mp4": ("-pix_fmt yuv420p10le -color_trc arib-std-b67 -color_primaries bt2020 -colorspace bt2020nc -g 20",),
    "alpha.webm": ("-vf format=yuva420p,geq=p(X\\,Y):a=2*X -deadline realtime -g 20",),
    "%03d.png": (),
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return make(tmp_path_factory.mktemp("source") / "in.mp4", MOVING, SOUND, "-g 20")


def assert_lossless_match(source, folder, **options):
    run(source, folder / "whole.mkv", "whole", codec="ffv1", **options)
    expected = shown(folder / "whole.mkv")
    for how in ("resumed", "spread"):
        assert produce(source, folder / f"{how}.mkv", how, codec="ffv1", **options).frames == len(expected)
        assert_same_times_and_sound(folder / f"{how}.mkv", folder / "whole.mkv")
        assert np.array_equal(shown(folder / f"{how}.mkv"), expected)


@pytest.mark.parametrize("name", INPUTS)
def test_any_input_can_be_entered_in_the_middle(tmp_path, name):
    assert_lossless_match(make(tmp_path / name, MOVING, *INPUTS[name]), tmp_path)


@pytest.mark.parametrize("options", [{"start": 0.5, "end": 4.1, "size": "51x"}, {"fps": 40, "compare": True}])
def test_options_hold_in_every_chunk(source, tmp_path, options):
    assert_lossless_match(source, tmp_path, **options)


@pytest.mark.parametrize(
    "name, codec",
    [
        ("out.mp4", "h264"),
        ("out.mkv", "hevc"),
        ("out.mp4", "av1"),
        ("out.webm", "vp9"),
        ("out.mov", "prores"),
        ("out.gif", None),
    ],
)
@pytest.mark.parametrize("how", ["resumed", "spread", "spread, then resumed"])
def test_every_output_is_joined(tmp_path, name, codec, how):
    source = make(tmp_path / "in.mkv", MOVING, SOUND, UNEVEN)
    whole, resumed = tmp_path / f"whole-{name}", tmp_path / name
    run(source, whole, "whole", codec=codec, strength=FAINT)
    produce(source, resumed, how, codec=codec, strength=FAINT)
    assert_same_times_and_sound(resumed, whole)
    assert np.abs(shown(resumed) - shown(whole)).mean(axis=(1, 2, 3)).max() < 4


def test_numbered_frames_are_joined(source, tmp_path):
    run(source, tmp_path / "whole" / "%d.png", "whole", strength=FAINT)
    produce(source, tmp_path / "resumed" / "%d.png", "resumed", strength=FAINT)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "whole"]
    assert (
        np.abs(shown(tmp_path / "resumed" / "%d.png") - shown(tmp_path / "whole" / "%d.png")).mean(axis=(1, 2, 3)).max()
        < 1
    )


@pytest.mark.parametrize("how", ["resumed", "spread"])
def test_damage_before_the_last_chunk_is_still_reported(source, tmp_path, how):
    harmed = make(tmp_path / "in.mkv", "-i", source, "-c copy")
    data = harmed.read_bytes()
    at = len(data) // 8
    harmed.write_bytes(data[:at] + bytes(1500) + data[at + 1500 :])
    for name in ("whole", how):
        with pytest.raises(VidstyleError, match="is damaged"):
            produce(harmed, tmp_path / f"{name}.mp4", name)
    assert_same_times_and_sound(tmp_path / f"{how}.mp4", tmp_path / "whole.mp4")


def test_unbroken_run_paints_the_same_in_chunks(source, tmp_path):
    whole = run(source, tmp_path / "whole.mkv", "whole", strength=1, codec="ffv1")
    chunked = run(source, tmp_path / "chunks.mkv", "chunks", strength=1, codec="ffv1")
    assert np.array_equal(lumas(tmp_path / "chunks.mkv"), lumas(tmp_path / "whole.mkv"))
    assert (chunked.frames, chunked.reused) == (whole.frames, pytest.approx(whole.reused))


@pytest.mark.parametrize("how", ["resumed", "spread"])
def test_chunks_that_end_at_cuts_leave_no_trace(tmp_path, how):
    for shot, noise in enumerate(np.random.default_rng(0).integers(0, 256, (5, 48, 64), np.uint8)):
        Image.fromarray(noise).resize((192, 144)).save(tmp_path / f"{shot}.png")
    source = make(tmp_path / "in.mkv", "-framerate 25/26 -i", tmp_path / "%d.png", "-vf fps=25 -t 4.4 -c:v ffv1")
    whole = run(source, tmp_path / "whole.mkv", "whole", strength=1, codec="ffv1")
    joined = produce(source, tmp_path / "out.mkv", how, strength=1, codec="ffv1")
    assert joined.cut_times == whole.cut_times == [1.04, 2.08, 3.12, 4.16]
    assert np.array_equal(lumas(tmp_path / "out.mkv"), lumas(tmp_path / "whole.mkv"))


@pytest.mark.parametrize("how", ["resumed", "spread", "spread, then resumed"])
def test_join_inside_a_shot_is_gradual_and_keeps_contrast(tmp_path, monkeypatch, how):
    """The scene stands still, so all that changes is the join. As on unlike CPUs, no worker repeats another's paint."""
    seeds = count()
    monkeypatch.setattr(
        task,
        "paint",
        lambda frames, style, options, mask: paint(frames, style, replace(options, seed=next(seeds)), mask),
    )
    source = make(tmp_path / "in.mkv", "-f lavfi -i color=gray:s=192x128:r=25:d=4.4")
    produce(source, tmp_path / "out.mkv", how, strength=1, codec="ffv1")
    frames = lumas(tmp_path / "out.mkv")
    contrast, steps = frames.std(axis=(1, 2)), np.diff(frames, axis=0).std(axis=(1, 2))
    assert 0 < steps.max() < 0.25 * contrast.max()  # a jump to other strokes would be 1.4
    join = slice(CHUNK * 2 - 1, CHUNK * 2 + FADE + 1) if how != "resumed" else slice(None)
    assert contrast[join].min() > 0.88 * contrast[join][[0, -1]].min()  # a plain average keeps 0.71


@pytest.mark.parametrize("how", ["resumed", "spread"])
def test_moving_mask_stays_in_step(source, tmp_path, how):
    blinking = r"geq=255*mod(floor(N/3)\,2):128:128"
    mask = make(tmp_path / "mask.mp4", "-f lavfi -i color=s=32x32:r=10:d=3.6 -g 4 -vf", blinking)
    run(source, tmp_path / "plain.mkv", "whole", codec="ffv1")
    produce(source, tmp_path / "out.mkv", how, strength=1, mask=mask, codec="ffv1")
    painted = (lumas(tmp_path / "out.mkv") != lumas(tmp_path / "plain.mkv")).any(axis=(1, 2))
    assert painted.tolist() == [min(index * 10 // 25, 35) // 3 % 2 == 1 for index in range(110)]
