"""Keep the strokes that still hold, and run component analysis on the tiles where they do not."""

from dataclasses import dataclass

import cv2
import numpy as np

from vidstyle.components.decompose import decompose
from vidstyle.components.sheet import TILE, Tiles, runs_of
from vidstyle.faces.blend import weight_map
from vidstyle.frame import NEUTRAL, Floats
from vidstyle.options import Options
from vidstyle.stopwatch import Stopwatch
from vidstyle.tbvq.draft import quantised
from vidstyle.temporal.flow import Motion
from vidstyle.temporal.follow import follow, redraft
from vidstyle.temporal.scene import Scene
from vidstyle.transfer.detail import add_detail
from vidstyle.transfer.edge import transfer_edge
from vidstyle.transfer.layer import Layer, survey
from vidstyle.transfer.paint import transfer_paint
from vidstyle.transfer.sprites import prepare, rasterise
from vidstyle.transfer.strokes import UNDRAWN, Strokes, doubled, joined, only
from vidstyle.transfer.style import Style
from vidstyle.transfer.washes import wet

STALE = 11.0  # RMS levels by which the source may change under a tile's strokes before it is drafted again
MOST_BARE = 5  # grid pixels of a tile that may show no stroke
MOST_WEAR = 4.0  # grid pixels of slip after which the washes that a tile's strokes hold no longer join up
LINGER = 1.3  # an opacity that lasts until the copy above is nearly whole
FRESH_CALM = 0.5  # share of a new stroke's texture that fades in
FADE_TIME = 0.25  # seconds


@dataclass(frozen=True, slots=True, eq=False)
class Canvas:
    broad: Layer
    fine: Layer
    redrafted: Tiles  # the unmatched tiles, analysed for this frame
    repainted: Tiles  # those of them that also got a new paint patch


def update(last: Canvas | None, scene: Scene, style: Style, options: Options, watch: Stopwatch) -> Canvas:
    layout, analysis = scene.layout, style.analysis(options.preset)
    fade = min(max(scene.elapsed / FADE_TIME, 1 / 8), 1 / 2) if scene.motion else 1.0
    ssd = np.zeros((*layout.tiles, 3), np.float32)
    broad, fine = Layer(), Layer()
    if last and scene.motion:
        broad, fine = (_followed(layer, scene, scene.motion, fade, ssd) for layer in (last.broad, last.fine))
    showing, relief = survey(broad, layout)
    broad.strokes["hidden"][showing[showing >= 0]] = 0
    fine.strokes["hidden"] = 0

    bare = showing < 0
    repainted = _holed(bare, scene) if last and scene.motion else layout.all_tiles()
    wet_strokes = analysis.medium.wetness > 0.5
    changed, worn = ssd[..., 0] > STALE**2 * ssd[..., 2], ssd[..., 1] > MOST_WEAR * ssd[..., 2]
    redrafted = (repainted | changed | worn & wet_strokes) & layout.all_tiles()
    watch.lap("reuse")
    if not redrafted.any():
        return Canvas(broad, fine, redrafted, repainted)

    # Seeded by time, so that the same frame gets the same paint wherever the job began.
    rng = np.random.default_rng([options.seed, abs(round(scene.source.time * 1000))])
    runs = runs_of(redrafted)
    if options.fast:
        source = quantised(scene.sheet, runs, style.twin(options.preset), analysis.coarseness.flatness)
        watch.lap("draft")
        edges = np.zeros(scene.sheet.shape[1:], np.float32)
    else:
        source = decompose(scene.sheet, runs, analysis.coarseness)
        watch.lap("draft")
        edges = transfer_edge(source, redrafted, runs, analysis.edgework, analysis.recipe, rng)
    draft = cv2.convertScaleAbs(source.draft[0])
    if analysis.washes is not None:
        edges += wet(source.draft[0], analysis.washes, scene.origin, analysis.medium)
    edges = cv2.add(edges, NEUTRAL, dtype=cv2.CV_8U)
    watch.lap("edge")

    def drafted(layer: Layer) -> Strokes:
        redraft(layer.strokes, redrafted, source.draft, scene.soft, scene.luma, False)
        return _rewetted(layer.strokes, redrafted, fade) if wet_strokes else layer.strokes

    def fresh(new: Strokes) -> Strokes:
        redraft(new, redrafted, source.draft, scene.soft, scene.luma, True)
        new["calm"] = FRESH_CALM * (fade < 1)
        prepare(new, analysis, layout)
        return new

    strokes = drafted(broad)
    if repainted.any():
        # Beneath the old strokes, new ones show only through the holes and need no fade.
        strokes = joined(fresh(transfer_paint(source, repainted, bare, relief, analysis, rng)), strokes)
    broad = rasterise(strokes, broad.pool, draft, edges, analysis, layout)
    watch.lap("paint")
    if analysis.recipe.carried:
        strokes, (showing, _) = drafted(fine), survey(broad, layout)
        new = add_detail(strokes, broad.strokes, showing, source.draft, _care(scene), redrafted, runs, analysis, rng)
        new["opacity"] = fade
        fine = rasterise(joined(strokes, fresh(new)), fine.pool, draft, edges, analysis, layout)
        watch.lap("detail")
    return Canvas(broad, fine, redrafted, repainted)


def _followed(layer: Layer, scene: Scene, motion: Motion, fade: float, ssd: Floats) -> Layer:
    strokes = joined(layer.strokes)
    follow(strokes, motion.flow, motion.tear, motion.occluded, scene.soft, scene.luma, fade, ssd)
    return Layer(only(strokes, strokes["opacity"] > 0), layer.pool)


def _rewetted(strokes: Strokes, tiles: Tiles, fade: float) -> Strokes:
    """Wet strokes hold a piece of the draft, so in `tiles` each is covered by a copy that will hold the new one."""
    due = tiles[(strokes["y"] // TILE).astype(np.intp), (strokes["x"] // TILE).astype(np.intp)]
    strokes, copies = doubled(strokes, due & (strokes["opacity"] == 1) & (strokes["leaving"] == 0))
    strokes["sprite"][copies], strokes["opacity"][copies] = UNDRAWN, fade
    strokes["colour"][copies] = strokes["wanted"][copies]
    strokes["leaving"][copies - 1], strokes["opacity"][copies - 1] = True, LINGER
    return strokes


def _holed(bare: np.ndarray, scene: Scene) -> Tiles:
    rows, cols = scene.layout.tiles
    in_frame = np.zeros(bare.shape, np.float32)
    in_frame[scene.layout.inside_grid] = bare[scene.layout.inside_grid]
    return cv2.resize(in_frame, (cols, rows), interpolation=cv2.INTER_AREA) * (TILE // 2) ** 2 > MOST_BARE


def _care(scene: Scene) -> Floats:
    """From 0 to 1 on the grid: where detail matters most."""
    care = np.zeros(scene.luma.shape, np.float32)
    if scene.faces and scene.faces.regions:
        inside = care[scene.layout.inside_grid]
        inside[:] = weight_map(scene.faces, scene.source.y.shape, inside.shape)
    return care
