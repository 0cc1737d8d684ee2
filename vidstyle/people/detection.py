"""What a detector reports about one face, and the shapes that follow from it."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from vidstyle.core.frame import Frame
from vidstyle.people.square import Points, Square

_CIRCLE = np.exp(2j * np.pi * np.arange(24) / 24)


@dataclass(frozen=True, slots=True, eq=False)
class Detection:
    """A face in frame pixels. Each shape is the convex hull of its points."""

    square: Square  # brow to chin
    score: float
    outline: Points
    features: tuple[Points, ...]
    landmarks: Points | None = None


class Detector(Protocol):
    def detect(self, frame: Frame, window: Square) -> list[Detection]:
        """Whatever may be a face in the window, scored from 0 to 1."""

    def second_look(self, frame: Frame, face: Square) -> list[Detection]:
        """The same, from the view that best tells whether this square holds a face."""

    def align(self, frame: Frame, face: Square) -> Detection | None:
        """The face in this square with its landmarks, if they can be found."""


def sketch(square: Square, score: float, keypoints: Points) -> Detection:
    """A typical face, laid out on the picture's left eye, its right eye, the nose tip and the mouth."""
    left_eye, right_eye, nose, mouth = keypoints
    down = mouth - (left_eye + right_eye) / 2
    across = -1j * square.size * np.exp(1j * np.angle(down))  # not from eye to eye, which vanishes in profile

    def ellipse(centre: complex, half_width: float, half_height: float, rise: float = 0) -> Points:
        return centre + across * (half_width * _CIRCLE.real + 1j * (half_height * _CIRCLE.imag - rise))

    eyes = [ellipse(eye, 0.1, 0.05) for eye in (left_eye, right_eye)]
    brows = [ellipse(eye, 0.12, 0.025, rise=0.11) for eye in (left_eye, right_eye)]
    features = (*eyes, *brows, ellipse(nose, 0.09, 0.04, rise=-0.04), ellipse(mouth, 0.16, 0.06))
    return Detection(
        square, score, np.concatenate([ellipse(square.centre, 0.42, 0.54, rise=0.04), *features]), features
    )
