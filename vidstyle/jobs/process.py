"""What the command may do to its process, and a library call may not."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NoReturn


def tune_threads(live: bool) -> None:
    """The job's own threads fill the cores; the libraries' pools would only spin against them."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", str(max(1, (os.cpu_count() or 1) // 2)))
    if sys.platform == "linux" and not live and os.sched_getscheduler(0) == os.SCHED_OTHER:
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))  # stages then stop interrupting each other


@contextmanager
def lean_imports() -> Iterator[None]:
    """For loading the engine: without the SciPy BLAS that numba takes in case a kernel wants it, or any collecting."""
    blas = "scipy.linalg.cython_blas"
    gc.disable()
    if blas not in sys.modules:
        sys.modules[blas] = None  # type: ignore[assignment]
        import_module("numba.np.arraymath")
        del sys.modules[blas]
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def keep_stderr() -> None:
    """Give our messages a descriptor of their own, since descriptor 2 is muted while mediapipe starts."""
    if (shared := sys.__stderr__) is not None and shared is sys.stderr:
        sys.stderr = os.fdopen(os.dup(2), "w", buffering=1, encoding=shared.encoding, errors=shared.errors)


@contextmanager
def interruptible() -> Iterator[None]:
    """Ctrl-C and SIGTERM leave this block as `KeyboardInterrupt`, wherever they land.

    An import may turn that into another error, and a destructor or a callback of the compiler would drop it.
    """
    signalled, report_dropped = threading.Event(), sys.unraisablehook

    def interrupt(*_: object) -> NoReturn:
        signalled.set()
        raise KeyboardInterrupt

    def dropped(unraisable: Any) -> None:
        if unraisable.exc_type is KeyboardInterrupt:
            threading.Timer(0.01, signal.raise_signal, [signal.SIGTERM]).start()
        elif not signalled.is_set():  # after the signal, these are only half-made objects being destroyed
            report_dropped(unraisable)

    sys.unraisablehook = dropped
    signal.signal(signal.SIGTERM, interrupt)
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception:
        if signalled.is_set():
            raise KeyboardInterrupt from None
        raise


def leave(status: int) -> NoReturn:
    """Exit without waiting for a thread that is still compiling. The job has already tidied its files."""
    if threading.active_count() > 1 and "distributed" not in sys.modules:  # Dask tidies at exit
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)
