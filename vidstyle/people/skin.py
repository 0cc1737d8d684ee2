"""The Gaussian skin model of eq. 12-13, trained on one face, and the whole face region that it finds."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.people.blend import Mask, distance_to
from vidstyle.people.square import Picture

NOISE = 2.0  # variance added to each channel, without which grey film has a singular covariance
DEVIATIONS = 2.5  # the threshold on eq. 12, as a Mahalanobis distance
WALL_SHARE = 0.25  # of the surroundings beyond reach
MIN_SAMPLES = 16


@dataclass(frozen=True, slots=True, eq=False)
class Skin:
    mean: NDArray[np.float64]
    covariance: NDArray[np.float64]

    @classmethod
    def train(cls, colours: NDArray, noise: float = NOISE) -> "Skin":
        """Eq. 13, from one colour a row."""
        return cls(colours.mean(axis=0), np.cov(colours, rowvar=False) + noise * np.eye(colours.shape[1]))

    def density(self, colours: NDArray) -> NDArray[np.float64]:
        """Eq. 12, for colours of any number of channels along the last axis."""
        offsets = colours - self.mean
        squared_distance = np.einsum("...i,...i", offsets @ np.linalg.inv(self.covariance), offsets)
        return np.exp(-squared_distance / 2) / np.sqrt(np.linalg.det(2 * np.pi * self.covariance))

    def matches(self, colours: NDArray) -> Mask:
        return self.density(colours) > self.density(self.mean) * np.exp(-(DEVIATIONS**2) / 2)


def whole_face(picture: Picture, core: Mask, features: Mask, reach: float) -> Mask:
    """Extend the core over the skin that joins it, by at most `reach` pixels: forehead, ears, a turning cheek.

    The core always stays, so eyes, lips and beards need not look like skin.
    """
    samples = picture[core & ~features]
    if len(samples) < MIN_SAMPLES:
        return core
    typical = samples[Skin.train(samples).matches(samples)]  # without the hair and background inside the outline
    skin = Skin.train(typical).matches(picture)
    near = distance_to(core) <= reach

    # Skin colour that carries on beyond reach is a wall.
    def spread(mask: Mask) -> NDArray:
        return cv2.GaussianBlur(mask.astype(np.float32), (0, 0), reach / 2)

    wall = spread(skin & ~near) > WALL_SHARE * spread(~near)
    _, parts = cv2.connectedComponents((core | (skin & near & ~wall)).astype(np.uint8), connectivity=4)
    joined = (parts == parts[core][0]).astype(np.uint8)
    return core | (cv2.medianBlur(joined, 5) > 0)
