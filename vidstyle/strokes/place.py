"""Transfer the paint component: choose a patch for each bare tile, quilt them, and take their strokes."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.components.decompose import Components
from vidstyle.core.frame import Floats, Plane
from vidstyle.core.kernels import kernel
from vidstyle.core.layout import Tiles
from vidstyle.core.resample import halve
from vidstyle.strokes.stroke import Strokes, new_strokes, only
from vidstyle.strokes.tile_features import TileFeatures
from vidstyle.style.analysis import Analysis
from vidstyle.style.brushwork import SIZE, STRIDE, normalised, turned
from vidstyle.style.cells import ANGLES, OUTLINE, REACH, TURNS, Cells
from vidstyle.transfer.mrf import Field, choose
from vidstyle.transfer.quilt import SETTLED, UNOWNED, Owners, quilt, windows

NOISE = 3.0  # source paint weaker than this, in levels, is not worth following
MIN_COVER = 2  # grid pixels that a stroke must add to be worth drawing


def transfer_paint(
    source: Components,
    tiles: Tiles,
    bare: NDArray[np.bool_],
    settled: Floats,
    analysis: Analysis,
    rng: np.random.Generator,
) -> Strokes:
    """Strokes that cover the `bare` grid pixels of `tiles`. The paint `settled` around them is a fixed constraint."""
    recipe, brushwork = analysis.recipe, analysis.brushwork
    rows, cols = np.nonzero(tiles)
    corners = np.stack([rows, cols], axis=1) * STRIDE - (SIZE - STRIDE) // 2
    luma = halve(source.picture[0])
    passages = TileFeatures.of(luma, tiles, analysis.medium, rng) if recipe.turned else TileFeatures.plain(len(rows))
    wanted = windows((luma - halve(source.draft[0]))[None], corners, SIZE)
    fixed = windows(settled[None], corners, SIZE)
    if recipe.normalised:
        wanted, fixed = normalised(wanted, NOISE), normalised(fixed, 0.1)
    # The less a passage asks for, the freer the choice.
    variety = recipe.variety * (4 - np.minimum(9 * np.square(wanted).mean(axis=(1, 2, 3)), 3))[:, None]

    # E1 and the E2 against settled neighbours are both SSDs over the window, so they merge into one.
    holds = ~windows(bare[None], corners, SIZE) * np.float32(recipe.smoothness)
    targets, weights = (wanted + fixed * holds) / (1 + holds), (1 + holds[:, 0]) / SIZE**2
    field = Field(rows, cols, STRIDE, targets, weights, passages.features, passages.turns)
    entries = choose(field, brushwork.dictionary, recipe.smoothness / SIZE**2, variety, rng)

    centres, gains = brushwork.centres[entries], brushwork.gains[entries] * passages.gains
    turns = (passages.turns - brushwork.headings[entries]) % TURNS
    patches = turned(brushwork.paint, centres, turns) * gains[:, None, None]
    owners = np.where(bare, np.int32(UNOWNED), np.int32(SETTLED))
    quilt(settled[None].copy(), owners, patches[:, None], corners)
    owners[~bare] = SETTLED
    return _strokes_shown(owners, corners[:, ::-1] + (SIZE - 1) / 2, centres, turns, gains, analysis.cells)


def _strokes_shown(
    owners: Owners, places: NDArray, centres: Floats, turns: NDArray[np.intp], gains: Floats, cells: Cells
) -> Strokes:
    """The cells on each patch's side of the seams, whole. Patches moved from `centres` to `places`."""
    # As complex numbers, a turn is a product.
    places, centres = (points[:, 0] + 1j * points[:, 1] for points in (places, centres))
    spin = np.exp(1j * ANGLES[turns])
    rows, cols = np.nonzero(owners >= 0)
    patch = owners[rows, cols].astype(np.intp)
    dots = (centres[patch] + (cols + 1j * rows - places[patch]) * spin.conj()[patch]) * 4 + (2 + 2j)
    shown = cells.labels[dots.imag.astype(np.intp), dots.real.astype(np.intp)]
    found, areas = np.unique(patch * len(cells.centres) + shown, return_counts=True)
    patch, cell = np.divmod(found[np.argsort(areas, kind="stable")], len(cells.centres))
    in_template = (cells.centres[cell, 0] + 1j * cells.centres[cell, 1] - (1.5 + 1.5j)) / 4
    on_sheet = 2 * (places[patch] + (in_template - centres[patch]) * spin[patch]) + (0.5 + 0.5j)
    strokes = new_strokes(on_sheet.real, on_sheet.imag, cell, turns[patch], 1.0, gains[patch])
    needed = np.zeros(len(strokes), np.bool_)
    _find_needed(strokes, cells.shapes, cells.extents, owners >= 0, needed)
    return only(strokes, needed)


@kernel
def _find_needed(
    strokes: Strokes, shapes: Plane, extents: Floats, bare: NDArray[np.bool_], needed: NDArray[np.bool_]
) -> None:
    """From the top stroke down, flag those that cover what is still `bare`. The seams leave many that would not."""
    height, width = bare.shape
    for index in range(len(strokes) - 1, -1, -1):
        stroke = strokes[index]
        x, y = stroke.x / 2 - 0.25, stroke.y / 2 - 0.25
        if not (0 < x < width - 1 and 0 < y < height - 1):
            continue
        reach, turn = extents[stroke.cell], stroke.turn
        right, below = reach[-turn % TURNS] / 4, reach[(TURNS // 4 - turn) % TURNS] / 4
        left, above = reach[(TURNS // 2 - turn) % TURNS] / 4, reach[(3 * TURNS // 4 - turn) % TURNS] / 4
        cos, sin = 4 * np.cos(turn * (2 * np.pi / TURNS)), 4 * np.sin(turn * (2 * np.pi / TURNS))
        for commit in range(2):
            count = 0
            for row in range(max(int(y - above + 1), 0), min(int(y + below + 1), height)):
                for col in range(max(int(x - left + 1), 0), min(int(x + right + 1), width)):
                    if bare[row, col]:
                        u, v = (col - x) * cos + (row - y) * sin, (row - y) * cos - (col - x) * sin
                        near = max(abs(u), abs(v)) < REACH - 1
                        if near and shapes[stroke.cell, int(v + REACH + 0.5), int(u + REACH + 0.5)] > 1.4 * OUTLINE:
                            count += 1
                            bare[row, col] = not commit
            if count < MIN_COVER:
                break
            needed[index] = True
