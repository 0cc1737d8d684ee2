"""From a shot's colours to the painter's, as a table over luma, Cb and Cr."""

import numpy as np

from vidstyle.core.colour import CHROMA_WEIGHT
from vidstyle.core.frame import NEUTRAL, Floats
from vidstyle.style.analysis import Analysis
from vidstyle.style.palette import as_blocks, from_blocks, tint_at
from vidstyle.tbvq.hadamard import nearest
from vidstyle.tbvq.twin import Twin

LUMA_STEP, CHROMA_STEP, CHROMA_REACH = 32, 8, 72  # levels
SHAPE = 256 // LUMA_STEP + 1, 2 * CHROMA_REACH // CHROMA_STEP + 1, 2 * CHROMA_REACH // CHROMA_STEP + 1
STEPS, FIRST = (
    np.array([LUMA_STEP, CHROMA_STEP, CHROMA_STEP], np.float32),
    np.array([0, -CHROMA_REACH, -CHROMA_REACH], np.float32),
)
NODES = np.indices(SHAPE, np.float32).reshape(3, -1).T * STEPS + FIRST  # Y, and Cb and Cr around 0

COST_AXES = np.array([0.45, CHROMA_WEIGHT, CHROMA_WEIGHT], np.float32)
BLUR = 8.0  # levels: the entropy of the transport, which keeps the table smooth
BALANCE = 0.85  # how firmly each pigment is used in the painting's own amount; at 1, a plain wall gets them all
ROUNDS = 16
LIFT, MAX_LIFT = 0.5, 24.0  # share of the way to its pigment's tone that a colour goes: a yellow must be light; levels
SATURATION_GAINS = 1.0, 3.0
RECENTRING = 0.75  # of the way from the shot's mean colour to the painting's
MAX_OWN_GAIN, FULL_COLOUR = 1.25, 7.0  # on the source's own hues; the saturation of a template that allows them whole


def histogram(colours: Floats) -> Floats:
    """Each node's share of these (n, 3) colours."""
    nodes = np.clip(
        np.rint((colours - np.array([0, NEUTRAL, NEUTRAL], np.float32) - FIRST) / STEPS), 0, np.subtract(SHAPE, 1)
    )
    counts = np.bincount(np.ravel_multi_index(tuple(nodes.astype(np.intp).T), SHAPE), minlength=len(NODES))
    return (counts / len(colours)).astype(np.float32)


def own_gain(analysis: Analysis) -> float:
    """How much of the source's own hues a picture in this style can show: none, if the template is grey."""
    return min(analysis.palette.saturation / FULL_COLOUR, MAX_OWN_GAIN)


def chroma_table(shares: Floats, analysis: Analysis, borrowed: float, fast: bool, paired: Twin | None) -> Floats:
    """The change in luma, and the new Cb and Cr around 0, at each node, for a shot whose `histogram` is `shares`."""
    palette = analysis.palette
    own = tint_at(NODES[:, 0], palette.darkest, palette.paper) + NODES[:, 1:] * own_gain(analysis)
    if paired:
        theirs = _decoded(paired, NODES)
    else:
        nodes = _standardised(shares, analysis)
        odds = _transport(nodes, shares, analysis)
        theirs = np.einsum("nk,kc->nc", odds, palette.pigments)
        if fast:
            points = nodes * (COST_AXES / [1, CHROMA_WEIGHT, CHROMA_WEIGHT]).astype(np.float32)
            theirs[:, 1:] = _decoded(_twin(points, odds * shares[:, None], analysis), points)[:, 1:]
    lift = np.clip((theirs[:, 0] - NODES[:, 0]) * LIFT, -MAX_LIFT, MAX_LIFT) * min(own_gain(analysis), 1)
    return np.column_stack([lift, own + (theirs[:, 1:] - own) * borrowed]).astype(np.float32)


def _standardised(shares: Floats, analysis: Analysis) -> Floats:
    """The nodes, with the shot's chroma moved and scaled toward the painting's."""
    moments = []
    for weights, chroma in (shares, NODES[:, 1:]), (analysis.palette.amounts, analysis.palette.pigments[:, 1:]):
        mean = np.average(chroma, 0, weights)
        moments.append((mean, np.sqrt(np.average(np.square(chroma - mean), 0, weights).sum()) + 1e-3))
    (ours, our_spread), (theirs, their_spread) = moments
    chroma = (NODES[:, 1:] - ours) * np.clip(their_spread / our_spread, *SATURATION_GAINS)
    return np.column_stack([NODES[:, 0], chroma + ours + (theirs - ours) * RECENTRING]).astype(np.float32)


def _transport(nodes: Floats, shares: Floats, analysis: Analysis) -> Floats:
    """Each node's odds over the pigments, by unbalanced optimal transport (Sinkhorn's iteration)."""
    ours, theirs, amounts = nodes * COST_AXES, analysis.palette.pigments * COST_AXES, analysis.palette.amounts
    costs = np.square(theirs).sum(axis=1) - 2 * np.einsum("nc,kc->nk", ours, theirs)
    affinity = np.exp(np.maximum((costs.min(axis=1, keepdims=True) - costs) / np.float32(2 * BLUR**2), -30)) * amounts
    used, weights, pull = affinity[shares > 1e-5], shares[shares > 1e-5], np.ones(len(amounts), np.float32)
    for _ in range(ROUNDS):
        taken = np.einsum("nk,n->k", used, weights / np.einsum("nk,k->n", used, pull))
        pull = ((amounts + 1e-6) / (taken + 1e-6 * pull.min())) ** BALANCE
        pull = np.maximum(pull / pull.max(), 1e-4)
    odds = affinity * pull
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)


def _twin(nodes: Floats, plan: Floats, analysis: Analysis) -> Twin:
    """The painting's codebook, and as its natural twin the centroids of the shot's colours in the same cells."""
    masses = plan.sum(axis=0)
    natural = np.einsum("nk,nc->kc", plan, nodes) / (masses[:, None] + 1e-12)
    return Twin(as_blocks(natural[masses > 1e-5]), as_blocks(analysis.palette.pigments[masses > 1e-5]))


def _decoded(twin: Twin, nodes: Floats) -> Floats:
    return from_blocks(twin.styled)[nearest(as_blocks(nodes), twin.natural)]
