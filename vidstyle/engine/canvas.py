"""Keep the strokes that still hold, and transfer paint and edge only where they do not."""

from dataclasses import dataclass
from math import hypot

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import NEUTRAL, Plane
from vidstyle.core.stopwatch import Stopwatch
from vidstyle.engine.draft import Draft, draft
from vidstyle.engine.scene import Scene
from vidstyle.motion.flow import Motion
from vidstyle.options import Options
from vidstyle.strokes.follow import dip, follow
from vidstyle.strokes.guide import Guide
from vidstyle.strokes.layer import Layer, StrokeIds
from vidstyle.strokes.place import transfer_paint
from vidstyle.strokes.sprites import measure, rasterise
from vidstyle.strokes.stroke import Strokes, at, joined, only
from vidstyle.style.analysis import Analysis
from vidstyle.style.model import StyleModel
from vidstyle.transfer.edge import transfer_edge

FADE_TIME = 0.25  # seconds
BLURRING = 1.2  # pixels of quarter size a frame, at which the eye no longer resolves the paint
PATIENCE = 0.05, 0.11  # seconds between two repaintings: when things move, and when they barely do
FAST_PATIENCE = 1.6  # times that
FRESH_ATTENUATION = 0.4  # share of a new stroke's texture that fades in
STILL_NEEDED = 0.45  # of the need that calls for a fine stroke
CAREFUL_PAINT, PERSON_TINT, SKIN_TINT = 0.3, 0.1, 0.35  # shares of a stroke's texture that are held back
PINHOLE = np.ones((2, 2), np.uint8)


@dataclass(frozen=True, slots=True, eq=False)
class Canvas:
    draft: Draft
    layers: tuple[Layer, ...]  # from broad to fine
    waited: float  # seconds since gaps were last looked for
    unmatched: NDArray[np.bool_] | None  # the gaps that were repainted for this frame, at quarter size
    seconds: dict[str, float]


def update(last: Canvas | None, scene: Scene, style: StyleModel, options: Options) -> Canvas:
    watch, motion = Stopwatch(), scene.motion
    analysis, last = style.analysis(options), last if motion else None
    watch.lap("template")
    drafted = draft(last.draft if last else None, scene, style, options)
    watch.lap("draft")
    if options.fast and analysis.recipe.published:  # TBVQ as printed has no strokes
        return Canvas(drafted, (), 0.0, None, watch.seconds)
    layers, fade = tuple(Layer() for _ in analysis.technique.sizes), 1.0
    if last and motion:
        fade = min(max(scene.elapsed / FADE_TIME, 1 / 8), 1 / 2)
        layers = tuple(_followed(layer, scene, motion, drafted, fade) for layer in last.layers)
        watch.lap("reuse")
        resting = not last.waited and not motion.flow.any() and np.array_equal(drafted.quarter, last.draft.quarter)
        waited = 0.0 if resting else last.waited + scene.elapsed
        if resting or waited < _patience(motion, options):
            return Canvas(drafted, layers, waited, None, watch.seconds)
    layers, unmatched = _repainted(layers, drafted, fade, scene, analysis, options, watch)
    return Canvas(drafted, layers, 0.0, unmatched, watch.seconds)


def _followed(layer: Layer, scene: Scene, motion: Motion, drafted: Draft, fade: float) -> Layer:
    strokes = joined(layer.strokes)
    follow(strokes, motion.flow, motion.discontinuity, motion.occluded, drafted.half, scene.luma, drafted.light, fade)
    return Layer(only(strokes, strokes["opacity"] > 0), layer.pool)


def _patience(motion: Motion, options: Options) -> float:
    """Strokes follow the picture on every frame, but gaps are cheaper filled every few frames.

    Meanwhile a gap shows the draft without texture, which the eye misses unless the camera sweeps in a wide one.
    """
    sweep = hypot(*motion.drift)
    if sweep > 1.5 * BLURRING:
        return 0.0
    return PATIENCE[bool(max(2 * sweep, motion.discontinuity.max()) < BLURRING)] * (
        FAST_PATIENCE if options.fast else 1
    )


def _repainted(
    layers: tuple[Layer, ...],
    drafted: Draft,
    fade: float,
    scene: Scene,
    analysis: Analysis,
    options: Options,
    watch: Stopwatch,
) -> tuple[tuple[Layer, ...], NDArray[np.bool_]]:
    """Each layer with its new strokes, which gain `fade` of their opacity a frame."""
    # Seeded by time, so that the same frame gets the same paint wherever the job began.
    rng = np.random.default_rng([options.seed, abs(round(scene.source.time * 1000))])
    guide = Guide.of(drafted.quarter, scene.luma, drafted.attention.care, analysis.technique.turned)
    luma = drafted.quarter[0].astype(np.float32)
    own_paint = scene.luma - (luma if analysis.recipe.published else cv2.blur(scene.luma, (9, 9)).astype(np.float32))
    unmatched, added = np.zeros(luma.shape, np.bool_), list[Strokes]()
    for layer, size in zip(layers, analysis.technique.sizes, strict=True):
        ids = StrokeIds.of(layer, scene.layout)
        _count_hidden(layer.strokes, ids, scene.motion)
        gaps, need = ids.stroke < 0, guide.need(2 * size * analysis.technique.width) if added else None
        if need is not None:
            layer.strokes["leaving"] |= at(need, layer.strokes) < STILL_NEEDED
            gaps &= need > (1 if fade == 1 else 1.25)
        if fade < 1:
            gaps = cv2.morphologyEx(gaps.view(np.uint8), cv2.MORPH_OPEN, PINHOLE).view(np.bool_)
        new = transfer_paint(guide, own_paint, gaps, ids.paint, size, analysis, rng)
        if need is not None:
            new = only(new, at(need, new) > 0.8)
        # Beneath the old strokes, broad ones show only through the gaps, and can be opaque at once.
        new["opacity"], new["attenuation"] = 1 if need is None else fade, FRESH_ATTENUATION * (fade < 1)
        new["presence"] = fade == 1
        _spare_people(new, drafted)
        dip(new, drafted.half, scene.luma)
        measure(new, size, analysis, scene.layout)
        added.append(new)
        unmatched |= gaps & bool(len(new))
    watch.lap("paint")
    edges: Plane = np.full(luma.shape, NEUTRAL, np.uint8)
    if not options.fast and unmatched.any():
        change = transfer_edge(luma, unmatched, analysis.edgework, analysis.recipe, rng)
        edges = np.asarray(
            cv2.add(change * (1 - drafted.attention.skin) * analysis.technique.edge, NEUTRAL, dtype=cv2.CV_8U), np.uint8
        )
        watch.lap("edge")
    layers = tuple(
        rasterise(joined(new, layer.strokes), layer.pool, edges, size, analysis, scene.layout) if len(new) else layer
        for new, layer, size in zip(added, layers, analysis.technique.sizes, strict=True)
    )
    watch.lap("sprites")
    return layers, unmatched


def _count_hidden(strokes: Strokes, ids: StrokeIds, motion: Motion | None) -> None:
    """A hidden stroke still glints between the others, so where nothing moves it stays."""
    unseen = np.zeros(len(strokes) + 1, np.bool_)
    if motion:
        unseen[:-1] = at(motion.flow[..., 0], strokes) != 0
    unseen[ids.stroke] = False
    strokes["hidden"] = (strokes["hidden"] + 1) * (unseen[:-1] & (strokes["leaving"] == 0))


def _spare_people(new: Strokes, drafted: Draft) -> None:
    person, skin = at(drafted.attention.person, new), at(drafted.attention.skin, new)
    new["gain"][:, 1] *= 1 - PERSON_TINT * person - SKIN_TINT * skin
    new["gain"][:, 0] *= 1 - CAREFUL_PAINT * at(drafted.attention.care, new)
