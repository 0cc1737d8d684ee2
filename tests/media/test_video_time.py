"""Every frame comes out, at its own time, and the sound stays in step."""

from fractions import Fraction

import av
import numpy as np
import pytest
from players import PICTURE, TONE, ffmpeg, frame_times, heard, make, needs_ffmpeg, passed_through, probe, shown, tracks

from vidstyle import VidstyleError
from vidstyle.media.read.timing import Clock, measured_rate

pytestmark = needs_ffmpeg

# Frame n has grey level 20 + 2n, and a click sounds on every whole second.
COUNTER = "-f lavfi -i color=s=32x32:r=25:d=4,format=yuv420p,geq=lum=20+2*N:cb=128:cr=128"
CLICKS = "-f lavfi -i aevalsrc=lt(mod(t\\,1)\\,0.02)*sin(2*PI*800*t):s=48000:d=4"


def frame_numbers(path):
    luma = np.frombuffer(ffmpeg("-i", path, "-vsync passthrough -s 2x2 -pix_fmt yuv444p -f rawvideo -"), np.uint8)
    return np.round((luma[::12] - 20.0) / 2).astype(int).tolist()


def click_times(path):
    loud = np.flatnonzero(np.abs(heard(path)) > 0.3)
    return loud[np.diff(loud, prepend=-8000) > 2000] / 8000


@pytest.mark.parametrize("ending", ["mp4", "mkv"])
@pytest.mark.parametrize(
    "name, how",
    [
        ("ntsc.mp4", "-r 30000/1001"),
        ("uneven.mkv", "-vf setpts=N*N/100/TB -vsync vfr"),
        ("late.mkv", "-output_ts_offset 0.7"),
        ("one.mp4", "-frames:v 1"),
        ("reordered.avi", "-c:v mpeg4 -bf 2"),
    ],
)
def test_frames_keep_their_times(tmp_path, name, how, ending):
    source = make(tmp_path / name, PICTURE, how)
    before, after = frame_times(source), frame_times(passed_through(source, tmp_path / f"out.{ending}"))
    assert len(after) == len(before) and (np.diff(after) > 0).all()
    assert np.nanmax(np.abs(after - before)) < 0.002


def test_stream_without_timestamps_gets_a_steady_rate(tmp_path):
    result = passed_through(make(tmp_path / "raw.h264", PICTURE), tmp_path / "out.mp4")
    assert frame_times(result) == pytest.approx(np.arange(25) / 25)


def test_broadcast_clock_starts_at_zero_and_survives_a_reset(tmp_path):
    part = make(tmp_path / "part.ts", COUNTER, CLICKS, "-c:v libx264 -c:a mp2 -output_ts_offset 5000")
    (tmp_path / "twice.ts").write_bytes(part.read_bytes() * 2)
    result = passed_through(tmp_path / "twice.ts", tmp_path / "out.mkv")
    times = frame_times(result)
    assert times[0] < 0.05 and np.diff(times) == pytest.approx([0.04] * 199, abs=0.002)
    assert click_times(result) == pytest.approx(times[::25], abs=0.04)


def test_edit_list_hides_what_it_hid(tmp_path):
    source = make(tmp_path / "cut.mp4", "-ss 1.4 -i", make(tmp_path / "in.mp4", COUNTER, CLICKS, "-crf 5"), "-c copy")
    result = passed_through(source, tmp_path / "out.mp4", crf=5)
    assert frame_numbers(result) == list(range(35, 100))
    assert click_times(result) == pytest.approx([0.6, 1.6], abs=0.003)


@pytest.mark.parametrize(
    "name, how, ending",
    [
        ("in.mp4", "", "mp4"),
        ("in.mp4", "", "mkv"),
        ("in.mkv", "-c:a pcm_s16le", "mp4"),
        ("in.mkv", "-c:a libopus", "webm"),
        ("in.ts", "-c:v libx264 -c:a s302m -strict -2 -ac 2", "mov"),
    ],
)
def test_range_trims_picture_and_sound(tmp_path, name, how, ending):
    source = make(tmp_path / name, COUNTER, CLICKS, how, "-g 12 -crf 5")
    begins = frame_times(source)[0] - max(0, float(probe(source)["format"]["start_time"]))
    start = round(1.4 + begins, 3)
    result = passed_through(source, tmp_path / f"out.{ending}", start=f"0:0{start}", end=start + 1.8, crf=5)
    assert frame_numbers(result) == list(range(35, 80))
    clicks = click_times(source)[2:4] - frame_times(source)[35]
    assert click_times(result) - frame_times(result)[0] == pytest.approx(clicks, abs=0.003)
    assert float(probe(result)["format"]["duration"]) == pytest.approx(1.8, abs=0.05)


def test_start_seeks_past_damage(tmp_path):
    source = make(tmp_path / "in.mp4", COUNTER, "-g 12 -crf 5")
    with av.open(source) as container:
        first = container.streams.video[0].index_entries[5].pos
    data = bytearray(source.read_bytes())
    data[first : first + 20] = b"\xff" * 20
    source.write_bytes(data)
    assert frame_numbers(passed_through(source, tmp_path / "out.mp4", start=3, crf=5)) == list(range(75, 100))


def test_start_inside_a_long_held_frame_shows_it(tmp_path):
    source = make(tmp_path / "in.mp4", COUNTER, "-vf select=lt(n\\,5)+gt(n\\,74) -vsync vfr -crf 5")
    assert frame_numbers(passed_through(source, tmp_path / "out.mp4", start=1, crf=5))[:2] == [4, 75]


def test_start_past_the_end_is_refused(tmp_path):
    with pytest.raises(VidstyleError, match="no frames between"):
        passed_through(make(tmp_path / "in.mp4", PICTURE), tmp_path / "out.mp4", start=30)


def test_sound_with_a_gap_stays_in_step_when_converted(tmp_path):
    source = make(tmp_path / "in.mkv", COUNTER, CLICKS, "-af aselect=not(between(t\\,1.3\\,1.7)) -c:a pcm_s16le")
    assert click_times(passed_through(source, tmp_path / "out.mp4")) == pytest.approx([0, 1, 2, 3], abs=0.003)


def test_sound_is_in_step_after_an_hour(tmp_path):
    picture = "-f lavfi -i color=s=16x16:r=1001/30000:d=3600"
    sound = "-f lavfi -i sine=r=8000:d=0.02,adelay=3590000,volume=6,apad=pad_dur=1"
    source = make(tmp_path / "in.mp4", picture, sound, "-c:a alac")
    result = passed_through(source, tmp_path / "out.mkv")
    assert frame_times(result) == pytest.approx(frame_times(source), abs=0.002)
    assert click_times(result) == pytest.approx([3590], abs=0.003)


@pytest.mark.parametrize("fps, numbers", [(1, [0, 25, 50, 75]), ("1/10", [0]), (50, np.repeat(range(100), 2).tolist())])
def test_fps_shows_the_frame_on_screen_at_each_tick(tmp_path, fps, numbers):
    source = make(tmp_path / "in.mp4", COUNTER, "-crf 5")
    assert frame_numbers(passed_through(source, tmp_path / "out.mkv", fps=fps, codec="ffv1")) == numbers


def test_fast_video_keeps_its_length_as_a_gif(tmp_path):
    result = passed_through(make(tmp_path / "in.mp4", PICTURE, "-r 120"), tmp_path / "out.gif")
    assert float(probe(result)["format"]["duration"]) == pytest.approx(1, abs=0.021)


def test_numbered_frames_on_either_side(tmp_path):
    source = make(tmp_path / "in.mp4", PICTURE, TONE)
    frames = passed_through(source, tmp_path / "100% [new]" / "f%03d.png")
    assert sorted(path.name for path in frames.parent.iterdir()) == [f"f{n:03d}.png" for n in range(1, 26)]
    for number in range(1, 6):
        (frames.parent / f"f{number:03d}.png").unlink()
    result = passed_through(frames, tmp_path / "out.mp4")
    assert tracks(result, "video")[0]["avg_frame_rate"] == "24/1"
    assert np.abs(shown(result) - shown(source)[5:]).mean() < 2.5


def test_clock_repairs_only_what_is_broken():
    clock, step = Clock(), Fraction(1, 10)
    stamps = [Fraction(5), None, Fraction(51, 10), Fraction(60), Fraction(0), Fraction(2, 10)]
    assert [float(clock.place(stamp, step)) for stamp in stamps] == [5, 5.1, 5.101, 60, 60.1, 60.3]


def test_declared_rate_is_believed_only_when_the_stamps_agree():
    stamps = [Fraction(round(n * 1001 / 30), 1000) for n in range(20)]
    assert measured_rate(stamps, Fraction(30000, 1001)) == (Fraction(30000, 1001), True)
    assert measured_rate(stamps, Fraction(1000))[0] == pytest.approx(30, abs=0.5)
    assert measured_rate([Fraction(0)] * 20, Fraction(1000)) == (25, False)
