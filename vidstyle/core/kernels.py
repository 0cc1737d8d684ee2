"""How kernels are compiled and spread over the cores."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit

from vidstyle.core.cores import CORES
from vidstyle.core.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

FILLED = 3  # cores that the stages of a video job keep busy

_this_thread = threading.local()
_caches: list[KernelCache] = []


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and run without the GIL. Bounds are not checked."""
    dispatcher: Any = njit(nogil=True, fastmath=True, error_model="numpy")(function)
    with suppress(RuntimeError, OSError):  # with nowhere to keep it, each run compiles
        dispatcher._cache = KernelCache(function)
        _caches.append(dispatcher._cache)
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    """Compile a small function that only kernels call."""
    private: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, njit(fastmath=True, error_model="numpy", forceinline=True, **private)(function))


def spread_range(work: Callable[[int, int], None], count: int, least: int = 1) -> None:
    """Run `work(first, end)` over `count` items, on all cores, in parts of `least` or more.

    Parts must not depend on each other, nor spread in turn. Each costs a turn at the GIL.
    """
    if getattr(_this_thread, "crowded", False):
        work(0, count)
    else:
        parts = max(1, min(count // least, 4 * CORES))
        list(
            _pool(os.getpid()).map(lambda part: work(count * part // parts, count * (part + 1) // parts), range(parts))
        )


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a fork has none of its parent's threads.

    Kernels are serial: numba's own `parallel=True` aborts when two threads call it.
    """
    return ThreadPoolExecutor(CORES, thread_name_prefix="vidstyle")


def share_cores(sharing: bool = True) -> None:
    """Say that this thread is one of a video's stages. Where those fill the cores, spreading only adds handovers."""
    _this_thread.crowded = sharing and CORES <= FILLED


def compiled() -> bool:
    """Whether an earlier run left kernels of these sources on disk."""
    return any(kept.filled for kept in _caches)


@helper
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@helper
def sample(plane: Any, x: float, y: float) -> float:
    """Interpolate a plane of at least 2x2 bilinearly, repeating the border."""
    x, y = clamp(x, 0.0, plane.shape[1] - 1.001), clamp(y, 0.0, plane.shape[0] - 1.001)
    right, down = x - int(x), y - int(y)
    # Unsigned, or each index would be checked for counting from the end.
    col, row, next_col, next_row = np.uint32(x), np.uint32(y), np.uint32(int(x) + 1), np.uint32(int(y) + 1)
    upper = plane[row, col] * (1 - right) + plane[row, next_col] * right
    lower = plane[next_row, col] * (1 - right) + plane[next_row, next_col] * right
    return upper + (lower - upper) * down
