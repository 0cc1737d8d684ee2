"""Nights and fades. Such a picture is painted as if it were well lit, and the painting is then dimmed."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vidstyle.core.frame import BLACK, NEUTRAL, WHITE, Frame, Plane
from vidstyle.core.planes import mixed

WELL_LIT = {BLACK: 110.0, WHITE: 45.0}  # levels that a picture's extremes must reach from each
EXTREME = 0.995  # the quantile that counts as one
OVERSHOOT, MAX_GAIN = 1.25, 16.0  # an exponent: a very dark picture is lifted toward the full range
DIMMING = 0.6  # an exponent; under 1, so that a night's subject can be seen
PLAIN = 1.0, 12.0  # levels of reach between which the paint comes in
LAG = 2.0  # seconds in which it adapts to something that enters
MAX_LEAD, MAX_TRAIL = 1.5, 2.0  # how far it may lag, as a ratio


@dataclass(frozen=True, slots=True)
class Exposure:
    pivot: int  # BLACK or WHITE: what the picture is near to
    typical: float  # levels from it
    reach: float

    @classmethod
    def of(cls, luma: np.ndarray, last: "Exposure | None" = None, elapsed: float = 0.0) -> "Exposure":
        shares = np.cumsum(np.bincount(luma.ravel(), minlength=256)) / luma.size
        low, *middles, high = np.interp([1 - EXTREME, 0.3, 0.5, 0.7, EXTREME], shares, np.arange(256) + 0.5).tolist()
        pivot = BLACK if (high - BLACK) / WELL_LIT[BLACK] <= (WHITE - low) / WELL_LIT[WHITE] else WHITE
        typical, reach = abs(float(np.mean(middles)) - pivot), max(high - BLACK if pivot == BLACK else WHITE - low, 0)
        if last and last.pivot == pivot:
            # A change of the whole picture is followed at once.
            held = last.reach * (typical + 0.5) / (last.typical + 0.5)
            reach = float(np.clip(held + (reach - held) * min(elapsed / LAG, 1), reach / MAX_TRAIL, reach * MAX_LEAD))
        return cls(pivot, typical, reach)

    @property
    def gain(self) -> float:
        return min(float(max(WELL_LIT[self.pivot] / (self.reach + 1e-3), 1) ** OVERSHOOT), MAX_GAIN)

    def lift(self, plane: Plane) -> Plane:
        return _scaled(plane, self.pivot, self.gain)

    def lifted(self, frame: Frame) -> Frame:
        return self._with_gain(frame, self.gain)

    def dimmed(self, painted: Frame, source: Frame) -> Frame:
        paint = float(np.interp(self.reach, PLAIN, (0, 1)))
        return mixed(source, self._with_gain(painted, self.gain**-DIMMING), paint)

    def _with_gain(self, frame: Frame, gain: float) -> Frame:
        cb, cr = (_scaled(plane, NEUTRAL, gain) for plane in (frame.cb, frame.cr))
        return replace(frame, y=_scaled(frame.y, self.pivot, gain), cb=cb, cr=cr)


def _scaled(plane: Plane, pivot: int, gain: float) -> Plane:
    return plane if gain == 1 else np.asarray(cv2.addWeighted(plane, gain, plane, 0, pivot * (1 - gain)))
