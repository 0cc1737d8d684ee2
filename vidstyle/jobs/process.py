"""What the command may do to its process, and a library call may not."""

import gc
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from vidstyle.core.cores import CORES
from vidstyle.people import runtime


def tune_threads(live: bool) -> None:
    """The job's own threads fill the cores; the libraries' pools would only spin against them."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", str(max(1, CORES // 2)))
    with suppress(OSError):  # a sandbox may forbid it
        if sys.platform == "linux" and not live and os.sched_getscheduler(0) == os.SCHED_OTHER:
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))  # stages then stop interrupting each other


def tune_libraries() -> None:
    runtime.skip_unused_imports()
    # Pillow warns of sizes within our limit and of metadata that is not used, and Dask of what it repairs.
    warnings.filterwarnings("ignore", module="PIL|distributed")


@contextmanager
def lean_imports() -> Iterator[None]:
    """For loading the engine without collecting garbage, then or later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


class _Forgiving(io.FileIO):
    def write(self, data: Any) -> int:
        with suppress(OSError):
            super().write(data)
        return len(data)


def keep_stderr() -> None:
    """Give our messages a descriptor of their own, since 2 is held while mediapipe starts. Nobody need be reading."""
    while (
        unused := os.open(os.devnull, os.O_RDWR)
    ) <= 2:  # or one of the job's files would take a closed stream's place
        pass
    os.close(unused)
    if sys.stderr is sys.__stderr__:
        encoding = sys.stderr.encoding if sys.stderr else None
        sys.stderr = io.TextIOWrapper(_Forgiving(os.dup(2), "w"), encoding, "backslashreplace", write_through=True)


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
