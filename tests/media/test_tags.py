"""What a container says of its picture and sound is obeyed, or passed on."""

import struct
from fractions import Fraction

import numpy as np
import pytest
from players import PICTURE, TONE, ffmpeg, frame_times, frames_of, make, needs_ffmpeg, passed_through, probe, tracks

from vidstyle import VidstyleError
from vidstyle.media.read.timecode import moved

pytestmark = needs_ffmpeg


def box(name, body):
    return struct.pack(">I", 8 + len(body)) + name + body


def with_boxes(path, boxes):
    """Add to the sample entry of a file with one track, whose header comes last."""
    data = bytearray(path.read_bytes())
    moov = data.rindex(b"moov")
    starts = [data.index(name, moov) - 4 for name in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd")]
    starts.append(starts[-1] + 16)
    end = starts[-1] + struct.unpack_from(">I", data, starts[-1])[0]
    for start in starts:
        struct.pack_into(">I", data, start, struct.unpack_from(">I", data, start)[0] + len(boxes))
    path.write_bytes(data[:end] + boxes + data[end:])
    return path


def side_data(path):
    return {entry["side_data_type"]: entry for entry in tracks(path, "video")[0].get("side_data_list", [])}


@pytest.mark.parametrize("layout", ["yuv420p", "yuv422p10le"])
def test_clean_aperture_is_cropped(tmp_path, layout):
    whole = make(tmp_path / "whole.mov", PICTURE, "-frames:v 2 -colorspace bt709 -pix_fmt", layout)
    source = tmp_path / "in.mov"
    source.write_bytes(whole.read_bytes())
    with_boxes(source, box(b"clap", struct.pack(">8i", 80, 1, 40, 1, 4, 1, -2, 1)))
    (before, _), _ = frames_of(whole)
    (after, _), _ = frames_of(passed_through(source, tmp_path / "out.mkv", codec="ffv1"))
    assert after.shape == (40, 80, 3) and np.abs(after - before[10:50, 12:92].astype(int)).mean() < 1


@pytest.mark.parametrize("profile, compatibility", [(5, 0), (8, 1)])
def test_dolby_vision_is_refused_only_without_a_plain_picture(tmp_path, profile, compatibility):
    record = struct.pack(">2BHB19x", 1, 0, profile << 9 | 1 << 3 | 0b101, compatibility << 4)
    source = with_boxes(make(tmp_path / "in.mp4", PICTURE), box(b"dvcC", record))
    if profile == 5:
        with pytest.raises(VidstyleError, match="Dolby Vision profile 5"):
            passed_through(source, tmp_path / "out.mp4")
    else:
        assert len(frame_times(passed_through(source, tmp_path / "out.mp4"))) == 25


@pytest.mark.parametrize("ending", ["mp4", "mov", "mkv", "webm"])
@pytest.mark.parametrize(
    "mapping",
    [box(b"equi", bytes(20)), box(b"equi", struct.pack(">5I", 0, 0, 0, 2**30, 2**29)), box(b"cbmp", bytes(11) + b"\2")],
    ids=["sphere", "part", "cube"],
)
def test_projection_and_stereo_are_kept(tmp_path, ending, mapping):
    pose = box(b"prhd", struct.pack(">4i", 0, 90 << 16, -10 << 16, 5 << 16))
    boxes = box(b"st3d", bytes(4) + b"\1") + box(b"sv3d", box(b"svhd", bytes(5)) + box(b"proj", pose + mapping))
    source = with_boxes(make(tmp_path / "in.mp4", PICTURE), boxes)
    result = passed_through(source, tmp_path / f"out.{ending}")
    assert side_data(result) == side_data(source) and len(side_data(result)) == 2
    assert tracks(result, "video")[0].get("sample_aspect_ratio", "1:1") == "1:1"
    assert len(frame_times(result)) == 25 and b"spatial" not in result.read_bytes()
    assert side_data(passed_through(result, tmp_path / "again.mp4")) == side_data(source)
    assert not side_data(passed_through(source, tmp_path / f"compared.{ending}", compare=True))


@pytest.mark.parametrize("ending", ["mp4", "mkv"])
@pytest.mark.parametrize("how", ["-metadata:s:v stereo_mode=left_right", "-x264-params frame-packing=3"])
def test_side_by_side_is_kept_with_sound(tmp_path, how, ending):
    result = passed_through(make(tmp_path / "in.mkv", PICTURE, TONE, how), tmp_path / f"out.{ending}")
    assert side_data(result)["Stereo 3D"]["type"] == "side by side" and tracks(result, "audio")
    assert (tracks(result, "video")[0]["width"], len(frame_times(result))) == (96, 25)


def test_layout_that_cannot_be_kept_is_named(tmp_path, caplog):
    source = make(tmp_path / "in.mkv", PICTURE, "-metadata:s:v stereo_mode=right_left")
    assert side_data(passed_through(source, tmp_path / "out.webm")) == side_data(source)
    assert not side_data(passed_through(source, tmp_path / "out.mp4")) and "stereo layout" in caplog.text


def test_any_language_goes_into_quicktime(tmp_path):
    languages = ["swe", "cze", "ces", "hrv", "fil", "eng"]
    maps = [f"-map 1 -metadata:s:a:{index} language={language}" for index, language in enumerate(languages)]
    result = passed_through(make(tmp_path / "in.mkv", PICTURE, TONE, "-map 0", *maps), tmp_path / "out.mov")
    assert [track["tags"]["language"] for track in tracks(result, "audio")] == languages


def test_swedish_comes_out_of_quicktime(tmp_path):
    source = make(tmp_path / "in.mov", PICTURE, TONE, "-metadata:s:a language=sve")
    assert tracks(passed_through(source, tmp_path / "out.mkv"), "audio")[0]["tags"]["language"] == "swe"


@pytest.mark.parametrize("ending", ["mov", "mp4", "mkv"])
@pytest.mark.parametrize(
    "name, how, options, expected",
    [
        ("in.mov", "-timecode 01:00:00:00", {}, "01:00:00:00"),
        ("in.mov", "-timecode 01:00:00:20", {"start": 0.4}, "01:00:01:05"),
        ("in.mov", "-timecode 01:00:00:20", {"fps": 50}, "01:00:00:40"),
        ("in.mov", "-r 30000/1001 -timecode 00:00:59;20", {"start": 0.5}, "00:01:00;07"),
        ("in.mxf", "-timecode 10:00:00:00", {"start": 0.2}, "10:00:00:05"),
    ],
)
def test_timecode_labels_the_first_frame(tmp_path, caplog, name, how, options, expected, ending):
    result = passed_through(make(tmp_path / name, PICTURE, how), tmp_path / f"out.{ending}", **options)
    assert {key.lower(): value for key, value in tracks(result, "video")[0]["tags"].items()}["timecode"] == expected
    assert not caplog.records


@pytest.mark.parametrize(
    "timecode, frames, rate, expected",
    [
        ("00:00:00;00", 17982, Fraction(30000, 1001), "00:10:00;00"),
        ("00:00:00;00", 107892, Fraction(30000, 1001), "01:00:00;00"),
        ("00:09:59;29", 1, Fraction(30000, 1001), "00:10:00;00"),
        ("00:00:59;59", 1, Fraction(60000, 1001), "00:01:00;04"),
        ("00:00:59:23", 1, Fraction(24000, 1001), "00:01:00:00"),
        ("23:59:59:24", 2, Fraction(25), "00:00:00:01"),
    ],
)
def test_timecode_arithmetic(timecode, frames, rate, expected):
    assert moved(timecode, frames / rate, rate, rate) == expected


@pytest.mark.parametrize("name, how", [("in.MTS", "-c:v libx264 -c:a ac3"), ("in.ts", "-bf 2"), ("in.mpg", "")])
def test_camcorder_clock_starts_at_zero(tmp_path, name, how):
    source = make(tmp_path / name, PICTURE, TONE, how)
    result = passed_through(source, tmp_path / "out.mp4")
    assert frame_times(source)[0] > 0.4 and frame_times(result) == pytest.approx(np.arange(25) / 25)
    assert float(probe(result)["format"]["duration"]) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("layout, levels", [("yuv444p", "tv"), ("yuv444p", "pc"), ("yuv420p10le", "tv")])
def test_ycgco(tmp_path, layout, levels):
    red, green, blue = np.array([200, 90, 40]) / 255
    signal = np.array([red / 4 + green / 2 + blue / 4, green / 2 - (red + blue) / 4, (red - blue) / 2])
    codes = signal * 255 + [0, 128, 128] if levels == "pc" else signal * [219, 224, 224] + [16, 128, 128]
    (tmp_path / "raw").write_bytes(np.repeat(codes.round().astype(np.uint8), 32 * 32).tobytes())
    raw = "-f rawvideo -pix_fmt yuv444p -s 32x32 -i", tmp_path / "raw"
    plain = make(tmp_path / "a.mkv", *raw, "-c:v ffv1 -pix_fmt", layout)
    source = make(tmp_path / "in.mkv", "-i", plain, f"-c copy -colorspace ycgco -color_range {levels}")
    result = passed_through(source, tmp_path / "out.mkv", codec="ffv1", size="16x")
    pixel = np.frombuffer(ffmpeg("-i", result, "-pix_fmt rgb24 -f rawvideo -"), np.uint8)[:3].tolist()
    assert pixel == pytest.approx([200, 90, 40], abs=3)


def test_matrix_that_cannot_be_decoded_is_refused(tmp_path):
    source = make(tmp_path / "in.mkv", PICTURE, "-c:v ffv1 -colorspace ictcp")
    with pytest.raises(VidstyleError, match="ICtCp"):
        passed_through(source, tmp_path / "out.mp4")
