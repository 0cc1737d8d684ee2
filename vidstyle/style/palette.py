"""The template's paper, tones and colours."""

from dataclasses import dataclass

import numpy as np

from vidstyle.core.colour import CHROMA_WEIGHT
from vidstyle.core.frame import NEUTRAL, Floats
from vidstyle.core.resample import resize_fast
from vidstyle.tbvq.hadamard import nearest
from vidstyle.tbvq.lbg import design

SHARES = np.linspace(0.01, 0.99, 17)  # at which tones are compared
PIGMENTS, INKS = 64, 8
SAMPLES = 6000
INK_AXES = np.array([1, 2, 2], np.float32)  # inks differ more by hue than by tone
FLAT, INK_STEP = 14, 5  # levels
ACCENT, MAX_ACCENT = 0.9, 6.0  # the weight that a typically clear colour gains; the most clearness that counts
EXTREME = 0.02  # of the painting: its darkest and its lightest


@dataclass(frozen=True, slots=True, eq=False)
class Palette:
    """Colours are Y, and Cb and Cr around 0."""

    paper: Floats  # the lightest colour
    darkest: Floats
    tones: Floats  # of passages rather than single marks, at SHARES
    pigments: Floats  # (n, 3)
    amounts: Floats  # of each pigment, adding up to 1
    inks: Floats  # (n, 3): the few colours that a print would have
    saturation: float  # RMS of the chroma that tone does not explain

    @classmethod
    def of(cls, scan: Floats, monochrome: bool, printed: bool) -> "Palette":
        marks, passages = colours_of(scan, 2), colours_of(scan, 12)
        # Where two inks meet, or a line crosses one, the scan has a colour that was never printed.
        flat = np.abs(marks - colours_of(np.roll(scan, (3, 3), (1, 2)), 2)).sum(axis=1) < FLAT
        inks = marks[flat] if flat.mean() > 0.1 else marks.copy()
        marks = marks[np.argsort(marks[:, 0], kind="stable")]
        count = max(1, round(EXTREME * len(marks)))
        darkest, paper = np.median(marks[:count], axis=0), np.median(marks[-6 * count :], axis=0)
        if monochrome:  # seals and stains are not its colours
            for colours in passages, inks:
                colours[:, 1:] = tint_at(colours[:, 0], darkest, paper)
        # An ink counts however little of it there is, so colours are weighed by the root of their area.
        distinct, counts = np.unique(np.rint(inks / INK_STEP), axis=0, return_counts=True)
        distinct = np.repeat(distinct * INK_STEP, np.sqrt(counts // 2).astype(np.intp) + (counts.max() < 2), axis=0)
        inks, ink_amounts = _codebook(distinct * INK_AXES, INKS)
        inks /= INK_AXES
        pigments, amounts = (inks, ink_amounts) if printed else _codebook(passages, PIGMENTS)
        amounts = amounts if printed else _favouring_accents(pigments, amounts)
        saturation = float(np.sqrt(np.square(passages[:, 1:] - tint_at(passages[:, 0], darkest, paper)).mean()))
        tones = np.quantile(passages[:, 0], SHARES).astype(np.float32)
        return cls(paper, darkest, tones, pigments, amounts, inks, saturation)


def _favouring_accents(pigments: Floats, amounts: Floats) -> Floats:
    """A painting is remembered by its clear colours, more than by the greys that cover most of it."""
    clearness = np.square(pigments[:, 1:] - np.average(pigments[:, 1:], 0, amounts) / 2).sum(axis=1)
    weights = amounts * (1 + ACCENT * np.minimum(clearness / (np.average(clearness, 0, amounts) + 1), MAX_ACCENT))
    return np.asarray(weights / weights.sum(), np.float32)


def tint_at(luma: Floats, darkest: Floats, paper: Floats) -> Floats:
    """The chroma of a tone between the darkest paint and the paper, as (n, 2)."""
    share = np.clip((luma - darkest[0]) / (paper[0] - darkest[0] + 1), 0, 1)
    return darkest[1:] + share[:, None] * (paper[1:] - darkest[1:])


def colours_of(scan: Floats, dots: int) -> Floats:
    shape = scan.shape[1] // dots, scan.shape[2] // dots
    colours = np.stack([resize_fast(plane, shape).ravel() for plane in scan], axis=1) - np.array(
        [0, NEUTRAL, NEUTRAL], np.float32
    )
    return np.asarray(colours[np.random.default_rng(0).integers(len(colours), size=SAMPLES)])


def as_blocks(colours: Floats) -> Floats:
    """Flat 2x2 blocks of these colours, as TBVQ's vectors: four lumas, then Cb and Cr."""
    return colours[:, [0, 0, 0, 0, 1, 2]] * np.array([0.5, 0.5, 0.5, 0.5, CHROMA_WEIGHT, CHROMA_WEIGHT], np.float32)


def from_blocks(blocks: Floats) -> Floats:
    return np.column_stack([blocks[:, :4].sum(axis=1) / 2, blocks[:, 4:] / CHROMA_WEIGHT]).astype(np.float32)


def _codebook(colours: Floats, size: int) -> tuple[Floats, Floats]:
    blocks = as_blocks(colours)
    words = design(blocks, size)
    return from_blocks(words), (np.bincount(nearest(blocks, words), minlength=len(words)) / len(blocks)).astype("f4")
