"""The draft, which is the painter's and not the camera's: simplified, graded, and held steady along the flow."""

from dataclasses import dataclass

import cv2
import numpy as np

from vidstyle.core.colour import colour_gap
from vidstyle.core.curves import ramp
from vidstyle.core.frame import Floats, Plane, Planes
from vidstyle.core.kernels import kernel
from vidstyle.core.resample import blur, halve, resize_fast, warp
from vidstyle.engine.attention import Attention, attend
from vidstyle.engine.grade import Grade, graded
from vidstyle.engine.scene import Scene
from vidstyle.engine.simplify import simplified
from vidstyle.engine.upsample import upsampled
from vidstyle.motion.flow import Motion
from vidstyle.options import Options
from vidstyle.style.analysis import Analysis
from vidstyle.style.model import StyleModel

LIMB_SPEED, LIMB_PACE = (0.25, 1.0), 0.9  # pixels of quarter size a frame; what is added to the pace there
LIMB_REACH = np.ones((7, 7), np.uint8)
SPARSE = 8  # pixels between the samples of a change of light
ABRUPT = 45.0  # levels of change that are followed at once


@dataclass(frozen=True, slots=True, eq=False)
class Draft:
    shapes: Plane  # the luma before it was graded, at quarter size
    half: Planes
    quarter: Planes
    attention: Attention
    grade: Grade | None
    samples: Floats  # of the luma before it was steadied
    light: float  # levels by which the whole picture has changed since the last frame


def draft(last: Draft | None, scene: Scene, style: StyleModel, options: Options) -> Draft:
    quarter = _halved(scene.half)
    attention = attend(last.attention if last else None, scene, quarter)
    analysis = style.analysis(options)
    shapes, massed = simplified(quarter, attention.care, analysis)
    grade, coloured = graded(last.grade if last else None, shapes, scene, attention, style, options)
    half = upsampled(scene.half, shapes, coloured, massed, attention.care * (not analysis.recipe.published))
    samples, light = half[0, ::SPARSE, ::SPARSE].astype(np.float32), 0.0
    if last and scene.motion:
        backward = resize_fast(scene.motion.flow * np.float32(-2), half.shape[1:])
        carried = warp(cv2.merge(list(last.half)), backward)
        light = float(np.median(samples - last.samples))
        _steady(half, carried, np.float32(light), _pace(scene.motion, attention, analysis))
    return Draft(shapes[0], half, _halved(half), attention, grade, samples, light)


def _pace(motion: Motion, attention: Attention, analysis: Analysis) -> Floats:
    """At quarter size, with a spare row and column. The flow is too coarse for limbs, and would smear them."""
    own = cv2.magnitude(*cv2.split(motion.flow - np.array(motion.drift, np.float32)))
    limbs = cv2.dilate(ramp(own, *LIMB_SPEED) * attention.care, LIMB_REACH)
    return np.pad(analysis.technique.pace + blur(limbs, 1.5) * np.float32(LIMB_PACE), (0, 1), "edge")


def _halved(planes: Planes) -> Planes:
    return np.stack([halve(plane) for plane in planes])


@kernel
def _steady(now: Planes, carried: Planes, light: np.float32, least: Floats) -> None:
    """Hold back small changes from the last draft, `carried` here along the flow as (height, width, 3).

    A change of `light` over the whole picture is followed at once, and of any other at `least` that share.
    """
    for row in range(now.shape[1]):
        for col in range(now.shape[2]):
            luma, cb, cr = (
                min(max(carried[row, col, 0] + light, np.float32(0)), np.float32(255)),
                np.float32(carried[row, col, 1]),
                np.float32(carried[row, col, 2]),
            )
            d_luma, d_cb, d_cr = now[0, row, col] - luma, now[1, row, col] - cb, now[2, row, col] - cr
            pace = min(
                least[row // 2, col // 2] + colour_gap(d_luma, d_cb, d_cr) * np.float32(ABRUPT**-2), np.float32(1)
            )
            now[0, row, col] = luma + d_luma * pace + np.float32(0.5)
            now[1, row, col] = cb + d_cb * pace + np.float32(0.5)
            now[2, row, col] = cr + d_cr * pace + np.float32(0.5)
