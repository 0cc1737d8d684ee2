"""The frames that two workers both paint, on their way to the machine that fades between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import cv2
import numpy as np

from vidstyle.core.frame import Frame
from vidstyle.media.write.encoding import Encoding
from vidstyle.media.write.formats import codec_for

EXACT = ".png", (cv2.IMWRITE_PNG_COMPRESSION, 1)
NEAR = ".jpg", (cv2.IMWRITE_JPEG_QUALITY, 97)


@dataclass(frozen=True, slots=True)
class SentFrame:
    """Compressed, since many wait in memory at once; without loss, unless the output is lossy anyway."""

    planes: list[bytes]
    time: Fraction

    @classmethod
    def of(cls, frame: Frame, encoding: Encoding) -> "SentFrame":
        container, options = encoding.container, encoding.options
        lossy = container and container.codecs and codec_for(container, options, encoding.shape.alpha).crf
        colour = NEAR if lossy and options.crf != 0 else EXACT
        planes = (frame.y, colour), (frame.cb, colour), (frame.cr, colour), (frame.alpha, EXACT)
        files = [cv2.imencode(kind, plane, how)[1].tobytes() for plane, (kind, how) in planes if plane is not None]
        return cls(files, frame.time)


def received(frames: list[SentFrame]) -> Iterator[Frame]:
    for sent in frames:
        y, cb, cr, *alpha = (
            np.asarray(cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_GRAYSCALE)) for file in sent.planes
        )
        yield Frame(y, cb, cr, alpha[0] if alpha else None, sent.time)
