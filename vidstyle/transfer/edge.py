"""Transfer the edge component: small patches of the template's boundaries, then eq. 9-11."""

from dataclasses import dataclass

import cv2
import numpy as np

from vidstyle.components.decompose import Components, gradient
from vidstyle.core.frame import Floats
from vidstyle.core.layout import MARGIN, TILE, Runs, Tiles
from vidstyle.transfer.dictionary import Dictionary
from vidstyle.transfer.mrf import Field, choose
from vidstyle.transfer.poisson import reconstruct
from vidstyle.transfer.quilt import UNOWNED, quilt, windows
from vidstyle.transfer.recipe import Recipe

STRIDE, SIZE = 6, 8  # sheet pixels
MAX_PATCHES = 768
MAX_CHANGE = 20.0  # levels; more would be a halo
MIN_STEP = 12.0  # levels; a gentler slope is shading, and counts as no edge in eq. 9


@dataclass(frozen=True, slots=True, eq=False)
class Edgework:
    dictionary: Dictionary
    patches: Floats  # (n, 2, SIZE, SIZE): what is quilted

    @classmethod
    def of(cls, template: Components, recipe: Recipe) -> "Edgework":
        edge = template.edge()
        inside = np.s_[MARGIN : -2 * MARGIN : 3, MARGIN : -2 * MARGIN : 3]
        corners = np.mgrid[: edge.shape[1], : edge.shape[2]][:, *inside].reshape(2, -1).T
        strength = cv2.blur(np.abs(edge).sum(axis=0), (SIZE, SIZE), anchor=(0, 0))[inside].ravel()
        strongest = np.argsort(strength, kind="stable")[-len(strength) // 8 :]
        corners = corners[np.random.default_rng(0).permutation(strongest)[:MAX_PATCHES]]
        matched = quilted = windows(edge, corners, SIZE)
        if recipe.normalised:
            # As with paint: match on the clean step, and quilt what the painter did along it.
            quilted = windows(gradient(template.picture[0].astype(np.float32)), corners, SIZE)
            quilted /= np.maximum(_strength(matched), _strength(quilted) / 1.5)
            matched = matched / _strength(matched)
        return cls(Dictionary.of(matched[None], np.zeros((len(corners), 0), np.float32)), quilted)


def transfer_edge(
    source: Components, tiles: Tiles, runs: Runs, edgework: Edgework, recipe: Recipe, rng: np.random.Generator
) -> Floats:
    """What the template's edges add to the source's draft in `tiles`: A_S+ minus A_S."""
    edge = source.edge()
    steepest = cv2.dilate(np.maximum(np.abs(edge[0]), np.abs(edge[1])), np.ones((STRIDE, STRIDE), np.uint8))
    middles = [np.arange(SIZE // 2, side - SIZE // 2, STRIDE) for side in steepest.shape]
    wanted = tiles[np.ix_(middles[0] // TILE, middles[1] // TILE)]
    rows, cols = np.nonzero(wanted & (steepest[np.ix_(*middles)] > MIN_STEP * recipe.normalised))  # eq. 9
    if not len(rows):
        return np.zeros_like(steepest)

    corners = np.stack([rows, cols], axis=1) * STRIDE
    targets = windows(edge, corners, SIZE)
    strengths = _strength(targets) if recipe.normalised else np.float32(1)
    weights = np.full((len(rows), SIZE, SIZE), 1 / SIZE**2, np.float32)
    field = Field(rows, cols, STRIDE, targets / strengths, weights, np.zeros((len(rows), 0), np.float32), 0 * rows)
    entries = choose(field, edgework.dictionary, recipe.smoothness / SIZE**2, recipe.variety / 4, rng)

    patches = edgework.patches[entries] * strengths
    if recipe.normalised:
        # Whatever a patch lacks of the source's own step is put back, or every contour would be blurred.
        overlap = np.einsum("ncij,ncij->n", patches, targets)[:, None, None, None] / (strengths**2 * (2 * SIZE**2))
        patches += targets * (1 - overlap)
    quilted = edge.copy()
    quilt(quilted, np.full(steepest.shape, UNOWNED, np.int32), patches, corners)
    change = reconstruct(quilted - edge, runs, recipe.screening)
    return np.clip(change * np.float32(0.5), -MAX_CHANGE, MAX_CHANGE) if recipe.normalised else change


def _strength(patches: Floats) -> Floats:
    return np.sqrt(np.square(patches).mean(axis=(1, 2, 3), keepdims=True)) + np.float32(1e-3)
