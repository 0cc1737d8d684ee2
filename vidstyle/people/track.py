"""The faces of a shot, as a value that rolls from frame to frame."""

from dataclasses import dataclass

from vidstyle.core.frame import Floats, Frame
from vidstyle.people import detect, search
from vidstyle.people.blend import Region
from vidstyle.people.face import Face, carry, correct, ease, meet
from vidstyle.people.search import Search

FRAMES_PER_CHECK = 8  # between two looks at one known face; sets the cost of a video with a face
FRAMES_BETWEEN_CHECKS = 3  # at least, whichever faces they are; bounds the cost of a crowd
PIXELS_PER_ALIGNMENT = 1_000_000  # a first frame gets landmarks for two faces, and one more for so many pixels
LONG_GAP = 0.5  # seconds; frames this far apart are searched afresh
MIN_ELAPSED = 1 / 240  # seconds; keeps fades going when timestamps repeat


@dataclass(frozen=True, slots=True, eq=False)
class Faces:
    regions: tuple[Region, ...]
    followed: tuple[Face, ...]
    search: Search
    frame_shape: tuple[int, ...]


def track(faces: Faces | None, frame: Frame, flow: Floats | None, elapsed: float) -> Faces:
    """The faces in this frame, given those of the last one, or `None` for a still, a first frame or a cut.

    `flow` covers the frame at any resolution, in its own pixels: the point p was at p + flow[p], `elapsed` seconds ago.
    """
    if faces is None or flow is None or elapsed >= LONG_GAP or faces.frame_shape != frame.y.shape:
        progress, followed = _first_faces(frame)
    else:
        followed = _check_one([carry(face, frame, flow) for face in faces.followed], frame)
        progress, entering = search.resume(faces.search, frame, flow, (face.square for face in followed))
        followed += [meet(frame, seen, opacity=0) for seen in entering]
        followed = [ease(face, max(elapsed, MIN_ELAPSED)) for face in followed]
        followed = [face for face in followed if not face.gone]
    return Faces(tuple(face.region() for face in followed), tuple(followed), progress, frame.y.shape)


def _first_faces(frame: Frame) -> tuple[Search, list[Face]]:
    progress, detections = search.start(frame)
    detections.sort(key=lambda seen: -seen.square.size)
    affordable = 2 + frame.y.size // PIXELS_PER_ALIGNMENT
    detections[:affordable] = [detect.align(frame, seen.square) or seen for seen in detections[:affordable]]
    return progress, [meet(frame, seen, opacity=1) for seen in detections]


def _check_one(followed: list[Face], frame: Frame) -> list[Face]:
    """Controls for the face that has gone longest unchecked, if one is due."""
    waits = [face.unchecked for face in followed]
    if not waits or max(waits) < FRAMES_PER_CHECK or min(waits) < FRAMES_BETWEEN_CHECKS:
        return followed
    due = followed[waits.index(max(waits))]
    seen = detect.revisit(frame, due.square)
    others = [face.square for face in followed if face is not due and face.lost_for is None]
    if seen and any(seen.square.coincides(square) for square in others):
        seen = None  # two tracks have met on one face
    return [correct(face, frame, seen) if face is due else face for face in followed]
