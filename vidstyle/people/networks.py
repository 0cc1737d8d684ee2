"""mediapipe's face landmarker, and the detector inside its model run alone, which is cheaper and sees profiles."""

import zipfile
from functools import partial
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import Any

import cv2
import numpy as np

from vidstyle.core.frame import BLACK, NEUTRAL, Frame
from vidstyle.errors import VidstyleError
from vidstyle.people.detection import Detection, sketch
from vidstyle.people.model import DETECTOR_MEMBER
from vidstyle.people.runtime import import_mediapipe, start_task
from vidstyle.people.square import Picture, Points, Square, crop

DETECTOR_SIDE = 128  # the network's own input
LANDMARKER_SIDE = 256
SECOND_LOOK_VIEW = 4.5  # face sizes; with less around them, dogs and hands score like faces
ALIGN_VIEW = 3.0

# Indices into the face mesh: the eyes, the brows, the nostrils and the lips.
_FEATURES = (
    [33, 160, 159, 158, 133, 153, 145, 144],
    [263, 387, 386, 385, 362, 380, 374, 373],
    [70, 63, 105, 66, 107, 55, 52, 46],
    [300, 293, 334, 296, 336, 285, 282, 276],
    [64, 1, 294, 327, 2, 98],
    [61, 40, 37, 267, 270, 291, 321, 314, 84, 91],
)
_BT709 = np.array([[1.164, 0, 1.793], [1.164, -0.213, -0.533], [1.164, 2.112, 0]])
_TO_RGB = np.column_stack([_BT709, -_BT709 @ (BLACK, NEUTRAL, NEUTRAL)])


class Networks:
    """A `Detector`. Image mode keeps no memory between calls, so one instance serves every thread."""

    def __init__(self, model: Path) -> None:
        self._mediapipe = import_mediapipe()
        self._lock = Lock()
        vision, base = self._mediapipe.tasks.vision, self._mediapipe.tasks.BaseOptions
        archive = model.read_bytes()
        first_run = partial(self._run, picture=np.zeros((DETECTOR_SIDE, DETECTOR_SIDE, 3), np.uint8))
        try:
            detector_options = vision.FaceDetectorOptions(
                base(model_asset_buffer=zipfile.ZipFile(BytesIO(archive)).read(DETECTOR_MEMBER)),
                min_detection_confidence=0.3,
            )
            landmarker_options = vision.FaceLandmarkerOptions(
                base(model_asset_buffer=archive), min_face_presence_confidence=0.9
            )
            self._detector = start_task(lambda: vision.FaceDetector.create_from_options(detector_options), first_run)
            self._landmarker = start_task(
                lambda: vision.FaceLandmarker.create_from_options(landmarker_options), first_run
            )
        except (RuntimeError, ValueError, zipfile.BadZipFile) as error:
            raise VidstyleError(f"the face model {model} is damaged") from error

    def detect(self, frame: Frame, window: Square) -> list[Detection]:
        detections = []
        for found in self._run(self._detector, crop(frame, window, DETECTOR_SIDE)).detections:
            box = found.bounding_box
            centre = np.array(complex(box.origin_x + box.width / 2, box.origin_y + box.height / 2) / DETECTOR_SIDE)
            square = Square(window.to_frame(centre).item(), window.size * box.width / DETECTOR_SIDE)
            detections.append(sketch(square, found.categories[0].score, _points(found.keypoints[:4], window)))
        return detections

    def second_look(self, frame: Frame, face: Square) -> list[Detection]:
        return self.detect(frame, face.upright().scaled(SECOND_LOOK_VIEW))

    def align(self, frame: Frame, face: Square) -> Detection | None:
        window = face.upright().scaled(ALIGN_VIEW)
        meshes = self._run(self._landmarker, crop(frame, window, LANDMARKER_SIDE)).face_landmarks
        if not meshes:
            return None
        points = _points(meshes[0], window)
        centre = complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max()) / 2
        square = Square(centre, float(max(np.ptp(points.real), np.ptp(points.imag))))
        return Detection(square, 1, points, tuple(points[indices] for indices in _FEATURES), points)

    def _run(self, task: Any, picture: Picture) -> Any:
        image = self._mediapipe.Image(self._mediapipe.ImageFormat.SRGB, cv2.transform(picture, _TO_RGB))
        with self._lock:
            return task.detect(image)


def _points(marks: list[Any], window: Square) -> Points:
    return window.to_frame(np.array([complex(mark.x, mark.y) for mark in marks]))
