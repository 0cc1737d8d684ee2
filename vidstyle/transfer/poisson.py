"""Screened-Poisson reconstruction (eq. 10-11), inside the runs being repainted."""

import numpy as np

from vidstyle.core.frame import Floats
from vidstyle.core.kernels import kernel
from vidstyle.core.lanes import LANES, load, store
from vidstyle.core.layout import Runs

TOLERANCE = 0.02  # of the answer, which is added to 8-bit pixels


def reconstruct(change: Floats, runs: Runs, screening: float) -> Floats:
    """A_S+ minus A_S, given `change`, the wanted gradient G minus that of A_S. `screening` is γ.

    In those terms eq. 11 reads (γ - Δ) u = -div(change), with u held at zero outside `runs`.
    """
    contraction = 4 / (4 + screening)
    rate = contraction / (1 + np.sqrt(1 - contraction**2))
    rounds = int(np.ceil(np.log(TOLERANCE / 2) / np.log(rate)))
    answers = np.zeros((2, *change.shape[1:]), np.float32)
    _chebyshev(change, runs, screening, rounds, answers)
    return answers[rounds % 2]


@kernel
def _chebyshev(change: Floats, runs: Runs, screening: float, rounds: int, answers: Floats) -> None:
    """Jacobi rounds with Chebyshev acceleration; the two planes of `answers` take turns."""
    contraction, boost = 4 / (4 + screening), 1.0
    for turn in range(rounds):
        last, older = turn % 2, 1 - turn % 2
        for run in range(len(runs)):
            row = runs[run, 0]
            for col in range(runs[run, 1], runs[run, 2], LANES):
                inflow = load(change, (0, row, col - 1)) - load(change, (0, row, col))
                inflow += load(change, (1, row - 1, col)) - load(change, (1, row, col))
                around = load(answers, (last, row, col - 1)) + load(answers, (last, row, col + 1))
                around += load(answers, (last, row - 1, col)) + load(answers, (last, row + 1, col))
                before = load(answers, (older, row, col))
                store(answers, (older, row, col), before + ((inflow + around) * (contraction / 4) - before) * boost)
        boost = 1 / (1 - contraction**2 * (boost / 4 if turn else 0.5))
