"""Pictures in files come to the same pixels however they were saved."""

import struct

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms
from players import passed_through

from vidstyle.core.colour import from_rgb, to_rgb
from vidstyle.media.stills import date_taken, read_picture

pillow_heif.register_heif_opener()

CLEAN = cv2.resize(np.random.default_rng(0).integers(40, 216, (4, 6, 3), np.uint8), (96, 64))


def swapped_profile():
    """sRGB with its red and blue primaries exchanged."""
    data = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    data = data.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    return data.replace(struct.pack(">4H", *b"sRGB"), struct.pack(">4H", *b"sBGR"))


@pytest.mark.parametrize(
    "name, mode", [("a.webp", "RGB"), ("a.heic", "RGB"), ("a.TIF", "CMYK"), ("a.jpg", "CMYK"), ("a.png", "P")]
)
def test_formats(tmp_path, name, mode):
    image = Image.fromarray(CLEAN)
    (image.quantize() if mode == "P" else image.convert(mode)).save(tmp_path / name, quality=95)
    assert np.abs(read_picture(tmp_path / name) - CLEAN.astype(int)).mean() < 4


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize("grey", [False, True])
def test_sixteen_bits(tmp_path, name, grey):
    clean = CLEAN[..., :1] if grey else CLEAN
    cv2.imwrite(str(tmp_path / name), clean[..., ::-1].astype(np.uint16) * 257)
    assert (read_picture(tmp_path / name) == clean).all()


def test_profile_is_applied(tmp_path):
    Image.fromarray(CLEAN[..., ::-1]).save(tmp_path / "a.png", icc_profile=swapped_profile())
    assert np.abs(read_picture(tmp_path / "a.png") - CLEAN.astype(int)).max() <= 1


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif", "a.heic"])
def test_turned_upright_with_its_date_and_without_its_location(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    exif.get_ifd(0x8769)[0x9003] = "2020:05:06 07:08:09"
    exif.get_ifd(0x8825)[1] = "N"
    Image.fromarray(np.rot90(CLEAN)).save(tmp_path / name, exif=exif.tobytes(), quality=95)
    result = passed_through(tmp_path / name, tmp_path / "out.png")
    with Image.open(result) as image:
        assert np.abs(np.asarray(image) - CLEAN.astype(int)).mean() < 3
        assert not image.getexif().get_ifd(0x8825)
    assert date_taken(result) == "2020:05:06 07:08:09"


@pytest.mark.parametrize("shape", [(8, 8, 3), (1, 301, 3), (33, 7, 4)])
def test_strength_zero_gives_the_very_pixels(tmp_path, shape):
    pixels = np.random.default_rng(1).integers(0, 256, shape, np.uint8)
    Image.fromarray(pixels).save(tmp_path / "50%d.png")
    assert (read_picture(passed_through(tmp_path / "50%d.png", tmp_path / "out %d.png")) == pixels).all()


def test_transparency_is_white_in_a_jpeg(tmp_path):
    Image.new("RGBA", (8, 8)).save(tmp_path / "in.png")
    assert read_picture(passed_through(tmp_path / "in.png", tmp_path / "out.jpg")).min() == 255


def test_planes_are_bt709_limited_range():
    frame = from_rgb(np.array([[[0, 0, 0], [255, 255, 255], [255, 0, 0], [0, 0, 255]]], np.uint8))
    planes = [plane[0].tolist() for plane in (frame.y, frame.cb, frame.cr)]
    assert planes == [[16, 235, 63, 32], [128, 128, 102, 240], [128, 128, 240, 118]]
    assert np.abs(to_rgb(from_rgb(CLEAN)) - CLEAN.astype(int)).max() <= 2
