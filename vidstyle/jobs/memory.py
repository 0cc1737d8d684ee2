"""Keeping a long job's memory at what it uses."""

import ctypes
import platform

# glibc keeps each thread's high-water mark for that thread alone, which adds a fifth to a 720p job.
_trim = ctypes.CDLL(None).malloc_trim if platform.libc_ver()[0] == "glibc" else None


def release_unused() -> None:
    if _trim:
        _trim(0)
