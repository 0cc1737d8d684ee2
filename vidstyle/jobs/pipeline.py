"""The stages of a job, with short queues between them, shared by no more threads than there are cores.

A thread for each stage would leave the cores idle a tenth of the time, waiting to be woken for the GIL.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass
from threading import Condition, Thread, current_thread
from time import perf_counter
from typing import Any, Self, TypeVar

from vidstyle.core.kernels import share_cores
from vidstyle.jobs.report import Report

DEPTH = 3  # frames waiting in each queue

Item = TypeVar("Item")


@dataclass(slots=True, eq=False)
class _Stage:
    step: Callable[[], Any]  # takes one item of `inbox`, and returns one for `outbox`
    inbox: deque[Any] | None
    outbox: deque[Any] | None
    name: str | None = None  # under which its time is booked; only stages that hold a file have one
    runner: Thread | None = None

    @property
    def ready(self) -> bool:
        return not self.runner and (self.inbox is None or bool(self.inbox)) and len(self.outbox or ()) < DEPTH

    @property
    def slack(self) -> int:
        """How many frames it is from holding up a neighbour."""
        return DEPTH - len(self.inbox or ()) if self.outbox is None else len(self.outbox)


class Pipeline:
    """Runs stages on `helpers` threads, and on the caller's while that waits, if `joining`.

    Their errors reach the caller, and by the end of the block they have stopped, so that files can be closed.
    """

    def __init__(self, report: Report, helpers: int, joining: bool = True) -> None:
        self._report, self._joining = report, joining
        self._stages: list[_Stage] = []
        self._last: deque[Any] | None = None
        self._change = Condition()
        self._error: BaseException | None = None
        self._closed = False
        self._helpers = [Thread(target=copy_context().run, args=[self._help]) for _ in range(helpers)]

    def __enter__(self) -> Self:
        for helper in self._helpers:
            helper.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with self._change:
            self._closed = True
            self._change.notify_all()
            self._change.wait_for(lambda: not any(s.name and s.runner in self._helpers for s in self._stages))
        if kind is not KeyboardInterrupt:  # which does not wait for a stage that may be in the middle of compiling
            for helper in self._helpers:
                helper.join()

    def ahead(self, items: Iterator[Item], name: str | None = None) -> Iterator[Item]:
        """Yield `items`, fetching the next few meanwhile. Each must take one item from the previous call's result."""
        made: deque[Item | None] = deque()
        self._add(_Stage(lambda: next(items, None), self._last, made, name))
        self._last = made

        def take() -> Item | None:
            self._work_until(lambda: bool(made), self._joining)
            with self._change:
                self._change.notify_all()
                return made.popleft()

        return iter(take, None)

    def meanwhile(self, work: Callable[[], object]) -> None:
        once = deque([work])
        self._add(_Stage(lambda: once.pop()(), once, None))

    def behind(self, write: Callable[[Item], None], items: Iterator[Item], name: str) -> None:
        """Write every item, while the next few are made."""
        waiting: deque[Item] = deque()
        self._add(stage := _Stage(lambda: write(waiting.popleft()), waiting, None, name))
        for item in items:
            with self._change:
                waiting.append(item)
                self._change.notify_all()
            self._work_until(lambda: len(waiting) < DEPTH, self._joining)
        self._work_until(lambda: not (waiting or stage.runner), self._joining)

    def _add(self, stage: _Stage) -> None:
        with self._change:
            self._stages.append(stage)
            self._change.notify_all()

    def _help(self) -> None:
        share_cores()
        with suppress(BaseException):  # the caller raises it
            self._work_until(lambda: self._closed, True)

    def _work_until(self, done: Callable[[], bool], working: bool) -> None:
        while True:
            with self._change:
                while not (self._error or done() or (working and any(stage.ready for stage in self._stages))):
                    self._change.wait()
                if self._error:
                    raise self._error
                if done():
                    return
                stage = min((stage for stage in self._stages if stage.ready), key=lambda stage: stage.slack)
                stage.runner = current_thread()
            self._run(stage)

    def _run(self, stage: _Stage) -> None:
        began = perf_counter()
        try:
            result = stage.step()
            if stage.outbox is not None:
                stage.outbox.append(result)
            if stage.name:
                self._report.spend(stage.name, perf_counter() - began)
        except BaseException as error:
            self._error = self._error or error
            raise
        finally:
            with self._change:
                stage.runner = None
                self._change.notify_all()
