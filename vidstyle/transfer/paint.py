"""Transfer the paint component: choose a patch for each bare tile, quilt them, and take their strokes."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.decompose import Components
from vidstyle.components.direction import coherence, heading, structure
from vidstyle.components.sheet import Tiles, blur, halve, resize
from vidstyle.frame import BLACK, WHITE, Floats
from vidstyle.transfer.analysis import Analysis
from vidstyle.transfer.brushwork import SIZE, STRIDE, TRAIT_WEIGHTS, nearest_turn, normalised, turned
from vidstyle.transfer.cells import ANGLES, TURNS
from vidstyle.transfer.mrf import Field, choose
from vidstyle.transfer.quilt import BARE, SETTLED, Owners, quilt, windows
from vidstyle.transfer.strokes import Strokes, new_strokes, only

NOISE = 3.0  # source paint weaker than this, in levels, is not worth following
BUSY = 1.8
WHIM = 0.22  # spread of the traits asked for, or a plain area would draw on one cluster and repeat
RESTING = np.array([-0.9, 0.45, 2.5], np.float32)  # the tensor of a slight slant, which decides where nothing else does


def transfer_paint(
    source: Components,
    tiles: Tiles,
    bare: NDArray[np.bool_],
    settled: Floats,
    analysis: Analysis,
    rng: np.random.Generator,
) -> Strokes:
    """Strokes that cover the `bare` grid pixels of `tiles`. Paint that is `settled` around them is a fixed constraint."""
    recipe, brushwork = analysis.recipe, analysis.brushwork
    rows, cols = np.nonzero(tiles)
    corners = np.stack([rows, cols], axis=1) * STRIDE - (SIZE - STRIDE) // 2
    picture = halve(source.picture[0])
    wanted = windows((picture - halve(source.draft[0]))[None], corners, SIZE)
    fixed = windows(settled[None], corners, SIZE)
    holds = ~windows(bare[None], corners, SIZE)[:, 0] * np.float32(recipe.smoothness)

    tensor = _forms(picture, tiles.shape)[rows, cols]
    turns = nearest_turn(heading(tensor)) * recipe.turned
    traits = np.zeros((len(rows), 3), np.float32)
    restraint = np.float32(1)
    if recipe.normalised:
        contrast = cv2.absdiff(picture, cv2.blur(picture, (5, 5)))
        # Eroded, so that one edge does not make a tile busy, and ranked, so that a plain scene still draws
        # on the painting's whole range.
        crowding = resize(
            cv2.erode(cv2.blur(contrast.astype(np.float32), (3, 3)), np.ones((7, 7), np.uint8)), tiles.shape
        )
        ordered = np.sort(crowding[1:-1, 1:-1], axis=None)
        rank = rng.integers(
            *(np.searchsorted(ordered, crowding[rows, cols], side) for side in ("left", "right")), endpoint=True
        ) / len(ordered)
        busyness = resize(contrast, tiles.shape)[rows, cols]
        tone = (resize(picture, tiles.shape)[rows, cols] - np.float32(BLACK)) / (WHITE - BLACK)
        traits = (
            np.stack([tone, 0.3 - 0.15 * analysis.medium.mottle + 0.6 * rank, coherence(tensor) + 0.2], axis=1).astype(
                np.float32
            )
            * TRAIT_WEIGHTS
        )
        traits += rng.normal(0, WHIM, traits.shape).astype(np.float32)
        # Where the picture has contrast of its own, less paint reaches the template's.
        restraint = 1.05 / np.sqrt(1 + np.square(BUSY * busyness / analysis.medium.amplitude))
        wanted, fixed = normalised(wanted, NOISE), normalised(fixed, 0.1)

    # The less a passage asks for, the freer the choice.
    variety = recipe.variety * (1 + 3 * (1 - np.minimum(np.square(wanted).mean(axis=(1, 2, 3))[:, None] * 3, 1)))

    # E1 and the E2 against settled neighbours are both SSDs over the window, so they merge into one.
    targets = (wanted + fixed * holds[:, None]) / (1 + holds[:, None])
    field = Field(rows, cols, STRIDE, targets, (1 + holds) / SIZE**2, traits, turns)
    entries = choose(field, brushwork.dictionary, recipe.smoothness / SIZE**2, variety, rng)

    centres, gains = brushwork.centres[entries], brushwork.gains[entries] * restraint
    turns = (turns - brushwork.headings[entries]) % TURNS
    owners = np.where(bare, np.int32(BARE), np.int32(SETTLED))
    quilt(
        settled[None].copy(), owners, (turned(brushwork.paint, centres, turns) * gains[:, None, None])[:, None], corners
    )
    owners[~bare] = SETTLED
    return _strokes_shown(owners, corners[:, ::-1] + (SIZE - 1) / 2, centres, turns, gains, analysis)


def _forms(picture: NDArray[np.uint8], shape: tuple[int, ...]) -> Floats:
    """The structure tensor of each tile. Flat areas borrow their direction from further and further away."""
    tensor = resize(structure(cv2.blur(picture, (3, 3))), shape)
    tensor /= np.sqrt(tensor[..., 2:] + 4)  # or one hard edge would rule its whole neighbourhood
    return tensor + blur(tensor, 1) + 0.5 * blur(tensor, 3) + 0.01 * RESTING


def _strokes_shown(
    owners: Owners, places: NDArray, centres: Floats, turns: NDArray[np.intp], gains: Floats, analysis: Analysis
) -> Strokes:
    """Every cell with a pixel on its patch's side of the seams, whole. Patches moved from `centres` to `places`."""
    cells = analysis.cells
    # As complex numbers, a turn is a product.
    places, centres, spin = places @ [1, 1j], centres @ [1, 1j], np.exp(1j * ANGLES[turns])
    rows, cols = np.nonzero(owners >= 0)
    patch = owners[rows, cols].astype(np.intp)
    dots = (centres[patch] + (cols + 1j * rows - places[patch]) * spin.conj()[patch]) * 4 + (2 + 2j)
    shown = cells.labels[dots.imag.astype(np.intp), dots.real.astype(np.intp)]
    patch, cell = np.divmod(np.unique(patch * len(cells.centres) + shown), len(cells.centres))
    on_grid = places[patch] + ((cells.centres[cell] @ [1, 1j] - (1.5 + 1.5j)) / 4 - centres[patch]) * spin[patch]
    x, y = 2 * on_grid.real + 0.5, 2 * on_grid.imag + 0.5
    on_sheet = (x > 0) & (y > 0) & (x < 2 * owners.shape[1] - 1.1) & (y < 2 * owners.shape[0] - 1.1)
    return only(new_strokes(x, y, cell, turns[patch], 1.0, gains[patch]), on_sheet)
