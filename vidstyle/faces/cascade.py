"""OpenCV's bundled Haar cascade, for when there is no model. It sees upright faces from the front."""

from pathlib import Path
from threading import Lock

import cv2
import numpy as np

from vidstyle.faces.sighting import Sighting, sketch
from vidstyle.faces.square import Square, crop
from vidstyle.frame import Frame

SEARCH_SIDE = 192  # the cascade's least face is 20 pixels
SEARCH_STEP = 1.2
SECOND_LOOK_SIDE = 80
SECOND_LOOK_STEP = 1.07
SECOND_LOOK_VIEW = 2.0  # face sizes
EVEN_VOTES = 4  # so many overlapping hits score 0.5

_KEYPOINTS = np.array([0.31 + 0.39j, 0.69 + 0.39j, 0.5 + 0.6j, 0.5 + 0.79j])  # in the cascade's box


class Cascade:
    """A `Detector` without landmarks."""

    def __init__(self) -> None:
        path = Path(cv2.__file__).parent / "data" / "haarcascade_frontalface_alt2.xml"
        self._classifier = cv2.CascadeClassifier(str(path))
        self._lock = Lock()  # the classifier keeps its working images in itself

    def detect(self, frame: Frame, window: Square) -> list[Sighting]:
        # A coarse scan gathers few votes, so any hit is worth a second look and none is proof.
        return [_sighting(square, 0.5) for square, _ in self._scan(frame, window, SEARCH_SIDE, SEARCH_STEP, 1)]

    def second_look(self, frame: Frame, face: Square) -> list[Sighting]:
        window = face.upright().scaled(SECOND_LOOK_VIEW)
        hits = self._scan(frame, window, SECOND_LOOK_SIDE, SECOND_LOOK_STEP, 1)
        return [_sighting(square, votes / (votes + EVEN_VOTES)) for square, votes in hits]

    def align(self, frame: Frame, face: Square) -> None:
        return None

    def _scan(self, frame: Frame, window: Square, side: int, step: float, neighbours: int) -> list[tuple[Square, int]]:
        luma = crop(frame, window, side)[..., 0].copy()
        with self._lock:
            boxes, votes = self._classifier.detectMultiScale2(luma, step, neighbours)
        hits = []
        # Sorted, because OpenCV's threads report in any order.
        for (left, top, width, _), count in sorted(zip(map(tuple, boxes), votes, strict=True)):
            centre = window.to_frame(np.array(complex(left + width / 2, top + width / 2) / side))
            hits.append((Square(centre.item(), window.size * int(width) / side), int(count)))
        return hits


def _sighting(square: Square, score: float) -> Sighting:
    return sketch(square, score, square.to_frame(_KEYPOINTS))
