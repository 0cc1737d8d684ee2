"""Linear light, HDR and film formats come to the sRGB values that they stand for."""

import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms
from players import ffmpeg, make, needs_ffmpeg, passed_through

from vidstyle import VidstyleError
from vidstyle.media.stills import read_picture, write_picture

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
NOISE = np.random.default_rng(0).integers(0, 256, (9, 17, 4), np.uint8)


def linear_profile():
    """Still named sRGB, as Krita's is. Its curve becomes a plain power of 1."""
    at = SRGB.index(b"para") + 8
    return SRGB[:at] + struct.pack(">HHI", 0, 0, 1 << 16) + SRGB[at + 8 :]


def light_of(levels):
    return np.where(levels <= 10, levels / 255 / 12.92, ((levels / 255 + 0.055) / 1.055) ** 2.4)


def png_with(path, samples, name, body):
    data = cv2.imencode(".png", samples)[1].tobytes()
    chunk = struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
    path.write_bytes(data[:33] + chunk + data[33:])
    return path


LINEAR = [
    (b"iCCP", b"sRGB\0\0" + zlib.compress(linear_profile())),
    (b"cICP", b"\1\10\0\1"),
]


@pytest.mark.parametrize("chunk", LINEAR, ids=["profile", "code points"])
@pytest.mark.parametrize("channels", [1, 3])
def test_linear_png(tmp_path, chunk, channels):
    grey = png_with(tmp_path / "a.png", np.full((4, 4, channels), 55, np.uint8), *chunk)
    assert (read_picture(grey) == 128).all()
    levels = np.dstack([np.arange(256), np.arange(256) // 2, np.arange(256)[::-1]])[..., :channels]
    deep = np.rint(light_of(levels) * 65535).astype(np.uint16)[..., ::-1]
    assert np.abs(read_picture(png_with(tmp_path / "b.png", deep, *chunk)) - levels).max() <= 1


def test_srgb_profile_changes_nothing(tmp_path):
    Image.fromarray(NOISE).save(tmp_path / "a.png", icc_profile=SRGB)
    assert (read_picture(tmp_path / "a.png") == NOISE).all()


@pytest.mark.parametrize("name", ["a.heic", "a.png", "a.avif"])
@pytest.mark.parametrize("transfer, signal, expected", [(16, 0.38, 0.425), (16, 0.58, 0.85), (18, 0.75, 0.85)])
def test_hdr_still_is_tone_mapped(tmp_path, name, transfer, signal, expected):
    """An 18% grey card and diffuse white, by ITU-R BT.2408."""
    pixels, path = np.full((64, 64, 3), round(255 * signal), np.uint8), tmp_path / name
    if name == "a.heic":
        tags = {"color_primaries": 9, "transfer_characteristics": transfer, "matrix_coefficients": 9}
        pillow_heif.from_pillow(Image.fromarray(pixels)).save(path, save_nclx_profile=True, **tags)
    elif name == "a.png":
        png_with(path, pixels, b"cICP", bytes([9, transfer, 0, 1]))
    else:
        Image.fromarray(pixels).save(path)
        path.write_bytes(path.read_bytes().replace(b"nclx\0\1\0\15", b"nclx\0\11\0" + bytes([transfer])))
    assert read_picture(path) / 255 == pytest.approx(np.full((64, 64, 3), expected), abs=0.03)


def exr(path, planes, layout, how=""):
    path.with_suffix(".raw").write_bytes(np.repeat(np.array(planes, "<f4"), 64).tobytes())
    return make(path, f"-f rawvideo -pix_fmt {layout} -s 8x8 -i", path.with_suffix(".raw"), how)


@needs_ffmpeg
@pytest.mark.parametrize("how", ["-format half -compression zip1", "-format float"])
def test_exr_is_linear_and_premultiplied(tmp_path, how):
    assert read_picture(exr(tmp_path / "a.exr", [0.18, -1, 7], "gbrpf32le", how))[4, 4].tolist() == [255, 118, 0]
    half_clear = exr(tmp_path / "b.exr", [0.09, 0, 0.5, 0.5], "gbrapf32le", how)
    assert read_picture(half_clear)[4, 4].tolist() == [255, 118, 0, 128]


@needs_ffmpeg
def test_exr_primaries_are_obeyed(tmp_path):
    """ACEScg's values for sRGB's red, and an attribute in place of one of the same length."""
    data = exr(tmp_path / "a.exr", [0.0702, 0.0206, 0.6131], "gbrpf32le").read_bytes()
    acescg = struct.pack("<I8f", 32, 0.713, 0.293, 0.165, 0.830, 0.128, 0.044, 0.32168, 0.33767)
    attribute = b"chromaticities\0chromaticities\0" + acescg
    table = len(data) - 8 * (8 + 8 * 12) - 8 * 8
    offsets = np.frombuffer(data, "<u8", 8, table) + np.uint64(len(attribute))
    (tmp_path / "a.exr").write_bytes(data[:8] + attribute + data[8:table] + offsets.tobytes() + data[table + 64 :])
    assert read_picture(tmp_path / "a.exr")[4, 4] == pytest.approx([255, 0, 0], abs=1)


@needs_ffmpeg
def test_written_film_formats_as_ffmpeg_reads_them(tmp_path):
    for name in ("a.exr", "a.dpx"):
        write_picture(tmp_path / name, np.full((2, 2, 3), (255, 118, 0), np.uint8))
    light = np.frombuffer(ffmpeg("-i", tmp_path / "a.exr", "-pix_fmt gbrpf32le -f rawvideo -"), "<f4")
    assert light[::4] == pytest.approx([0.18, 0, 1], abs=0.002)
    codes = np.frombuffer(ffmpeg("-i", tmp_path / "a.dpx", "-pix_fmt gbrp10le -f rawvideo -"), "<u2")
    assert codes[::4].tolist() == [473, 0, 1023]


@pytest.mark.parametrize("name", ["a.exr", "a.dpx"])
@pytest.mark.parametrize("channels", [3, 4])
def test_film_formats_keep_every_value(tmp_path, name, channels):
    pixels = NOISE[..., :channels].copy()
    pixels[..., 3:] |= 16  # premultiplying loses the colour of what is all but clear
    write_picture(tmp_path / name, pixels)
    assert (read_picture(passed_through(tmp_path / name, tmp_path / f"out{name}")) == pixels).all()


@pytest.mark.parametrize("name", ["a.exr", "a.dpx"])
@pytest.mark.parametrize("kept", [4, 100, -100])
def test_film_file_cut_short_is_refused(tmp_path, name, kept):
    write_picture(tmp_path / name, NOISE)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:kept])
    with pytest.raises(VidstyleError, match="cannot read"):
        read_picture(tmp_path / name)
