"""The grade: a shot's tones and colours turned into the painter's. It eases over time, so that nothing pumps."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import cv2
import numpy as np

from vidstyle.core.curves import ramp
from vidstyle.core.frame import BLACK, NEUTRAL, Floats, Planes
from vidstyle.core.kernels import clamp, helper, kernel
from vidstyle.core.resample import blur_widely
from vidstyle.engine.attention import Attention
from vidstyle.engine.colours import CHROMA_REACH, CHROMA_STEP, LUMA_STEP, SHAPE, chroma_table, histogram, own_gain
from vidstyle.engine.scene import Scene
from vidstyle.engine.tones import LEVELS, person_curve, tone_curve
from vidstyle.options import Options
from vidstyle.style.model import StyleModel
from vidstyle.style.palette import SHARES, tint_at

INTERVAL = 0.5  # seconds between two measurements of the shot
LAG = 3.0  # seconds in which the grade follows them
SURROUNDINGS = 11.0  # σ in pixels of quarter size, against which local contrast is raised
FORM, MODELLING = 4.0, 0.5  # the same for the forms of a thing that matters, and the gain on them
CLEARING, DARK_GROUND = 6.0, (150.0, 60.0)  # σ in those pixels; the luma between which ground counts as dark
GREY = 0.3  # the gain on the source's hues, below which a picture has no colour
VIVID, VIVID_TONE = (0.32, 0.62), 0.45  # chroma over light; the share of its light that such a colour loses
FAIR_SKIN, SKIN_SPREAD = (50.0, 105.0), 13.0  # levels above black; levels
HEADROOM, LIGHT_MODELLING = 7.0, 2.6  # levels above the paper; the gain on local contrast there
BOOSTS = -26.0, 7.0  # levels; more lightening would be a halo
PERSON_TONE, PERSON_COLOUR, SKIN_COLOUR = 0.58, 0.28, 0.78  # shares that people keep of their own
MAX_SKIN_SHIFT = 17.0  # levels of luma lighter, or half as many darker
SKIN_GAIN = 1.0  # on its own chroma, at most
SKIN_TINT = 0.15  # of the paper's colour, on skin


@dataclass(frozen=True, slots=True, eq=False)
class Grade:
    curve: Floats  # for each level of luma
    table: Floats  # Cb and Cr around 0, for each node of the graded luma and the source's chroma
    aims: tuple[Floats, Floats]  # the two as last measured
    age: float  # seconds since then


class _Amounts(NamedTuple):
    palette: float
    own_gain: float  # on people's own hues
    skin_shift: float
    ceiling: float  # of luma


def palette_amount(options: Options) -> float:
    """How far the source's tones and colours give way to the template's."""
    return float(options.preset != "paper") if options.palette == "auto" else options.palette


def graded(
    last: Grade | None, draft: Planes, scene: Scene, attention: Attention, style: StyleModel, options: Options
) -> tuple[Grade | None, Planes]:
    """The grade for this frame, and the `draft` at quarter size in its colours."""
    analysis, amount = style.analysis(options), palette_amount(options)
    if not amount:
        return None, draft
    luma = draft[0].astype(np.float32)
    boost = np.clip((luma - blur_widely(luma, SURROUNDINGS)) * analysis.technique.local_contrast, *BOOSTS)
    modelling = np.clip((luma - blur_widely(luma, FORM)) * MODELLING, *BOOSTS)
    boost = boost * (1 - attention.skin) + modelling * attention.care * (1 - attention.skin / 4)
    boost += _clearing(luma, attention) * analysis.technique.clearing
    if own_gain(analysis) < GREY:
        boost += _colour_as_tone(draft, attention.skin)
    if last is None or last.age > INTERVAL:
        aims = _measured(draft, luma + boost, scene, style, options)
        last = Grade(*aims, aims, 0.0) if last is None else replace(last, aims=aims, age=0.0)
    pace = np.float32(min(scene.elapsed / LAG, 1))
    curve, table = (now + (aim - now) * pace for now, aim in zip((last.curve, last.table), last.aims, strict=True))

    # In a drawing or a grey picture, light skin is bare paper.
    gain, palette, medium = own_gain(analysis), analysis.palette, analysis.technique.medium
    ceiling = 255.0 if medium == "oil" else float(palette.paper[0]) + HEADROOM
    skin_shift = 255.0 if medium == "drawing" or gain < GREY else MAX_SKIN_SHIFT
    amounts = _Amounts(amount, min(gain * 2.5, SKIN_GAIN), skin_shift, ceiling)
    curves = np.stack([curve, curve + (person_curve(analysis) - curve) * PERSON_TONE])
    tints = tint_at(LEVELS, palette.darkest, palette.paper) * np.float32(1 - (1 - SKIN_TINT) * min(amounts.own_gain, 1))
    maps = boost, attention.person, attention.kept, attention.skin
    result = np.empty_like(draft)
    _apply(draft, *maps, curves, table.reshape(-1), tints, amounts, result)
    return Grade(curve, table, last.aims, last.age + scene.elapsed), result


def _colour_as_tone(draft: Planes, skin: Floats) -> Floats:
    """For a grey picture: vivid things and dark skin darker, and fair skin lighter, or hands vanish against a coat."""
    light = np.maximum(draft[0] - np.float32(BLACK), 1)
    saturation = cv2.magnitude(*(draft[1:] - np.float32(NEUTRAL))) / light
    return skin * (ramp(light, *FAIR_SKIN) * 2 - 1) * SKIN_SPREAD - light * ramp(saturation, *VIVID) * VIVID_TONE


def _clearing(luma: Floats, attention: Attention) -> Floats:
    """From 0 to 1: dark ground just behind a small figure, which is lightened so that a dark head does not sink in."""
    around = blur_widely(attention.person * attention.care, CLEARING) * 3
    return np.minimum(around, 1) * (1 - attention.person) * ramp(luma, *DARK_GROUND)


def _measured(draft: Planes, luma: Floats, scene: Scene, style: StyleModel, options: Options) -> tuple[Floats, Floats]:
    analysis = style.analysis(options)
    tones = luma[scene.counted][::3]
    curve = tone_curve(np.quantile(tones, SHARES), analysis)
    chroma = [plane[scene.counted][::3] for plane in draft[1:]]
    shares = histogram(np.column_stack([np.interp(tones, LEVELS, curve), *chroma]).astype(np.float32))
    borrowed = analysis.technique.borrowed if options.palette == "auto" else 1.0
    return curve, chroma_table(shares, analysis, borrowed, options.fast, style.paired_twin() if options.fast else None)


@helper
def _along_cr(table: Floats, at: int, share: float) -> float:
    return table[np.uint32(at)] + (table[np.uint32(at + 3)] - table[np.uint32(at)]) * share


@helper
def _looked_up(table: Floats, at: int, luma: Any, cb: Any, cr: Any) -> float:
    """Trilinear interpolation from the node at `at`, by these shares of a step."""
    row, plane = 3 * SHAPE[2], 3 * SHAPE[1] * SHAPE[2]
    a, b = _along_cr(table, at, cr), _along_cr(table, at + row, cr)
    c, d = _along_cr(table, at + plane, cr), _along_cr(table, at + plane + row, cr)
    lower, upper = a + (b - a) * cb, c + (d - c) * cb
    return lower + (upper - lower) * luma


@kernel
def _apply(
    draft: Planes,
    boost: Floats,
    person: Floats,
    own: Floats,
    skin: Floats,
    curves: Floats,
    table: Floats,
    tints: Floats,
    amounts: _Amounts,
    result: Planes,
) -> None:
    for row in range(draft.shape[1]):
        for col in range(draft.shape[2]):
            source, cb, cr = (
                np.float32(draft[0, row, col]),
                draft[1, row, col] - np.float32(NEUTRAL),
                draft[2, row, col] - np.float32(NEUTRAL),
            )
            level = int(clamp(source + boost[row, col], 0.0, 255.0))
            luma = curves[0, level]
            y = clamp(luma / LUMA_STEP, 0.0, SHAPE[0] - 1.001)
            u = clamp((cb + CHROMA_REACH) / CHROMA_STEP, 0.0, SHAPE[1] - 1.001)
            v = clamp((cr + CHROMA_REACH) / CHROMA_STEP, 0.0, SHAPE[2] - 1.001)
            at = 3 * ((int(y) * SHAPE[1] + int(u)) * SHAPE[2] + int(v))
            shares = np.float32(y - int(y)), np.float32(u - int(u)), np.float32(v - int(v))
            luma += _looked_up(table, at, *shares)
            new_cb, new_cr = _looked_up(table, at + 1, *shares), _looked_up(table, at + 2, *shares)
            # What is darker than its surroundings is marked even among the lights, or a white dog would be blank.
            luma = min(luma, amounts.ceiling + LIGHT_MODELLING * min(boost[row, col], 0))
            if own[row, col] > 0:
                luma += (curves[1, level] - luma) * person[row, col]
                luma += (clamp(luma, level - amounts.skin_shift / 2, level + amounts.skin_shift) - luma) * skin[
                    row, col
                ]
                kept = PERSON_COLOUR * own[row, col] + (SKIN_COLOUR - PERSON_COLOUR) * skin[row, col]
                tone = int(clamp(luma, 0.0, 255.0))
                new_cb += (cb * amounts.own_gain + tints[tone, 0] - new_cb) * kept
                new_cr += (cr * amounts.own_gain + tints[tone, 1] - new_cr) * kept
            result[0, row, col] = clamp(source + (luma - source) * amounts.palette + 0.5, 0.0, 255.0)
            result[1, row, col] = clamp(cb + (new_cb - cb) * amounts.palette + (NEUTRAL + 0.5), 0.0, 255.0)
            result[2, row, col] = clamp(cr + (new_cr - cr) * amounts.palette + (NEUTRAL + 0.5), 0.0, 255.0)
