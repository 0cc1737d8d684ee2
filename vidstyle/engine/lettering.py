"""Burnt-in subtitles and captions, which are kept clear so that they can be read."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vidstyle.core.curves import ramp
from vidstyle.core.frame import Floats, Frame
from vidstyle.core.resample import blur, resize_fast

SEARCH_HEIGHT = 400  # rows, for a landscape frame
BANDS = (0.0, 0.16), (0.62, 1.0)  # of the height, from the top
STEM = np.ones((1, 7), np.uint8)  # wider than a letter's stem
WORD_GAP, LETTER = np.ones((1, 15), np.uint8), np.ones((5, 21), np.uint8)
BRIGHT, STANDING_OUT = 170, 85  # levels
SURROUND = 30.0  # the luma that letters are set against
HEIGHTS, MIN_ASPECT = (6, 64), 2.5  # of one line or two, in searched pixels
INKED = 0.12, 0.6  # share of a line's box
MIN_STEMS = 0.09  # crossed for each pixel of its busiest row
MIN_LEVEL = 0.6  # share of its box that a line fills; foliage is ragged
SEPARATED = 0.4  # of its own ink, at most, in the rows around it


@dataclass(frozen=True, slots=True, eq=False)
class Caption:
    top: int
    left: int
    luma: Floats
    weight: Floats  # 0 to 1


def lettered(painted: Frame, source: Frame, captions: list[Caption]) -> Frame:
    """The painting with the captions over it."""
    if not captions:
        return painted
    y, cb, cr = painted.y.copy(), painted.cb.copy(), painted.cr.copy()
    step = 1 if cb.shape == y.shape else 2
    for caption in captions:
        part = y[caption.top :, caption.left :][: len(caption.luma), : caption.luma.shape[1]]
        part[:] = part + (caption.luma - part) * caption.weight + 0.5
        weight = np.ascontiguousarray(caption.weight[::step, ::step])
        box = tuple(
            slice(at // step, at // step + side)
            for at, side in zip((caption.top, caption.left), weight.shape, strict=True)
        )
        for plane, own in (cb, source.cb), (cr, source.cr):
            plane[box] = cv2.blendLinear(own[box], plane[box], weight, 1 - weight)
    return replace(painted, y=y, cb=cb, cr=cr)


def lettering(picture: Frame) -> list[Caption]:
    """Level runs of thin, bright stems near the top or the bottom."""
    height, width = picture.y.shape
    shrink = min(1.0, SEARCH_HEIGHT / min(height, width))
    captions = []
    for first, end in ((round(height * share) for share in band) for band in BANDS):
        shape = round((end - first) * shrink), round(width * shrink)
        if min(shape) > HEIGHTS[0]:
            lines = _lines(resize_fast(picture.y[first:end], shape))
            captions += [_caption(picture, np.array(box) / shrink + (0, first, 0, first)) for box in lines]
    return captions


def _lines(luma: np.ndarray) -> list[tuple[int, int, int, int]]:
    stems = ((cv2.morphologyEx(luma, cv2.MORPH_TOPHAT, STEM) > STANDING_OUT) & (luma > BRIGHT)).view(np.uint8)
    runs = cv2.morphologyEx(cv2.morphologyEx(stems, cv2.MORPH_CLOSE, WORD_GAP), cv2.MORPH_OPEN, LETTER)
    boxes = []
    for outline in cv2.findContours(runs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        if not (HEIGHTS[0] - 1 <= height <= HEIGHTS[1] and width >= MIN_ASPECT * height):
            continue
        box, margin = stems[top : top + height, left : left + width], min(height, 12) * 2 // 3 + 1
        wide = stems[max(top - 2 * margin, 0) : top + height + 2 * margin, left : left + width]
        crossings = np.count_nonzero(np.diff(box, axis=1), axis=1).max() / 2 / width
        level = runs[top : top + height, left : left + width].mean() > MIN_LEVEL
        apart = (int(wide.sum()) - int(box.sum())) / (4 * margin * width) < SEPARATED * box.mean()
        if level and apart and INKED[0] < box.mean() < INKED[1] and crossings > MIN_STEMS:
            boxes.append((left - 3 * margin, top - margin - 2, left + width + 3 * margin, top + height + margin + 2))
    return boxes


def _caption(picture: Frame, box: np.ndarray) -> Caption:
    """The letters as they are, with enough of their dark surround to stand off any paint."""
    left, top, right, bottom = np.clip(np.rint(box), 0, picture.y.shape[::-1] * 2).astype(int).tolist()
    luma = picture.y[top:bottom, left:right].astype(np.float32)
    sigma = max(1.0, min(picture.y.shape) / SEARCH_HEIGHT)
    letters = ramp(luma - blur(luma, 4 * sigma), 15, 45) * ramp(luma, BRIGHT - 70, BRIGHT - 20)
    clarity = ramp(blur(letters, 1.8 * sigma), 0.01, 0.08)
    return Caption(top, left, (SURROUND + (np.maximum(luma, BRIGHT) - SURROUND) * letters).astype(np.float32), clarity)
