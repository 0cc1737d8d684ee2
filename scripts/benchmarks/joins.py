"""Flicker at a cluster's joins, when its workers are alike and when their kernels are compiled for different CPUs."""

import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, nullcontext
from itertools import cycle, pairwise
from multiprocessing import get_context
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import cv2
import numpy as np

from benchmarks.footage import Footage, pictures, template
from vidstyle import stylize_video
from vidstyle.jobs import video
from vidstyle.jobs.chunks.cluster import Cluster
from vidstyle.jobs.chunks.fade import FADE

CLIPS = "pan_720p", "juggle_720p"
CHUNK, FRAMES = 40, 120
BASELINE_CPU = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}  # no wide vectors, and no fused multiply-add


def joins(footage: Footage) -> None:
    for kind, other in ("like workers", {}), ("unlike workers", BASELINE_CPU):
        with ExitStack() as stack:
            workers = cycle([stack.enter_context(_worker(variables)) for variables in ({}, other)])
            in_turn = SimpleNamespace(submit=lambda *task, workers=workers: next(workers).submit(*task))
            stack.enter_context(patch.object(video, "open_cluster", return_value=nullcontext(Cluster(in_turn, 2))))
            stack.enter_context(patch.dict(os.environ, VIDSTYLE_CHUNK_FRAMES=str(CHUNK)))
            for name in CLIPS:
                source, target = footage.looped(name, FRAMES), footage.folder / "joined.mkv"
                stylize_video(source, target, template(name), cluster="local", codec="ffv1", overwrite=True, quiet=True)
                flicker = _flicker(source, target)
                flicker /= np.median(flicker)
                fades = np.array([flicker[first - 1 : first + FADE] for first in range(CHUNK, FRAMES, CHUNK)])
                print(
                    f"{name}, {kind}: {fades.mean():.2f} times the median over the joins, "
                    f"{fades.max():.2f} in the worst frame",
                    flush=True,
                )


def _worker(variables: dict[str, str]) -> ProcessPoolExecutor:
    pool = ProcessPoolExecutor(1, get_context("spawn"))
    with patch.dict(os.environ, variables):
        pool.submit(int).result()  # starts the process
    return pool


def _flicker(source: Path, painted: Path) -> np.ndarray:
    """From each frame to the next, the mean change in the painting that the source's motion does not explain."""
    dis, changes = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_FAST), []
    greys = ((cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) for rgb in pictures(path)) for path in (source, painted))
    for (before, old), (after, new) in pairwise(zip(*greys, strict=True)):
        places = np.indices(after.shape, np.float32)[::-1].transpose(1, 2, 0) + dis.calc(after, before, None)
        moved = cv2.remap(old, np.ascontiguousarray(places), None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        changes.append(cv2.absdiff(moved, new).mean())
    return np.array(changes)
