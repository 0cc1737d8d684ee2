"""The stages of a job, each on one thread with a short queue."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from time import perf_counter
from typing import Any, TypeVar

from vidstyle.jobs.report import Report
from vidstyle.kernels import share_cores

DEPTH = 3  # frames waiting in each queue

Item = TypeVar("Item")


class Worker:
    """One background thread, whose time is booked to a stage and whose errors reach the caller."""

    def __init__(self, stage: str | None, report: Report) -> None:
        self._stage, self._report = stage, report
        self._thread = ThreadPoolExecutor(1, initializer=share_cores)
        self._queue: deque[Future[Any]] = deque()

    def ahead(self, frames: Iterator[Item]) -> Iterator[Item]:
        """Yield `frames`, fetching the next few meanwhile, from now on."""

        def fetch() -> Item | None:
            self._submit(next, frames, None)
            return self._queue.popleft().result()

        for _ in range(DEPTH - 1):
            self._submit(next, frames, None)
        return iter(fetch, None)

    def behind(self, write: Callable[[Item], None], frames: Iterator[Item]) -> None:
        """Write every frame, while the next few are made."""
        for frame in frames:
            self._submit(write, frame)
            if len(self._queue) > DEPTH:
                self._queue.popleft().result()
        while self._queue:
            self._queue.popleft().result()

    def stop(self, wait: bool) -> None:
        self._thread.shutdown(wait, cancel_futures=True)

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> None:
        def timed() -> Any:
            began = perf_counter()
            result = function(*arguments)
            if self._stage:
                self._report.spend(self._stage, perf_counter() - began)
            return result

        self._queue.append(self._thread.submit(timed))


@contextmanager
def worker(stage: str | None, report: Report, has_file: bool = True) -> Iterator[Worker]:
    """A worker that has stopped by the end of the block, so that its file can be closed safely.

    Ctrl-C does not wait for one without a file, which may be in the middle of compiling.
    """
    started, wait = Worker(stage, report), True
    try:
        yield started
    except KeyboardInterrupt:
        wait = has_file
        raise
    finally:
        started.stop(wait)
