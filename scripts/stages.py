"""Paint with one stage of the method taken out, for the docs' pictures and for the tests."""

from contextlib import AbstractContextManager
from typing import Any
from unittest.mock import patch

import numpy as np

from vidstyle.transfer.quilt import SETTLED


def _any_patches(field: Any, dictionary: Any, smoothness: float, variety: float, rng: np.random.Generator) -> Any:
    return rng.choice(dictionary.entries.ravel(), len(field.rows))


def _straight_seams(canvas: Any, owners: Any, patches: Any, corners: Any) -> None:
    size = patches.shape[-1]
    for index, (row, col) in enumerate(corners):
        square = owners[row + 2 : row + size, col + 2 : col + size]
        square[square != SETTLED] = index


STAND_INS = {
    "draft": ("vidstyle.engine.draft.simplified", lambda quarter, care, *_: (quarter, np.zeros_like(care))),
    "MRF": ("vidstyle.strokes.place.choose", _any_patches),
    "quilting": ("vidstyle.strokes.place.quilt", _straight_seams),
    "edge": ("vidstyle.engine.canvas.transfer_edge", lambda draft, *_: np.zeros_like(draft)),
}


def without(stage: str) -> AbstractContextManager[Any]:
    return patch(*STAND_INS[stage])
