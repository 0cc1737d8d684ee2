"""The clear version of a face, F of eq. 14, and its place in the painting."""

from dataclasses import replace

from vidstyle.faces.blend import blend, weight_map
from vidstyle.faces.track import Faces
from vidstyle.frame import Frame
from vidstyle.transfer.render import Painting
from vidstyle.transfer.style import Analysis


def keep_faces(painting: Painting, subject: Frame, faces: Faces, analysis: Analysis, gamma: float) -> Frame:
    painted = painting.frame
    weight = weight_map(faces, subject.y.shape, subject.y.shape)
    small = weight_map(faces, subject.y.shape, subject.cb.shape)
    return replace(
        painted,
        y=blend(painted.y, subject.y, weight, gamma),
        cb=blend(painted.cb, subject.cb, small, gamma),
        cr=blend(painted.cr, subject.cr, small, gamma),
    )
