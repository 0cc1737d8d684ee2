"""Keep the strokes that still hold, and find the tiles where they do not."""

from dataclasses import dataclass
from math import hypot

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats
from vidstyle.core.layout import TILE, Layout, Tiles, grown, on_grid
from vidstyle.core.stopwatch import Stopwatch
from vidstyle.engine.repaint import MAX_WEAR, Unmatched, repaint
from vidstyle.engine.scene import Scene
from vidstyle.motion.flow import Motion
from vidstyle.options import Options
from vidstyle.strokes.follow import COUNT, SLIPPED, SSD, WEAR, follow
from vidstyle.strokes.layer import Layer, StrokeIds
from vidstyle.strokes.stroke import Strokes, joined, only, within
from vidstyle.style.model import StyleModel

STALE = 14.0  # RMS levels by which the source may change under a tile's strokes before it is drafted again
MAX_SLIP = 0.4  # grid pixels before a tile is searched for gaps
MAX_BARE = 8  # grid pixels of a tile that may show no stroke
BLURRING = 1.2  # grid pixels of slip in one frame, at which the eye no longer resolves the paint
FADE_TIME = 0.25  # seconds
PATIENCE = 0.05, 0.11  # seconds between two analyses: when things move, and when they barely do


@dataclass(frozen=True, slots=True, eq=False)
class Canvas:
    broad: Layer
    fine: Layer
    slipped: Floats  # for each tile: how far its strokes have slipped since it was last searched for gaps
    waited: float  # seconds since then
    unmatched: Unmatched | None  # what was analysed for this frame
    seconds: dict[str, float]


def update(last: Canvas | None, scene: Scene, style: StyleModel, options: Options) -> Canvas | None:
    """The strokes for `scene`. TBVQ as printed has none."""
    if options.fast and options.preset == "paper":
        return None
    watch, layout = Stopwatch(), scene.layout
    wet = style.analysis(options.preset).medium.wetness > 0.5
    watch.lap("template")
    if last is None or scene.motion is None:
        broad, fine, fade, slipped = Layer(), Layer(), 1.0, np.zeros(layout.tiles, np.float32)
        unmatched = Unmatched.everything(layout)
    else:
        fade = min(max(scene.elapsed / FADE_TIME, 1 / 8), 1 / 2)
        tallies = np.zeros((*layout.tiles, 4), np.float32)
        broad, fine = (_followed(layer, scene, scene.motion, fade, tallies) for layer in (last.broad, last.fine))
        slipped, waited = last.slipped + tallies[..., SLIPPED], last.waited + scene.elapsed
        if waited < _patience(scene.motion, options):
            watch.lap("reuse")
            return Canvas(broad, fine, slipped, waited, None, watch.seconds)
        unmatched = _unmatched(broad, tallies, grown(slipped > MAX_SLIP), layout, wet)
        slipped[slipped > MAX_SLIP] = 0
    watch.lap("reuse")
    if unmatched.redrafted.any():
        broad, fine = repaint(broad, fine, unmatched, fade, scene, style, options, watch)
    return Canvas(broad, fine, slipped, 0.0, unmatched, watch.seconds)


def _followed(layer: Layer, scene: Scene, motion: Motion, fade: float, tallies: Floats) -> Layer:
    strokes = joined(layer.strokes)
    follow(strokes, motion.flow, motion.discontinuity, motion.occluded, scene.soft, scene.luma, fade, tallies)
    return Layer(only(strokes, strokes["opacity"] > 0), layer.pool)


def _patience(motion: Motion, options: Options) -> float:
    """Strokes follow the picture on every frame, but unmatched tiles are cheaper analysed every few frames.

    Meanwhile a gap shows the picture without texture, which the eye misses unless the camera sweeps in a wide one.
    """
    sweep = hypot(*motion.drift)
    if sweep > 1.5 * BLURRING:
        return 0.0
    return PATIENCE[bool(max(2 * sweep, motion.discontinuity.max()) < BLURRING)] * (1.6 if options.fast else 1)


def _unmatched(broad: Layer, tallies: Floats, doubtful: Tiles, layout: Layout, wet: bool) -> Unmatched:
    survey = StrokeIds.of(broad, layout, doubtful)
    _count_hidden(broad.strokes, survey, doubtful)
    bare = (survey.stroke < 0) & on_grid(doubtful)
    repainted, count = _holed(bare, layout), tallies[..., COUNT]
    # Washes are mended once the motion lets up: until then no one could see the difference.
    restless = tallies[..., SLIPPED] > BLURRING
    rewetted = (tallies[..., WEAR] > MAX_WEAR * count) & ~restless & layout.all_tiles() & wet
    redrafted = (tallies[..., SSD] > STALE**2 * count) & layout.all_tiles() | repainted | rewetted
    return Unmatched(redrafted, repainted, rewetted, restless, bare, survey.relief(broad, repainted))


def _count_hidden(strokes: Strokes, survey: StrokeIds, surveyed: Tiles) -> None:
    unseen = np.ones(len(strokes) + 1, np.bool_)
    unseen[survey.stroke] = False
    strokes["hidden"] = (strokes["hidden"] + within(strokes, surveyed)) * (unseen[:-1] & (strokes["leaving"] == 0))


def _holed(bare: NDArray[np.bool_], layout: Layout) -> Tiles:
    in_frame = np.zeros(bare.shape, np.float32)
    in_frame[layout.inside_grid] = bare[layout.inside_grid]
    return cv2.resize(in_frame, layout.tiles[::-1], interpolation=cv2.INTER_AREA) * (TILE // 2) ** 2 > MAX_BARE
