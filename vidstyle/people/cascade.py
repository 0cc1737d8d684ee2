"""OpenCV's bundled Haar cascades, for when there is no model. They see upright, well-lit faces."""

import math
from pathlib import Path
from threading import Lock

import cv2
import numpy as np

from vidstyle.core.frame import Frame, Plane
from vidstyle.people.detection import Detection, sketch
from vidstyle.people.square import Points, Square, crop

SEARCH_SIDE = 192  # a cascade's least face is 20 pixels
SEARCH_STEP = 1.2
SECOND_LOOK_SIDE = 80
SECOND_LOOK_STEP = 1.07
SECOND_LOOK_VIEW = 2.0  # face sizes
FIRST_SCORE = 0.6  # a coarse scan gathers few votes, so any hit is worth a second look and none is proof
FULL_VOTES = 24  # so many overlapping hits score 1

# Eyes, nose and mouth in a cascade's box. The profile cascade knows faces that look to the picture's left.
_FRONT = np.array([0.31 + 0.39j, 0.69 + 0.39j, 0.5 + 0.6j, 0.5 + 0.79j])
_LEFT = np.array([0.2 + 0.39j, 0.42 + 0.39j, 0.2 + 0.6j, 0.29 + 0.79j])
_RIGHT = 1 - _LEFT.conj()

_Hit = tuple[complex, float, int]  # centre and size in the picture's own units, and votes


class Cascade:
    """A `Detector` without landmarks."""

    def __init__(self) -> None:
        folder = Path(cv2.__file__).parent / "data"
        self._front = cv2.CascadeClassifier(str(folder / "haarcascade_frontalface_alt2.xml"))
        self._profile = cv2.CascadeClassifier(str(folder / "haarcascade_profileface.xml"))
        self._lock = Lock()  # a classifier keeps its working images in itself

    def detect(self, frame: Frame, window: Square) -> list[Detection]:
        hits = self._scan(self._front, crop(frame, window, SEARCH_SIDE)[..., 0], SEARCH_STEP)
        return [_sighting(window, centre, size, FIRST_SCORE, _FRONT) for centre, size, _ in hits]

    def second_look(self, frame: Frame, face: Square) -> list[Detection]:
        window = face.upright().scaled(SECOND_LOOK_VIEW)
        luma = crop(frame, window, SECOND_LOOK_SIDE)[..., 0]
        detections: list[Detection] = []
        for classifier, keypoints in ((self._front, _FRONT), (self._profile, _LEFT), (self._profile, _RIGHT)):
            mirrored = keypoints is _RIGHT
            for centre, size, votes in self._scan(classifier, luma[:, ::-1] if mirrored else luma, SECOND_LOOK_STEP):
                score = min(math.sqrt(votes / FULL_VOTES), 1)
                detections.append(
                    _sighting(window, 1 - centre.conjugate() if mirrored else centre, size, score, keypoints)
                )
            if any(seen.score == 1 for seen in detections):
                break
        return detections

    def align(self, frame: Frame, face: Square) -> None:
        return None

    def _scan(self, classifier: cv2.CascadeClassifier, luma: Plane, step: float) -> list[_Hit]:
        with self._lock:
            boxes, votes = classifier.detectMultiScale2(np.ascontiguousarray(luma), step, minNeighbors=1)
        # Sorted, because OpenCV's threads report in any order.
        found = sorted(zip((np.array(boxes) / len(luma)).tolist(), map(int, votes), strict=True))
        return [(complex(left + size / 2, top + size / 2), size, count) for (left, top, size, _), count in found]


def _sighting(window: Square, centre: complex, size: float, score: float, keypoints: Points) -> Detection:
    square = Square(window.to_frame(np.array(centre)).item(), window.size * size)
    return sketch(square, score, square.to_frame(keypoints))
