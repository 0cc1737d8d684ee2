"""Starting mediapipe's tasks without disturbing the program around them."""

import atexit
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, wraps
from importlib import import_module
from tempfile import TemporaryFile
from threading import RLock
from types import ModuleType
from typing import Any, TypeVar

Loaded = TypeVar("Loaded")

_NATIVE_LOG = re.compile(
    rb"([IWE]\d{4} [\d:.]+ +\d+ [\w.]+:\d+\] |WARNING: (All log messages|Logging) before |INFO: Created TensorFlow"
    rb"|libEGL warning: |MESA: ).*\n"
)
_lock = RLock()
_lean = False


def once_per_process(load: Callable[[], Loaded]) -> Callable[[], Loaded]:
    """Keep what `load` makes. A fork makes its own, since a task's threads stay behind in the parent."""
    loaded: dict[int, Loaded] = {}

    @wraps(load)
    def kept() -> Loaded:
        if os.getpid() not in loaded:
            with _lock:
                if os.getpid() not in loaded:
                    loaded[os.getpid()] = load()
        return loaded[os.getpid()]

    return kept


def start_task(create: Callable[[], Loaded], first_run: Callable[[Loaded], object]) -> Loaded:
    """Create a task and put a first picture through it, until when its threads write log lines."""
    with _lock, _native_logs_removed():
        task = create()
        first_run(task)
    atexit.register(setattr, task, "_handle", None)  # closing itself during shutdown prints a traceback
    return task


def skip_unused_imports() -> None:
    """For a process that is vidstyle's alone: no probe of sound devices, nor pyplot's 36 MB and font cache."""
    global _lean
    _lean = True


@cache
def import_mediapipe() -> ModuleType:
    with _lock:
        unused = ("sounddevice", "matplotlib", "matplotlib.pyplot") if _lean else ()
        stand_ins = {name: ModuleType(name) for name in unused if name.partition(".")[0] not in sys.modules}
        sys.modules.update(stand_ins)
        try:
            return import_module("mediapipe")
        finally:
            for name in stand_ins:
                del sys.modules[name]


@contextmanager
def _native_logs_removed() -> Iterator[None]:
    """mediapipe writes to descriptor 2 whatever its log level. What other threads write meanwhile is passed on."""
    with ExitStack() as stack:
        with suppress(OSError):  # with no stderr there is nothing to hide
            stderr = stack.enter_context(os.fdopen(os.dup(2), "wb", buffering=0))
            held = stack.enter_context(TemporaryFile("a+b", buffering=0))
            stack.callback(_pass_on, held, stderr)
            os.dup2(held.fileno(), 2)
        yield


def _pass_on(held: Any, stderr: Any) -> None:
    os.dup2(stderr.fileno(), 2)
    held.seek(0)
    with suppress(OSError):
        stderr.write(_NATIVE_LOG.sub(b"", held.read()))
