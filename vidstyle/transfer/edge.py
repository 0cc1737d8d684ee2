"""Transfer the edge component: small patches of the template's boundaries, then eq. 9-11. All at quarter size."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.decompose import Components, gradient
from vidstyle.core.frame import Floats
from vidstyle.transfer.dictionary import Dictionary
from vidstyle.transfer.mrf import Field, choose
from vidstyle.transfer.poisson import reconstruct
from vidstyle.transfer.quilt import UNOWNED, quilt, windows
from vidstyle.transfer.recipe import Recipe

STRIDE, SIZE = 6, 8  # pixels
SPACING = 2  # pixels between the patches sampled from the template
STRONGEST, MAX_PATCHES = 8, 768  # one in so many holds a boundary; as published, all are kept
MAX_CHANGE = 36.0  # levels; more would be a halo
MIN_STEP = 12.0  # levels; a gentler slope is shading, and counts as no edge in eq. 9
MAX_ACCENT = 1.8  # of what the painter did along a boundary, against its clean step


@dataclass(frozen=True, slots=True, eq=False)
class Edgework:
    dictionary: Dictionary
    patches: Floats  # (n, 2, SIZE, SIZE): what is quilted

    @classmethod
    def of(cls, template: Components, recipe: Recipe) -> "Edgework":
        edge = template.edge()
        inside = np.s_[:-SIZE:SPACING, :-SIZE:SPACING]
        corners = np.mgrid[: edge.shape[1], : edge.shape[2]][:, *inside].reshape(2, -1).T
        strength = cv2.blur(np.abs(edge).sum(axis=0), (SIZE, SIZE), anchor=(0, 0))[inside].ravel()
        strongest = np.argsort(strength, kind="stable")[0 if recipe.published else -len(strength) // STRONGEST :]
        corners = corners[np.random.default_rng(0).permutation(strongest)[:MAX_PATCHES]]
        matched = quilted = windows(edge, corners, SIZE)
        if not recipe.published:
            # As with paint: match on the clean step, and quilt only what the painter did along it.
            accents = windows(gradient(template.paint()), corners, SIZE)
            quilted = accents / np.maximum(_strength(matched), _strength(accents) / MAX_ACCENT)
            matched = matched / _strength(matched)
        return cls(Dictionary.of(matched[None], np.zeros((len(corners), 0), np.float32)), quilted)


def transfer_edge(
    draft: Floats, wanted: NDArray[np.bool_], edgework: Edgework, recipe: Recipe, rng: np.random.Generator
) -> Floats:
    """What the template's edges add to the `draft` around the `wanted` pixels: A_S+ minus A_S."""
    edge, window = gradient(draft), np.ones((STRIDE, STRIDE), np.uint8)
    steep = np.maximum(np.abs(edge[0]), np.abs(edge[1])) > (0 if recipe.published else MIN_STEP)  # eq. 9
    middles = np.s_[SIZE // 2 : -SIZE // 2 : STRIDE, SIZE // 2 : -SIZE // 2 : STRIDE]
    near = [cv2.dilate(flags.view(np.uint8), window)[middles] for flags in (steep, wanted)]
    rows, cols = np.nonzero(np.logical_and(*near))
    if not len(rows):
        return np.zeros_like(draft)

    corners = np.stack([rows, cols], axis=1) * STRIDE
    targets = windows(edge, corners, SIZE)
    strengths = np.float32(1) if recipe.published else _strength(targets)
    weights = np.full((len(rows), SIZE, SIZE), 1 / SIZE**2, np.float32)
    field = Field(rows, cols, STRIDE, targets / strengths, weights, np.zeros((len(rows), 0), np.float32), 0 * rows)
    entries = choose(field, edgework.dictionary, recipe.smoothness / SIZE**2, recipe.variety / 8, rng)

    patches = edgework.patches[entries] * strengths
    if not recipe.published:
        patches += targets  # a patch's own step never quite lines up, and would blur the contour
    quilted = edge.copy()
    quilt(quilted, np.full(draft.shape, UNOWNED, np.int32), patches, corners)
    change = reconstruct(quilted - edge, recipe.screening)
    return change if recipe.published else np.clip(change, -MAX_CHANGE, MAX_CHANGE)


def _strength(patches: Floats) -> Floats:
    return np.sqrt(np.square(patches).mean(axis=(1, 2, 3), keepdims=True)) + np.float32(1e-3)
