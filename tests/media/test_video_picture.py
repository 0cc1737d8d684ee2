"""At strength 0, a player shows the output as it shows the input."""

from fractions import Fraction

import av
import numpy as np
import pytest
from players import PICTURE, ffmpeg, frame_times, make, needs_ffmpeg, passed_through, shown, tracks

from vidstyle.media.read.clip import Request
from vidstyle.media.read.sources import open_clip

pytestmark = needs_ffmpeg

SHORT = f"{PICTURE} -frames:v 3"
TAGGED = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv"


def size_of(path):
    (track,) = tracks(path, "video")
    return track["width"], track["height"]


def test_default_output_plays_anywhere(tmp_path):
    result = passed_through(make(tmp_path / "in.mkv", SHORT, "-pix_fmt yuv444p"), tmp_path / "out.mp4")
    (track,) = tracks(result, "video")
    tags = [track[name] for name in ("codec_name", "pix_fmt", "color_range", "color_space", "color_transfer")]
    assert tags == ["h264", "yuv420p", "tv", "bt709", "bt709"] and track["color_primaries"] == "bt709"
    assert result.read_bytes().index(b"moov") < result.read_bytes().index(b"mdat")


def test_ordinary_video_is_neither_copied_nor_changed(tmp_path):
    source = make(tmp_path / "in.mp4", SHORT, TAGGED)
    with open_clip(source, Request()) as clip:
        assert not next(clip.frames()).y.flags.owndata
    result = passed_through(source, tmp_path / "out.mkv", codec="ffv1")
    assert ffmpeg("-i", result, "-f rawvideo -") == ffmpeg("-i", source, "-f rawvideo -")


@pytest.mark.parametrize(
    "layout, matrix, levels",
    [
        ("yuv420p", "smpte170m", "tv"),
        ("yuv420p", "bt709", "pc"),
        ("yuv422p", "bt470bg", "pc"),
        ("yuv444p", "bt709", "tv"),
        ("yuv420p10le", "bt2020nc", "tv"),
        ("yuv422p10le", "bt709", "pc"),
        ("yuv411p", "smpte170m", "tv"),
        ("gray", "bt709", "pc"),
        ("bgr0", "rgb", "pc"),
        ("gbrp12le", "rgb", "pc"),
    ],
)
def test_colour_survives(tmp_path, layout, matrix, levels):
    convert = "" if matrix == "rgb" else f"-vf format=rgb24,scale=out_color_matrix={matrix}:out_range={levels}"
    tags = f"-pix_fmt {layout} -colorspace {matrix} -color_range {levels} -c:v ffv1"
    source = make(tmp_path / "in.mkv", SHORT, convert, tags)
    assert np.abs(shown(passed_through(source, tmp_path / "out.mkv", codec="ffv1")) - shown(source)).mean() < 1.2


def test_wide_primaries_stay_tagged(tmp_path):
    source = make(tmp_path / "in.mp4", SHORT, "-colorspace bt2020nc -color_primaries bt2020 -color_trc bt2020-10")
    assert tracks(passed_through(source, tmp_path / "out.mp4"), "video")[0]["color_primaries"] == "bt2020"


@pytest.mark.parametrize(
    "transfer, signals", [("smpte2084", (0, 0.38, 0.58, 0.75)), ("arib-std-b67", (0, 0.38, 0.75, 1))]
)
def test_hdr_grey_card_and_whites_land_where_sdr_has_them(tmp_path, transfer, signals):
    """Black, an 18% grey card, diffuse white and 1000 cd/m², by ITU-R BT.2408."""
    luma = np.repeat(64 + 876 * np.array(signals), 8) * np.ones((32, 1))
    (tmp_path / "raw").write_bytes(np.append(luma, [512] * 512).round().astype("<u2").tobytes())
    tags = f"-c:v ffv1 -colorspace bt2020nc -color_primaries bt2020 -color_trc {transfer} -color_range tv"
    source = make(tmp_path / "in.mkv", "-f rawvideo -pix_fmt yuv420p10le -s 32x32 -i", tmp_path / "raw", tags)
    result = passed_through(source, tmp_path / "out.mkv", codec="ffv1")
    levels = shown(result)[0, 16, 4::8, :3] / 255
    assert levels == pytest.approx(np.repeat([[0], [0.425], [0.85], [0.97]], 3, axis=1), abs=0.03)
    assert tracks(result, "video")[0]["color_transfer"] == "bt709"


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_picture_is_stored_upright(tmp_path, degrees, mirrored):
    with av.open(make(tmp_path / "flat.mp4", SHORT)) as flat, av.open(tmp_path / "in.mp4", "w") as turned:
        track = turned.add_stream_from_template(flat.streams.video[0])
        track.set_display_rotation(degrees, hflip=mirrored)
        for packet in flat.demux():
            if packet.size:
                packet.stream = track
                turned.mux(packet)
    result = passed_through(tmp_path / "in.mp4", tmp_path / "out.mp4")
    assert size_of(result) == ((64, 96) if degrees % 180 else (96, 64))
    assert np.abs(shown(result) - shown(tmp_path / "in.mp4")).mean() < 3


@pytest.mark.parametrize(
    "how, size, expected",
    [
        ("-vf setsar=2", None, (192, 64)),
        ("-vf setsar=1/2", None, (96, 128)),
        ("-s 95x63 -c:v ffv1", None, (96, 64)),
        ("", "48x48", (48, 32)),
        ("", "128p", (192, 128)),
    ],
)
def test_size(tmp_path, how, size, expected):
    assert size_of(passed_through(make(tmp_path / "in.mkv", SHORT, how), tmp_path / "out.mp4", size=size)) == expected


def test_interlaced_video_loses_its_combing(tmp_path):
    bar = "-f lavfi -i color=s=96x64:r=50:d=0.4,geq=lum=if(lt(X\\,4*N)\\,235\\,16):cb=128:cr=128"
    source = make(tmp_path / "in.mp4", bar, "-vf interlace=lowpass=0 -flags +ildct -crf 5")
    result = passed_through(source, tmp_path / "out.mkv", codec="ffv1")

    def combing(path):
        luma = np.frombuffer(ffmpeg("-i", path, "-pix_fmt gray -f rawvideo -"), np.uint8).reshape(-1, 64, 96)
        return np.abs(np.diff(luma.astype(int), axis=1)).mean()

    assert combing(result) < combing(source) / 5
    assert frame_times(result) == pytest.approx(frame_times(source))


def test_size_change_in_mid_stream(tmp_path):
    parts = [make(tmp_path / f"{size}.h264", SHORT, f"-s {size}").read_bytes() for size in ("96x64", "48x32")]
    (tmp_path / "in.h264").write_bytes(b"".join(parts))
    frames = shown(passed_through(tmp_path / "in.h264", tmp_path / "out.mp4"))
    assert len(frames) == 6 and np.abs(frames[:3] - frames[3:]).mean() < 6


@pytest.mark.parametrize(
    "name, codec",
    [("a.mp4", "hevc"), ("a.mp4", "av1"), ("a.mov", "prores"), ("a.MOV", None), ("a.webm", None), ("a.gif", None)],
)
def test_output_formats(tmp_path, capfd, name, codec):
    source = make(tmp_path / "in.mp4", SHORT)
    result = passed_through(source, tmp_path / name, codec=codec)
    assert np.abs(shown(result) - shown(source)).mean() < 3
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name, codec", [("a.mov", None), ("a.webm", None), ("a.mkv", "ffv1"), ("a.gif", None)])
def test_alpha_survives(tmp_path, name, codec):
    half_clear = "-vf format=yuva420p,geq=lum=lum(X\\,Y):a=255*gte(X\\,48) -c:v libvpx-vp9"
    result = passed_through(make(tmp_path / "in.webm", SHORT, half_clear), tmp_path / name, codec=codec)
    alpha = shown(result, decoder="-c:v libvpx-vp9" if name == "a.webm" else "")[..., 3]
    assert alpha[:, :, :14].max() < 5 and alpha[:, :, 18:].min() > 250


@pytest.mark.parametrize("seed", range(16))
def test_any_size_format_and_timing(tmp_path, seed):
    random = np.random.default_rng(seed)
    width, height = (int(random.choice([1, 2, 8, 9, 33, 64, 301])) for _ in range(2))
    layout = random.choice(["yuv420p", "yuv422p", "yuv444p", "yuv420p10le", "yuva420p", "gray", "gray16le", "bgr0"])
    stamps = np.cumsum(random.choice([5, 17, 33, 34, 40, 900], random.integers(1, 12)))
    greys = random.integers(0, 256, len(stamps))
    with av.open(tmp_path / "in.mkv", "w") as source:
        track = source.add_stream("ffv1", 25, width=width, height=height, pix_fmt=str(layout))
        track.codec_context.time_base = Fraction(1, 1000)
        for stamp, grey in zip(stamps, greys, strict=True):
            picture = av.VideoFrame.from_ndarray(np.full((height, width, 3), grey, np.uint8))
            picture.pts, picture.time_base = int(stamp), Fraction(1, 1000)
            source.mux(track.encode(picture))
        source.mux(track.encode(None))
    result = passed_through(tmp_path / "in.mkv", tmp_path / f"out.{random.choice(['mp4', 'mov', 'mkv', 'webm'])}")
    assert frame_times(result) == pytest.approx(stamps / 1000, abs=0.002)
    assert np.subtract(size_of(result), (width, height)).tolist() in ([0, 0], [width % 2, height % 2])
    assert np.abs(shown(result) - shown(tmp_path / "in.mkv"))[..., :3].mean() < 4
