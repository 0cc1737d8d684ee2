"""What the tests of chunks, resuming and clusters share."""

import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import numpy as np
import pytest
from players import ffmpeg, frame_times, heard, probe, tracks

from vidstyle import Cancelled, stylize_video
from vidstyle.jobs import video
from vidstyle.jobs.chunks import chunker
from vidstyle.jobs.chunks.cluster import Cluster

CHUNK = 30
PATIENCE = 240  # seconds, after which a process is taken to hang
MOVING = "-f lavfi -i testsrc2=s=96x64:r=25:d=4.4,gblur=sigma=2"  # 110 frames
SOUND = "-f lavfi -i sine=d=4.4"


class Elsewhere(ThreadPoolExecutor):
    """Stands in for a cluster: work and results are pickled, but stay in this process."""

    def submit(self, function, task):
        sent = pickle.dumps(task)
        return super().submit(lambda: pickle.loads(pickle.dumps(function(pickle.loads(sent)))))


@contextmanager
def _pretend_cluster(_):
    with Elsewhere(1) as executor:
        yield Cluster(executor, 1)


def run(source, target, how, template="oil", **options):
    """Paint "whole", in "chunks", or "spread" over a stand-in cluster."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VIDSTYLE_CHUNK_FRAMES", "0" if how == "whole" else str(CHUNK))
        patch.setattr(video, "open_cluster", _pretend_cluster)
        usual = {"strength": 0, "keep_faces": 0, "quiet": True, "cluster": "local" if how == "spread" else None}
        return stylize_video(source, target, template, **usual | options)


def stop_early(source, target, frames=2 * CHUNK + 5, **options):
    """Leave the work of a run that crashed while encoding this frame."""
    write, count = chunker.Chunker.write, iter(range(frames))

    def failing(self, painted):
        if next(count, None) is None:
            raise InterruptedError
        write(self, painted)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Exception, match="cannot write"):
        patch.setattr(chunker.Chunker, "write", failing)
        run(source, target, "chunks", **options)


def produce(source, target, how, **options):
    """As `run`, or "resumed", or "spread, then resumed"."""
    if how == "spread, then resumed":
        cancel = Event()
        with pytest.raises(Cancelled):
            run(
                source,
                target,
                "spread",
                cancel=cancel,
                on_progress=lambda now: now.done > CHUNK and cancel.set(),
                **options,
            )
    if how == "resumed":
        stop_early(source, target, **options)
    return run(source, target, "chunks" if "resumed" in how else how, **options)


def lumas(path):
    track = tracks(path, "video")[0]
    raw = ffmpeg("-i", path, "-map 0:V:0 -vsync passthrough -pix_fmt gray -f rawvideo -")
    return np.frombuffer(raw, np.uint8).reshape(-1, track["height"], track["width"]).astype(float)


def assert_same_times_and_sound(ours, theirs):
    assert frame_times(ours).tolist() == frame_times(theirs).tolist()
    assert float(probe(ours)["format"]["duration"]) == pytest.approx(
        float(probe(theirs)["format"]["duration"]), abs=0.002
    )
    if tracks(theirs, "audio"):
        assert np.array_equal(heard(ours), heard(theirs))


def command(*arguments):
    usual = ["--template", "oil", "--strength", "0", "--keep-faces", "0"]
    return [sys.executable, "-m", "vidstyle", *map(str, arguments), *usual]


def work_folder(target):
    return target.with_name(target.name + ".vidstyle-work")


def chunk_file(target, index):
    return work_folder(target) / "chunks" / f"{index:06d}.chunk"


def wait_for(condition, process):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.005)


@contextmanager
def running(arguments, **settings):
    with subprocess.Popen(arguments, **settings) as process:
        try:
            yield process
        finally:
            process.kill()
