"""Damage is noticed wherever it falls, and all that can be read is kept."""

import av
import numpy as np
import pytest
from PIL import Image
from players import PICTURE, TONE, frame_times, heard, make, needs_ffmpeg, passed_through

from vidstyle import Incomplete, VidstyleError

pytestmark = needs_ffmpeg


def zeroed(path, start, length):
    data = bytearray(path.read_bytes())
    data[start : start + length] = bytes(length)
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("ending", ["mp4", "mov", "mkv", "webm"])
def test_broken_sound_packet_costs_only_itself(tmp_path, ending):
    source = make(tmp_path / "in.ts", PICTURE, TONE, "-c:v libx264 -c:a aac")
    with av.open(source) as container:
        heads = [bytes(packet)[:12] for packet in container.demux(audio=0) if packet.size]
    data = source.read_bytes()
    at = next(data.find(head) for head in heads[20:] if head in data)
    source.write_bytes(data[:at] + b"\xff\xf1\x7c" + data[at + 3 :])  # a sample rate that does not exist
    with pytest.raises(Incomplete, match="is damaged"):
        passed_through(source, tmp_path / f"out.{ending}")
    assert len(frame_times(tmp_path / f"out.{ending}")) == 25
    assert np.abs(heard(tmp_path / f"out.{ending}")[7000:7500]).max() > 0.05


@pytest.mark.parametrize("name", ["in.mkv", "in.webm", "in.gif", "in.apng", "in.flv", "in.avi"])
@pytest.mark.parametrize("frames", [1, 3, 12])
def test_file_cut_after_a_few_frames(tmp_path, name, frames):
    source = make(tmp_path / name, PICTURE, "-vf loop=3:25" if name == "in.flv" else "")
    with av.open(source) as container:
        last = list(container.demux(video=0))[frames - 1]
    end = source.stat().st_size * (frames + 1) // 25 if name in ("in.gif", "in.apng") else last.pos + last.size + 20
    source.write_bytes(source.read_bytes()[:end])
    (tmp_path / "out.mp4").write_bytes(b"old")
    with pytest.raises(Incomplete, match=r"cut short|damaged"):
        passed_through(source, tmp_path / "out.mp4", overwrite=True)
    assert (tmp_path / "out.mp4").read_bytes() == b"old"


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
@pytest.mark.parametrize("name", ["in.gif", "in.apng", "in.webp", "in.avif", "in.mkv"])
def test_zeroed_middle(tmp_path, name, share):
    source = tmp_path / name
    if name == "in.mkv":
        make(source, PICTURE)
    else:
        first, *rest = map(Image.fromarray, np.random.default_rng(0).integers(0, 256, (10, 32, 32, 3), np.uint8))
        first.save(source, save_all=True, append_images=rest, duration=100)
    size = source.stat().st_size
    with pytest.raises(VidstyleError, match=r"damaged|cut short|cannot read|no frames that can be decoded"):
        passed_through(zeroed(source, int(size * share), size // 7), tmp_path / "out.mp4")


def test_gif_that_ends_a_block_twice_is_whole(tmp_path):
    source = make(tmp_path / "in.gif", PICTURE)
    source.write_bytes(source.read_bytes()[:-1] + b"\0;")
    assert len(frame_times(passed_through(source, tmp_path / "out.mp4"))) == 25


@pytest.mark.parametrize("size", ["8x", "x8", "2x"])
def test_av1_refuses_tiny_frames(tmp_path, size):
    with pytest.raises(VidstyleError, match="at least 16"):
        passed_through(make(tmp_path / "in.mp4", PICTURE), tmp_path / "out.mp4", codec="av1", size=size)
