"""Deciding what is a face, with whichever detector this machine has."""

from collections.abc import Iterable, Sequence
from importlib.util import find_spec

from vidstyle.core.frame import Frame
from vidstyle.errors import notice, record
from vidstyle.people import model
from vidstyle.people.cascade import Cascade
from vidstyle.people.detection import Detection, Detector
from vidstyle.people.networks import Networks
from vidstyle.people.runtime import once_per_process
from vidstyle.people.square import Square, crop

CANDIDATE = 0.48  # a score worth a second look
CERTAIN = 0.87  # a score that settles it, at either look
STILL_THERE = 0.5  # at the second look, a known face
BLANK = 2.0  # a window whose luma deviates less holds nothing


def detector() -> Detector:
    """The process's one detector, loaded on first need."""
    loaded, shortcoming = _load()
    if shortcoming:
        record(shortcoming)  # it is said once, but holds for every job
    return loaded


@once_per_process
def _load() -> tuple[Detector, str | None]:
    try:
        if find_spec("mediapipe") is None:
            raise model.ModelUnavailable("mediapipe is not installed")
        return Networks(model.locate(model.FACE)), None
    except (model.ModelUnavailable, ImportError, OSError) as reason:
        notice(shortcoming := f"{reason}: finding faces with OpenCV's cascade, which misses more")
        return Cascade(), shortcoming


def discover(
    frame: Frame, windows: Sequence[Square], known: Iterable[Square], least_score: float
) -> tuple[list[Detection], int]:
    """The new faces in these windows whose two looks average `least_score`, and how many looks were spent."""
    windows = [window for window in windows if crop(frame, window, 32)[..., 0].std() > BLANK]
    candidates = [seen for window in windows for seen in detector().detect(frame, window) if seen.score >= CANDIDATE]
    taken = list(known)
    faces, looks = [], len(windows)
    doubts_left = len(windows) // 2 + 1  # bounds the cost of a picture full of things that resemble faces
    for candidate in sorted(candidates, key=lambda seen: -seen.score):
        if doubts_left == 0:
            break
        if any(candidate.square.coincides(square) for square in taken):
            continue
        if candidate.score >= CERTAIN:
            face: Detection | None = candidate
        else:
            face = _look_again(frame, candidate.square, min(2 * least_score - candidate.score, CERTAIN))
            looks += 1
        if face:
            faces.append(face)
            taken.append(face.square)
        else:
            doubts_left -= 1
    return faces, looks


def align(frame: Frame, face: Square) -> Detection | None:
    """The landmarks of the face in this square; not those of a neighbour."""
    seen = detector().align(frame, face)
    return seen if seen and _is_same(seen.square, face) else None


def revisit(frame: Frame, face: Square) -> Detection | None:
    """A known face where it is now: with landmarks, failing that without, or not at all."""
    return align(frame, face) or _look_again(frame, face, STILL_THERE)


def _look_again(frame: Frame, face: Square, least_score: float) -> Detection | None:
    matches = [
        seen
        for seen in detector().second_look(frame, face)
        if seen.score >= least_score and _is_same(seen.square, face)
    ]
    return max(matches, key=lambda seen: seen.score, default=None)


def _is_same(seen: Square, expected: Square) -> bool:
    return seen.coincides(expected) and 0.5 < seen.size / expected.size < 2
