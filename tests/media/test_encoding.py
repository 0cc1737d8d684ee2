"""A chunk's packets decode to the frames that went in, with no file around them."""

from contextlib import closing
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from vidstyle.core.colour import from_rgb, to_rgb
from vidstyle.media.read.clip import Shape
from vidstyle.media.write.encoding import Encoding
from vidstyle.media.write.formats import container_for
from vidstyle.media.write.writer import open_writer
from vidstyle.options import Options


@pytest.mark.parametrize("alpha", [False, True])
@pytest.mark.parametrize(
    "name, codec",
    [
        *(("a.mkv", codec) for codec in ("h264", "hevc", "av1", "vp9", "prores", "ffv1")),
        *((name, None) for name in ("a.mp4", "a.gif", "%d.png")),
    ],
)
def test_packets_decode_to_their_frames(tmp_path, name, codec, alpha):
    shape, options = Shape(width=65, height=48, rate=Fraction(25), alpha=alpha), Options(codec=codec, strength=0)
    container = container_for(Path(name), options)
    with closing(open_writer(tmp_path / name, container, shape, None, options)) as writer:
        encoding = Encoding(Path(name), container, shape, options, writer.header)
    pictures = [np.full((48, 65, 4), (200, 20 * n, 40, 255), np.uint8)[..., : 3 + alpha].copy() for n in range(8)]
    encoder = encoding.encoder()
    packets = [coded for n, rgb in enumerate(pictures) for coded in encoder.encode(from_rgb(rgb, 4 + Fraction(n, 25)))]
    frames = encoding.decoded(packets + encoder.finish(Fraction(5)), 6)
    assert [frame.time for frame in frames] == [Fraction(n, 25) for n in range(6)]
    for frame, rgb in zip(frames, pictures, strict=False):
        assert np.abs(to_rgb(frame)[:, :65, :3].astype(int) - rgb[..., :3]).mean() < 3
