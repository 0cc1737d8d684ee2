"""The dictionary of paint patches (eq. 7-8)."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.direction import coherence, heading
from vidstyle.core.frame import Floats, Plane
from vidstyle.core.layout import TILE
from vidstyle.core.resample import MAX_REMAPPED, blur, resize_fast
from vidstyle.style.cells import ANGLES, TURNS
from vidstyle.style.medium import Medium
from vidstyle.style.template import TemplateComponents
from vidstyle.transfer.dictionary import Dictionary
from vidstyle.transfer.recipe import Recipe

STRIDE = TILE // 2  # grid pixels between paint patches
SIZE = STRIDE + 4
SPACING = 4  # grid pixels between the patches sampled from the template
BORDER = 13  # room for a turned patch and the strokes that stick out of it
SIGNATURE_CORNER = 0.1, 0.22  # height and width, as shares of the painting's
PASSAGE_KINDS = 4
RARE = 0.03  # of the count of a typical colour
FEATURE_WEIGHTS = np.array([1.0, 1.6, 0.7], np.float32)  # tone, busyness, coherence


@dataclass(frozen=True, slots=True, eq=False)
class Brushwork:
    dictionary: Dictionary  # of median-filtered paint, for matching
    paint: Floats  # the original paint on the grid, for quilting
    centres: Floats  # (n, 2): x, y on the grid
    headings: NDArray[np.intp]  # which of the TURNS each patch's own marks run in
    gains: Floats

    @classmethod
    def of(cls, template: TemplateComponents, medium: Medium, recipe: Recipe) -> "Brushwork":
        shape = template.tensor.shape[:2]
        median = cv2.medianBlur(template.paint[0], 5)
        rows, cols = np.mgrid[BORDER : shape[0] - BORDER : SPACING, BORDER : shape[1] - BORDER : SPACING].reshape(2, -1)

        def per_patch(plane: Floats) -> Floats:
            return np.asarray(cv2.blur(resize_fast(plane, shape), (SIZE, SIZE))[rows, cols])

        quality = per_patch(np.abs(median - template.paint[0]))  # eq. 8
        energy = np.sqrt(per_patch(median * median))
        if recipe.normalised:
            # Calm passages compete only with each other, or a painting's flat areas would all be dropped.
            usable = _only_brushwork(template, rows, cols)
            # The loudest passages are the subject; in a drawing, so is every passage with a line in it.
            calm = ranks(energy)[usable] < 0.9 - 0.5 * medium.line
            usable = usable[calm] if calm.any() else usable
            groups = np.array_split(
                usable[np.argsort(energy[usable], kind="stable")], 1 + round((PASSAGE_KINDS - 1) * (1 - medium.line))
            )
        else:
            groups = [np.arange(len(rows))]
        kept = np.concatenate([group[np.argsort(quality[group], kind="stable")[len(group) // 2 :]] for group in groups])

        tensor = per_patch(template.tensor)[kept]
        centres = np.stack([cols[kept], rows[kept]], axis=1).astype(np.float32) - 0.5
        headings = np.zeros(len(kept), np.intp)
        if recipe.turned:
            # Every other patch is upside down, which doubles what the eye takes for different marks.
            headings = nearest_turn(heading(tensor)) + np.arange(len(kept)) % 2 * (TURNS // 2)
        filtered = resize_fast(median, shape)
        patches = np.stack(
            [turned(filtered, centres, turn - headings) for turn in range(TURNS // 2 if recipe.turned else 1)]
        )
        gains, features = np.ones(len(kept), np.float32), np.zeros((len(kept), 3), np.float32)
        if recipe.normalised:
            patches = normalised(patches, 0.1)
            busyness = ranks(energy[kept])
            features = np.stack([ranks(per_patch(template.draft[0])[kept]), busyness, ranks(coherence(tensor))], axis=1)
            gains = np.minimum(1, (np.median(energy[kept]) / (energy[kept] + 1e-3)) ** 0.2)
        dictionary = Dictionary.of(patches[:, :, None], features * FEATURE_WEIGHTS)
        return cls(dictionary, resize_fast(template.paint[0], shape), centres, headings, gains)


def _only_brushwork(template: TemplateComponents, rows: NDArray[np.intp], cols: NDArray[np.intp]) -> NDArray[np.intp]:
    """Pass over patches that hold the outline of an object, a speck unlike its surroundings, or a signature."""
    shape = template.tensor.shape[:2]
    window = np.ones((SIZE + 5, SIZE + 5), np.uint8)
    outline = sum(cv2.morphologyEx(resize_fast(plane, shape), cv2.MORPH_GRADIENT, window) for plane in template.draft)
    luma, cb, cr = (resize_fast(blur(plane, 1.5) ** 2, shape) for plane in template.paint)
    energy = luma + 3 * cb + 3 * cr
    typical = cv2.blur(np.sqrt(energy), (SIZE * 2, SIZE * 2)) + 0.5
    speck = np.sqrt(cv2.dilate(energy, window)) / typical
    suspicion = np.maximum(ranks((outline / typical)[rows, cols]), ranks(speck[rows, cols]))
    suspicion[cv2.dilate(_rare_colour(template), window)[rows, cols] > 0] = 1
    from_side = np.minimum(cols, shape[1] - cols) / shape[1]
    suspicion[(rows > (1 - SIGNATURE_CORNER[0]) * shape[0] - SIZE) & (from_side < SIGNATURE_CORNER[1])] = 1
    return np.argsort(suspicion, kind="stable")[: int(0.6 * len(rows))]


def _rare_colour(template: TemplateComponents) -> Plane:
    """Where, on the grid, the painting has a colour that it has almost nowhere else: a seal, a lamp, a poppy."""
    cb, cr = (resize_fast(plane, template.tensor.shape[:2]) for plane in template.picture[1:])
    counts = blur(cv2.calcHist([cb, cr], [0, 1], None, [256, 256], [0, 256, 0, 256]), 3)
    common = counts[cb, cr]
    return np.asarray(cv2.medianBlur((common < RARE * np.median(common)).astype(np.uint8), 3))


def turned(plane: Floats, centres: Floats, turns: NDArray[np.intp]) -> Floats:
    """The patch around each centre as it looks once turned by its number of TURNS: (n, SIZE, SIZE)."""
    down, across = np.mgrid[:SIZE, :SIZE].reshape(2, 1, -1).astype(np.float32) - (SIZE - 1) / 2
    angles = ANGLES[turns % TURNS, None].astype(np.float32)
    cos, sin = np.cos(angles), np.sin(angles)
    x, y = centres[:, :1] + cos * across + sin * down, centres[:, 1:] - sin * across + cos * down
    parts = (np.s_[first : first + MAX_REMAPPED] for first in range(0, len(x), MAX_REMAPPED))
    patches = np.concatenate([cv2.remap(plane, x[part], y[part], cv2.INTER_LINEAR) for part in parts])
    return np.asarray(patches, np.float32).reshape(-1, SIZE, SIZE)


def nearest_turn(angles: Floats) -> NDArray[np.intp]:
    """Headings as one of the first half of the TURNS."""
    return np.rint(angles * (TURNS / (2 * np.pi))).astype(np.intp) % (TURNS // 2)


def normalised(patches: Floats, noise: float) -> Floats:
    """Scale square patches to an RMS of 1, or less for those not well above `noise`."""
    return patches / np.sqrt(np.square(patches).mean(axis=(-2, -1), keepdims=True) + np.float32(noise**2))


def ranks(values: Floats) -> Floats:
    """Each value's place among them all, from 0 to 1."""
    return (values.argsort(kind="stable").argsort() / len(values)).astype(np.float32)
