"""A painting, analysed once and used for any number of pictures."""

from collections.abc import Callable
from math import sqrt
from threading import RLock
from typing import Any, TypeVar

import cv2
import numpy as np

from vidstyle.core.frame import Floats, Frame
from vidstyle.core.layout import REFERENCE_AREA
from vidstyle.core.resample import resize_fast
from vidstyle.errors import VidstyleError
from vidstyle.options import Options
from vidstyle.style.analysis import Analysis
from vidstyle.style.medium import Measures
from vidstyle.style.paint import draft_of
from vidstyle.style.palette import PIGMENTS, as_blocks, colours_of
from vidstyle.style.scan import scanned
from vidstyle.style.surround import MIN_SIDE, without_surround
from vidstyle.style.technique import PUBLISHED, technique_for
from vidstyle.tbvq.pair import check_pair
from vidstyle.tbvq.twin import Twin, blocks
from vidstyle.transfer.recipe import RECIPES

Learned = TypeVar("Learned")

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

    def analysis(self, options: Options) -> Analysis:
        recipe, medium = RECIPES[options.preset], self.medium(options)

        def learn() -> Analysis:
            scan = scanned(self._painting, restored=False) if recipe.published else self._scan()
            technique = PUBLISHED if recipe.published else technique_for(medium, self._measures())
            return Analysis.of(scan, self._measures().monochrome, technique, recipe)

        return self._once(f"{options.preset} {medium}", learn)

    def medium(self, options: Options) -> str:
        """The published method knows only opaque paint."""
        if RECIPES[options.preset].published:
            return "oil"
        return self._measures().medium if options.medium == "auto" else options.medium

    def medium_used(self, options: Options) -> str | None:
        """For a report. At no strength the template is not even measured."""
        return self.medium(options) if options.strength else None

    def published_twin(self) -> Twin:
        """TBVQ as printed. Without a real pair, the template's draft stands in for the photograph."""

        def learn() -> Twin:
            if self._pair:
                natural, styled = (side[0] for side in self._pair_pictures())
            else:
                styled = self._scan()[0]
                natural = resize_fast(draft_of(self._scan(), PUBLISHED.width)[0], styled.shape)
            return Twin.learn(blocks(natural), blocks(styled), PRINTED_CODEWORDS)

        return self._once("published twin", learn)

    def paired_twin(self) -> Twin | None:
        """From the colours of the painting's unpainted twin to its own."""

        def learn() -> Twin:
            natural, styled = (as_blocks(colours_of(side, 2)) for side in self._pair_pictures())
            return Twin.learn(natural, styled, PIGMENTS)

        return self._once("paired twin", learn) if self._pair else None

    def _scan(self) -> Floats:
        return self._once("scan", lambda: scanned(self._painting, restored=True))

    def _measures(self) -> Measures:
        return self._once("measures", lambda: Measures.of(self._scan()))

    def _pair_pictures(self) -> list[Floats]:
        """Both at one size."""
        assert self._pair
        natural, styled = (scanned(side, restored=False) for side in self._pair)
        return [np.stack([resize_fast(plane, styled.shape[1:]) for plane in natural]), styled]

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
