"""Component analysis and style transfer, on the unmatched tiles only."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.decompose import decompose
from vidstyle.core.frame import NEUTRAL, Floats
from vidstyle.core.layout import Layout, Tiles, on_grid, runs_of
from vidstyle.core.stopwatch import Stopwatch
from vidstyle.engine.scene import Scene
from vidstyle.options import Options
from vidstyle.people.blend import weight_map
from vidstyle.strokes.detail import add_detail
from vidstyle.strokes.follow import redraft
from vidstyle.strokes.layer import Layer, StrokeIds
from vidstyle.strokes.place import transfer_paint
from vidstyle.strokes.sprites import prepare, rasterise
from vidstyle.strokes.stroke import UNDRAWN, Strokes, joined, with_copies, within
from vidstyle.style.model import StyleModel
from vidstyle.style.washes import wet
from vidstyle.tbvq.draft import quantised
from vidstyle.transfer.edge import transfer_edge

MAX_WEAR = 4.0  # grid pixels of slip after which the washes that a tile's strokes hold no longer join up
LINGER = 1.3  # an opacity that lasts until the copy above is nearly whole
FRESH_ATTENUATION = 0.5  # share of a new stroke's texture that fades in


@dataclass(frozen=True, slots=True, eq=False)
class Unmatched:
    """Draft and paint go stale for different reasons, so they are flagged apart."""

    redrafted: Tiles  # to be analysed; holds the next two
    repainted: Tiles  # with gaps, which need a paint patch
    rewetted: Tiles  # whose washes have come apart
    restless: Tiles  # moving too fast for washes to last
    bare: NDArray[np.bool_]  # the gaps, on the grid
    settled: Floats  # the paint around them

    @classmethod
    def everything(cls, layout: Layout) -> "Unmatched":
        every, none = layout.all_tiles(), np.zeros(layout.tiles, np.bool_)
        return cls(every, every, none, none, on_grid(~none), on_grid(none).astype(np.float32))


def repaint(
    broad: Layer,
    fine: Layer,
    unmatched: Unmatched,
    fade: float,
    scene: Scene,
    style: StyleModel,
    options: Options,
    watch: Stopwatch,
) -> tuple[Layer, Layer]:
    """Both layers with their new strokes, which gain `fade` of their opacity a frame."""
    analysis, layout, tiles = style.analysis(options.preset), scene.layout, unmatched.redrafted
    # Seeded by time, so that the same frame gets the same paint wherever the job began.
    rng = np.random.default_rng([options.seed, abs(round(scene.source.time * 1000))])
    runs = runs_of(tiles)
    if options.fast:
        source = quantised(scene.sheet, runs, style.twin(options.preset), analysis.coarseness.flatness)
        watch.lap("draft")
        change = np.zeros(scene.sheet.shape[1:], np.float32)
    else:
        source = decompose(scene.sheet, runs, analysis.coarseness)
        watch.lap("draft")
        change = transfer_edge(source, tiles, runs, analysis.edgework, analysis.recipe, rng)
    if analysis.washes is not None:
        change += wet(source.draft[0], analysis.washes, scene.origin, analysis.medium)
    draft = np.asarray(cv2.convertScaleAbs(source.draft[0]), np.uint8)
    edges = np.asarray(cv2.add(change, NEUTRAL, dtype=cv2.CV_8U), np.uint8)
    watch.lap("edge")

    def drafted(layer: Layer) -> Strokes:
        redraft(layer.strokes, tiles, source.draft, scene.soft, scene.luma, False)
        return _rewetted(layer.strokes, unmatched.rewetted, fade) if unmatched.rewetted.any() else layer.strokes

    def fresh(new: Strokes) -> Strokes:
        redraft(new, tiles, source.draft, scene.soft, scene.luma, True)
        new["attenuation"], new["wear"] = FRESH_ATTENUATION * (fade < 1), MAX_WEAR * within(new, unmatched.restless)
        prepare(new, analysis, layout)
        return new

    strokes = drafted(broad)
    if unmatched.repainted.any():
        new = transfer_paint(source, unmatched.repainted, unmatched.bare, unmatched.settled, analysis, rng)
        # Beneath the old strokes, new ones show only through the gaps, and can be opaque at once.
        strokes = joined(fresh(new), strokes)
    broad = rasterise(strokes, broad.pool, draft, edges, analysis, layout)
    watch.lap("paint")
    if analysis.recipe.carried:
        strokes, showing = drafted(fine), StrokeIds.of(broad, layout, tiles).stroke
        new = add_detail(
            strokes, broad.strokes, showing, source.draft, _care(scene), tiles, runs, analysis, rng, options.fast
        )
        new["opacity"] = fade
        fine = rasterise(joined(strokes, fresh(new)), fine.pool, draft, edges, analysis, layout)
        watch.lap("detail")
    return broad, fine


def _rewetted(strokes: Strokes, tiles: Tiles, fade: float) -> Strokes:
    """Wet strokes hold a piece of the draft, so in `tiles` each is covered by a copy that will hold the new one."""
    worn = within(strokes, tiles)
    strokes["wear"][worn] = 0
    strokes, copies = with_copies(strokes, worn & (strokes["opacity"] == 1) & (strokes["leaving"] == 0))
    strokes["sprite"][copies], strokes["opacity"][copies] = UNDRAWN, fade
    strokes["colour"][copies] = strokes["wanted"][copies]
    strokes["leaving"][copies - 1], strokes["opacity"][copies - 1] = True, LINGER
    return strokes


def _care(scene: Scene) -> Floats:
    """From 0 to 1 on the grid: where detail matters most."""
    care = np.zeros(scene.luma.shape, np.float32)
    if scene.faces and scene.faces.regions:
        inside = care[scene.layout.inside_grid]
        inside[:] = weight_map(scene.faces.regions, scene.source.y.shape, inside.shape)
    return care
