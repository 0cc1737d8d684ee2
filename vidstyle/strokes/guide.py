"""What a picture asks of its paint, beyond the SSD of eq. 5. All at quarter size."""

from dataclasses import dataclass

import cv2
import numpy as np

from vidstyle.components.direction import structure
from vidstyle.core.colour import CHROMA_WEIGHT
from vidstyle.core.curves import ramp
from vidstyle.core.frame import Floats, Plane, Planes
from vidstyle.core.resample import blur, blur_widely, halve

RESTING = np.array(
    [-0.5, 0.87, 1.5], np.float32
)  # the tensor of the slant at which a hand draws where nothing else decides
RESTING_WEIGHT = 0.02
FIGURE_SHARE = 0.85
QUIET, BUSY = 0.5, 7.0  # levels of the source's own texture
TOLERANCE, CAREFUL_TOLERANCE = 19.0, 9.0  # levels of detail that broader strokes may lose


@dataclass(frozen=True, slots=True, eq=False)
class Guide:
    draft: Planes
    forms: Floats  # the structure tensor, at half of that size
    ground: Floats  # the same for broad strokes
    busyness: Floats  # 0 to 1, likewise
    care: Floats  # 0 to 1

    @classmethod
    def of(cls, draft: Planes, source: Plane, care: Floats, turned: float) -> "Guide":
        tensor = halve(structure(cv2.blur(cv2.addWeighted(draft[0], 0.6, source, 0.4, 0), (3, 3))))
        tensor /= np.sqrt(tensor[..., 2:] + 1)  # or one hard edge would rule its whole neighbourhood
        # The ground is carried straight on behind a figure, rather than around it.
        ground = tensor * (1 - FIGURE_SHARE * halve(cv2.dilate(care, np.ones((5, 5), np.uint8))))[..., None]
        forms, ground = _spread(blur(tensor, 1), turned), _spread(blur(ground, 3), turned)
        grain = halve(cv2.absdiff(source, cv2.blur(source, (5, 5))).astype(np.float32))
        # Eroded, so that one edge does not make a passage busy.
        busyness = np.sqrt(ramp(blur(cv2.erode(blur(grain, 1), np.ones((5, 5), np.uint8)), 2), QUIET, BUSY))
        return cls(draft, forms, ground, busyness, care)

    def need(self, width: float) -> Floats:
        """Above 1 where strokes `width` dots wide lose more of the draft than the eye puts up with."""
        window = (2 * max(1, round(width / 8)) + 1,) * 2
        luma, cb, cr = (cv2.absdiff(plane, cv2.blur(plane, window)) for plane in self.draft)
        lost = cv2.addWeighted(luma, 1, cv2.add(cb, cr), CHROMA_WEIGHT / 2, 0, dtype=cv2.CV_32F)
        return cv2.blur(lost, window) / (TOLERANCE + (CAREFUL_TOLERANCE - TOLERANCE) * self.care) * np.float32(1.6)


def _spread(tensor: Floats, turned: float) -> Floats:
    """Flat areas borrow their direction from further and further away."""
    borrowed = tensor + 0.5 * blur_widely(tensor, 6) + 0.2 * blur_widely(tensor, 18)
    return np.asarray(borrowed * turned + RESTING_WEIGHT * RESTING, np.float32)
