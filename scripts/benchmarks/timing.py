"""Run the command, and time the yardstick on the same frames."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, TypeVar

import cv2

from benchmarks.footage import Picture, pictures

Result = TypeVar("Result")

COMMAND = sys.executable, "-m", "vidstyle"
# A child's peak memory starts at its parent's, so a small process stands between.
_MEASURE = "import os, sys; _, status, usage = os.wait4(os.spawnvp(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0); "
_MEASURE += "print(usage.ru_maxrss); sys.exit(status > 0)"


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    report: dict[str, Any]

    @property
    def per_frame(self) -> float:
        return self.seconds / self.report["frames"]


def run(folder: Path, *arguments: object, before: Iterable[str] = (), **environment: object) -> Run:
    """The whole command. `before` is a program to run it under."""
    report = folder / "report.json"
    line = [*before, *COMMAND, *map(str, arguments), "--quiet", "--overwrite", "--report", str(report)]
    settings = os.environ | {name: str(value) for name, value in environment.items()}
    began = perf_counter()
    peak = int(subprocess.check_output([sys.executable, "-S", "-c", _MEASURE, *line], env=settings).split()[-1])
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(perf_counter() - began, megabytes, json.loads(report.read_text()))


def timed(work: Callable[[], object], times: int = 1) -> float:
    """The median seconds."""
    laps = []
    for _ in range(times):
        began = perf_counter()
        work()
        laps.append(perf_counter() - began)
    return median(laps)


def stylization(rgb: Picture, times: int = 1) -> float:
    return timed(lambda: cv2.stylization(rgb), times)


def beside_yardstick(path: Path, work: Callable[[], Result]) -> tuple[Result, float]:
    """Do `work`, and give the seconds that `cv2.stylization` takes for a frame of this file, without decoding.

    That is timed just before and just after, since the speed of a shared machine drifts.
    """
    frames = list(islice(pictures(path), 0, 40, 10))
    laps = [stylization(rgb) for rgb in frames]
    result = work()
    return result, median(laps + [stylization(rgb) for rgb in frames])


def show(name: str, per_frame: float, against: float, extra: str = "") -> None:
    print(f"{name:34} {against / per_frame:6.1f}x {1 / per_frame:7.1f} fps  {extra}", flush=True)
