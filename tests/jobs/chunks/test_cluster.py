"""Real Dask processes, all on loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest
from long_jobs import (
    CHUNK,
    MOVING,
    PATIENCE,
    SOUND,
    assert_same_times_and_sound,
    command,
    lumas,
    run,
    running,
    wait_for,
)
from players import make, needs_ffmpeg, passed_through

import vidstyle
from vidstyle import Options, VidstyleError
from vidstyle.jobs.chunks import cluster

pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")
pytestmark = needs_ffmpeg

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# Loaded into the workers: the first to be given a later chunk leaves its process id, and never finishes.
STALLING = """
import os, threading
from vidstyle.jobs.chunks.resume import Opening
def stalling(opening, *arguments, join=Opening.join):  # Dask runs this file twice
    if opening.begin:
        try:
            os.symlink(str(os.getpid()), "../stalled")
            threading.Event().wait()
        except FileExistsError:
            pass
    return join(opening, *arguments)
Opening.join = stalling
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return make(tmp_path_factory.mktemp("source") / "in.mp4", MOVING, SOUND, "-g 20")


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """The address of a scheduler with two workers, and the file that names a stalled one."""
    folder = tmp_path_factory.mktemp("dask")
    (folder / "stalling.py").write_text(STALLING)
    (folder / "worker").mkdir()
    card, quiet = folder / "scheduler.json", {"cwd": folder / "worker", "stderr": subprocess.DEVNULL}
    with ExitStack() as stack:
        started = [*DASK, "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", card]
        process = stack.enter_context(running(started, **quiet))
        wait_for(lambda: card.exists() and card.read_text().endswith("}"), process)
        address = json.loads(card.read_text())["address"]
        worker = [*DASK, "worker", address, *LOOPBACK, "--nthreads", "1", "--no-nanny", "--local-directory", "."]
        for _ in range(2):
            stack.enter_context(running([*worker, "--preload", folder / "stalling.py"], **quiet))
        with pytest.importorskip("distributed").Client(address) as client:
            client.wait_for_workers(2, timeout=PATIENCE)
        yield address, folder / "stalled"


def test_chunk_of_a_killed_worker_is_redone(source, scheduler, tmp_path, monkeypatch):
    address, stalled = scheduler
    monkeypatch.setenv("VIDSTYLE_CHUNK_FRAMES", str(CHUNK))
    arguments = command(source.name, tmp_path / "out.mkv", "--codec", "ffv1", "--cluster", address, "--quiet")
    with running(arguments, cwd=source.parent, stderr=subprocess.PIPE) as process:  # where no worker looks
        wait_for(stalled.is_symlink, process)
        psutil.Process(int(str(stalled.readlink()))).kill()
        assert process.communicate(timeout=PATIENCE)[1] == b"" and process.returncode == 0
    run(source, tmp_path / "whole.mkv", "whole", codec="ffv1")
    assert_same_times_and_sound(tmp_path / "out.mkv", tmp_path / "whole.mkv")
    assert np.array_equal(lumas(tmp_path / "out.mkv"), lumas(tmp_path / "whole.mkv"))


def test_workers_of_another_version_are_refused(source, scheduler, tmp_path, monkeypatch):
    monkeypatch.setattr(vidstyle, "__version__", "99")
    with pytest.raises(VidstyleError, match=r"has vidstyle \d\S+, and this is version 99"):
        passed_through(source, tmp_path / "out.mp4", cluster=scheduler[0])
    assert not list(tmp_path.iterdir())


def test_unreachable_scheduler_is_named(source, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_TIMEOUT", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(VidstyleError, match=f"cannot reach a Dask scheduler at {address}"):
            passed_through(source, tmp_path / "out.mp4", cluster=address)
    assert not list(tmp_path.iterdir())


def test_missing_extra_says_what_to_install(source, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(VidstyleError, match=r'pip install "\.\[cluster\]"'):
        passed_through(source, tmp_path / "out.mp4", cluster="local")
    assert not list(tmp_path.iterdir())


def test_local_cluster_listens_on_loopback_alone():
    with cluster.open_cluster(Options(cluster="local", jobs=2)) as local:
        assert local.slots == 2
        worker = psutil.Process(local.executor.submit(os.getpid).result())
        sockets = [*psutil.Process().net_connections(), *worker.net_connections()]
        assert worker.pid != os.getpid()
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
