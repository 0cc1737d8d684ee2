"""Keeping a long job's memory near what it uses. Only glibc needs telling."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def tune_allocator() -> None:
    """By default each thread keeps its own high-water mark, large blocks included: a fifth more for a 720p job."""
    if _glibc:
        for setting, value in (M_ARENA_MAX, 1), (M_MMAP_THRESHOLD, 3_000_000), (M_TRIM_THRESHOLD, 40_000_000):
            _glibc.mallopt(setting, value)


def release_unused() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
