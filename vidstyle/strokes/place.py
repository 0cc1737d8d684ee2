"""Transfer the paint component: choose a patch for each gap, quilt them, and take their strokes whole."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.direction import coherence, heading
from vidstyle.core.frame import Floats
from vidstyle.core.resample import resize_fast
from vidstyle.strokes.guide import Guide
from vidstyle.strokes.stroke import DRIFTS, STROKE, Strokes
from vidstyle.style.analysis import Analysis
from vidstyle.style.brushwork import SAMPLE, SIZE, STRIDE, features_of, nearest_turn, normalised, turned
from vidstyle.style.cells import ANGLES, TURNS, Cells
from vidstyle.transfer.mrf import Field, choose
from vidstyle.transfer.quilt import SETTLED, UNOWNED, quilt, windows

Flags = NDArray[np.bool_]

OVERLAP = (SIZE - STRIDE) // 2  # samples on each side
NOISE = 4.0  # source paint weaker than this, in levels, is not worth following
WHIM = 0.3  # spread of the features asked for, or a plain area would draw on one cluster and repeat
MIN_GAP = 3  # pixels of a patch that must be bare
FINE_GAIN = 0.35  # an exponent on a stroke's size: small marks at full contrast are mere noise
BUSY = 1.35  # of a typical passage's paint: the most that any may have


def transfer_paint(
    guide: Guide,
    source: Floats,
    gaps: Flags,
    settled: Floats,
    size: float,
    analysis: Analysis,
    rng: np.random.Generator,
) -> Strokes:
    """Strokes of this `size` that cover the `gaps`. Maps are at quarter size.

    `source` is the picture's own paint, A_P. The paint `settled` around the gaps is a fixed constraint.
    """
    recipe, brushwork, step = analysis.recipe, analysis.brushwork, SAMPLE * size / 4
    pitch = round(STRIDE * step)
    nodes = -(-gaps.shape[0] // pitch), -(-gaps.shape[1] // pitch)

    def sampled(plane: NDArray, per_node: int = STRIDE) -> NDArray:
        whole = cv2.copyMakeBorder(plane, 0, -len(plane) % pitch, 0, -plane.shape[1] % pitch, cv2.BORDER_REPLICATE)
        return resize_fast(whole, (nodes[0] * per_node, nodes[1] * per_node))

    def around(plane: Floats) -> Floats:
        return np.pad(sampled(plane), OVERLAP)[None]

    bare = gaps.astype(np.float32)
    unmatched = sampled(bare, 1) * pitch**2 >= MIN_GAP * min(step, 1)
    rows, cols = np.nonzero(unmatched)
    if not len(rows):
        return np.zeros(0, STROKE)
    corners, open_ = np.stack([rows, cols], axis=1) * STRIDE, around(bare) > 0
    canvas = around(settled)
    wanted, fixed = windows(around(source), corners, SIZE), windows(canvas, corners, SIZE)
    features, turns, allowed = np.zeros((len(rows), 0), np.float32), 0 * rows, np.inf
    if not recipe.published:
        wanted, fixed = normalised(wanted, NOISE), normalised(fixed)
        middles = tuple(
            np.minimum((axis * pitch + pitch // 2) // 2, side - 1)
            for axis, side in zip((rows, cols), guide.busyness.shape, strict=True)
        )
        forms, busyness = (guide.ground if size >= 1 else guide.forms)[middles], guide.busyness[middles]
        colours = np.stack([sampled(plane, 1)[unmatched] for plane in guide.draft], axis=1).astype(np.float32)
        features = rng.normal(
            features_of(colours, min(analysis.technique.calm, 1) - 0.5 + 0.5 * busyness, coherence(forms) + 0.2), WHIM
        ).astype("f4")
        calm = analysis.technique.calm
        turns, allowed = nearest_turn(heading(forms)), calm + max(BUSY - calm, 0) * busyness

    # E1 and the E2 against settled neighbours are both SSDs over the window, so they merge into one.
    holds = ~windows(open_, corners, SIZE) * np.float32(recipe.smoothness)
    field = Field(rows, cols, STRIDE, (wanted + fixed * holds) / (1 + holds), 1 + holds[:, 0], features, turns)
    entries = choose(field, brushwork.dictionary, recipe.smoothness, recipe.variety, rng)

    gains = np.minimum(allowed / brushwork.energies[entries], 1)
    centres, turns = brushwork.centres[entries], (turns - brushwork.headings[entries]) % TURNS
    patches = np.stack([turned(plane, centres, turns) for plane in brushwork.paint], axis=1)
    owners = np.where(open_[0], np.int32(UNOWNED), np.int32(SETTLED))
    quilt(np.concatenate([canvas, np.abs(canvas)]), owners, patches, corners)

    rows, cols = np.nonzero(gaps)
    patch = owners[((rows + 0.5) / step).astype(np.intp) + OVERLAP, ((cols + 0.5) / step).astype(np.intp) + OVERLAP]
    points = (cols + 0.5 + 1j * (rows + 0.5))[patch >= 0] / step
    places = (corners + STRIDE / 2) @ [1j, 1]
    strokes, patch = _strokes_shown(
        points, patch[patch >= 0], places, (centres + 0.5) @ [1, 1j], turns, size, analysis.cells
    )
    strokes["gain"], strokes["drifts"] = (
        gains[patch, None] * min(size, 1) ** FINE_GAIN,
        rng.standard_normal((len(strokes), DRIFTS)),
    )
    return strokes


def _strokes_shown(
    points: NDArray, patch: NDArray, places: NDArray, centres: NDArray, turns: NDArray, size: float, cells: Cells
) -> tuple[Strokes, NDArray[np.intp]]:
    """The cells that lie under `points`, each in its `patch`, with those that show most on top.

    Patches moved from `centres` to `places`. All three are in samples, as complex numbers, so a turn is a product.
    """
    spin, to_half = np.exp(1j * ANGLES[turns]), SAMPLE / 2
    origins = (centres[patch] + (points - places[patch]) * spin.conj()[patch]) * to_half
    shown = cells.labels[origins.imag.astype(np.intp), origins.real.astype(np.intp)]
    found, areas = np.unique(patch.astype(np.intp) * len(cells.centres) + shown, return_counts=True)
    patch, cell = np.divmod(found[np.argsort(areas, kind="stable")], len(cells.centres))
    own = (cells.centres[cell] + 0.5) @ [1, 1j] / to_half
    at_half = (places[patch] + (own - centres[patch]) * spin[patch]) * (to_half * size) - (0.5 + 0.5j)
    strokes = np.zeros(len(cell), STROKE)
    strokes["x"], strokes["y"], strokes["cell"], strokes["turn"] = at_half.real, at_half.imag, cell, turns[patch]
    return strokes, patch
