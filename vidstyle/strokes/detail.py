"""Finer strokes, laid along the picture's forms wherever the broad ones lose something."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.colour import colour_gap
from vidstyle.core.frame import Floats
from vidstyle.core.kernels import helper, kernel
from vidstyle.core.lanes import RAMP, Lanes, below, load, splat, store, total
from vidstyle.core.layout import TILE, Runs, Tiles
from vidstyle.strokes.sprites import SHADING_LIMIT
from vidstyle.strokes.stroke import Stroke, Strokes, new_strokes
from vidstyle.style.analysis import Analysis
from vidstyle.style.cells import TURNS

# For each brush: its half-width in dots, the spacing of the places tried, and the error in levels that calls for it.
BRUSHES = ((4.0, 4, 16.0), (1.9, 2, 25.0))
MIN_USE = 10.0  # squared levels a pixel by which a fine stroke must still help; far less than it takes to lay one
SPAN = 7  # sheet pixels that a fine stroke may reach from its place


def add_detail(
    fine: Strokes,
    broad: Strokes,
    showing: NDArray[np.int32],
    draft: Floats,
    care: Floats,
    tiles: Tiles,
    runs: Runs,
    analysis: Analysis,
    rng: np.random.Generator,
    hurried: bool,
) -> Strokes:
    """New fine strokes for `tiles`; those of `fine` that no longer help there are marked as leaving.

    `showing` is the survey of the `broad` strokes. `care`, on the grid, lowers the error that is put up with.
    If `hurried`, the finest brush is left out.
    """
    cells, tips = analysis.cells, analysis.tips
    errors = np.zeros(draft.shape[1:], np.float32)
    _measure(broad, showing, draft, runs, analysis.medium.wetness * SHADING_LIMIT * 0.6, errors)
    _review(fine, cells.radii, cells.headings, tiles, draft, errors)
    found = []
    for half_width, spacing, tolerance in BRUSHES[:1] if hurried else BRUSHES:
        per_tile = np.mgrid[:TILE:spacing, :TILE:spacing].reshape(2, -1).T
        places = (np.argwhere(tiles)[:, None] * TILE + per_tile).reshape(-1, 2)
        places = places + rng.integers(spacing, size=places.shape)
        bars = (tolerance * (1 - care[places[:, 0] // 2, places[:, 1] // 2] * 0.6)) ** 2
        (worth,) = np.nonzero(errors[places[:, 0], places[:, 1]] > bars)
        worth = rng.permutation(worth)
        cell = rng.choice(tips, len(worth))
        strokes = new_strokes(
            places[worth, 1], places[worth, 0], cell, 0, half_width / cells.radii[cell, 1], analysis.tip_gain
        )
        found.append(strokes[: _try(strokes, bars[worth], cells.radii, cells.headings, draft, errors)])
    return np.concatenate(found)


@kernel
def _measure(
    broad: Strokes, showing: NDArray[np.int32], draft: Floats, runs: Runs, shading: float, errors: Floats
) -> None:
    for run in range(len(runs)):
        row = runs[run, 0]
        for col in range(runs[run, 1], runs[run, 2]):
            index = showing[row // 2, col // 2]
            if index >= 0:
                colour = broad[index].colour
                errors[row, col] = colour_gap(
                    max(abs(draft[0, row, col] - colour[0]) - shading, 0),
                    draft[1, row, col] - colour[1],
                    draft[2, row, col] - colour[2],
                )


@helper
def _footprint(dy: int, angle: tuple[float, float], length: float, width: float) -> Lanes:
    """1 where a row of sixteen pixels, centred on the stroke's place, is inside its ellipse."""
    dx = load(RAMP, 0) - SPAN
    along, across = (dx * angle[0] + dy * angle[1]) * (1 / length), (dy * angle[0] - dx * angle[1]) * (1 / width)
    return below(along * along + across * across, 1)


@kernel
def _lay_if_better(stroke: Stroke, radii: Floats, headings: Floats, bar: float, draft: Floats, errors: Floats) -> bool:
    """Count the stroke into `errors` if it lowers them by `bar` a pixel."""
    x, y = int(stroke.x + 0.5), int(stroke.y + 0.5)
    turn = headings[stroke.cell] + stroke.turn * (2 * np.pi / TURNS)
    angle = np.cos(turn), np.sin(turn)
    length, width = radii[stroke.cell, 0] * stroke.size / 2 + 0.3, radii[stroke.cell, 1] * stroke.size / 2 + 0.3
    rows = min(SPAN, int(np.hypot(length * angle[1], width * angle[0])))
    for commit in range(2):
        area = gained = splat(0)
        for dy in range(-rows, rows + 1):
            inside, at = _footprint(dy, angle, length, width), (y + dy, x - SPAN)
            after = colour_gap(
                load(draft, (0, *at)) - stroke.colour[0],
                load(draft, (1, *at)) - stroke.colour[1],
                load(draft, (2, *at)) - stroke.colour[2],
            )
            # A stroke stops at a strong boundary, so crossing one does limited harm.
            gain = max(load(errors, at) - after, -600) * inside
            area, gained = area + inside, gained + gain
            if commit:
                store(errors, at, load(errors, at) - gain)
        if total(gained) < bar * total(area):
            return False
    return True


@kernel
def _review(fine: Strokes, radii: Floats, headings: Floats, tiles: Tiles, draft: Floats, errors: Floats) -> None:
    for index in range(len(fine)):
        stroke = fine[index]
        inside = SPAN < stroke.y < len(errors) - 2 * SPAN and SPAN < stroke.x < errors.shape[1] - 2 * SPAN
        if inside and not stroke.leaving and tiles[int(stroke.y) // TILE, int(stroke.x) // TILE]:
            stroke.leaving = not _lay_if_better(stroke, radii, headings, MIN_USE, draft, errors)


@kernel
def _try(strokes: Strokes, bars: NDArray, radii: Floats, headings: Floats, draft: Floats, errors: Floats) -> int:
    """Turn and colour each stroke to suit the draft, and move those that help to the front."""
    count = 0
    for index in range(len(strokes)):
        stroke = strokes[index]
        x, y = int(stroke.x), int(stroke.y)
        if errors[y, x] <= bars[index]:
            continue
        cross = twice = splat(0)
        for row in range(y - 3, y + 4):
            dx = load(draft, (0, row, x - 2)) - load(draft, (0, row, x - 4))
            dy = load(draft, (0, row + 1, x - 3)) - load(draft, (0, row - 1, x - 3))
            cross, twice = cross + dx * dx - dy * dy, twice + dx * dy * 2
        near = below(load(RAMP, 0), 7)
        heading = (np.arctan2(total(twice * near), total(cross * near)) + np.pi) / 2
        stroke.turn = round((heading - headings[stroke.cell]) * (TURNS / (2 * np.pi))) % TURNS
        for channel in range(3):
            stroke.colour[channel] = draft[channel, y, x]
        if _lay_if_better(stroke, radii, headings, 0.3 * bars[index], draft, errors):
            strokes[count] = stroke
            count += 1
    return count
