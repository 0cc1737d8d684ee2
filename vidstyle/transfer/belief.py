"""Min-sum belief propagation with sixteen labels a node."""

import numpy as np
from numpy.typing import NDArray

from vidstyle.core.frame import Floats
from vidstyle.core.kernels import kernel
from vidstyle.core.lanes import LANES, least, load, splat, store

LABELS = LANES
SWEEPS = 2


def propagate(unary: Floats, links: NDArray[np.int32], pairwise: Floats) -> NDArray[np.intp]:
    """Each node's label, minimising Σ unary[node, label] + Σ pairwise[link, first's label, second's label].

    Messages go along `links` in order and then back, so on a chain listed in order the answer is exact.
    """
    beliefs = unary.copy()
    _sweep(beliefs, links, pairwise, np.zeros((len(links), 2, LABELS), np.float32), np.empty(LABELS, np.float32))
    return beliefs.argmin(axis=1)


@kernel
def _sweep(beliefs: Floats, links: NDArray[np.int32], pairwise: Floats, messages: Floats, scratch: Floats) -> None:
    for _ in range(SWEEPS):
        for turn in range(2 * len(links)):
            back = int(turn >= len(links))
            link = 2 * len(links) - 1 - turn if back else turn
            sender, receiver = links[link, back], links[link, 1 - back]
            known = load(beliefs, (sender, 0)) - load(messages, (link, 1 - back, 0))
            if back:
                for label in range(LABELS):
                    scratch[label] = least(load(pairwise, (link, label, 0)) + known)
                message = load(scratch, 0)
            else:
                store(scratch, 0, known)
                message = splat(1e30)
                for label in range(LABELS):
                    message = min(message, load(pairwise, (link, label, 0)) + scratch[label])
            message -= least(message)
            store(beliefs, (receiver, 0), load(beliefs, (receiver, 0)) + message - load(messages, (link, back, 0)))
            store(messages, (link, back, 0), message)
