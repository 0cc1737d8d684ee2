"""Screened-Poisson reconstruction (eq. 10-11)."""

import numpy as np
from scipy.fft import dctn, idctn

from vidstyle.core.frame import Floats


def reconstruct(change: Floats, screening: float) -> Floats:
    """A_S+ minus A_S, given `change`, the wanted gradient G minus that of A_S. `screening` is γ.

    In those terms eq. 11 reads (γ - Δ) u = -div(change), and the cosine transform makes Δ diagonal.
    """
    inflow = np.zeros(change.shape[1:], np.float32)
    inflow[:, 1:] += change[0, :, :-1]
    inflow[:, :-1] -= change[0, :, :-1]
    inflow[1:] += change[1, :-1]
    inflow[:-1] -= change[1, :-1]
    down, across = _eigenvalues(change.shape[1]), _eigenvalues(change.shape[2])
    return np.asarray(idctn(dctn(inflow) / (down[:, None] + across + np.float32(screening))))


def _eigenvalues(length: int) -> Floats:
    return (2 - 2 * np.cos(np.arange(length) * np.pi / length)).astype(np.float32)
