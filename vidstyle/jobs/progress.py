"""How far a job has come, and stopping it on request."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from tqdm import tqdm

from vidstyle.errors import Cancelled
from vidstyle.options import Options, Progress

Item = TypeVar("Item")

CANCEL_POLL = 0.1  # seconds


class Bar(tqdm):
    """Without tqdm's monitor thread, or its lock between processes, which would fix the program's start method."""

    monitor_interval = 0


Bar.set_lock(threading.RLock())


def check_cancelled(options: Options) -> None:
    if options.cancel is not None and options.cancel.is_set():
        raise Cancelled("cancelled")


def until_cancelled(items: Iterable[Item], options: Options) -> Iterator[Item]:
    for item in items:
        check_cancelled(options)
        yield item


def first_done(futures: Iterable[Future[Item]], options: Options) -> set[Future[Item]]:
    while not (done := wait(futures, CANCEL_POLL, FIRST_COMPLETED).done):
        check_cancelled(options)
    return done


@contextmanager
def tracking(
    options: Options, total: int | None, done: int = 0, unit: str = "frame"
) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each count of newly finished units. `total` may be an estimate."""
    with ExitStack() as stack:
        listener = options.on_progress
        if listener is None and not options.quiet and sys.stderr is not None:
            listener = stack.enter_context(_bar(unit))

        def advance(count: int) -> None:
            nonlocal done
            done += count
            if listener is not None:
                listener(Progress(done, total and max(total, done)))
            check_cancelled(options)

        advance(0)
        yield advance
        if total is None or total > done:
            total = done
            advance(0)


@contextmanager
def _bar(unit: str) -> Iterator[Callable[[Progress], None]]:
    bar: Bar | None = None

    def show(progress: Progress) -> None:
        nonlocal bar
        with suppress(OSError, ValueError):  # stderr has been closed
            if bar is None:
                bar = Bar(total=progress.total, initial=progress.done, unit=unit, dynamic_ncols=True)
            elif bar.n == bar.initial:
                bar.unpause()  # leave start-up out of the speed and the time left
            bar.total = progress.total
            bar.update(progress.done - bar.n)

    try:
        yield show
    finally:
        with suppress(OSError, ValueError):
            if bar is not None:
                bar.close()
