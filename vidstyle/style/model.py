"""A painting, analysed once and used for any number of pictures."""

from collections.abc import Callable
from math import sqrt
from threading import RLock
from typing import Any, TypeVar

import cv2
import numpy as np

from vidstyle.core.frame import Frame
from vidstyle.core.layout import REFERENCE_AREA
from vidstyle.core.resample import resize_fast
from vidstyle.errors import VidstyleError
from vidstyle.style.analysis import Analysis
from vidstyle.style.palette import Palette
from vidstyle.style.surround import without_surround
from vidstyle.tbvq import draft
from vidstyle.tbvq.pair import check_pair
from vidstyle.tbvq.twin import Twin, blocks
from vidstyle.transfer.recipe import RECIPES

Learned = TypeVar("Learned")

MIN_SIDE = 64
MAX_ASPECT = 16
MIN_MARK, MIN_MARKED = 2, 0.01  # levels that a mark stands out by, and the share of a template that must be marks
PRINTED_CODEWORDS = 256


class StyleModel:
    """`natural` is the painting's unpainted twin, if there is one. Each analysis is made when it is first needed."""

    def __init__(self, painting: Frame, natural: Frame | None = None) -> None:
        _check_has_style(painting)
        if natural:
            check_pair(natural, painting)
        self._pair = (natural, painting) if natural else None
        shape = painting.y.shape
        self._painting = without_surround(
            Frame(painting.y, resize_fast(painting.cb, shape), resize_fast(painting.cr, shape))
        )
        self._learned: dict[str, Any] = {}
        self._learning = RLock()  # threads that share a style wait for one analysis

    def analysis(self, preset: str) -> Analysis:
        return self._once(preset, lambda: Analysis.of(self._painting, RECIPES[preset]))

    def palette(self) -> Palette:
        return self._once("palette", lambda: Palette.of(self._painting))

    def twin(self, preset: str) -> Twin:
        def learn() -> Twin:
            natural, styled = self._twin_pictures()
            if preset == "paper":
                return Twin.learn(blocks(natural[0]), blocks(styled[0]), PRINTED_CODEWORDS)
            return draft.learn(natural, styled)

        return self._once(f"{preset} twin", learn)

    def _twin_pictures(self) -> list[np.ndarray]:
        """The pair at one even size; without a real pair, the template's draft stands in for the photograph."""
        if not self._pair:
            template = self.analysis("default").components
            return [template.draft, template.picture]
        height, width = self._pair[1].y.shape
        shrink = min(1, sqrt(REFERENCE_AREA / (height * width))) / 2
        shape = 2 * int(height * shrink), 2 * int(width * shrink)
        return [np.stack([resize_fast(plane, shape) for plane in (side.y, side.cb, side.cr)]) for side in self._pair]

    def _once(self, name: str, learn: Callable[[], Learned]) -> Learned:
        if name not in self._learned:
            with self._learning:
                if name not in self._learned:
                    self._learned[name] = learn()
        return self._learned[name]


def _check_has_style(painting: Frame) -> None:
    height, width = painting.y.shape
    if min(height, width) < MIN_SIDE:
        raise VidstyleError(
            f"the template is too small to have a style: {width}x{height}, under {MIN_SIDE} pixels a side"
        )
    if max(height, width) > MAX_ASPECT * min(height, width):
        raise VidstyleError(f"the template is too narrow to have a style: {width}x{height}; crop a part of it")
    zoom = min(1, sqrt(REFERENCE_AREA / painting.y.size))
    luma = resize_fast(painting.y, (round(height * zoom), round(width * zoom)))
    if (cv2.absdiff(luma, cv2.medianBlur(luma, 5)) >= MIN_MARK).mean() < MIN_MARKED:
        raise VidstyleError("the template is too flat to have a style: use a picture in which the brushwork shows")
