"""A draft from the twin codebooks, in place of segmentation."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vidstyle.components.decompose import Components
from vidstyle.core.frame import BLACK, NEUTRAL, WHITE, Floats
from vidstyle.core.layout import Runs, Sheet
from vidstyle.tbvq.hadamard import nearest
from vidstyle.tbvq.twin import Twin, blocks

CODEWORDS = 16  # few enough to level a picture as its segments would
CHROMA_SAY = 0.3  # little, since a frame may have colours that the painting lacks
MAX_SHIFT = 14.0  # levels; a block further from its codeword than this is a detail, and stays
PLAIN_TO_VARIED = 2.0, 5.0  # range of levels around a block: a plain one keeps its gradient, or a sky would band


def learn(natural: NDArray, styled: NDArray) -> Twin:
    """From two (3, height, width) pictures that line up, with their ranges matched to each other and to a frame's."""
    ours, theirs = _vectors(natural), _vectors(styled)
    low, high = np.quantile(ours[:, 0], [0.005, 0.995])
    ours[:, :4] = (ours[:, :4] - low) * ((WHITE - BLACK) / (high - low + 1)) + BLACK
    twin = Twin.learn(ours, theirs, CODEWORDS)
    words = twin.styled - twin.styled.mean(axis=0)
    words[:, :4] *= twin.natural[:, :4].std() / (words[:, :4].std() + 1e-3)
    return Twin(twin.natural, words + twin.natural.mean(axis=0))


def quantised(sheet: Sheet, runs: Runs, twin: Twin, flatness: float) -> Components:
    """The components of the blocks in `runs`, each moved toward its styled codeword."""
    top, bottom, left, right = runs[0, 0], runs[-1, 0] + 1, runs[:, 1].min(), runs[:, 2].max()
    smoothed = np.stack([cv2.medianBlur(plane[top:bottom, left:right], 5) for plane in sheet])
    spans = runs[runs[:, 0] % 2 == 0] - [top, left, left]
    lengths = (spans[:, 2] - spans[:, 1]) // 2
    rows = spans[:, 0].repeat(lengths)
    cols = (spans[:, 1] - 2 * (np.cumsum(lengths) - lengths)).repeat(lengths) + 2 * np.arange(len(rows))
    down, across = rows[:, None] + [0, 0, 1, 1], cols[:, None] + [0, 1, 0, 1]
    pixels = smoothed[:, down, across].astype(np.float32)
    words = nearest(_joined(*pixels), twin.natural)

    variety = cv2.morphologyEx(smoothed[0], cv2.MORPH_GRADIENT, np.ones((7, 7), np.uint8))[rows, cols]
    share = np.interp(variety, PLAIN_TO_VARIED, (0, flatness))[:, None]
    # One level a block: the pattern inside a codeword would show as a grid.
    shift = twin.styled[:, :4].mean(axis=1)[words, None] - pixels[0]
    pixels[0] += shift * (np.abs(shift) < MAX_SHIFT) * share
    pixels[1:] += np.clip((twin.styled - twin.natural)[words, 4:] / CHROMA_SAY, -MAX_SHIFT, MAX_SHIFT).T[..., None]
    draft = sheet.astype(np.float32)
    draft[:, down + top, across + left] = pixels
    draft[0, top:bottom, left:right] = cv2.medianBlur(draft[0, top:bottom, left:right], 3)
    return Components(sheet, draft)


def _vectors(picture: NDArray) -> Floats:
    return _joined(*blocks(picture).reshape(3, -1, 4))


def _joined(luma: Floats, cb: Floats, cr: Floats) -> Floats:
    """A block as its four lumas, then its Cb and Cr."""
    return np.hstack([luma, *((plane[:, :1] - NEUTRAL) * CHROMA_SAY for plane in (cb, cr))])
